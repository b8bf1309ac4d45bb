"""A study's figures so far, kept as one array for each column, and what can be said of them."""

import math
from array import array
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ..wording import count, printable
from . import intervals
from .design import Cell, Experiment, Failure, Row, Study
from .intervals import Estimate

_FAILURES_NAMED = 5
_NO_ESTIMATE = Estimate(math.nan, math.nan, math.nan)


class Measured(NamedTuple):
    """What a chunk of problems gave."""

    size: int
    columns: Mapping[str, Sequence[float]]
    failures: Sequence[tuple[int, Failure]]
    """The problems on which a part failed, by their index in the experiment."""
    seconds: float


def _unknown(size: int) -> array[float]:
    return array("d", [math.nan]) * size


class Results:
    def __init__(self, study: Study) -> None:
        self.study = study
        self.done = dict.fromkeys(study.experiments, 0)
        """Problems measured, from the first on."""
        self.seconds = dict.fromkeys(study.experiments, 0.0)
        self._columns: dict[Experiment, dict[str, array[float]]] = {each: {} for each in study.experiments}
        self._failures: dict[Experiment, dict[int, Failure]] = {each: {} for each in study.experiments}
        self._estimates: dict[tuple[Cell, str], tuple[int, Estimate | None]] = {}

    @property
    def progress(self) -> float:
        return sum(self.done.values()) / sum(experiment.count for experiment in self.done)

    def add(self, experiment: Experiment, measured: Measured) -> None:
        """Add the next chunk. The count moves last, so that a reader on another thread sees whole chunks."""
        columns = self._columns[experiment]
        for name in measured.columns.keys() - columns.keys():
            columns[name] = _unknown(self.done[experiment])
        for name, figures in columns.items():
            figures.extend(measured.columns.get(name) or _unknown(measured.size))
        if measured.failures:  # a new dict, since a reader may be going through the old one
            self._failures[experiment] = self._failures[experiment] | dict(measured.failures)
        self.seconds[experiment] += measured.seconds
        self.done[experiment] += measured.size

    def column(self, cell: Cell, name: str) -> Sequence[float]:
        """A figure for each problem so far. It is NaN where it does not apply, or where a part failed."""
        done, figures = self.done[cell.experiment], self._columns[cell.experiment].get(name)
        return _unknown(done) if figures is None else figures[:done]

    def row(self, cell: Cell, index: int) -> Row:
        """Give everything that was measured on one problem."""
        return {name: figures[index] for name, figures in list(self._columns[cell.experiment].items())}

    def failures(self, cell: Cell) -> Mapping[int, Failure]:
        """The problems on which a part failed, by index."""
        return self._failures[cell.experiment]

    def estimate(self, cell: Cell, name: str) -> Estimate | None:
        done = self.done[cell.experiment]
        known = self._estimates.get((cell, name))
        if known is None or known[0] != done:
            known = self._estimates[cell, name] = done, self._work_out(cell, name, done)
        return known[1]

    def _work_out(self, cell: Cell, name: str, done: int) -> Estimate | None:
        column, kind, over = cell.figures[name]
        figures = self.column(cell, column)[:done]
        if over:
            return intervals.ratio(figures, self.column(cell, over)[:done])
        if kind == "rate":
            return intervals.rate(figures, undecided=sum(index < done for index in self.failures(cell)))
        return intervals.mean(figures)

    def plotted(self, cell: Cell, name: str) -> Estimate | None:
        """The estimate for a plot. There is none where a part failed, because a point cannot say so."""
        return None if self.failures(cell) else self.estimate(cell, name)

    def shown(self, cell: Cell, name: str) -> str:
        """The figure as text. Where a part failed, a rate is only a lower bound."""
        estimate, figure = self.estimate(cell, name), cell.figures[name]
        if estimate is None:
            return "unknown"
        if self.failures(cell) and figure.kind == "rate":
            return f"≥{math.floor(round(100 * estimate.value, 9))}%"
        return figure.show(estimate.value)

    def for_problem(self, cell: Cell, name: str, index: int) -> float:
        column, kind, over = cell.figures[name]
        if index in self.failures(cell):
            return 0.0 if kind == "rate" else math.nan
        columns = self._columns[cell.experiment]
        below = columns[over][index] if over else 1
        return columns[column][index] / below if below else math.nan

    def failures_first(self, cell: Cell) -> list[int]:
        """The problems so far: those on which a part failed, then the other unsuccessful ones, then the rest."""
        if cell.describe:
            merits = [-badness for badness in self.column(cell, "worst")]
        else:
            successes = self.column(cell, next(iter(cell.figures.values())).column)
            merits = [math.inf if math.isnan(success) else success for success in successes]
        failures = self.failures(cell)
        return sorted(range(len(merits)), key=lambda index: -math.inf if index in failures else merits[index])

    def record(self, cell: Cell) -> dict[str, Any]:
        """A cell as one flat mapping, for JSON and CSV."""
        record = {"study": self.study.name, **cell.fields, "problems": self.done[cell.experiment]}
        for name in cell.figures:
            for suffix, number in zip(("", "_low", "_high"), self.estimate(cell, name) or _NO_ESTIMATE, strict=True):
                record[name + suffix] = None if math.isnan(number) else round(number, 6) + 0.0
        failures = self.failures(cell)
        record["seconds"] = round(self.seconds[cell.experiment], 3)
        record["part_failed"] = len(failures)
        record["error"] = failures[min(failures)].detail if failures else None
        return record

    def problems_in_words(self) -> str:
        """How many problems each cell has so far."""
        fewest, most = min(self.done.values()), max(self.done.values())
        if fewest < most:
            return f"{fewest:,} to {most:,} problems a cell"
        return f"{count(most, 'problem')} a cell"

    def failure_sentences(self) -> list[str]:
        """What went wrong in the parts, commonest first. Empty if nothing did."""
        runs: dict[str, list[tuple[Experiment, int]]] = {}
        for experiment, failures in self._failures.items():
            for index, failure in failures.items():
                runs.setdefault(failure.detail, []).append((experiment, index))
        commonest = sorted(runs, key=lambda detail: -len(runs[detail]))

        sentences = []
        for detail in commonest[:_FAILURES_NAMED]:
            experiment, index = runs[detail][0]
            where = f"{count(len(runs[detail]), 'run')}, starting with {experiment.label(index)}"
            sentences.append(printable(f"A part failed in {where}: {detail}."))
        if others := sum(len(runs[detail]) for detail in commonest[_FAILURES_NAMED:]):
            sentences.append(f"A part failed in {count(others, 'more run')}, with other messages.")
        return sentences

    def first_traceback(self) -> str:
        """The traceback of the first run in which a part raised an exception, if it was kept."""
        for failures in self._failures.values():
            for failure in failures.values():
                if failure.traceback:
                    return failure.traceback
        return ""

    def versus(self, one: Cell, other: Cell, names: tuple[str, str], figure: str = "solved") -> str:
        """A comparison of two rates on the same problems, which claims a difference only if it is significant."""
        first, second = (self.column(cell, cell.figures[figure].column) for cell in (one, other))
        if not intervals.differ(first, second):
            verb = "cannot be told from"
        elif sum((a > b) - (a < b) for a, b in zip(first, second, strict=True)) > 0:  # a NaN counts for neither
            verb = "beats"
        else:
            verb = "falls short of"
        return f"{names[0]} ({self.shown(one, figure)}) {verb} {names[1]} ({self.shown(other, figure)})"
