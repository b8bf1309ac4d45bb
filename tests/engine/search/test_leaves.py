import math

import pytest
from graphs import searched


def leaves(run, step):
    """Give the frontier at the end of a step: by move, the node's state, the gap, the status and the note."""
    when = run.timeline.step_ends[step]
    rows = run.timeline.frontier_at(when).candidates(when)
    return {row.move: (row.node and row.node.state, row.score, row.status, row.note) for row in rows}


@pytest.mark.parametrize("search", ["mcts", "astar"])
def test_at_first_there_is_only_the_root(search):
    assert leaves(searched("S:G", search), 0) == {None: ("S", None, "next", "")}


def test_untried_moves_with_infinite_scores_tie():
    run = searched("S:ab", "uct", values={}, rollout=0, simulations=1)
    assert leaves(run, 1) == {"a": (None, 0, "next", ""), "b": (None, 0, "", "ties with →a at depth 1")}


def test_a_leaf_names_the_level_at_which_it_loses_most():
    """Every Q is 0.5. At the start, a's U is 0.6 √2 / 2, and b's is 0.4 √2. Below a, U is the prior."""
    priors = {"S": [0.6, 0.4], "a": [0.45, 0.4, 0.15]}
    rows = leaves(searched("S:ab a:cde", "mcts", priors, {}, gamma=0.5, simulations=2), 2)
    above = 0.1 * math.sqrt(2)
    assert (rows["d"][1], rows["e"][1]) == pytest.approx((above + 0.05, above + 0.3))
    assert (rows["d"][3], rows["e"][3]) == ("loses to →b at depth 1", "loses to →c at depth 2")


def test_a_closed_node_is_listed_only_if_the_next_simulation_ends_there():
    sure = searched("S:Sa", "mcts", {"S": [0.99, 0.01]}, {"S": 9}, simulations=2)
    assert leaves(sure, 2)["S"] == ("S", 0, "next", "again, though closed (repeat)")
    assert list(leaves(searched("S:Sa", "mcts", values={}, simulations=2), 2)) == ["a"]
    assert leaves(searched("S:S", "mcts", values={}, transpositions=True), 2) == {}
