"""Success against compute: the share of a cell's problems that were solved within each cost."""

from bisect import bisect_right
from typing import NamedTuple

from . import intervals
from .design import Cell, Curves
from .intervals import Estimate
from .results import Results

COSTS = frozendict(expansions="expansions", calls="model calls", tokens="tokens")
"""Each column that counts compute, and its name on an axis."""
_MOST_POINTS = 200


class Point(NamedTuple):
    cost: float
    solved: Estimate


def curve(results: Results, cell: Cell, cost: str) -> list[Point]:
    """Give a point at each cost that a solved problem had, and one at the most that any run spent.

    Past 200 points, they are thinned evenly. A cell in which a part failed has no curve.
    """
    if results.failures(cell) or not results.done[cell.experiment]:
        return []
    runs = list(zip(results.column(cell, cost), results.column(cell, "solved"), strict=False))
    successes = sorted(spent for spent, solved in runs if solved)
    costs = sorted({*successes, max(spent for spent, _ in runs)})
    stride = -(-len(costs) // _MOST_POINTS)
    points = []
    for spent in costs[(len(costs) - 1) % stride :: stride]:
        solved = bisect_right(successes, spent)
        share = intervals.rate([1.0] * solved + [0.0] * (len(runs) - solved))
        assert share is not None
        points.append(Point(spent, share))
    return points


def costs_spent(results: Results, group: Curves) -> list[str]:
    """Name the costs that some run in the group had. Only a language model on a server spends tokens."""
    return [cost for cost in COSTS if any(spent > 0 for cell in group.cells for spent in results.column(cell, cost))]
