"""A study's figures so far, kept as one array for each column, and what can be said of them."""

import math
from array import array
from collections.abc import Mapping, Sequence
from typing import Any

from . import intervals
from .design import Cell, Experiment, Study
from .intervals import Estimate

Columns = Mapping[str, Sequence[float]]


class Results:
    def __init__(self, study: Study) -> None:
        self.study = study
        self.done = dict.fromkeys(study.experiments, 0)
        """Problems measured, from the first on."""
        self.seconds = dict.fromkeys(study.experiments, 0.0)
        self._columns: dict[Experiment, dict[str, array[float]]] = {each: {} for each in study.experiments}
        self._estimates: dict[tuple[Cell, str], tuple[int, Estimate | None]] = {}

    @property
    def progress(self) -> float:
        return sum(self.done.values()) / sum(experiment.count for experiment in self.done)

    def add(self, experiment: Experiment, columns: Columns, seconds: float) -> None:
        """The count moves last, so that a reader on another thread sees whole chunks."""
        for name, figures in columns.items():
            self._columns[experiment].setdefault(name, array("d")).extend(figures)
        self.seconds[experiment] += seconds
        self.done[experiment] += len(next(iter(columns.values())))

    def column(self, cell: Cell, name: str) -> Sequence[float]:
        return self._columns[cell.experiment].get(name, ())[: self.done[cell.experiment]]

    def estimate(self, cell: Cell, name: str) -> Estimate | None:
        done, (column, kind, over) = self.done[cell.experiment], cell.figures[name]
        if self._estimates.get((cell, name), (-1,))[0] != done:
            figures = self.column(cell, column)[:done]
            estimate = (
                intervals.ratio(figures, self.column(cell, over)[:done])
                if over
                else intervals.rate(figures)
                if kind == "rate"
                else intervals.mean(figures)
            )
            self._estimates[cell, name] = done, estimate
        return self._estimates[cell, name][1]

    def shown(self, cell: Cell, name: str) -> str:
        estimate = self.estimate(cell, name)
        return cell.figures[name].show(estimate.value) if estimate else "unknown"

    def for_problem(self, cell: Cell, name: str, index: int) -> float:
        (column, _, over), columns = cell.figures[name], self._columns[cell.experiment]
        below = columns[over][index] if over else 1
        return columns[column][index] / below if below else math.nan

    def failures_first(self, cell: Cell) -> list[int]:
        successes = self.column(cell, next(iter(cell.figures.values())).column)
        return sorted(range(len(successes)), key=successes.__getitem__)

    def record(self, cell: Cell) -> dict[str, Any]:
        """A cell as one flat mapping, for JSON and CSV."""
        record = {"study": self.study.name, **cell.fields, "problems": self.done[cell.experiment]}
        for name in cell.figures:
            for suffix, number in zip(("", "_low", "_high"), self.estimate(cell, name) or [math.nan] * 3, strict=True):
                record[name + suffix] = None if math.isnan(number) else round(number, 6) + 0.0
        return record | {"seconds": round(self.seconds[cell.experiment], 3)}

    def versus(
        self, one: Cell, other: Cell, names: tuple[str, str], figure: str = "solved", other_figure: str = ""
    ) -> str:
        """A comparison of two rates on the same problems, which claims a difference only if it is significant."""
        sides = (one, figure), (other, other_figure or figure)
        first, second = (self.column(cell, cell.figures[name].column) for cell, name in sides)
        verb = "cannot be told from"
        if intervals.differ(first, second):
            verb = "beats" if sum(first) > sum(second) else "falls short of"
        return f"{names[0]} ({self.shown(*sides[0])}) {verb} {names[1]} ({self.shown(*sides[1])})"
