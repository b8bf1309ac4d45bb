import pytest
from graphs import ending, events_of, expansions, fates, frontier_at, searched, sentences, story
from support import run_of

from blockstep.engine.api import distance, seeded_problem
from blockstep.engine.search.best_first import Popped
from blockstep.engine.search.events import Evaluated
from blockstep.engine.search.task import Reason
from blockstep.engine.search.tree import Fate

DETOUR = "S:ab a:c c:d b:d d:G"
MISLEADING = {"S": 3, "a": 0, "b": 2.5, "c": 0, "d": 2}


def test_a_worked_astar_search_that_finds_a_shorter_way_to_a_state():
    run = searched(DETOUR, "astar", values=MISLEADING)
    assert story(run)[:3] == [
        ["S: The search is at the start state."],
        [
            "S: The value puts the start 3.0 moves from the goal.",
            "S: Took the start from the frontier: g 0 + value 3.0 = 3.0.",
            "S: Expanded the start: 2 new nodes.",
            "S: The value scored 2 states, and likes the state after →a best, at 0.0.",
        ],
        [
            "a: Took the state after →a from the frontier: g 1 + value 0.0 = 1.0, the lowest by 2.50.",
            "a: Expanded the state after →a: 1 new node.",
            "a: The value puts the state after →c 0.0 moves from the goal.",
        ],
    ]
    assert (expansions(run), fates(run), run.result.plan) == ("Sacbd", [("d", Fate.SUPERSEDED)], ["b", "d", "G"])
    assert run.result.calls == {"policy": 0, "value": 7, "world": 6}


def test_the_frontier_is_what_waits_at_each_moment():
    run = searched(DETOUR, "astar", values=MISLEADING)
    after_values = [frontier_at(run, when) for when, _ in events_of(run, Evaluated)]
    assert after_values[3:5] == [[("S", "b", "b", 3.5), ("c", "d", "d", 5)], [("b", "d", "d", 4)]]
    when, _ = events_of(run, Popped)[1]
    assert frontier_at(run, when) == [("S", "b", "b", 3.5)]
    assert frontier_at(run, len(run.timeline.events) - 1) == []


def test_a_way_that_is_no_shorter_is_dropped():
    run = searched("S:ab a:cb b:c c:G", "astar", values={"a": 0, "b": 0})
    assert [node.state for node in run.tree.nodes] == list("SabcG")


@pytest.mark.parametrize(
    ("search", "options", "order", "second"),
    [
        ("best-first", {}, "Sacb", "g 1 + value 1.0 = 2.0, the lowest by 0.50."),
        ("best-first", {"weight": 3}, "Sac", "g 1 + 3 × value 1.0 = 4.0, the lowest by 1.50."),
        ("weighted", {}, "Sac", "g 1 + 2 × value 1.0 = 3.0, the lowest by 1.00."),
        ("greedy-best-first", {}, "Sac", "value 1.0, the lowest by 0.50."),
    ],
)
def test_the_weights_decide_how_long_a_path_is_followed(search, options, order, second):
    """By way of c, the goal has f = 3. b has f = 1 + 1.5 w, which is less only for w = 1."""
    run = searched("S:ab a:c c:G b:e", search, values={"b": 1.5, "c": 0.25}, **options)
    assert expansions(run) == order
    assert sentences(run, Popped)[1] == f"Took the state after →a from the frontier: {second}"


def test_the_policy_settles_ties_and_picks_the_top_b():
    run = searched("S:abc", "best-first", {"S": [0.1, 0.3, 0.6]}, {}, top=2)
    assert [(node.state, node.rank, node.prior) for node in run.tree.nodes[1:]] == [
        ("c", 0, pytest.approx(0.6)),
        ("b", 1, pytest.approx(0.3)),
    ]
    assert sentences(run, Popped)[1].endswith("g 1 + value 1.0 = 2.0, first among equals.")


@pytest.mark.parametrize(
    ("graph", "options", "end"),
    [
        ("S:a a:S", {}, (Reason.EXHAUSTED, "a")),
        ("S:a a:b b:G", {"budget": 2}, (Reason.BUDGET, "a")),
        ("S:a a:b b:G", {"budget": 3}, (Reason.GOAL, "G")),
        ("S:a a:b b:G", {"max_depth": 2}, (Reason.DEPTH, "a")),
        ("S:a a:b b:G", {"max_depth": 3}, (Reason.GOAL, "G")),
    ],
)
def test_each_way_to_end(graph, options, end):
    assert ending(searched(graph, "astar", values={}, **options)) == end


def test_a_start_that_is_a_dead_end_is_not_expanded():
    run = searched("S:a", "astar")
    assert (ending(run), expansions(run)) == ((Reason.EXHAUSTED, "S"), "")


def test_a_node_at_the_depth_limit_is_closed():
    assert fates(searched("S:a a:b b:G", "astar", max_depth=2)) == [("b", Fate.TOO_DEEP)]


@pytest.mark.parametrize("search", ["best-first", "astar"])
def test_the_goal_is_checked_before_the_budget_and_ties_go_deep(search):
    problem = seeded_problem(8, 0)
    shortest = distance(problem.start, problem.goal)
    result = run_of(problem, search, value="exact", budget=shortest).finish()
    assert (len(result.plan), result.expansions) == (shortest, shortest)


def test_a_narrow_lead_is_not_written_as_zero():
    run = searched("S:ab a:G", "astar", values={"a": 1, "b": 1.001})
    assert any(sentence.endswith("the lowest by less than 0.01.") for step in story(run) for sentence in step)
