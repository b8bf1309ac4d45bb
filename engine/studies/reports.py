"""A study's results as files: a CSV of its cells, and a chart for a slide."""

import io
import math
from collections.abc import Sequence
from typing import Any

from ..errors import InputError
from ..formats.spreadsheet import to_csv_text
from ..wording import printable
from .design import Entry, Table
from .results import Results

CHART_FORMATS = ("svg", "png")
_COLOURS = ("#2456c4", "#d9822b", "#1e8a4c", "#8a4fd0", "#c8203f", "#008ba3", "#6b7280", "#a07d00")
_MARKERS = "os^Dvop*"
_STYLE = {"font.size": 13, "svg.hashsalt": "blockstep", "text.parse_math": False, "svg.fonttype": "path"}
_STYLE |= {"axes.spines.top": False, "axes.spines.right": False, "axes.axisbelow": True}


def to_csv(results: Results) -> str:
    records = [results.record(cell) for cell in results.study.cells]
    names = list(dict.fromkeys(name for record in records for name in record))
    return to_csv_text([names, *([record.get(name) for name in names] for record in records)])


def check_charts() -> None:
    try:
        import matplotlib  # noqa: F401
    except ImportError:
        raise InputError("a chart needs matplotlib: install blockstep with its charts extra") from None


def to_chart(results: Results, file_format: str) -> bytes:
    import matplotlib
    from matplotlib.figure import Figure

    tables = [table for table in results.study.tables if table.charted]
    rows = math.ceil(len(tables) / 2)
    with matplotlib.rc_context(_STYLE):  # type: ignore[arg-type]
        figure = Figure(figsize=(13.3, 6 * rows), layout="constrained")
        heading = f"{results.study.title}\n{results.problems_in_words()}, 95% intervals"
        if results.failure_sentences():
            heading += "; cells in which a part failed are left out"
        figure.suptitle(heading, weight="bold")
        for number, table in enumerate(tables, 1):
            _draw(figure.add_subplot(rows, min(2, len(tables)), number), table, results)
        figure.savefig(
            file := io.BytesIO(), format=file_format, dpi=120, metadata={"Date": None} if file_format == "svg" else {}
        )
    return file.getvalue()


def _points(results: Results, entries: Sequence[Entry | None]) -> tuple[list[float], list[list[float]]]:
    estimates = [(entry and results.plotted(*entry)) or (math.nan,) * 3 for entry in entries]
    errors = [
        [max(0, value - low) for value, low, _ in estimates],
        [max(0, high - value) for value, _, high in estimates],
    ]
    return [value for value, _, _ in estimates], errors


def _draw(axes: Any, table: Table, results: Results) -> None:
    grid, columns = table.entries, table.column_names
    if table.is_curve:
        for index, (name, row) in enumerate(grid.items()):
            values, errors = _points(results, [row.get(column) for column in columns])
            places = [place + 0.025 * (index - len(grid) / 2) for place in range(len(columns))]
            look = {"color": _COLOURS[index % 8], "marker": _MARKERS[index % 8], "linewidth": 2, "elinewidth": 0.8}
            axes.errorbar(places, values, errors, label=printable(table.row_label(name)), **look)
        axes.set_xticks(range(len(columns)), columns)
        axes.set_xlabel(table.columns)
    else:
        for index, column in enumerate(columns):
            values, errors = _points(results, [row.get(column) for row in grid.values()])
            places = [place + 0.8 * ((index + 0.5) / len(columns) - 0.5) for place in range(len(grid))]
            axes.bar(
                places,
                values,
                0.8 / len(columns),
                yerr=errors,
                color=_COLOURS[index % 8],
                label=table.column_label(column),
                error_kw={"linewidth": 0.8},
            )
        axes.set_xticks(range(len(grid)), [printable(table.row_label(name)) for name in grid], rotation=25, ha="right")
    if table.cells[0].figures[table.figures[0]].kind == "rate":
        axes.set_ylim(0, 1.03)
        axes.yaxis.set_major_formatter("{x:.0%}")
    axes.set_title(table.title)
    axes.grid(axis="y", color="#e5e7eb")
    axes.legend(frameon=False, loc="upper center", bbox_to_anchor=(0.5, -0.12 if table.is_curve else -0.2), ncols=3)
