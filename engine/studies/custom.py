"""A user's own grid, laid out with a row for each combination."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..run.settings import Settings
from .design import Curves, Study, Table
from .grid import Grid, capitalised
from .problems import Problems

_TITLES = frozendict(
    solved="Solved",
    optimal="Solved optimally",
    length="Plan length over optimal, where solved",
    expansions="Expansions",
    calls="Model calls",
)
_CHARTED = ("solved", "expansions")


def lay_out(grid: Grid) -> Study:
    cells = []
    for variant in grid.variants():
        search = variant.settings.search
        cells += [variant.cell(problems, {"run": variant.label(search), "search": search}) for problems in grid.sets]
    tables = [Table(title, cells, "run", [name], grid.field, name in _CHARTED) for name, title in _TITLES.items()]
    curves = [Curves(capitalised(problems.where), problems.among(cells), "run") for problems in grid.sets]
    return grid.study("custom", "Your own grid", tables, curves=curves)


def study(
    base: Settings, axes: Mapping[str, Sequence[Any]], sets: Sequence[Problems], notices: Sequence[str] = ()
) -> Study:
    return lay_out(Grid(base, axes, sets, notices))
