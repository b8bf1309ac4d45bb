"""A study's results as CSV: a row for each cell, for each problem in each cell, or for each point of a curve."""

import math
from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from typing import Any

from ..errors import InputError
from ..formats.spreadsheet import to_csv_text
from .curves import costs_spent, curve
from .design import Cell
from .results import Results
from .trials import REASONS

CHART_FORMATS = ("svg", "png")
_NO_CURVES = ("study", "cost", "within", "solved", "solved_low", "solved_high")


def check_charts() -> None:
    """Refuse, before any work, a chart that could not be drawn."""
    if find_spec("matplotlib") is None:
        raise InputError("a chart needs matplotlib: install blockstep with its charts extra")


def to_csv(results: Results) -> str:
    return _as_csv([results.record(cell) for cell in results.study.cells])


def problems_to_csv(results: Results) -> str:
    cells = results.study.cells
    return _as_csv([*_problem_records(results, cell) for cell in cells])


def curves_to_csv(results: Results) -> str:
    records = []
    for group in results.study.curves:
        costs = costs_spent(results, group)
        for cell in group.cells:
            about = {"study": results.study.name, **cell.fields}
            for cost in costs:
                for within, solved in curve(results, cell, cost):
                    shares = dict(zip(("solved", "solved_low", "solved_high"), map(_plain, solved), strict=True))
                    records.append({**about, "cost": cost, "within": _plain(within), **shares})
    return _as_csv(records) if records else to_csv_text([_NO_CURVES])


def _problem_records(results: Results, cell: Cell) -> Iterator[dict[str, Any]]:
    """Give each problem's own numbers: those that the cell's figures are sums of, and why its run ended."""
    columns: dict[str, Sequence[float]] = {}
    for name, figure in cell.figures.items():
        if figure.over:
            columns |= {part: results.column(cell, part) for part in (figure.column, figure.over)}
        else:
            columns[name] = results.column(cell, figure.column)
    reasons, failures = results.column(cell, "reason"), results.failures(cell)

    for index in range(results.done[cell.experiment]):
        record = {"study": results.study.name, **cell.fields, "problem": cell.experiment.label(index)}
        for name, numbers in columns.items():
            record[f"{name}_measured" if name in cell.fields else name] = _plain(numbers[index])
        record["reason"] = None if math.isnan(reasons[index]) else REASONS[int(reasons[index])]
        record["error"] = failures[index].detail if index in failures else None
        yield record


def _plain(number: float) -> float | None:
    """Give a number as a spreadsheet should show it. What does not apply is left empty."""
    if math.isnan(number):
        return None
    return int(number) if float(number).is_integer() else round(number, 6)


def _as_csv(records: Sequence[dict[str, Any]]) -> str:
    names = list(dict.fromkeys(name for record in records for name in record))
    return to_csv_text([names, *([record.get(name) for name in names] for record in records)])
