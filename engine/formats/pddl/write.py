"""Writing problems as PDDL, and plans in a domain's own actions."""

import re
from itertools import count

from ...world.problem import Problem
from ...world.state import TABLE, Block, Plan, supports
from .actions import Spot, arguments_for, schema_for
from .dialect import Dialect, Place

_NAME = re.compile(r"[a-z][a-z0-9_-]*")
_KEYWORDS = {"and", "or", "not", "object", "either", "when", "forall", "exists", "imply", "define", "number"}
_TAKEN = _KEYWORDS | {"on", "ontable", "clear", "handempty", "holding", "pick-up", "put-down", "stack", "unstack"}

DOMAIN = """\
(define (domain blocks)
  (:requirements :strips)
  (:predicates (on ?x ?y) (ontable ?x) (clear ?x) (handempty) (holding ?x))
  (:action pick-up
    :parameters (?x)
    :precondition (and (handempty) (ontable ?x) (clear ?x))
    :effect (and (not (handempty)) (not (ontable ?x)) (not (clear ?x)) (holding ?x)))
  (:action unstack
    :parameters (?x ?y)
    :precondition (and (handempty) (on ?x ?y) (clear ?x))
    :effect (and (not (handempty)) (not (on ?x ?y)) (not (clear ?x)) (holding ?x) (clear ?y)))
  (:action put-down
    :parameters (?x)
    :precondition (holding ?x)
    :effect (and (not (holding ?x)) (handempty) (ontable ?x) (clear ?x)))
  (:action stack
    :parameters (?x ?y)
    :precondition (and (holding ?x) (clear ?y))
    :effect (and (not (holding ?x)) (not (clear ?y)) (handempty) (on ?x ?y) (clear ?x))))
"""


def write_problem(problem: Problem, dialect: Dialect | None = None) -> str:
    """The problem for `DOMAIN`. A name that PDDL does not allow is replaced, and a comment says by what."""
    blocks = set(problem.blocks)
    spare = (name for number in count(1) if (name := f"block{number}") not in blocks)
    names = {
        block: block if _NAME.fullmatch(block) and block not in _TAKEN else next(spare) for block in problem.blocks
    }

    def facts(below: dict[Block, Block | None], clear: list[Block], held: Block | None) -> list[str]:
        located = [
            f"(ontable {names[block]})" if support is TABLE else f"(on {names[block]} {names[support]})"
            for block, support in below.items()
            if block != held
        ]
        return located + [
            f"(holding {names[block]})" if block == held else f"(clear {names[block]})" for block in clear
        ]

    held, held_in_goal = (dialect.held_at_start, dialect.held_in_goal) if dialect else (None, None)
    init = facts(supports(problem.start), [tower[-1] for tower in problem.start], held)
    if not held:
        init.insert(0, "(handempty)")
    goal = facts(problem.goal.support, sorted(problem.goal.clear), held_in_goal)
    if dialect and dialect.arm_ends_empty:
        goal.append("(handempty)")
    indent = "\n    "
    return (
        "".join(f"; {name} is {block}\n" for block, name in names.items() if name != block)
        + f"(define (problem {_title(problem.name)})\n"
        + f"  (:domain blocks)\n  (:objects {' '.join(names.values())})\n"
        + f"  (:init{''.join(indent + fact for fact in init)})\n"
        + f"  (:goal (and{''.join(indent + fact for fact in goal)})))\n"
    )


def _title(name: str) -> str:
    """As much of a problem's name as PDDL allows."""
    title = re.sub(r"[^a-z0-9_-]+", "-", name.lower())
    if _NAME.fullmatch(title) and title not in _TAKEN:
        return title
    return f"blocks-{title.strip('-') or 'problem'}"


def write_plan(problem: Problem, dialect: Dialect, plan: Plan) -> str:
    """One action a line, with the half move that a block held at the start or in the goal calls for."""
    below = supports(problem.start)
    hops: list[tuple[Block, Spot, Spot]] = []

    def hop(block: Block, source: Spot, target: Spot) -> None:
        if hops and hops[-1] == (block, target, source):  # putting down and picking straight up again cancel out
            hops.pop()
        else:
            hops.append((block, source, target))

    if dialect.held_at_start:
        hop(dialect.held_at_start, Place.ARM, Place.TABLE)
    for block, target in plan:
        source, below[block] = below[block] or Place.TABLE, target
        if dialect.has_arm:
            hop(block, source, Place.ARM)
            source = Place.ARM
        hop(block, source, target or Place.TABLE)
    if dialect.held_in_goal:
        hop(dialect.held_in_goal, Place.TABLE, Place.ARM)
    return "".join(_action(dialect, *each) + "\n" for each in hops)


def _action(dialect: Dialect, block: Block, source: Spot, target: Spot) -> str:
    schema = schema_for(dialect.schemas, source, target)
    assert schema is not None, "the reader checked that the domain allows every move"
    arguments = arguments_for(schema, (block, source, target), dialect.table, dialect.arm)
    return f"({schema.name} {' '.join(arguments)})"
