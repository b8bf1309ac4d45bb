import pytest
from graphs import Graph, ending, events_of, expansions, searched, sentences, story

from blockstep.engine.search.frontier import Candidate
from blockstep.engine.search.rollout import Played, Proposed
from blockstep.engine.search.task import Reason

GRAPH = "S:ba a:SG b:a"


def test_given_moves_are_played_one_to_a_step():
    run = searched(GRAPH, "rollout", moves="baG")
    assert story(run) == [
        ["S: The search is at the start state."],
        ["S: You gave a plan of 3 moves: →b →a →G."],
        ["b: Played move 1 of 3, →b."],
        ["a: Played move 2 of 3, →a."],
        ["G: Played move 3 of 3, →G."],
        ["G: Solved in 3 moves after 3 expansions, verified in the simulator."],
    ]
    assert (expansions(run), [node.rank for node in run.tree.nodes[1:]]) == ("Sba", [0, 0, 1])


def test_the_frontier_is_the_moves_to_come():
    run = searched(GRAPH, "rollout", moves="baG")
    frontiers = [run.timeline.frontiers.at(when) for when, _ in events_of(run, Proposed | Played)]
    assert [each.caption for each in frontiers] == [
        f"{left} to come" for left in ("3 moves", "2 moves", "1 move", "0 moves")
    ]
    assert list(frontiers[1].candidates(2)) == [
        Candidate(run.tree.nodes[1], "a", None, None, "next"),
        Candidate(None, "G", None, None),
    ]


@pytest.mark.parametrize(
    ("moves", "sentence"),
    [
        ("", "You gave a plan of 0 moves."),
        ("aS" * 6, "You gave a plan of 12 moves:" + " →a →S" * 6 + "."),
        ("aS" * 6 + "a", "You gave a plan of 13 moves:" + " →a →S" * 6 + " …."),
    ],
)
def test_at_most_twelve_moves_are_listed(moves, sentence):
    assert sentences(searched(GRAPH, "rollout", moves=moves), Proposed) == [sentence]


@pytest.mark.parametrize(
    ("options", "end", "detail", "attempted"),
    [
        ({"moves": "bG"}, (Reason.ILLEGAL, "b"), "move 2, →G: b has no such move", ["b", "G"]),
        ({"moves": "ba"}, (Reason.SHORT, "a"), "", ["b", "a"]),
        ({"moves": "baG", "max_depth": 2}, (Reason.DEPTH, "a"), "the plan has 3 moves", None),
        ({"moves": "baG", "max_depth": 3}, (Reason.GOAL, "G"), "", ["b", "a", "G"]),
        ({"moves": "baG", "budget": 1}, (Reason.BUDGET, "b"), "", None),
    ],
)
def test_each_way_to_end(options, end, detail, attempted):
    run = searched(GRAPH, "rollout", **options)
    assert (ending(run), run.result.detail, run.result.attempted) == (end, detail, attempted)


def test_the_exact_search_reports_its_lower_bound_and_a_rollout_of_its_plan_does_not():
    exact, rollout = searched(GRAPH, "exact"), searched(GRAPH, "rollout")
    assert sentences(exact, Proposed) == ["The exact solver found a plan of 2 moves: →a →G."]
    assert (exact.result.plan, exact.result.lower_bound) == (["a", "G"], 2)
    assert (rollout.result.plan, rollout.result.lower_bound) == (["a", "G"], None)
    assert searched(Graph(GRAPH, S=(1, 2)), "exact").result.lower_bound == 1


def test_a_start_without_a_plan_is_unsolvable():
    assert ending(searched("S:a", "exact")) == (Reason.UNSOLVABLE, "S")
