import math

import pytest

from blockstep.engine.puzzle.distance import DEAD_END, ENDLESS, UNKNOWN, Distance


@pytest.mark.parametrize(
    ("distance", "shown", "exact", "is_settled"),
    [
        (Distance(3, 3), "3", 3, True),
        (Distance(3, 5), "3–5", None, False),
        (Distance(3, ENDLESS), "≥3", None, False),
        (UNKNOWN, "?", None, False),
        (DEAD_END, "∞", None, True),
    ],
)
def test_each_kind_of_distance(distance, shown, exact, is_settled):
    assert (str(distance), distance.exact, distance.is_settled) == (shown, exact, is_settled)


def test_an_error_is_how_far_an_estimate_lies_outside_the_bounds():
    assert [Distance(3, 5).error_of(estimate) for estimate in (2.5, 3, 4, 5, 7)] == [0.5, 0, 0, 0, 2]
    assert [Distance(3, ENDLESS).error_of(estimate) for estimate in (1, math.inf)] == [2, 0]
    assert [DEAD_END.error_of(estimate) for estimate in (9, math.inf)] == [math.inf, 0]
