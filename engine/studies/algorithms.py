"""The same proposer inside each search: how much does the search add?"""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

from .design import Cell, Curves, Study, Table, having
from .grid import Grid, capitalised
from .results import Results

_ROWS = frozendict(
    {
        "open-loop": {"search": "open-loop"},
        "greedy": {"search": "greedy"},
        "beam by policy": {"search": "beam", "by": "policy"},
        "beam by value": {"search": "beam", "by": "value"},
        "best-first": {"search": "best-first"},
        "mcts": {"search": "mcts"},
    }
)
_PAIRS = (
    ("greedy", "open-loop"),
    ("beam by policy", "greedy"),
    ("beam by value", "beam by policy"),
    ("mcts", "best-first"),
)
_BUDGET, _BUDGETS = 100, (10, 25, 50, 100, 200)


def lay_out(grid: Grid) -> Study:
    budgets = sorted(grid.axes.get("budget", _BUDGETS))
    budget = _BUDGET if _BUDGET in budgets else budgets[-1]
    cells = _cells(grid, budget, budgets)
    by_size = having(cells, budget=budget)
    by_budget = sorted(grid.middle.among(cells), key=lambda cell: cell.fields["budget"])
    tables = [
        Table(f"Solved, with a budget of {budget}", by_size, "search", ["solved"], grid.field, charted=True),
        Table(f"Solved, {grid.middle.where}", by_budget, "search", ["solved"], "budget", charted=True),
        Table("Plan length over optimal, where solved", by_size, "search", ["length"], grid.field),
        Table("Expansions", by_size, "search", ["expansions"], grid.field),
        Table("Model calls", by_size, "search", ["calls"], grid.field),
    ]
    curves = [Curves(capitalised(problems.where), problems.among(by_size), "search") for problems in grid.sets]
    family = grid.base.family
    uses_family = grid.is_blocksworld and "policy" not in grid.axes

    def conclude(results: Results) -> list[str]:
        middle = grid.sets.index(grid.middle)
        sentences = []
        for problems in grid.sets[middle : middle + 2]:
            if claims := _claims(results, problems.among(by_size)):
                sentences.append(f"{capitalised(problems.where)}, {'; '.join(claims)}.")
        if uses_family and family != "sequence" and having(cells, search="open-loop"):
            sentences.append(
                f"The {family} policy writes no whole plans, so open-loop here is greedy without its memory of states."
            )
        return sentences

    title = f"The same {family} proposer inside each search" if uses_family else "The same parts inside each search"
    return grid.study("algorithms", title, tables, conclude, curves)


def _rows(grid: Grid) -> Mapping[str, Mapping[str, Any]]:
    if "search" not in grid.axes and "by" not in grid.axes:
        return _ROWS
    searches = grid.axes.get("search") or [row["search"] for row in _ROWS.values()]
    return {search: {"search": search} for search in searches}


def _cells(grid: Grid, budget: int, budgets: Sequence[int]) -> list[Cell]:
    """Run every set of problems at the main budget, and the middle set at every budget."""
    points = [(problems, budget) for problems in grid.sets]
    points += [(grid.middle, other) for other in budgets if other != budget]
    rest = grid.without("search", "budget")
    cells = []
    for name, row in _rows(grid).items():
        for problems, spent in points:
            for variant in rest.variants(**row, policy=grid.learned, value=grid.learned, budget=spent):
                fields = {"search": variant.label(name), problems.field: problems.heading, "budget": spent}
                cells.append(variant.cell(problems, fields))
    return cells


def _claims(results: Results, cells: Sequence[Cell]) -> list[str]:
    """Compare the usual pairs of rows. If the rows are the user's own, compare each with the one above it."""
    named = {cell.fields["search"]: cell for cell in cells}
    pairs = [(below, above) for above, below in pairwise(named)]
    if named.keys() == _ROWS.keys():
        pairs = list(_PAIRS)
    return [results.versus(named[one], named[other], (one, other)) for one, other in pairs]
