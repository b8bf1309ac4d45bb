import pytest
from graphs import Graph, ending, events_of, searched, sentences
from support import SUSSMAN, run_of

from blockstep.engine.api import validate
from blockstep.engine.run.searches import SEARCHES, inner_searches
from blockstep.engine.search.events import Started
from blockstep.engine.search.mpc import Acted
from blockstep.engine.search.task import Reason
from blockstep.engine.world.state import apply_move

LINE = "S:a a:b b:G"


def test_a_worked_run_that_recovers_from_a_wrong_prediction():
    """The model says that the move to a reaches b."""
    run = searched(LINE, "mpc", lies={"Sa": "b"})
    assert sentences(run, Started | Acted) == [
        "The search is at the start state.",
        "Found a plan of 2 moves and made its first, →a, for real: the result is not what the model predicted.",
        "Planning afresh from the real state, 1 move in.",
        "Found a plan of 2 moves and made its first, →b, for real: the result is as predicted.",
        "Planning afresh from the real state, 2 moves in.",
        "Found a plan of 1 move and made its first, →G, for real: the result is as predicted.",
    ]
    assert [event.node.state for _, event in events_of(run, Started)] == ["S", "a", "b"]
    assert {event.phase for _, event in events_of(run, Acted)} == {"act"}
    assert (run.result.plan, ending(run)) == (("a", "b", "G"), (Reason.GOAL, "G"))


@pytest.mark.parametrize("inner", inner_searches())
def test_each_inner_search_is_told_the_real_moves(inner):
    run = searched(LINE, "mpc", inner=inner)
    assert [event.executed for _, event in events_of(run, Started)] == [(), ("a",), ("a", "b")]
    assert run.result.solved


@pytest.mark.parametrize("search", SEARCHES)
def test_a_start_that_is_the_goal_is_shown_and_not_searched(search):
    graph = Graph(LINE)
    graph.start = "G"
    run = searched(graph, search, wrote="a")
    assert (run.timeline.events[0].node.state, list(run.result.plan), run.result.expansions) == ("G", [], 0)
    assert run.result.calls["policy"] == 0


@pytest.mark.parametrize(
    ("graph", "options", "end", "detail"),
    [
        (LINE, {"inner_budget": 2}, (Reason.BUDGET, "a"), "no plan was found after 0 real moves"),
        (LINE, {"inner_budget": 3}, (Reason.GOAL, "G"), ""),
        (LINE, {"budget": 3}, (Reason.BUDGET, "a"), ""),
        (LINE, {"budget": 4}, (Reason.BUDGET, "a"), "no plan was found after 1 real move"),
        (LINE, {"lies": {"Sa": "G"}, "max_depth": 1}, (Reason.DEPTH, "G"), ""),
        ("S:a a:S", {"lies": {"Sa": "G"}}, (Reason.LOOP, "S"), "real move 2 led back to an earlier state"),
        ("S:a a:b b:a", {"lies": {"ab": "G"}}, (Reason.LOOP, "a"), "real move 3 led back to an earlier state"),
    ],
)
def test_each_way_to_end(graph, options, end, detail):
    run = searched(graph, "mpc", values={}, **options)
    assert (ending(run), run.result.detail) == (end, detail)


def test_an_inner_searchs_failed_plan_is_not_passed_off_as_one_from_the_start():
    result = searched(LINE, "mpc", wrote="a", inner="open-loop").result
    assert (result.reason, result.attempted) == (Reason.SHORT, None)


def test_a_plan_that_works_only_in_the_model_is_not_solved_and_mpc_recovers():
    def hopeful(queries):
        return [problem.target if move == ("c", None) else apply_move(state, move) for problem, state, move in queries]

    result = run_of(SUSSMAN, "astar", {"world": hopeful}).finish()
    assert (result.reason, result.claimed, result.plan) == (Reason.REFUTED, [("c", None)], None)
    assert validate(SUSSMAN, run_of(SUSSMAN, "mpc", {"world": hopeful}).finish().plan).valid
