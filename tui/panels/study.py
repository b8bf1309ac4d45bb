"""A study's tables and plots as lines, for the app and for the command line."""

import math
from typing import Any

from ...engine.studies.design import Entry, Table
from ...engine.studies.results import Results
from ...engine.wording import printable
from ..kit.plot import LOOKS, Series, draw_plot
from ..kit.text import Line, clipped, fitted, length, tinted, width_of
from ..session.pace import Pace

_LONGEST_LABEL, _KEPT_BEGINNING = 40, 12
_WITH_INTERVAL = 15
"""The width of a figure and its interval."""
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
    """Give the lines, the width of the labels and that of a column. Intervals give way if there is no room for them."""
    columns = table.column_names
    label_width = _label_width(table)
    headings = [printable(table.column_label(column)) for column in columns]
    column_width = max(_WITH_INTERVAL, *(2 + len(heading) for heading in headings))
    has_intervals = label_width + column_width * len(columns) <= width
    if not has_intervals:
        column_width = max(6, (width - label_width) // len(columns))

    corner = ""
    if table.is_curve and max(map(len, headings)) >= column_width:  # keep the numbers, and say once what they count
        corner, headings = f"{table.columns} ", [f"{column:g}" for column in columns]
    heading_line = fitted([(corner.rjust(label_width), "dim")], label_width)
    heading_line += [(clipped(heading, column_width - 1).center(column_width), "dim") for heading in headings]

    lines = [heading_line]
    for y, (name, row) in enumerate(table.entries.items()):
        line = _row_label(table, name, label_width)
        for x, column in enumerate(columns):
            spans = _entry(results, row.get(column), has_intervals)
            right_edge = (
                (column_width + _WITH_INTERVAL) // 2 if len(spans) > 1 and has_intervals else column_width // 2 + 2
            )
            marker = "▶" if (y, x) == chosen else ""
            cell = fitted([(marker.ljust(right_edge - length(spans)), "primary"), *spans], column_width)
            line += tinted(cell, "cursor") if marker else cell
        lines.append(line)
    return lines, label_width, column_width


def _label_width(table: Table) -> int:
    return 2 + min(_LONGEST_LABEL, max(width_of(printable(table.row_label(name))) for name in table.entries))


def _row_label(table: Table, name: Any, width: int) -> Line:
    """Give a row's name. A long one loses its middle, because paths differ most at their ends."""
    label = printable(table.row_label(name))
    if len(label) > _LONGEST_LABEL:
        label = f"{label[:_KEPT_BEGINNING]}…{label[_KEPT_BEGINNING + 1 - _LONGEST_LABEL :]}"
    return fitted([(f" {label}", "")], width)


def plot_lines(results: Results, table: Table, width: int, height: int) -> list[Line]:
    """Draw curves where the columns are an axis, and bars where they are not."""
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
    """Draw a bar for each entry. Shares have one scale, and all other figures another."""
    columns = table.column_names
    label_width = _label_width(table)
    room = max(2, (width - label_width) // len(columns))

    def size(entry: Entry | None) -> float:
        estimate = results.plotted(*entry) if entry else None
        return abs(estimate.value) if estimate else 0

    entries = [*row.values() for row in table.entries.values()]
    full_share = max([1.0, *(size(entry) for entry in entries if _is_share(entry))])
    full_amount = max([1e-9, *(size(entry) for entry in entries if not _is_share(entry))])

    headings = [*fitted([(printable(table.column_label(name)), "dim")], room) for name in columns]
    lines: list[Line] = [[(" " * label_width, ""), *headings]]
    for name, row in table.entries.items():
        line = _row_label(table, name, label_width)
        for index, column in enumerate(columns):
            entry = row.get(column)
            if entry and results.failures(entry.cell):
                line += fitted([("part failed", "bad")], room)
                continue
            full = full_share if entry and _is_share(entry) else full_amount
            cells = round((room - 2) * size(entry) / full)
            line += fitted([("▇" * cells, LOOKS[index % len(LOOKS)][1]), ("·" * (room - 2 - cells), "faint")], room)
        lines.append(line)
    return lines[:height]


def _is_share(entry: Entry) -> bool:
    return entry.cell.figures[entry.figure].kind in ("rate", "share")


def progress_line(pace: Pace, width: int) -> Line:
    done, left = pace.results.progress, pace.seconds_left
    words = f" {math.floor(100 * done):3}%"
    if left is not None:
        words += f" · {math.ceil(left):,} s left"
    room = max(1, width - 22)
    filled = round(room * done)
    return [(" " + "━" * filled, "primary"), ("─" * (room - filled), "faint"), (words, "dim")]
