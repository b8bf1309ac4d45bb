import math

import pytest
from graphs import ending, events_of, expansions, fates, frontier_at, searched, sentences, story

from blockstep.engine.search.dfs import CutOff, Entered, Stack
from blockstep.engine.search.task import Reason
from blockstep.engine.search.tree import Fate


def test_a_worked_search_that_prunes_and_backtracks():
    """The limit is 2 + 1. b is on it (1 + 2), and c is over it (1 + 2.5)."""
    run = searched("S:bac a:d b:G", "dfs", values={"S": 2, "a": 1, "b": 2, "c": 2.5, "d": 1}, slack=1)
    assert story(run)[1] == [
        "S: Began at the start, with value 2.0.",
        "S: Expanded the start: of 3 legal moves the policy puts 3 equal first (P 0.33); 3 new nodes.",
        "S: The value scored 3 states, and likes the state after →a best, at 1.0.",
        "S: Expanded the start, and pruned 1 of 3 new nodes for g + value above 3.0.",
    ]
    assert sentences(run, Entered)[1:] == [
        "Went on to the state after →a, with value 1.0.",
        "Went on to the state after →d, with value 1.0.",
        "Backtracked 2 levels to the state after →b, with value 2.0.",
    ]
    assert (fates(run), run.result.plan) == ([("c", Fate.PRUNED)], ["b", "G"])

    when, cut = events_of(run, CutOff)[0]
    assert [node.state for node in cut.pruned] == ["c"]
    assert frontier_at(run, when) == [("S", "a", "a", 2), ("S", "b", "b", 3)]
    assert frontier_at(run, when + 1) == [("S", "b", "b", 3)]
    assert events_of(run, Entered)[0][1].backtracked == 0


def test_the_likelier_of_two_equal_children_comes_first():
    assert expansions(searched("S:ab", "dfs", {"S": [0.3, 0.7]}, {})) == "Sba"


def test_a_negative_value_counts_as_zero_and_a_goal_is_never_pruned():
    run = searched("S:a a:bG", "dfs", values={"S": 1, "a": 0, "b": -5}, slack=0)
    assert (fates(run), run.result.plan) == ([("b", Fate.PRUNED)], ["a", "G"])


def test_a_dead_end_is_not_counted_as_pruned_and_does_not_hide_its_siblings():
    run = searched("S:ab b:G", "dfs", values={"a": math.inf})
    assert (events_of(run, CutOff)[0][1].pruned, run.result.plan) == ([], ["b", "G"])


def test_a_state_is_searched_again_when_a_shorter_way_to_it_is_found():
    run = searched("S:ab a:c c:de b:e", "dfs", values={"b": 2, "e": 2}, slack=9)
    assert (expansions(run), fates(run)) == ("Sacdebe", [("e", Fate.SUPERSEDED)])


def test_the_depth_limit_caps_the_limit_on_g_plus_value():
    run = searched("S:a a:bc", "dfs", values={"b": 0, "c": 0.5}, max_depth=2)
    assert fates(run) == [("b", Fate.TOO_DEEP), ("c", Fate.PRUNED)]


@pytest.mark.parametrize(
    ("graph", "budget", "end"),
    [
        ("S:a a:S", 9, (Reason.EXHAUSTED, "a")),
        ("S:a a:b b:G", 2, (Reason.BUDGET, "a")),
        ("S:a a:G", 2, (Reason.GOAL, "G")),
    ],
)
def test_each_way_to_end(graph, budget, end):
    assert ending(searched(graph, "dfs", values={}, budget=budget)) == end


def test_the_stack_passes_over_closed_nodes():
    tree = searched("S:ab", "astar", values={}).tree
    _, lower, upper = tree.nodes
    stack = Stack().push(lower).push(upper)
    tree.close(upper, Fate.SUPERSEDED)
    assert [row.node for row in stack.candidates(tree.now - 1)] == [upper, lower]
    assert [row.node for row in stack.candidates(tree.now)] == [lower]
    assert stack.pop() == (lower, Stack())
