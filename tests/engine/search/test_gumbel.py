import math
import random

import pytest
from graphs import ending, events_of, expansions, fates, node_of, rows_at, searched, sentences, story
from support import run_of

from blockstep.engine.api import read_problem
from blockstep.engine.search.gumbel import Halved, Visited
from blockstep.engine.search.task import Reason
from blockstep.engine.search.tree import Fate

STEEP = [1, 1e-20, 1e-40]
"""Priors so far apart that neither the noise nor σ(Q) changes their order."""


def test_a_worked_search():
    priors = {"S": STEEP, "a": STEEP[:2]}
    run = searched("S:abc a:de b:f d:h f:i h:G", "gumbel", priors, {"S": 2}, sampled=2, per_move=4, gamma=0.5)
    assert story(run)[1:3] == [
        [
            "S: The first simulation stops at the start, which has not been expanded.",
            "S: Expanded the start: of 3 legal moves the policy favours →a (P 1.00); 3 new nodes.",
            "S: The value puts the start 2.0 moves from the goal.",
            "S: The start is worth γ^2.0 = 0.25.",
        ],
        ["a: Kept 2 of 3 moves by σ(Q) + g + ln P; →a leads."],
    ]
    assert sentences(run, Visited | Halved)[2:7] == [
        "It is the turn of →a.",
        "It is the turn of →b.",
        "It is the turn of →a, and below it π′ leads to →d at depth 2.",
        "It is the turn of →b, and below it π′ leads to →f at depth 2.",
        "Only →a is left, so it is made, and its state becomes the root.",
    ]
    assert (expansions(run), run.result.plan) == ("Sabdfh", ["a", "d", "h", "G"])
    assert fates(run) == [("b", Fate.PRUNED), ("c", Fate.PRUNED)]
    assert (node_of(run, "b").visits, node_of(run, "b").total) == (2, 0.75)


def test_the_noise_is_gumbel_noise_drawn_from_the_runs_seed():
    """A saved run keeps only its seed, so the draws must stay the same."""
    run = searched("S:abc", "gumbel", values={}, seed=7)
    rng = random.Random("gumbel|7")
    noise = run.timeline.events[0].rule.noise[0]
    assert noise.samples == pytest.approx([-math.log(-math.log(1 - rng.random())) for _ in range(3)])
    assert noise.drawn_at == events_of(run, Halved)[0][0]


def test_the_move_that_is_made_is_one_of_those_visited_last():
    """The one simulation goes to a, which turns out to be worse than b looks. But b has not been visited."""
    for seed in range(6):
        run = searched("S:ab a:c b:d", "gumbel", values={"a": 9, "b": 9}, per_move=1, seed=seed)
        made = events_of(run, Halved)[1][1].node
        assert made is events_of(run, Visited)[1][1].node


@pytest.mark.parametrize(("per_move", "visits"), [(5, [2, 2, 1]), (12, [5, 5, 2]), (4, [2, 1, 1])])
def test_three_moves_are_halved_in_two_rounds(per_move, visits):
    """Each round has half of the simulations, and the best moves get what is left over."""
    run = searched("S:abc a:a b:b c:c", "gumbel", {"S": STEEP}, {}, per_move=per_move)
    assert [node_of(run, move).visits for move in "abc"] == visits


def test_only_the_top_b_moves_get_a_node():
    run = searched("S:abc", "gumbel", {"S": [0.1, 0.3, 0.6]}, {}, top=2)
    assert [(node.state, node.rank) for node in run.tree.nodes[1:]] == [("c", 0), ("b", 1)]


def test_a_state_without_moves_is_a_dead_end_that_returns_nothing():
    run = searched("S:ab b:c c:G", "gumbel", {"S": STEEP[:2]}, {})
    assert (fates(run), node_of(run, "a").total, run.result.solved) == ([("a", Fate.DEAD_END)], 0, True)


@pytest.mark.parametrize(
    ("graph", "options", "end"),
    [
        ("S:a a:S", {"max_depth": 3}, (Reason.EXHAUSTED, "a")),
        ("S:ab", {}, (Reason.EXHAUSTED, "S")),
        ("S:a a:b b:G", {"max_depth": 2}, (Reason.DEPTH, "a")),
        ("S:a a:b b:G", {"budget": 2}, (Reason.BUDGET, "b")),
        ("S:ab a:c b:c", {"budget": 2}, (Reason.BUDGET, "S")),
        ("S:a a:b b:G", {"budget": 3}, (Reason.GOAL, "G")),
    ],
)
def test_each_way_to_end(graph, options, end):
    assert ending(searched(graph, "gumbel", values={}, **options)) == end


@pytest.mark.parametrize(
    ("sampled", "simulations", "kept", "spent_before_each_cut"),
    [
        (8, 16, [8, 4, 2, 1], [0, 8, 12, 16]),
        (5, 16, [5, 2, 2, 2, 1], [0, 5, 9, 13, 16]),
        (16, 16, [16, 1], [0, 16]),
        (8, 3, [8, 1], [0, 3]),
    ],
)
def test_gumbel_search_halves_as_mctx_does(sampled, simulations, kept, spent_before_each_cut):
    run = run_of(read_problem("a;b;c;d;e", "edcba"), "gumbel", sampled=sampled, per_move=simulations)
    spent, cuts = -1, []  # the root's own expansion is not one of the n
    for event in run:
        spent += isinstance(event, Visited)
        if isinstance(event, Halved):
            cuts.append((event.kept, spent))
            if event.kept == 1:
                assert event.node.visits == max(child.visits for child in event.node.parent.children)
                break
    assert cuts == list(zip(kept, spent_before_each_cut, strict=True))


def test_the_frontier_holds_the_leaf_that_each_of_the_roots_moves_leads_to():
    run = searched("S:abc a:d b:e", "gumbel", {"S": STEEP}, {}, sampled=2)
    when, halved = events_of(run, Halved)[0]
    assert [node.state for node in halved.survivors(None, when)] == ["a", "b"]
    assert [node.state for node in halved.survivors(None, when - 1)] == ["a", "b", "c"]

    noise = run.timeline.events[0].rule.noise[0].samples
    scores = [pytest.approx(g + math.log(prior)) for g, prior in zip(noise, STEEP, strict=True)]
    assert rows_at(run, when) == {
        "a": ("S", "a", scores[0], "kept"),
        "b": ("S", "b", scores[1], "kept"),
        "c": ("S", "c", scores[2], Fate.PRUNED),
    }
    later = events_of(run, Visited)[2][0]
    notes = {row.move: row.note for row in run.timeline.frontier_at(later).candidates(later)}
    assert notes == {"d": "by way of →a", "b": "", "c": ""}


def test_fewer_simulations_than_a_round_needs_still_end_in_one_move():
    """Two rounds spend six each, which leaves one for a third."""
    run = searched("S:abc a:a b:b c:c", "gumbel", {"S": STEEP}, {}, per_move=13)
    assert [event.kept for _, event in events_of(run, Halved)] == [3, 2, 2, 1]
