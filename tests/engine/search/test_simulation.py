import math

import pytest
from graphs import events_of, fates, searched, sentences

from blockstep.engine.search.simulation import BackedUp, Descended
from blockstep.engine.search.task import Reason
from blockstep.engine.search.tree import Fate

DISCOUNTED = "discounted by γ at each one above the last."


@pytest.mark.parametrize(
    ("graph", "options", "closed"),
    [
        ("S:a a:S", {}, ("S", Fate.REPEAT)),
        ("S:a a:a", {}, ("a", Fate.REPEAT)),
        ("S:a a:b b:G", {"max_depth": 2}, ("b", Fate.TOO_DEEP)),
    ],
)
def test_a_simulation_ends_at_a_repeat_or_at_the_depth_limit_and_returns_nothing(graph, options, closed):
    run = searched(graph, "mcts", values={}, gamma=0.5, simulations=3, **options)
    state, fate = closed
    assert fates(run) == [closed]
    assert sentences(run, Descended)[-1] == f"Took →{state} at depth 2: Q 0.50 + U 1.00, and ends there ({fate})."
    assert sentences(run, BackedUp)[-1] == f"Backed up 0 ({fate}) along 2 moves, {DISCOUNTED}"
    assert [(node.visits, node.total) for node in run.tree.nodes] == [(3, 0.75), (2, 0.5), (1, 0)]
    when, last = events_of(run, BackedUp)[-1]
    assert list(last.touched(when)) == run.tree.nodes[::-1]


def test_a_state_without_moves_is_a_dead_end():
    run = searched("S:a", "mcts", values={}, simulations=2)
    assert fates(run) == [("a", Fate.DEAD_END)]
    assert sentences(run, BackedUp)[-1] == f"Backed up 0 (dead end) along 1 move, {DISCOUNTED}"


def test_a_rollout_that_ends_nowhere_returns_nothing_though_its_leaf_stays_open():
    run = searched("S:a", "uct", values={"a": math.inf}, simulations=1)
    assert (fates(run), sentences(run, BackedUp)) == ([], ["The start is worth 0 (dead end)."])


def test_there_are_fifty_simulations_for_each_expansion_of_the_budget():
    run = searched("S:S", "mcts", values={}, budget=2)
    assert (run.result.reason, run.tree.nodes[0].visits) == (Reason.SIMULATIONS, 100)


@pytest.mark.parametrize(
    ("priors", "c", "why"),
    [
        ([0.501, 0.499], 1, "Q 0.50 + U 0.50 edges out →b"),
        ([0.51, 0.49], 1, "Q 0.50 + U 0.51 leads →b by 0.02"),
        ([0.75, 0.25], 2, "Q 0.50 + U 1.50 leads →b by 1.00"),
        ([0.8, 0.2], 0.001, "Q 0.5000 + U 0.0008 leads →b by 0.0006"),
    ],
)
def test_a_lead_is_given_only_if_it_shows_in_the_decimals(priors, c, why):
    run = searched("S:ab", "mcts", {"S": priors}, {}, c=c, gamma=0.5, simulations=2)
    assert sentences(run, Descended)[-1] == f"Took →a at depth 1: {why}."
