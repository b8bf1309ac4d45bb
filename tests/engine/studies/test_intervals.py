import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from blockstep.engine.studies.intervals import differ, mean, rate, ratio

Z = 1.959964


@pytest.mark.parametrize(
    ("ones", "trials", "low", "high"),
    [(81, 263, 0.2553, 0.3662), (15, 148, 0.0624, 0.1605), (0, 20, 0, 0.1611), (1, 29, 0.0061, 0.1718)],
)
def test_a_rate_has_wilsons_interval(ones, trials, low, high):
    """The examples are those of Newcombe 1998, table I."""
    flags = [1] * ones + [0] * (trials - ones) + [math.nan]
    assert rate(flags) == pytest.approx((ones / trials, low, high), abs=1e-4)


@pytest.mark.parametrize("trials", range(1, 25, 3))
def test_a_rate_of_all_or_none_stays_within_zero_and_one(trials):
    reach = Z**2 / (trials + Z**2)
    none, every = rate([0] * trials), rate([1] * trials)
    assert (none.high, every.low) == pytest.approx((reach, 1 - reach))
    assert 0 <= none.low < 1e-12
    assert 1 - 1e-12 < every.high <= 1


def test_undecided_problems_count_as_failures_for_the_low_end_and_as_successes_for_the_high_end():
    """The ends are those of 0 and of 1 in 29."""
    assert rate([0] * 28, undecided=1) == pytest.approx((0, 0, 0.1718), abs=1e-4)


@pytest.mark.parametrize(
    ("freedom", "t"),
    [(1, 12.706), (2, 4.303), (3, 3.182), (4, 2.776), (5, 2.571), (6, 2.447), (10, 2.228), (30, 2.042)],
)
def test_a_means_interval_is_students(freedom, t):
    """n values that are all 0 but for one n have a mean of 1, and a standard error of 1. t is from a printed table."""
    values = [freedom + 1] + [0] * freedom + [math.nan]
    assert mean(values) == pytest.approx((1, 1 - t, 1 + t), rel=0.003)


def test_the_expansion_of_t_is_that_of_the_handbook():
    """Abramowitz and Stegun 26.7.5 gives these three coefficients for z = 1.96."""
    assert mean([6, 0, 0, 0, 0, 0]).high - 1 == pytest.approx(Z + 2.37227 / 5 + 2.82250 / 25 + 2.55585 / 125, abs=1e-5)


def test_a_worked_ratio():
    """12 / 6 = 2 leaves residuals of -1, -1 and 2. So the standard error is √(6 × 3 / 2) / 6 = 0.5, and t is 4.303."""
    expected = pytest.approx((2, 2 - 2.1515, 2 + 2.1515))
    assert ratio([1, 3, 8, math.nan, 5], [1, 2, 3, 4, math.nan]) == expected
    assert ratio([-1, -3, -8], [-1, -2, -3]) == expected


@pytest.mark.parametrize(("above", "below"), [([3], [9]), ([1, 0, 0], [3, 0, 0]), ([0.1, 0.7], [0.3, 2.1])])
def test_problems_that_agree_give_no_interval_instead_of_an_empty_one(above, below):
    assert ratio(above, below) == pytest.approx((1 / 3, math.nan, math.nan), nan_ok=True)


def test_no_problems_give_no_estimate():
    assert [ratio([1, 2], [0, 0]), mean([]), rate([math.nan], undecided=1)] == [None] * 3


def test_columns_of_unequal_length_are_refused():
    for function in (ratio, differ):
        with pytest.raises(ValueError, match="shorter"):
            function([1, 1], [1])


def test_the_sign_test_is_the_two_sided_binomial_test_and_leaves_out_ties():
    for wins in range(22):
        for losses in range(22):
            trials = wins + losses
            p = 2 * sum(math.comb(trials, fewer) for fewer in range(min(wins, losses) + 1)) / 2**trials
            one, other = [1] * wins + [0] * losses + [0, 1], [0] * wins + [1] * losses + [0, 1]
            assert differ(one, other) is (p < 0.05)


@given(st.lists(st.booleans(), min_size=1))
def test_a_rates_interval_holds_it_and_is_never_empty(flags):
    value, low, high = rate(flags)
    assert 0 <= low <= value + 1e-12
    assert value - 1e-12 <= high <= 1
    assert low < high


@pytest.mark.parametrize(("wins", "significant"), [(1040, False), (1050, True)])
def test_the_sign_test_takes_counts_too_large_for_a_float(wins, significant):
    """In 2,000 trials the standard deviation is 22.4, so the line lies 44 wins above the half."""
    one = [1] * wins + [0] * (2000 - wins)
    assert differ(one, [1 - flag for flag in one]) is significant
