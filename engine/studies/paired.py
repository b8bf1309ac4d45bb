"""The difference between two figures that were measured on the same problems."""

import math

from . import intervals
from .design import Cell
from .intervals import Estimate
from .results import Results


def difference(results: Results, one: tuple[Cell, str], other: tuple[Cell, str]) -> Estimate | None:
    """Give the first figure less the second, with a 95% interval in which problems are the independent units.

    Each figure is a ratio of sums over problems. The delta method gives each problem's pull on each ratio. Taking one
    pull from the other, problem by problem, cancels what a hard problem does to both.
    """
    first, second = _pulls(results, *one), _pulls(results, *other)
    if first is None or second is None:
        return None
    return intervals.mean([a - b for a, b in zip(first, second, strict=True)])


def _pulls(results: Results, cell: Cell, name: str) -> list[float] | None:
    """Give a number for each problem, such that their mean is the figure and their spread is its uncertainty."""
    column, _, over = cell.figures[name]
    above = results.column(cell, column)
    below = results.column(cell, over) if over else [1.0] * len(above)
    pairs = [(0.0, 0.0) if math.isnan(sum(pair)) else pair for pair in zip(above, below, strict=True)]
    total = math.fsum(bottom for _, bottom in pairs)
    if not total:
        return None
    value = math.fsum(top for top, _ in pairs) / total
    return [value + len(pairs) * (top - value * bottom) / total for top, bottom in pairs]
