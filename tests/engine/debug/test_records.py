import math

import pytest
from graphs import Graph, searched
from support import reviewed

from blockstep.engine.debug.records import Waste, has_failed, record_of, waste_of
from blockstep.engine.debug.review import Review
from blockstep.engine.run.answers import Edits
from blockstep.engine.run.truth import Truth

FORK = "S:ab a:c b:G c:G"
"""The distances: S 2, a 2, b 1 and c 1."""


def record(role, *arguments, **keywords):
    return record_of(role, reviewed(searched(*arguments, **keywords)))


def with_moves_from_the_impossible_x(drawing):
    graph = Graph(drawing)
    graph.states.remove("x")
    return graph


def test_waste_in_words():
    assert str(Waste(2000, 1000, 500, 20)) == (
        "Of 2,000 nodes, 1,000 (50%) revisited a state, 500 (25%) led no further and 20 (1%) were impossible states."
    )


@pytest.mark.parametrize(
    ("graph", "search", "keywords", "waste"),
    [
        pytest.param("S:a a:SaG", "greedy", {}, (5, 2, 0, 0), id="revisits"),
        pytest.param("S:abG", "astar", {}, (4, 0, 2, 0), id="closed by the value"),
        pytest.param(
            "S:ab a:c b:G", "astar", {"values": {}, "max_depth": 2}, (5, 0, 2, 0), id="too deep, and its parent"
        ),
        pytest.param("S:abG", "astar", {"lies": {"Sa": "x", "Sb": "y"}}, (4, 0, 0, 2), id="impossible"),
        pytest.param("S:SG", "mcts", {"simulations": 2}, (2, 1, 0, 0), id="an untried move is a way on"),
        pytest.param("S:S", "mcts", {"values": {}, "simulations": 2}, (2, 1, 1, 0), id="every move was tried"),
        pytest.param("S:SG", "best-first", {"top": 1}, (1, 0, 1, 0), id="a move outside the top b is not"),
    ],
)
def test_each_node_is_counted_under_one_kind_of_waste(graph, search, keywords, waste):
    assert waste_of(searched(graph, search, **keywords)) == waste


def test_only_the_part_that_ended_the_run_has_failed():
    run = searched(FORK, "best-first", values={"S": math.nan})
    assert [has_failed(role, run) for role in ("policy", "value")] == [False, True]
    assert record_of("value", reviewed(run)) == ("It failed, which ended the run.", True)


@pytest.mark.parametrize(("events_read", "erred"), [(1, False), (2, True)])
def test_a_review_that_is_behind_gives_no_count(events_read, erred):
    run = searched(FORK, "greedy", {"S": [0.9, 0.1]})
    review = Review(run, Truth(run.problem))
    for _ in range(events_read):
        review.read_next()
    assert record_of("policy", review) == ("There was no time to count its mistakes.", erred)


@pytest.mark.parametrize(
    ("graph", "search", "keywords", "tally", "erred"),
    [
        (FORK, "greedy", {"priors": {"S": [0.9, 0.1]}}, "1 of 3 expansions", True),
        (FORK, "greedy", {"priors": {"S": [0.1, 0.9]}}, "0 of 2 expansions", False),
        (Graph(FORK, c=(1, 2)), "greedy", {"priors": {"S": [0.9, 0.1]}}, "at least 1 of 3 expansions", True),
        (FORK, "greedy", {"lies": {"ac": "x"}}, "0 of 2 expansions of possible states", False),
        (FORK, "open-loop", {"wrote": "bc"}, "0 of 1 expansion, and wrote an illegal one", True),
        (FORK, "open-loop", {"wrote": "bG", "lies": {"Sb": "a"}}, "0 of 1 expansion", False),
    ],
)
def test_the_policys_record(graph, search, keywords, tally, erred):
    assert record("policy", graph, search, **keywords) == (f"It favoured a non-optimal move in {tally}.", erred)


@pytest.mark.parametrize(
    ("values", "mean_error", "misordered", "erred"),
    [
        ({"S": 2, "a": 2}, "0.00", "0 times", False),
        ({"S": 3.4, "a": 2}, "0.47", "0 times", False),
        ({"S": 1, "a": 2.5}, "0.50", "0 times", True),
        ({"S": 2, "a": 1.4, "b": 1.5}, "0.28", "1 time", True),
    ],
)
def test_the_values_record_leaves_out_the_goal(values, mean_error, misordered, erred):
    """Only in the last case is c valued too, rightly: (0.6 + 0.5) / 4."""
    sentence = f"Its mean error was {mean_error}, and it put the wrong sibling first {misordered}."
    assert record("value", FORK, "astar", values=values) == (sentence, erred)


def test_the_values_record_leaves_out_edits_impossible_states_and_true_dead_ends():
    run = searched("S:abcG a:G", "astar", values={"S": 4}, lies={"Sc": "x"}, edits=Edits(values={"a": 9.0}))
    assert record_of("value", reviewed(run)).sentence.startswith("Its mean error was 3.00,")
    after_the_goal = record("value", "S:Gbca a:G", "astar", values={"a": 2}, lies={"Sc": "x"})
    assert after_the_goal.sentence.startswith("Its mean error was 0.50,")
    assert record("value", "S:a", "astar", values={}) == ("It was asked about no state whose distance is known.", False)


def test_a_solvable_state_that_the_value_calls_a_dead_end_is_counted_apart():
    assert record("value", FORK, "astar", values={"S": math.inf}) == (
        "It put the wrong sibling first 0 times, and it called 1 solvable state a dead end.",
        True,
    )
    graph = Graph("S:abc a:G b:G c:G", c=(1, 10**9))
    assert record("value", graph, "astar", values={"S": 2} | dict.fromkeys("abc", math.inf)).sentence == (
        "Its mean error was at least 0.00, and it put the wrong sibling first at least 0 times, "
        "and it called 2 solvable states a dead end."
    )


def test_the_worlds_record():
    assert record("world", FORK, "greedy", lies={}) == ("It got 0 of 3 distinct predictions wrong.", False)
    assert record("world", with_moves_from_the_impossible_x("S:a a:b x:G"), "greedy", lies={"ab": "x"}) == (
        "It got 1 of 2 distinct predictions wrong. Another 1 began from states that were already impossible.",
        True,
    )
