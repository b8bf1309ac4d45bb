import math

import pytest
from graphs import searched

from blockstep.engine.debug.reruns import Reruns
from blockstep.engine.debug.widening import describe_widenings, try_widening
from blockstep.engine.stopping import never

LINE = "S:a a:b b:c c:d d:G"


def widened(*arguments, **keywords):
    return try_widening(Reruns(searched(*arguments, **keywords), never, math.inf))


@pytest.mark.parametrize(("budget", "raised"), [(3, 6), (2, 8), (1, 16)])
def test_an_option_is_raised_two_four_and_sixteen_times_until_that_helps(budget, raised):
    tried = [(each.option, each.value, each.helped) for each in widened(LINE, "astar", budget=budget, max_depth=9)]
    assert tried == [("budget", raised, True), ("max_depth", 144, False)]


def test_simulations_that_ended_the_run_are_raised():
    assert [each.setting for each in widened(LINE, "mcts", simulations=3) if each.helped] == ["simulations 6"]


def test_a_budget_that_did_not_end_the_run_is_not_raised():
    assert [each.setting for each in widened(LINE, "astar", max_depth=3)] == ["depth 6"]


@pytest.mark.parametrize(("value_of_a", "slack"), [(5, 1), (5.5, 2), (7, 8)])
def test_a_slack_of_zero_is_raised_too(value_of_a, slack):
    first, _ = widened(LINE, "dfs", values={"S": 5, "a": value_of_a}, slack=0)
    assert (first.option, first.value, first.helped) == ("slack", slack, True)


def test_the_highest_value_that_gave_an_answer_is_reported():
    assert [each.value for each in widened("S:a", "greedy", max_depth=10**8)] == [4 * 10**8]
    assert widened("S:a", "greedy", max_depth=10**9) == []


def test_widenings_in_words():
    assert describe_widenings(widened(LINE, "astar", budget=3, max_depth=9)) == (
        "With budget 6 and the same parts: solved in 5 moves after 5 expansions. No better with depth 144."
    )
    assert describe_widenings(widened("S:a", "beam")) == "No better with width 64 and depth 256, each by itself."
    assert describe_widenings(widened(LINE, "astar", max_depth=3)).endswith("after 5 expansions.")
