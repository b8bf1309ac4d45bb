import math

import pytest
from graphs import Graph, node_of, searched

from blockstep.engine.debug.departure import did_its_best, find_departure
from blockstep.engine.run.answers import Edits
from blockstep.engine.run.truth import Truth

FORK = "S:ab a:c c:e e:G b:d d:G"
"""The shortest plan goes by way of b and d."""
ROOT = "It was on a shortest plan only at its root, until step 1."
AT_B = "It was on a shortest plan for 1 move (→b), until step"


def departure(*arguments, **keywords):
    run = searched(*arguments, **keywords)
    return find_departure(run, Truth(run.problem))


@pytest.mark.parametrize(
    ("graph", "moves", "best"),
    [
        (FORK, "bdG", True),
        (FORK, "aceG", False),
        (FORK, "b", False),
        ("S:a", "a", True),
        (Graph(FORK, S=(2, 3)), "bdG", False),
    ],
)
def test_a_run_did_its_best_only_if_that_is_proven(graph, moves, best):
    run = searched(graph, "rollout", moves=moves)
    assert did_its_best(run, Truth(run.problem)) is best
    assert (find_departure(run, Truth(run.problem)) is None) is best


def test_the_searchs_own_proof_counts():
    assert did_its_best(searched(FORK, "exact"), Truth(Graph(FORK, S=(2, 3))))


@pytest.mark.parametrize(
    ("search", "keywords", "sentence"),
    [
        (
            "greedy",
            {"priors": {"S": [0.9, 0.1]}},
            f"{ROOT} From there, the optimal →b was not followed: the policy ranked it 2 of 2, with P 0.10.",
        ),
        (
            "greedy",
            {},
            f"{ROOT} From there, the optimal →b was not followed: the policy ranked it 2 of 2, with P 0.50, "
            "level with 1 other.",
        ),
        ("greedy", {"edits": Edits(moves={"S": "a"})}, f"{ROOT} From there, you forced →a."),
        (
            "astar",
            {"lies": {"Sb": "x"}},
            f"{ROOT} From there, the optimal →b was predicted wrongly by the world model.",
        ),
        ("rollout", {"moves": "bG"}, f"{AT_B} 2. That state was never expanded."),
        ("rollout", {"moves": "aceG"}, f"{ROOT.replace('1', '2')} From there, the optimal →b was not followed."),
        (
            "astar",
            {"values": {"b": 9}},
            f"{AT_B} 1. That state was never expanded: the value said 9.0, and the truth is 2.",
        ),
        (
            "astar",
            {"edits": Edits(values={"b": 9.0})},
            f"{AT_B} 1. That state was never expanded: you set its value to 9.0, and the truth is 2.",
        ),
        (
            "beam",
            {"values": {"b": 9}, "width": 1},
            f"{AT_B} 2. That state was closed (pruned): the value said 9.0, and the truth is 2.",
        ),
        (
            "mcts",
            {"values": {"b": math.inf}, "priors": {"S": [0.1, 0.9]}},
            f"{AT_B} 2. That state was closed (dead end): the value said inf, and the truth is 2.",
        ),
        (
            "dfs",
            {"values": {"S": 2.5, "b": 4}, "slack": 1},
            f"{AT_B} 1. That state was pruned: g 1 + value 4.0 (truly 2) is over the limit of 3.5, "
            "set from the start's value (2.5, truly 3).",
        ),
        (
            "dfs",
            {"max_depth": 2},
            f"{AT_B} 1. That state was pruned: g 1 + value 2.0 (truly 2) is over the limit of 2.0, "
            "which is the depth limit.",
        ),
        (
            "astar",
            {"values": {"a": -9, "c": -9, "e": -9, "b": -20, "d": -20}, "budget": 3},
            "It was on a shortest plan for 3 moves (→b →d →G), until step 3. "
            "That state is the goal, but the search ended without taking it.",
        ),
    ],
)
def test_each_way_to_leave_the_last_shortest_plan(search, keywords, sentence):
    assert departure(FORK, search, **keywords).sentence == sentence


def test_the_departure_is_at_the_last_thing_that_happened_to_its_node():
    pruned = departure(FORK, "beam", values={"b": 9}, width=1)
    assert (pruned.node.state, pruned.when) == ("b", 3)  # after the start, the expansion and the values


def test_bounds_are_owned_up_to():
    assert departure(Graph(FORK, b=(2, 3)), "greedy").sentence == (
        "As far as could be proven, it was on a shortest plan only at its root, until step 1. "
        "No move that it tried from there is known to be optimal."
    )


@pytest.mark.parametrize(("moves", "shown"), [("abcdef", "→a →b →c →d →e →f"), ("abcdefh", "… →b →c →d →e →f →h")])
def test_at_most_the_last_six_moves_are_listed(moves, shown):
    found = departure("S:a a:b b:c c:d d:e e:f f:h h:G", "rollout", moves=moves)
    assert f" for {len(moves)} moves ({shown}), " in found.sentence


def test_among_equally_deep_nodes_the_one_that_stayed_open_is_named():
    for pruned, kept in ("ab", "ba"):
        found = departure("S:ab a:G b:G", "beam", values={pruned: 2}, lies={"aG": "x", "bG": "x"}, width=1)
        assert found.node.state == kept


def test_a_search_that_replans_departs_at_its_first_wasted_real_move():
    run = searched(FORK, "mpc", {"S": [0.9, 0.1]}, inner="greedy")
    found = find_departure(run, Truth(run.problem))
    assert found == ("At step 5 it made →a for real, which is not optimal.", node_of(run, "a"), 9)


def test_real_moves_count_towards_the_shortest_plan():
    found = departure(FORK, "mpc", budget=4)
    assert found.sentence.startswith("It was on a shortest plan for 2 moves (→b →d), ")


def test_a_right_prediction_is_not_called_wrong():
    """The lie leads to b first, so the true move to b is dropped as a repeat."""
    found = departure(FORK, "astar", lies={"Sa": "b"})
    assert found.sentence == f"{ROOT} From there, the optimal →b was not followed."


def test_a_node_that_was_expanded_is_not_called_unexpanded_for_having_no_children():
    assert departure(FORK, "mcts", budget=1).sentence.startswith(f"{ROOT} From there, the optimal →b was not followed")


def test_a_node_that_was_valued_and_then_expanded_is_left_at_its_expansion():
    """b is valued at time 4, after the start's own value, pop and expansion. It is popped at 5 and expanded at 6."""
    found = departure(FORK, "astar", lies={"bd": "x"})
    assert (found.node.state, found.when) == ("b", 6)
