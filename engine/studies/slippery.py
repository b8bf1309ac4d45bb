"""A sweep over worlds that slip ever more often: do a search's plans rest on the errors, and does replanning help?"""

from collections.abc import Sequence

from ..run.parts import slippery_share
from ..run.searches import inner_searches
from ..wording import listed
from .design import Cell, Curves, Table, having
from .grid import Grid, capitalised
from .imagined import planning
from .paired import difference
from .results import Results

_SEARCHES = ("astar",)


class SlipperySweep:
    """The tables and sentences of the sweep. It runs on the study's smallest problems."""

    def __init__(self, grid: Grid, worlds: Sequence[str], budget: int) -> None:
        problems = grid.sets[0]
        self.where = problems.where
        by_share = {slippery_share(world): world for world in worlds}
        searches = grid.axes.get("search", _SEARCHES)
        loops = [(search, False) for search in searches]
        loops += [(search, True) for search in searches if search in inner_searches()]
        self.cells = [
            *planning(grid, world, problems, search, budget, replans=replans, part="slippery", world=world, P=share)
            for search, replans in loops
            for share, world in sorted(by_share.items())
        ]
        self.once = having(self.cells, loop="open")

        self.tables = []
        for search in self._searches():
            title = f"Plans of {search} in a world that slips on a share P of moves, {self.where}"
            figures = ["claimed", "solved", "wrong_predictions", "wrong_in_plans"]
            self.tables.append(Table(title, having(self.once, search=search), "P", figures))
        title = f"Solved in a slippery world, {self.where} with a budget of {budget}"
        self.tables.append(Table(title, self.cells, "plan", ["solved"], "P", charted=True))
        self.curves = [
            Curves(f"{capitalised(self.where)}, with P = {share:g}", having(self.cells, P=share), "plan")
            for share in sorted(by_share)
        ]

    def _searches(self) -> list[str]:
        return list(dict.fromkeys(cell.fields["search"] for cell in self.once))

    def conclude(self, results: Results) -> list[str]:
        sentences = []
        for search in self._searches():
            slipping = [cell for cell in having(self.once, search=search) if cell.fields["P"] > 0]
            if slipping:
                sentences += [self._false_plans(results, slipping), _exploiting(results, slipping)]
            if claims := [*self._replanning(results, cell) for cell in slipping]:
                sentences.append(f"With {search}: {'; '.join(claims)}.")
        return sentences

    def _false_plans(self, results: Results, cells: Sequence[Cell]) -> str:
        counts = []
        for cell in cells:
            claimed, solved = (round(sum(results.column(cell, name))) for name in ("claimed", "solved"))
            counts.append(f"{claimed - solved:,} of {claimed:,} at P = {cell.fields['P']:g}")
        search = cells[0].fields["search"]
        opening = f"In the slippery world, {self.where}, the plans that {search} claimed and the simulator refuted were"
        return f"{opening} {listed(counts, len(counts))}."

    def _replanning(self, results: Results, once: Cell) -> list[str]:
        share = once.fields["P"]
        return [
            f"at P = {share:g}, {results.versus(replanned, once, ('MPC', 'planning once'))}"
            for replanned in having(self.cells, loop="mpc", search=once.fields["search"], P=share)
        ]


def _exploiting(results: Results, cells: Sequence[Cell]) -> str:
    """Say whether wrong predictions are commoner in the claimed plans than among all that the search asked for."""
    verdicts: dict[str, list[str]] = {}
    for cell in cells:
        gap = difference(results, (cell, "wrong_in_plans"), (cell, "wrong_predictions"))
        if gap and gap.low > 0:
            verdict = "are commoner"
        elif gap and gap.high < 0:
            verdict = "are rarer"
        else:
            verdict = "cannot be shown to be commoner or rarer"
        shares = f"{results.shown(cell, 'wrong_in_plans')} against {results.shown(cell, 'wrong_predictions')}"
        verdicts.setdefault(verdict, []).append(f"{cell.fields['P']:g} ({shares})")
    claims = [f"{verdict} at P = {listed(places, len(places))}" for verdict, places in verdicts.items()]
    return f"Wrong predictions in its plans, beside those among all that it asked for, {'; they '.join(claims)}."
