"""Domains that all count as Blocksworld may still differ on whether an odd step is legal."""

import pytest

from blockstep.engine.api import InputError, load_problem
from blockstep.engine.formats.plan_file import check_plan

PUT_ON = """(define (domain blocks) (:constants table) (:predicates (on ?x ?y) (clear ?x))
 (:action puton :parameters (?x ?from ?to)
  :precondition (and (on ?x ?from) (clear ?x) (clear ?to) (not (= ?x table)) {})
  :effect (and (not (on ?x ?from)) (on ?x ?to) (not (clear ?to)) (clear ?from) (clear table))))"""
APART, MOVES = "(not (= ?x ?to))", "(not (= ?from ?to))"
PROBLEM = """(define (problem p) (:domain blocks) (:objects a b)
 (:init (on a table) (on b table) (clear a) (clear b) (clear table)) (:goal (on a b)))"""

WITH_ARM = """(define (domain blocks) (:predicates (on ?x ?y) (ontable ?x) (clear ?x) (holding ?x) (handempty))
 (:action pick-up :parameters (?x) :precondition (and (clear ?x) (ontable ?x) (handempty))
  :effect (and (holding ?x) (not (ontable ?x)) (not (handempty)) {0}))
 (:action put-down :parameters (?x) :precondition (holding ?x)
  :effect (and (not (holding ?x)) (clear ?x) (ontable ?x) (handempty)))
 (:action stack :parameters (?x ?y) :precondition (and (holding ?x) (clear ?y) (not (= ?x ?y)))
  :effect (and (not (holding ?x)) (not (clear ?y)) (clear ?x) (on ?x ?y) (handempty)))
 (:action unstack :parameters (?x ?y) :precondition (and (on ?x ?y) (clear ?x) (handempty))
  :effect (and (holding ?x) (clear ?y) (not (on ?x ?y)) (not (handempty)) {0})))"""
BOTH_CLEAR = """(define (problem p) (:domain blocks) (:objects a b)
 (:init (on a b) (ontable b) (clear a) (handempty)) (:goal (and (clear a) (clear b))))"""


def verdict(file, domain, problem, plan):
    return check_plan(plan, load_problem(file("p.pddl", problem), file("rules.pddl", domain))).verdict


@pytest.mark.parametrize(("conditions", "valid"), [(APART, True), (APART + MOVES, False)])
def test_a_step_that_changes_nothing_is_legal_only_where_the_domain_allows_it(file, conditions, valid):
    plan = "(puton b table table)\n(puton a table b)"
    assert verdict(file, PUT_ON.format(conditions), PROBLEM, plan).valid is valid


def test_a_block_on_itself_gets_no_verdict_where_the_domain_allows_it(file):
    assert verdict(file, PUT_ON.format(APART + MOVES), PROBLEM, "(puton a table a)").step == 1
    with pytest.raises(InputError, match="line 1: the domain lets puton put a block on itself"):
        verdict(file, PUT_ON.format(MOVES), PROBLEM, "(puton a table a)")


@pytest.mark.parametrize(("effect", "valid"), [("", True), ("(not (clear ?x))", False)])
def test_a_held_block_is_clear_only_where_the_domain_leaves_it_so(file, effect, valid):
    assert verdict(file, WITH_ARM.format(effect), BOTH_CLEAR, "(unstack a b)").valid is valid
