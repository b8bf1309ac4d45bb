"""Audits as files: a CSV with a row for each item, and a chart of where answers fail."""

import io
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

lazy import matplotlib
lazy from matplotlib.figure import Figure

from ..errors import InputError
from ..formats.spreadsheet import to_csv_text
from ..wording import printable
from .lengths import success_by_length
from .report import Item, Report

_STYLE = {"font.size": 13, "text.parse_math": False, "axes.spines.top": False, "axes.spines.right": False}
_MARKERS = "os^Dv<>p*X"


def to_csv(reports: Sequence[Report]) -> str:
    records = [item.fields() for report in reports for item in report.items]
    names = list(dict.fromkeys(name for record in records for name in record))
    return to_csv_text([names, *([_cell(record.get(name)) for name in names] for record in records)])


def _cell(value: object) -> object:
    if isinstance(value, list):
        value = " ".join(str(each["message"] if isinstance(each, dict) else each) for each in value)
    return printable(value) if isinstance(value, str) else value


def to_chart(reports: Sequence[Report], file_format: str) -> bytes:
    """Success against length, beside the causes of failure, with a colour for each file of answers."""
    files = [report.items for report in reports if report.items and "says_unsolvable" in report.items[0].more]
    if not files:
        raise InputError("--chart draws answers, and no file of answers was read")
    with matplotlib.rc_context(_STYLE):  # type: ignore[arg-type]
        figure = Figure(figsize=(13.3, 6), layout="constrained")
        by_length, by_cause = figure.subplots(1, 2, width_ratios=(3, 2))
        _draw_lengths(by_length, files)
        bars = _draw_causes(by_cause, files)
        figure.legend(bars, _labels(files), loc="outside lower center", ncols=min(3, len(files)), frameon=False)
        picture = io.BytesIO()
        figure.savefig(picture, format=file_format, dpi=120, metadata={"Date": None} if file_format == "svg" else {})
    return picture.getvalue()


def _labels(files: list[Sequence[Item]]) -> list[str]:
    """The files' names or, where those repeat as PlanBench's do, their paths."""
    names = [Path(items[0].file).name for items in files]
    if len(set(names)) < len(names) or not all(names):
        names = [items[0].file for items in files]
    return [f"{printable(name[-50:])} (n = {len(items):,})" for name, items in zip(names, files, strict=True)]


def _draw_lengths(axes: Any, files: list[Sequence[Item]]) -> None:
    for index, items in enumerate(files):
        rows = success_by_length([(item.more["optimal"], item.solved) for item in items])
        shift = 0.06 * (index - (len(files) - 1) / 2)  # so that the intervals do not hide each other
        shares = [row.share for row in rows]
        below = [100 * max(0, share.value - share.low) for share in shares]
        above = [100 * max(0, share.high - share.value) for share in shares]
        axes.errorbar(
            [row.middle + shift for row in rows],
            [100 * share.value for share in shares],
            [below, above],
            color=f"C{index}",
            marker=_MARKERS[index % len(_MARKERS)],
            linewidth=2,
            elinewidth=0.8,
        )
    axes.set(title="Success by length, with 95% intervals", ylim=(-3, 103))
    axes.set(xlabel="Moves in the shortest plan", ylabel="Valid plans (%)")
    axes.xaxis.get_major_locator().set_params(integer=True, min_n_ticks=1)
    axes.grid(axis="y", alpha=0.3)


def _draw_causes(axes: Any, files: list[Sequence[Item]]) -> list[Any]:
    """Returns each file's key for the legend."""
    counts = [Counter(item.cause or "no verdict" for item in items if not item.more["right"]) for items in files]
    causes = [cause for cause, _ in sum(counts, Counter()).most_common()]
    height = 0.8 / len(files)
    keys = []
    for index, (items, failures) in enumerate(zip(files, counts, strict=True)):
        colour = f"C{index}"
        places = [place - 0.4 + height * (index + 0.5) for place in range(len(causes))]
        bars = axes.barh(places, [100 * failures[cause] / len(items) for cause in causes], height, color=colour)
        axes.bar_label(bars, [str(failures.get(cause, "")) for cause in causes], padding=3, fontsize=10)
        keys += axes.plot([], [], color=colour, marker=_MARKERS[index % len(_MARKERS)])
    axes.set_yticks(range(len(causes)), causes)
    axes.invert_yaxis()
    axes.set(title="Why answers fail", xlabel="Answers (%); the labels are counts")
    axes.margins(x=0.1)
    axes.set_xlim(left=0)
    return keys
