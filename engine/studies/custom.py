"""A user's own grid of searches, parts and options."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

from ..errors import InputError
from ..run.options import OPTIONS, spell
from ..run.parts import ROLES, why_unfit
from ..run.settings import AUTO, Settings
from ..wording import listed
from .design import Cell, Study, Table
from .trials import FIGURES, OPTIMUM_BLOCKS, Generated, Listed, Trials, parts_of

MOST_CELLS = 2000


def grid(base: Settings, axes: Mapping[str, Sequence[Any]]) -> list[tuple[dict[str, Any], Settings]]:
    """Every combination, once: what a search does not use makes no new cell."""
    if math.prod(map(len, axes.values())) > MOST_CELLS:
        raise InputError(f"that grid has more than {MOST_CELLS:,} combinations")
    found: dict[Settings, dict[str, Any]] = {}
    for values in product(*axes.values()):
        chosen = dict(zip(axes, values, strict=True))
        whole = _applied(base, chosen)
        used = {name: value for name, value in chosen.items() if name in ("search", *whole.roles, *whole.option_names)}
        found.setdefault(_applied(base, used), used)
    return [(used, settings) for settings, used in found.items()]


def _applied(base: Settings, chosen: Mapping[str, Any]) -> Settings:
    settings = replace(base, **{name: value for name, value in chosen.items() if name in ("search", *ROLES)})
    for name, value in chosen.items():
        if name in OPTIONS or name in settings.info.own_options:
            settings = settings.with_option(name, value)
    return settings


def _check_used(combinations: Sequence[tuple[dict[str, Any], Settings]], axes: Mapping[str, object]) -> list[str]:
    """Refuse an option that no search in the grid takes. Returns a notice for each part that none asks."""
    searches = listed(list(dict.fromkeys(settings.search for _, settings in combinations)))
    notices = []
    for name in axes:
        if any(name in used for used, _ in combinations):
            continue
        flag = f"--{name.replace('_', '-')}"
        if name not in ROLES:
            raise InputError(f"no search in this study takes {flag}; it runs {searches}")
        notices.append(f"{flag} is not used: no search in this study asks the {name}")
    return notices


def _size_notices(cells: Sequence[Cell], base: Settings, largest: int) -> list[str]:
    """What changes on the largest problems without the tables showing it."""
    notices = []
    if why_unfit("policy", base.family, Generated(max(largest, 2), 0, 1)[0]) and any(
        _asks_default_model(cell) for cell in cells
    ):
        notices.append(f"problems too large for the {base.family} models use the relational ones instead")
    if largest > OPTIMUM_BLOCKS:
        notices.append(f"the figures that need the optimum leave out problems of more than {OPTIMUM_BLOCKS} blocks")
    return notices


def _asks_default_model(cell: Cell) -> bool:
    assert isinstance(cell.experiment, Trials)
    settings = cell.experiment.settings
    left_to_us = [role for role in settings.roles if settings.part(role) == AUTO]
    return any(settings.filled(role, Generated(2, 0, 1)[0]) == settings.family for role in left_to_us)


def study(
    base: Settings, axes: Mapping[str, Sequence[Any]], sets: Sequence[Generated | Listed], notices: Sequence[str] = ()
) -> Study:
    combinations = grid(base, axes)
    notices = [*notices, *_check_used(combinations, axes)]
    cells = []
    for used, settings in combinations:
        varied = [(name, value) for name, value in used.items() if len(axes[name]) > 1 and name != "search"]
        label = ", ".join(
            [
                settings.search,
                *(
                    f"{name if name in ROLES else settings.option_info(name).label} {spell(value)}"
                    for name, value in varied
                ),
            ]
        )
        for problems in sets:
            blocks = problems.blocks if isinstance(problems, Generated) else "files"
            fields = {
                "run": label,
                "search": settings.search,
                **{name: used.get(name) for name in axes if name != "search"},
                "blocks": blocks,
            }
            cells.append(Cell(fields, Trials(settings, problems), FIGURES))
    notices += _size_notices(cells, base, max(problems.blocks for problems in sets))
    titles = {"solved": "Solved", "optimal": "Solved optimally", "length": "Plan length over optimal, where solved"}
    titles |= {"expansions": "Expansions", "calls": "Model calls"}
    tables = [
        Table(title, cells, "run", [name], "blocks", name in ("solved", "expansions")) for name, title in titles.items()
    ]
    return Study("custom", "Your own grid", tables, parts=parts_of(cells), notices=notices)
