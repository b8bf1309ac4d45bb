"""The list of a cell's problems."""

import math

from ....engine.studies.design import Entry
from ....engine.studies.results import Results
from ....engine.wording import printable
from ...kit.text import Line, Span

_FIGURES_SHOWN = 3
_PART_FAILED = "! part failed "


def problem_line(results: Results, entry: Entry, index: int) -> Line:
    """Give a problem's verdict, its name, and its figures or what went wrong."""
    cell = entry.cell
    success = next(iter(cell.figures))
    verdict: Span
    if failure := results.failures(cell).get(index):
        verdict, details = (_PART_FAILED, "warn"), failure.detail
    elif cell.describe:
        details = cell.describe(index, results.row(cell, index))
        verdict = ("✗ at worst ", "bad") if details else ("✓ no fault ", "good")
    else:
        verdict, details = _verdict(success, results.for_problem(cell, success, index)), _figures(results, entry, index)

    width = 0 if cell.describe else len(success) + 8
    if results.failures(cell):
        width = max(width, len(_PART_FAILED) + 1)
    text, ink = verdict
    name = printable(cell.experiment.label(index))
    return [(text.ljust(width), ink), (name.ljust(18), ""), (f"  {printable(details)}", "dim")]


def _verdict(success: str, figure: float) -> Span:
    if math.isnan(figure):
        return "· left out ", "dim"
    return (f"✓ {success} ", "good") if figure else (f"✗ not {success} ", "bad")


def _figures(results: Results, entry: Entry, index: int) -> str:
    """Spell a few of the problem's numbers, beginning with the one that the chosen entry shows."""
    cell = entry.cell
    names = dict.fromkeys([entry.figure, *cell.figures])
    amounts = [name for name in names if cell.figures[name].kind in ("mean", "ratio")]
    words = []
    for name in amounts[:_FIGURES_SHOWN]:
        number = results.for_problem(cell, name, index)
        if not math.isnan(number):
            words.append(f"{name.replace('_', ' ')} {round(number, 2):g}")
    return "  ".join(words)
