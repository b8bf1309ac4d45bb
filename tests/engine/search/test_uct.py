import math
import random

import pytest
from graphs import events_of, expansions, node_of, searched, sentences, story

from blockstep.engine.search.simulation import Descended
from blockstep.engine.search.uct import RolledOut, Ucb1

LINE = "S:a a:b b:c c:G"


def test_a_worked_search_tries_each_move_once_and_then_follows_ucb1():
    """After one try each, U is 2 √(ln 2) = 1.67 for both moves, and Q is 0.25 for a and 0.5 for b."""
    run = searched("S:ab a:c b:G", "uct", {"S": [0.9, 0.1]}, {"a": 2}, rollout=0, c=2, gamma=0.5)
    assert story(run)[2] == [
        "a: Took →a at depth 1: every move is tried once before any is tried twice.",
        "a: Expanded the state after →a: of 1 legal move the policy favours →c (P 1.00).",
        "a: A rollout of 0 moves ended where the value says 2.0 remain.",
        "a: Backed up γ^2.0 = 0.25 along 1 move, discounted by γ at each one above the last.",
    ]
    assert (expansions(run), run.result.plan) == ("Sab", ["b", "G"])
    root, rule = run.tree.nodes[0], run.timeline.events[0].rule
    when, _ = events_of(run, Descended)[-1]
    assert [(edge.rank, edge.q, round(edge.u, 2)) for edge in rule.edges(root, when)] == [
        (1, 0.5, 1.67),
        (0, 0.25, 1.67),
    ]
    assert [rule.headings(root, root.expanded_at + later) for later in (-1, 0)] == [None, ("Q", "U", "Q+U")]
    assert rule.headings(node_of(run, "bG"), when) is None


def test_ucb1s_terms():
    """ln 10 / 4 is 0.5756, whose root is 0.7587."""
    rule = Ucb1(c=2, gamma=0.5)
    assert rule.terms(0.3, 4, 3.0, None, 11) == (0.75, pytest.approx(1.5174, abs=1e-4))
    assert rule.terms(0.3, 0, 0.0, None, 11) == (0, math.inf)


@pytest.mark.parametrize(
    ("graph", "options", "moves", "value"),
    [
        pytest.param(LINE, {"rollout": 2}, 2, 3, id="the length limit"),
        pytest.param(LINE, {"max_depth": 1}, 1, 2, id="the depth limit"),
        pytest.param("S:a a:b", {}, 2, 3, id="no move"),
        pytest.param("S:a a:S", {}, 1, 2, id="back to the tree"),
        pytest.param("S:a a:b b:a", {}, 2, 3, id="back to its own path"),
    ],
)
def test_a_leaf_is_as_far_as_its_rollouts_length_plus_the_value_at_its_end(graph, options, moves, value):
    run = searched(graph, "uct", values={"a": 2, "b": 3}, gamma=0.5, simulations=1, **options)
    ((_, rolled),) = events_of(run, RolledOut)
    assert (rolled.moves, rolled.value, run.tree.nodes[0].total) == (moves, value, 0.5 ** (moves + value))


def test_a_deeper_leaf_has_a_shorter_rollout():
    run = searched(LINE, "uct", max_depth=3, simulations=3)
    assert [event.moves for _, event in events_of(run, RolledOut)] == [3, 2, 1]


def test_a_rollout_that_the_value_cannot_score():
    run = searched("S:a", "uct", simulations=1)
    assert sentences(run, RolledOut) == ["A rollout of 1 move ended in a state that the value cannot score."]


def test_a_rollout_that_reaches_the_goal_stops_there_and_is_the_plan():
    run = searched("S:ba a:G G:b", "uct", {"S": [0, 1]})
    assert [(node.state, node.move, node.rank) for node in run.tree.nodes[1:]] == [("a", "a", 1), ("G", "G", 0)]
    assert (run.result.plan, expansions(run)) == (["a", "G"], "S")


def test_rollouts_draw_by_the_priors_from_the_runs_seed():
    """A saved run keeps only its seed, so the draws must stay the same."""
    solved = [searched("S:Ga", "uct", {"S": [0.7, 0.3]}, seed=seed, simulations=1).result.solved for seed in range(20)]
    assert solved == [random.Random(f"uct|{seed}").random() < 0.7 for seed in range(20)]


def test_the_formula_is_written_out():
    run = searched("S:ab a:c", "uct", values={}, rollout=0, c=2, gamma=0.5, simulations=2)
    root, rule, when = run.tree.nodes[0], run.timeline.events[0].rule, run.tree.now
    assert rule.formula(root, when) == ("Q", "c·√(ln ΣN/N)", "+")
    workings = [rule.working(root, edge, when) for edge in rule.edges(root, when)]
    assert workings == [("0", "∞ (untried)", "+"), ("0.50", "2·√(ln 1/1)", "+")]
