"""Sweep many problems, and print tables with confidence intervals.

  algorithms   the same proposer inside each search
  value        how the value decides success
  world-model  searching inside a learned world
  card         a report card for a value, policy or world, as in --value mine.py
  custom       your own grid, with a row for each combination

In any of them, each search, part and option takes a list, as in --search beam,mcts --width 2,4.
Ctrl+C keeps the finished work, and the same command carries on from there."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from ...engine.errors import InputError
from ...engine.nets.recipe import FAMILY_NAMES
from ...engine.run.options import OPTIONS, whole_number
from ...engine.run.own_search import load_search
from ...engine.run.parts import ROLES
from ...engine.run.puzzles import DEFAULT_KIND
from ...engine.run.settings import Settings
from ...engine.studies.catalogue import PRESETS, PROBLEMS, Preset
from ...engine.studies.grid import Grid
from ...engine.studies.problems import Generated, Listed, Problems, read_folder
from ...engine.world.state import MAX_BLOCKS
from ..launch.parser import checked
from ..launch.problem_arguments import add_puzzle
from ..launch.run_arguments import named_value, search_name
from .sweeping import add_sweep_arguments, run_study
lazy from ...engine.studies.card import layout as card

_CARD = "card"
_CARD_SIZES = (4, 6, 8)
_AXES: dict[str, Callable[[str], Any]] = {"search": search_name} | dict.fromkeys(ROLES, str)
_AXES |= {name: info.parse for name, info in OPTIONS.items() if name != "moves"}


def _list_of(parse: Callable[[str], Any]) -> Callable[[str], list[Any]]:
    return checked(lambda text: [parse(word.strip()) for word in text.split(",")])


def _sizes(text: str) -> list[int]:
    """Read sizes such as 5,6 or 5-8."""
    sizes: list[int] = []
    for word in text.split(","):
        ends = [whole_number(2, MAX_BLOCKS)(end) for end in word.split("-", 1)]
        sizes += range(min(ends), max(ends) + 1)
    return sizes


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", choices=[*PRESETS, _CARD], metavar="NAME")
    add_sweep_arguments(parser)
    parser.add_argument(
        "--curves", type=Path, metavar="FILE", help="also write success against compute, as .csv, .svg or .png"
    )
    parser.add_argument("--judge", choices=ROLES, help="card: the part that it is for, if you name several")
    parser.add_argument("--family", choices=FAMILY_NAMES, default="sequence", help="the models (default: sequence)")
    parser.add_argument("--traceback", action="store_true", help="print the first traceback if your own part fails")

    add_puzzle(parser)
    parser.add_argument("--blocks", type=checked(_sizes), action="extend", metavar="N,N", help="the sizes")
    parser.add_argument("--folder", type=Path, metavar="DIR", help="use the problem files in and below this folder")

    group = parser.add_argument_group("the grid; see blockstep solve --help for the meanings")
    for name, parse in _AXES.items():
        group.add_argument(f"--{name.replace('_', '-')}", type=_list_of(parse), action="extend", metavar="A,B")
    group.add_argument(
        "--option", type=checked(named_value), action="append", metavar="NAME=A,B", help="an option of your own search"
    )


def run(arguments: Namespace) -> int:
    if arguments.name == _CARD:
        preset = Preset(_CARD_SIZES, partial(card.lay_out, role=arguments.judge))
    elif arguments.judge:
        raise InputError("--judge goes with study card")
    else:
        preset = PRESETS[arguments.name]
    axes = _axes(arguments)
    sets, notices = _problems(arguments, preset.sizes)
    grid = Grid(Settings(family=arguments.family, seed=arguments.seed), axes, sets, notices)
    return run_study(preset.lay_out(grid), arguments, show_traceback=arguments.traceback)


def _axes(arguments: Namespace) -> dict[str, list[Any]]:
    axes = {name: list(dict.fromkeys(values)) for name in _AXES if (values := getattr(arguments, name))}
    searches = [load_search(search) for search in axes.get("search", ())]
    for name, text in arguments.option or ():
        axes[name] = _own_values(name, text, searches)
    return axes


def _own_values(name: str, text: str, searches: list[str]) -> list[Any]:
    """Read the list of values for an option that one of the user's searches declares."""
    for settings in map(Settings, searches):
        if name in settings.info.own_options:
            values = [settings.with_typed_option(name, word.strip()).option(name) for word in text.split(",")]
            return list(dict.fromkeys(values))
    raise InputError(f"no search in this study has an option of its own named {name[:40]!r}")


def _problems(arguments: Namespace, usual_sizes: Sequence[int]) -> tuple[list[Problems], list[str]]:
    """Give the sets of problems that the arguments ask for, and the notices from reading them."""
    count = arguments.problems or PROBLEMS
    if arguments.puzzle not in (None, DEFAULT_KIND):
        if arguments.blocks or arguments.folder:
            raise InputError(f"--blocks and --folder go with Blocksworld, not with the puzzle {arguments.puzzle}")
        return [Generated.of_puzzle(arguments.puzzle, arguments.seed, count)], []
    if arguments.folder is None:
        return [Generated(size, arguments.seed, count) for size in sorted(set(arguments.blocks or usual_sizes))], []
    if arguments.blocks:
        raise InputError("give --blocks or --folder, not both")
    problems, notices = read_folder(arguments.folder)
    return [Listed.of(problems[: arguments.problems])], notices
