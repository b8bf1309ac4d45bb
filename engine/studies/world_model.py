"""A world model: how its errors compound, whether searches exploit them, and whether replanning helps."""

from collections.abc import Sequence
from dataclasses import replace

from ..errors import InputError
from ..run.parts import SLIPPERY, why_unfit
from ..run.searches import inner_searches
from ..wording import count, listed
from ..world.state import MAX_BLOCKS
from .design import Cell, Curves, Study, Table, having
from .grid import Grid, capitalised
from .imagined import LENGTHS, planning, walking
from .problems import Generated, Problems
from .results import Results
from .slippery import SlipperySweep

_BUDGET = 30
_PLANNERS = ("astar", "best-first", "mcts", "greedy")
_REPLANNERS = ("best-first", "greedy")
_SLIPPERY_WORLDS = tuple(f"{SLIPPERY}:{share}" for share in (0, 0.1, 0.2, 0.4))


def lay_out(grid: Grid) -> Study:
    budget = _one_budget(grid)
    if "world" not in grid.axes and not grid.is_blocksworld:
        raise InputError("no world model comes with this puzzle; name one with --world")
    worlds = grid.axes.get("world", [grid.base.family, *_SLIPPERY_WORLDS])
    slippery = [world for world in worlds if world.partition(":")[0] == SLIPPERY]
    models = [world for world in worlds if world not in slippery]

    sections: list[_Model | SlipperySweep] = [_Model(grid, model, budget, is_named=len(models) > 1) for model in models]
    if slippery:
        sections.append(SlipperySweep(grid, slippery, budget))

    def conclude(results: Results) -> list[str]:
        return [*section.conclude(results) for section in sections]

    title = f"Searching inside the {listed(models) or SLIPPERY} world model"
    tables = [*section.tables for section in sections]
    return grid.study("world-model", title, tables, conclude, [*section.curves for section in sections])


def _one_budget(grid: Grid) -> int:
    if "inner" in grid.axes or "inner_budget" in grid.axes:
        raise InputError("this study runs each search both once and inside MPC, so it takes --search and --budget")
    budget, *more = grid.axes.get("budget", [_BUDGET])
    if more:
        raise InputError("this study takes one --budget; study custom and study algorithms take a list")
    return int(budget)


class _Model:
    """The tables and sentences about one world model."""

    def __init__(self, grid: Grid, world: str, budget: int, *, is_named: bool) -> None:
        self.grid = grid
        self.prefix = f"{world}: " if is_named else ""
        self.walks = [
            walking(grid, world, problems, length, part="rollout", world=world)
            for problems in _walked_sets(grid, world)
            for length in LENGTHS
        ]

        def cells(searches: Sequence[str], *, replans: bool) -> list[Cell]:
            return [
                *planning(grid, world, problems, search, budget, replans=replans, part="planning", world=world)
                for search in searches
                for problems in grid.sets
            ]

        replanners = [search for search in grid.axes.get("search", _REPLANNERS) if search in inner_searches()]
        self.once = cells(grid.axes.get("search", _PLANNERS), replans=False)
        self.replanned = cells(replanners, replans=True)
        self.tables = self._tables(budget)
        self.curves = [
            Curves(self.prefix + capitalised(problems.where), problems.among(self.once + self.replanned), "plan")
            for problems in grid.sets
        ]

    def _tables(self, budget: int) -> list[Table]:
        field = self.grid.field
        tables = [
            Table("One step right", having(self.walks, moves=1), "part", ["right"], field),
            Table(f"Right after this many random moves, by {field}", self.walks, field, ["right"], "moves", True),
        ]
        for problems in self.grid.sets:
            title = f"Plans claimed and verified, {problems.where} with a budget of {budget}"
            figures = ["claimed", "solved", "wrong_predictions"]
            tables.append(Table(title, problems.among(self.once), "search", figures))
        if searches := dict.fromkeys(cell.fields["search"] for cell in self.replanned):
            paired = [*having(self.once + self.replanned, search=search) for search in searches]
            tables.append(Table("Solved, planning once and with MPC", paired, "plan", ["solved"], field, charted=True))
        return [replace(table, title=self.prefix + table.title) for table in tables]

    def conclude(self, results: Results) -> list[str]:
        sentences = [self._compounding(results), self._false_plans(results), self._replanning(results)]
        return [self.prefix + sentence for sentence in sentences if sentence]

    def _compounding(self, results: Results) -> str:
        middle = self.grid.middle
        walks = [cell for cell in middle.among(self.walks) if results.estimate(cell, "right")]
        if len(walks) < 2:
            return ""
        names = f"being right after {walks[-1].fields['moves']} moves", "after one"
        return f"{capitalised(middle.where)}, {results.versus(walks[-1], walks[0], names, 'right')}."

    def _false_plans(self, results: Results) -> str:
        sets = self.grid.sets
        where = sets[0].where if len(sets) == 1 else f"at {listed([str(each.heading) for each in sets])} blocks"
        claimed = round(sum(sum(results.column(cell, "claimed")) for cell in self.once))
        verified = round(sum(sum(results.column(cell, "solved")) for cell in self.once))
        if not claimed:
            return f"Planning once, {where}: no search claimed a plan."
        plans = count(claimed, "plan")
        return (
            f"Planning once, {where}: of {plans} claimed in the model, {claimed - verified:,} failed in the simulator."
        )

    def _replanning(self, results: Results) -> str:
        middle = self.grid.middle
        claims = []
        for replanned in middle.among(self.replanned):
            search = replanned.fields["search"]
            (once,) = middle.among(self.once, search=search)
            claims.append(f"with {search}, {results.versus(replanned, once, ('MPC', 'planning once'))}")
        return f"{capitalised(middle.where)}: {'; '.join(claims)}." if claims else ""


def _walked_sets(grid: Grid, world: str) -> list[Problems]:
    """Give the study's problems, and some with one block more if the world can take them."""
    largest = grid.sets[-1]
    if grid.is_blocksworld and isinstance(largest, Generated) and largest.blocks < MAX_BLOCKS:
        larger = replace(largest, blocks=largest.blocks + 1)
        if why_unfit("world", world, larger.example()) is None:
            return [*grid.sets, larger]
    return list(grid.sets)
