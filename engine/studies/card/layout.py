"""Laying a report card out: a table for each figure, with a row for each part and a column for each size."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from ...errors import InputError
from ...run.parts import ROLES
from ...run.searches import SEARCHES
from ...run.settings import AUTO
from ...wording import listed
from ..design import Cell, Curves, Figure, Study, Table, having
from ..grid import Grid, capitalised
from ..imagined import LENGTHS, walking
from ..problems import Listed, Problems
from .marking import CONFIDENCES, estimate_bins
from .subjects import SUBJECTS
from .verdicts import Verdicts

_BUDGET = 200
MOST_BLOCKS = 30
"""The card proves the distance of every child of every sampled state, which takes too long beyond this."""


def lay_out(grid: Grid, role: str | None = None) -> Study:
    """Give the card of the parts that the grid names in one role. Parts in other roles only help its searches."""
    role = _judged_role(grid, role)
    card = _Card(_checked(grid), role)
    tables = [*card.truth_tables(), *card.calibration_tables(), *card.search_tables()]
    verdicts = Verdicts(card.subject, card.judged, card.baselines, card.grid.sets, card.truth, card.searched)
    title = f"Report card for the {role} {listed(card.judged)}"
    study = card.grid.study("card", title, tables, verdicts.sentences, card.curves())
    return replace(study, cases=verdicts.worst_cases)


def _judged_role(grid: Grid, role: str | None) -> str:
    named = [each for each in ROLES if each in grid.axes]
    if role is None and len(named) > 1:
        raise InputError(f"say which part the card is for: {' or '.join(f'--judge {each}' for each in named)}")
    if role is None and not named:
        raise InputError("name the part to judge with --value, --policy or --world")
    role = role or named[0]
    if role not in named or AUTO in grid.axes[role]:
        raise InputError(f"name the {role} to judge with --{role}")
    return role


def _checked(grid: Grid) -> Grid:
    """Give the grid with a set of problems for each size, or raise InputError if the truth is out of reach."""
    sets: list[Problems] = []
    for problems in grid.sets:
        if not problems.has_truth:
            raise InputError(f"a report card needs the true distances, which are unknown {problems.where}")
        if grid.is_blocksworld and problems.blocks > MOST_BLOCKS:
            raise InputError(f"a report card takes at most {MOST_BLOCKS} blocks, not {problems.blocks:,}")
        sets += problems.by_size() if isinstance(problems, Listed) else [problems]
    return replace(grid, sets=sets)


class _Card:
    def __init__(self, grid: Grid, role: str) -> None:
        self.grid = grid
        self.role = role
        self.subject = SUBJECTS[role]
        self.judged = list(grid.axes[role])
        self.baselines = [name for name in self.subject.baselines if name not in self.judged and grid.fits(role, name)]
        self.parts = [*self.judged, *self.baselines]
        self.truth = [
            self._exam_cell(part, problems, self.subject.figures, test="truth")
            for part in self.parts
            for problems in grid.sets
        ]
        self.searched = [
            *self._search_cells(part, problems, search)
            for search in grid.axes.get("search", self.subject.searches)
            for part in self.parts
            for problems in grid.sets
        ]

    def _exam_cell(self, part: str, problems: Problems, figures: Mapping[str, Figure], **fields: Any) -> Cell:
        exam = self.subject.exam(part, problems, self.grid.base.seed)
        about = {"role": self.role, "part": part, problems.field: problems.heading}
        return Cell(about | fields, exam, figures, describe=exam.describe)

    def _search_cells(self, part: str, problems: Problems, search: str) -> list[Cell]:
        """Run a search in which nothing but this part is learned, unless the user names other parts."""
        defaults: dict[str, Any] = {"search": search, "policy": "uniform"}
        if self.grid.is_blocksworld:
            defaults["value"] = "misplaced"
            # The usual budget grows with the size, and a poor baseline would spend all of it.
            defaults["inner_budget" if SEARCHES[search].replans else "budget"] = _BUDGET
        defaults[self.role] = part
        defaults["weight"] = SEARCHES[search].default_weight or 1.0  # left open, it would differ from value to value

        cells = []
        for variant in self.grid.without("search", self.role).variants(**defaults):
            if self.role not in variant.settings.roles:
                raise InputError(f"{variant.label(search)} asks no {self.role}, so it cannot show what one is worth")
            fields = {"role": self.role, "part": part, "test": "search", "search": variant.label(search)}
            cells.append(variant.cell(problems, fields))
        return cells

    def truth_tables(self) -> list[Table]:
        titles = dict(self.subject.titles)
        if self.role == "value" and not self.grid.is_blocksworld:
            titles["dead_ends_wrong"] = "States wrongly taken for a dead end or for none, of those with a move"
        return [
            Table(title, self.truth, "part", [name], self.grid.field, charted=name in self.subject.compared)
            for name, title in titles.items()
        ]

    def calibration_tables(self) -> list[Table]:
        make = {"value": self._value_calibration, "policy": self._policy_calibration, "world": self._drift}[self.role]
        return [replace(make(problems), charted=problems == self.grid.middle) for problems in self.grid.sets]

    def _value_calibration(self, problems: Problems) -> Table:
        cells = []
        for part in self.parts:
            for middle in estimate_bins(problems.blocks):
                figures = {"bias": Figure(f"bias_sum_{middle}", "ratio", f"scored_{middle}")}
                cells.append(self._exam_cell(part, problems, figures, test="calibration", estimate=middle))
        title = f"Calibration {problems.where}: estimate minus truth"
        return Table(title, cells, "part", ["bias"], "estimate")

    def _policy_calibration(self, problems: Problems) -> Table:
        cells = []
        for part in self.parts:
            for middle in CONFIDENCES:
                figures = {"top_optimal": Figure(f"top_right_{middle}", "share", f"states_{middle}")}
                cells.append(self._exam_cell(part, problems, figures, test="calibration", prior=middle))
        title = f"Calibration {problems.where}: favourites that are optimal"
        return Table(title, cells, "part", ["top_optimal"], "prior")

    def _drift(self, problems: Problems) -> Table:
        """A world model states no confidence. What there is to know is how far ahead it can be trusted."""
        cells = [
            walking(self.grid, part, problems, length, role=self.role, part=part, test="drift")
            for part in self.parts
            for length in LENGTHS
        ]
        return Table(f"Still right after this many random moves, {problems.where}", cells, "part", ["right"], "moves")

    def _searches(self) -> Sequence[str]:
        return list(dict.fromkeys(cell.fields["search"] for cell in self.searched))

    def search_tables(self) -> list[Table]:
        field = self.grid.field
        tables = []
        for search in self._searches():
            cells = having(self.searched, search=search)
            tables += [
                Table(f"Solved by {search}", cells, "part", ["solved"], field, charted=True),
                Table(f"Expansions in {search}", cells, "part", ["expansions"], field),
                Table(f"Plan length over optimal, where {search} solved", cells, "part", ["length"], field),
            ]
        return tables

    def curves(self) -> list[Curves]:
        return [
            Curves(f"{capitalised(problems.where)}, in {search}", problems.among(self.searched, search=search), "part")
            for search in self._searches()
            for problems in self.grid.sets
        ]
