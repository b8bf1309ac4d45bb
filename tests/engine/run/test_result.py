import pytest
from graphs import searched

from blockstep.engine.search.task import Reason

LINE = "S:a a:b b:G"


@pytest.mark.parametrize(
    ("keywords", "summary"),
    [
        ({}, "Solved in 3 moves after 3 expansions, verified in the simulator."),
        ({"budget": 1}, "Not solved after 1 expansion: budget spent."),
        ({"lies": {"ab": "G"}}, "The plan of 2 moves works only in the model: the goal is not reached: it ends at b."),
        (
            {"lies": {"Sa": "b"}},
            "The plan of 2 moves works only in the model: move 2, →G, is illegal: a has no such move.",
        ),
    ],
)
def test_a_result_in_words(keywords, summary):
    assert searched(LINE, "greedy", **keywords).result.summary() == summary


def test_a_claimed_plan_is_a_plan_only_if_the_simulator_agrees():
    result = searched(LINE, "greedy", lies={"ab": "G"}).result
    assert (result.reason, result.solved, result.plan) == (Reason.REFUTED, False, None)
    assert result.claimed == result.attempted == ["a", "b"]


def test_only_a_search_with_a_lower_bound_proves_its_plan():
    assert [searched(LINE, search).result.proven for search in ("exact", "astar")] == [True, False]
