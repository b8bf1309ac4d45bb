"""The engine behind every study: a grid of searches, parts and options, run on some sets of problems.

A named study is a preset. It chooses defaults for the grid, and lays the cells out in tables.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import InputError
from ..guides.user_code import place_of
from ..run.options import OPTIONS, spell
from ..run.parts import NO_WATCHER, ROLES, why_unfit
from ..run.puzzles import DEFAULT_KIND
from ..run.settings import AUTO, Settings
from ..wording import listed
from .design import Cell, Curves, Figure, Study, Table, no_sentences
from .problems import OPTIMUM_BLOCKS, Generated, Problems
from .trials import FIGURES, Trials

MOST_CELLS = 2000


class Variant(NamedTuple):
    """One combination of a grid's values."""

    settings: Settings
    fields: Mapping[str, Any]
    """Its value on each of the user's axes, or None on one that its search does not use."""
    differences: Sequence[str]
    """What tells it from the other combinations, such as "width 2"."""

    def label(self, name: str) -> str:
        return ", ".join([name, *self.differences])

    def cell(
        self,
        problems: Problems,
        fields: Mapping[str, Any],
        figures: Mapping[str, Figure] = FIGURES,
        trials: type[Trials] = Trials,
    ) -> Cell:
        """Give the cell that runs this combination. Its record has `fields`, the user's axes and the problems."""
        axes = {name: value for name, value in self.fields.items() if name not in fields}
        return Cell({**fields, **axes, problems.field: problems.heading}, trials(self.settings, problems), figures)


@dataclass(frozen=True)
class Grid:
    """What the user asked for."""

    base: Settings
    axes: Mapping[str, Sequence[Any]]
    """For the search, a part or an option: the values to try."""
    sets: Sequence[Problems]
    notices: Sequence[str] = ()

    @property
    def field(self) -> str:
        """The field that tells the sets of problems apart."""
        return self.sets[0].field

    @property
    def middle(self) -> Problems:
        return self.sets[(len(self.sets) - 1) // 2]

    @property
    def is_blocksworld(self) -> bool:
        return self.sets[0].kind == DEFAULT_KIND

    @property
    def learned(self) -> str:
        """The name of the shipped models. Only Blocksworld has any, so another puzzle gets its own defaults."""
        return self.base.family if self.is_blocksworld else AUTO

    def fits(self, role: str, name: str) -> bool:
        return all(why_unfit(role, name, problems.example()) is None for problems in self.sets)

    def without(self, *names: str) -> Grid:
        """Leave out the axes that a preset goes through by itself."""
        return replace(self, axes={name: values for name, values in self.axes.items() if name not in names})

    def variants(self, **defaults: Any) -> list[Variant]:
        """Give every combination of the axes, once: what a search does not use makes no new one.

        `defaults` are a preset's values. An axis of the same name overrules one.
        """
        if math.prod(map(len, self.axes.values())) > MOST_CELLS:
            raise InputError(f"that grid has more than {MOST_CELLS:,} combinations")
        found: dict[Settings, Variant] = {}
        for values in product(*self.axes.values()):
            chosen = defaults | dict(zip(self.axes, values, strict=True))
            whole = _applied(self.base, chosen)
            used = {name: value for name, value in chosen.items() if _uses(whole, name)}
            settings = _applied(self.base, used)
            fields = {name: used.get(name) for name in self.axes}
            found.setdefault(settings, Variant(settings, fields, self._differences(settings, used)))
        return list(found.values())

    def _differences(self, settings: Settings, used: Mapping[str, Any]) -> list[str]:
        differences = []
        for name, values in self.axes.items():
            if len(values) > 1 and name in used and name != "search":
                label = name if name in ROLES else settings.option_info(name).label
                differences.append(f"{label} {spell(used[name])}")
        return differences

    def study(
        self,
        name: str,
        title: str,
        tables: Sequence[Table],
        compare: Callable[[Any], list[str]] = no_sentences,
        curves: Sequence[Curves] = (),
    ) -> Study:
        """Make the tables a study. Raises InputError if a cell cannot run on its problems."""
        experiments = dict.fromkeys(cell.experiment for table in tables for cell in table.cells)
        trials = [experiment for experiment in experiments if isinstance(experiment, Trials)]
        notices = [*self.notices, *self._check_used(trials), *self._size_notices(trials)]
        return Study(name, title, tables, compare, _parts_of(trials), notices=notices, code=self._code(), curves=curves)

    def _code(self) -> list[Path]:
        """Give the files of the user's own puzzle and searches."""
        names = [self.sets[0].kind, self.base.search, *self.axes.get("search", ())]
        return sorted({place.path for name in names if (place := place_of(name))})

    def _check_used(self, trials: Sequence[Trials]) -> list[str]:
        """Refuse an option that no search in the grid takes. Give a notice for each part that none asks."""
        searches = listed(list(dict.fromkeys(each.settings.search for each in trials)))
        notices = []
        for name in self.axes:
            if any(_uses(each.settings, name) for each in trials):
                continue
            flag = f"--{name.replace('_', '-')}"
            if name not in ROLES:
                raise InputError(f"no search in this study takes {flag}; it runs {searches}")
            notices.append(f"{flag} is not used: no search in this study asks the {name}")
        return notices

    def _size_notices(self, trials: Sequence[Trials]) -> list[str]:
        """Say what changes on the largest problems without the tables showing it."""
        largest = max(self.sets, key=lambda problems: problems.blocks)
        if not largest.has_truth:
            return ["the true distances in this puzzle are unknown, and so are the figures that need them"]
        if not self.is_blocksworld:
            return []

        notices = []
        family = self.base.family
        if why_unfit("policy", family, largest.example()) and any(_asks_default_model(each) for each in trials):
            notices.append(f"problems too large for the {family} models use the relational ones instead")
        if largest.blocks > OPTIMUM_BLOCKS:
            notices.append(f"the figures that need the optimum leave out problems of more than {OPTIMUM_BLOCKS} blocks")
        return notices


def capitalised(words: str) -> str:
    """Begin a sentence with these words, leaving the names in them as they are."""
    return words[:1].upper() + words[1:]


def _uses(settings: Settings, name: str) -> bool:
    return name in ("search", *settings.roles, *settings.option_names)


def _applied(base: Settings, chosen: Mapping[str, Any]) -> Settings:
    settings = replace(base, **{name: value for name, value in chosen.items() if name in ("search", *ROLES)})
    for name, value in chosen.items():
        if name in OPTIONS or name in settings.info.own_options:
            settings = settings.with_option(name, value)
    return settings


def _asks_default_model(trials: Trials) -> bool:
    settings, small = trials.settings, Generated(2, 0, 1)[0]
    left_to_us = [role for role in settings.roles if settings.part(role) == AUTO]
    return any(settings.filled(role, small) == settings.family for role in left_to_us)


def _parts_of(trials: Sequence[Trials]) -> list[tuple[str, str]]:
    """Give the roles and names of the parts in use, having checked that each can take its problems."""
    examples = {problems: problems.example() for problems in {each.problems for each in trials}}
    parts = set()
    for each in trials:
        example = examples[each.problems]
        settings = replace(each.settings_for(example), watch=NO_WATCHER).resolved(example)
        parts |= {(role, settings.part(role)) for role in settings.roles}
    return sorted(parts)
