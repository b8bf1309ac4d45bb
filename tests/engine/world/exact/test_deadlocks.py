import pytest

from blockstep.engine.api import read_problem
from blockstep.engine.world.exact.deadlocks import Wait, deadlocks_broken_by, waiting_graph
from blockstep.engine.world.exact.digraph import members


def test_a_deadlock_is_explained_by_its_blocks():
    problem = read_problem("ac;bd", "ad;bc")
    assert deadlocks_broken_by(problem.start, problem.goal, ["c"], 5) == [[Wait("c", "b", "d"), Wait("d", "a", "c")]]


def below(towers, block):
    return next((tower[: tower.index(block)] for tower in towers if block in tower), ())


def waits(problem, block, obstacle):
    return bool(set(below(problem.goal.towers, block)) & set(below(problem.start, obstacle)))


@pytest.mark.parametrize("goal", ["gfa;bdce", "aecg;dfb", "*ae;*dc;b.", "*gb;*ce"])
def test_a_block_waits_for_those_above_any_block_that_it_belongs_above(goal):
    problem = read_problem("abc;def;g", goal)
    misplaced, graph = waiting_graph(problem.start, problem.goal)
    assert len(set(misplaced)) == len(graph) == problem.goal.misplaced(problem.start)
    expected = {(one, other) for one in misplaced for other in misplaced if waits(problem, one, other)}
    assert {
        (misplaced[one], misplaced[other]) for one in graph.after for other in members(graph.after[one])
    } == expected
    assert {
        (misplaced[one], misplaced[other]) for other in graph.before for one in members(graph.before[other])
    } == expected


def test_each_detour_gets_a_deadlock_that_no_other_breaks():
    problem = read_problem("ad;be;cf;gh;ij", "ae;bf;cd;gj;ih")
    ring = [Wait("d", "c", "f"), Wait("f", "b", "e"), Wait("e", "a", "d")]
    pair = [Wait("h", "i", "j"), Wait("j", "g", "h")]
    explained = [deadlocks_broken_by(problem.start, problem.goal, detours, 2) for detours in ("dh", "dej", "hd")]
    assert explained == [[ring, pair], [], [pair, ring]]


def test_a_block_may_wait_for_itself_and_the_nearest_base_is_named():
    problem = read_problem("abdc", "abc;d")
    assert deadlocks_broken_by(problem.start, problem.goal, ["c"], 1) == [[Wait("c", "b", "c")]]
