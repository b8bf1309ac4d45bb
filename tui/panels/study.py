"""A study's tables and plots as lines, for the app and for the command line."""

import math
from typing import Any

from ...engine.studies.design import Entry, Table
from ...engine.studies.results import Results
from ...engine.wording import printable
from ..kit.plot import LOOKS, Series, draw_plot
from ..kit.text import Line, clipped, fitted, length, tinted, width_of
from ..session.pace import Pace

_LONGEST_LABEL = 40
_LEAST_SHARE = 0.0005
"""A column has no room for the decimals of a smaller one."""


def _entry(results: Results, entry: Entry | None, intervals: bool) -> Line:
    """One figure with its interval, or with a mark if a part failed in its cell."""
    if entry is None:
        return [("·", "dim")]
    estimate, experiment = results.estimate(*entry), entry.cell.experiment
    if failed := len(results.failures(entry.cell)):
        if failed >= results.done[experiment] or estimate is None:
            return [("part failed" if intervals else "error", "bad")]
        return [(results.shown(*entry), "warn"), (" ! error" if intervals else "!", "bad")]
    if estimate is None:
        return [("·" if results.done[experiment] else "…", "dim")]
    figure = entry.cell.figures[entry.figure]
    is_nearly_all = figure.kind == "share" and 1 - _LEAST_SHARE < estimate.value < 1
    text = ">99.9%" if is_nearly_all else figure.show(estimate.value)
    value = (text, "bold" if results.done[experiment] == experiment.count else "")
    if not intervals:
        return [value]
    if math.isnan(estimate.low):
        return [value, (" " * 8, "")]
    if figure.kind == "rate":
        return [value, (f" {100 * estimate.low:.0f}–{100 * estimate.high:.0f}".ljust(8), "dim")]
    margin = estimate.high - estimate.value
    shown = "<0.1%" if figure.kind == "share" and margin < _LEAST_SHARE else figure.show(margin)
    return [value, (f" ±{shown}".ljust(8), "dim")]


def table_lines(
    results: Results, table: Table, width: int, chosen: tuple[int, int] | None = None
) -> tuple[list[Line], int, int]:
    """The lines, the width of the labels and that of a column. Intervals give way if there is no room for them."""
    grid, columns = table.entries, table.column_names
    names = [printable(table.row_label(name)) for name in grid]
    labels = 2 + min(_LONGEST_LABEL, max(map(width_of, names)))
    headings = [printable(table.column_label(column)) for column in columns]
    column_width = max(15, *(2 + len(heading) for heading in headings))
    if not (intervals := labels + column_width * len(columns) <= width):
        column_width = max(6, (width - labels) // len(columns))
    lines: list[Line] = [
        [(" " * labels, ""), *((clipped(name, column_width - 1).center(column_width), "dim") for name in headings)]
    ]
    for y, (name, row) in enumerate(zip(names, grid.values(), strict=True)):
        line = fitted([(f" {name}", "")], labels)
        for x, column in enumerate(columns):
            spans = _entry(results, row.get(column), intervals)
            room = (column_width + 15) // 2 if intervals and len(spans) > 1 else column_width // 2 + 2
            marker = "▶" if (y, x) == chosen else ""
            cell = fitted([(marker.ljust(room - length(spans)), "primary"), *spans], column_width)
            line += tinted(cell, "cursor") if marker else cell
        lines.append(line)
    return lines, labels, column_width


def plot_lines(results: Results, table: Table, width: int, height: int) -> list[Line]:
    """Curves where the columns are an axis, and bars where they are not."""
    figure = table.cells[0].figures[table.figures[0]]
    if not table.is_curve:
        return _bars(results, table, width, height)
    series = []
    for index, (name, row) in enumerate(table.entries.items()):
        points = sorted((float(x), each.value) for x, entry in row.items() if (each := results.plotted(*entry)))
        series.append(Series(printable(table.row_label(name)), points, *LOOKS[index % len(LOOKS)]))
    y_range = (0.0, 1.0) if figure.kind == "rate" else None
    return draw_plot(series, width, height, table.columns, y_range=y_range, show_y=figure.show)


def _bars(results: Results, table: Table, width: int, height: int) -> list[Line]:
    grid, columns = table.entries, table.column_names
    labels = 2 + min(_LONGEST_LABEL, max(width_of(table.row_label(name)) for name in grid))
    room = max(2, (width - labels) // len(columns))

    def size(entry: Entry | None) -> float:
        estimate = results.plotted(*entry) if entry else None
        return abs(estimate.value) if estimate else 0

    def scale(column: Any) -> float:
        entries = [entry for row in grid.values() for entry in row.values()]
        is_share = {entry: entry.cell.figures[entry.figure].kind in ("rate", "share") for entry in entries}
        own = next(row[column] for row in grid.values() if column in row)
        return max(
            [size(entry) for entry in entries if is_share[entry] == is_share[own]] + [1.0 if is_share[own] else 1e-9]
        )

    lines: list[Line] = [
        [
            (" " * labels, ""),
            *(span for name in columns for span in fitted([(printable(table.column_label(name)), "dim")], room)),
        ]
    ]
    scales = [scale(column) for column in columns]
    for name, row in grid.items():
        line = fitted([(f" {printable(table.row_label(name))}", "")], labels)
        for index, column in enumerate(columns):
            entry = row.get(column)
            if entry and results.failures(entry.cell):
                line += fitted([("part failed", "bad")], room)
                continue
            cells = round((room - 2) * size(entry) / scales[index])
            line += fitted([("▇" * cells, LOOKS[index % len(LOOKS)][1]), ("·" * (room - 2 - cells), "faint")], room)
        lines.append(line)
    return lines[:height]


def progress_line(pace: Pace, width: int) -> Line:
    done, left = pace.results.progress, pace.seconds_left
    words = f" {math.floor(100 * done):3}%"
    if left is not None:
        words += f" · {math.ceil(left):,} s left"
    room = max(1, width - 22)
    filled = round(room * done)
    return [(" " + "━" * filled, "primary"), ("─" * (room - filled), "faint"), (words, "dim")]
