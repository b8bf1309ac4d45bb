"""Estimates with 95% intervals, and paired comparisons. A NaN is a problem that a figure does not apply to."""

import math
from collections.abc import Sequence
from statistics import NormalDist
from typing import NamedTuple

_Z = NormalDist().inv_cdf(0.975)
_SMALL_T = (12.706, 4.303, 3.182, 2.776)
_ROUNDING_NOISE = 1e-20


class Estimate(NamedTuple):
    value: float
    low: float
    """NaN where the problems are too few or too alike to give an interval."""
    high: float


def _student(freedom: int) -> float:
    """The t quantile: from a table, and then by the Cornish-Fisher expansion."""
    if freedom <= len(_SMALL_T):
        return _SMALL_T[freedom - 1]
    first = (_Z**3 + _Z) / 4
    second = (5 * _Z**5 + 16 * _Z**3 + 3 * _Z) / 96
    third = (3 * _Z**7 + 19 * _Z**5 + 17 * _Z**3 - 15 * _Z) / 384
    return _Z + first / freedom + second / freedom**2 + third / freedom**3


def _wilson(successes: float, trials: int) -> Estimate:
    share, weight = successes / trials, _Z**2 / trials
    centre, spread = share + weight / 2, math.sqrt(weight * (share * (1 - share) + weight / 4))
    return Estimate(share, max(0, (centre - spread) / (1 + weight)), min(1, (centre + spread) / (1 + weight)))


def rate(flags: Sequence[float], undecided: int = 0) -> Estimate | None:
    """The share of ones, with Wilson's interval, which stays honest at 0% and 100%.

    `undecided` more problems could have gone either way. The share and the low end count none of them as a one, and
    the high end counts them all.
    """
    known = [flag for flag in flags if not math.isnan(flag)]
    if not known:
        return None
    trials = len(known) + undecided
    at_least, at_most = _wilson(sum(known), trials), _wilson(sum(known) + undecided, trials)
    return Estimate(at_least.value, at_least.low, at_most.high)


def ratio(above: Sequence[float], below: Sequence[float]) -> Estimate | None:
    """A ratio of sums. Problems are the independent units, so the interval is the delta method's over them."""
    pairs = [pair for pair in zip(above, below, strict=True) if not math.isnan(pair[0] + pair[1])]
    if not (total := math.fsum(each for _, each in pairs)):
        return None
    value, size = math.fsum(each for each, _ in pairs) / total, len(pairs)
    squares = math.fsum((top - value * bottom) ** 2 for top, bottom in pairs)
    if size < 2 or squares < _ROUNDING_NOISE:  # that the problems so far agree does not make the figure certain
        return Estimate(value, math.nan, math.nan)
    spread = _student(size - 1) * math.sqrt(squares * size / (size - 1)) / abs(total)
    return Estimate(value, value - spread, value + spread)


def mean(values: Sequence[float]) -> Estimate | None:
    return ratio(values, [1.0] * len(values))


def differ(one: Sequence[float], other: Sequence[float]) -> bool:
    """Whether two rates on the same problems differ, by the exact sign test at the 5% level."""
    pairs = list(zip(one, other, strict=True))
    wins, losses = sum(a > b for a, b in pairs), sum(a < b for a, b in pairs)
    trials, term, tail = wins + losses, 1, 0
    for index in range(min(wins, losses) + 1):
        tail, term = tail + term, term * (trials - index) // (index + 1)
    return bool(40 * tail < 2**trials)
