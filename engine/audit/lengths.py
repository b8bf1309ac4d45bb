"""Success against the length of the shortest plan."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from ..studies.intervals import Estimate, rate

_MOST_ROWS = 16


class Length(NamedTuple):
    label: str
    middle: float
    answers: int
    solved: int
    share: Estimate
    """An answer without a verdict counts as failed for the share and its low end, and as solved for its high end."""


def success_by_length(outcomes: Sequence[tuple[int | None, bool | None]]) -> list[Length]:
    """Takes each answer's optimum, if that is proven, and its verdict. Many lengths are joined into ranges."""
    lengths = {length for length, _ in outcomes if length is not None}
    width = 1
    if len(lengths) > _MOST_ROWS:
        width = math.ceil((max(lengths) + 1) / _MOST_ROWS)
    groups: dict[int, list[bool | None]] = defaultdict(list)
    for length, solved in outcomes:
        if length is not None:
            groups[length - length % width].append(solved)
    rows = []
    for first, verdicts in sorted(groups.items()):
        known = [float(solved) for solved in verdicts if solved is not None]
        share = rate(known, len(verdicts) - len(known)) or Estimate(0, 0, 1)
        label = f"{first}–{first + width - 1}" if width > 1 else str(first)
        rows.append(Length(label, first + (width - 1) / 2, len(verdicts), verdicts.count(True), share))
    return rows
