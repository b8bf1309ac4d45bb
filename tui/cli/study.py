"""Sweep many problems, and print tables with confidence intervals.

  algorithms   the same proposer inside each search
  value        how the value decides success
  world-model  searching inside a learned world
  custom       your own grid: each search, part and option takes a list, as in --search beam,mcts --width 2,4

Ctrl+C keeps the finished work, and the same command carries on from there."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...engine.errors import InputError
from ...engine.formats.problem_file import load_problem
from ...engine.nets.recipe import FAMILY_NAMES
from ...engine.run.options import OPTIONS, whole_number
from ...engine.run.own_search import load_search
from ...engine.run.parts import ROLES
from ...engine.run.settings import Settings
from ...engine.studies import custom
from ...engine.studies.catalogue import PROBLEMS, STUDIES, named_study
from ...engine.studies.design import Study
from ...engine.studies.trials import Generated, Listed
from ...engine.world.problem import Problem
from ...engine.world.state import MAX_BLOCKS
from ..launch.parser import checked
from ..launch.run_arguments import named_value, search_name
from .sweeping import add_sweep_arguments, run_study

_AXES: dict[str, Callable[[str], Any]] = {"search": search_name} | dict.fromkeys(ROLES, str)
_AXES |= {name: info.parse for name, info in OPTIONS.items() if name != "moves"}
_CUSTOM_SIZES = (5, 6, 7)


def _list_of(parse: Callable[[str], Any]) -> Callable[[str], list[Any]]:
    return checked(lambda text: [parse(word.strip()) for word in text.split(",")])


def _sizes(text: str) -> list[int]:
    """Such as 5,6 or 5-8."""
    spans = [[whole_number(2, MAX_BLOCKS)(end) for end in word.split("-", 1)] for word in text.split(",")]
    return [size for span in spans for size in range(min(span), max(span) + 1)]


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", choices=[*STUDIES, "custom"], metavar="NAME")
    add_sweep_arguments(parser)
    parser.add_argument("--family", choices=FAMILY_NAMES, default="sequence", help="the models (default: sequence)")
    parser.add_argument("--blocks", type=checked(_sizes), action="extend", metavar="N,N", help="the sizes")
    group = parser.add_argument_group("custom only; see blockstep solve --help for their meanings")
    group.add_argument("--folder", type=Path, metavar="DIR", help="use the problem files in and below this folder")
    group.add_argument("--traceback", action="store_true", help="print the first traceback if your own part fails")
    for name, parse in _AXES.items():
        group.add_argument(f"--{name.replace('_', '-')}", type=_list_of(parse), action="extend", metavar="A,B")
    group.add_argument(
        "--option", type=checked(named_value), action="append", metavar="NAME=A,B", help="an option of your own search"
    )


def run(arguments: Namespace) -> int:
    axes = {name: list(dict.fromkeys(values)) for name in _AXES if (values := getattr(arguments, name))}
    if arguments.name == "custom":
        for search in axes.get("search", ()):
            load_search(search)
        for name, text in arguments.option or ():
            axes[name] = _own_values(name, text, axes.get("search", []))
        return run_study(_custom(arguments, axes), arguments, show_traceback=arguments.traceback)
    for name in (*_AXES, "folder", "option"):
        if getattr(arguments, name):
            raise InputError(f"--{name.replace('_', '-')} goes with study custom")
    problems = arguments.problems or PROBLEMS
    return run_study(
        named_study(arguments.name, problems, arguments.seed, arguments.family, arguments.blocks or ()), arguments
    )


def _own_values(name: str, text: str, searches: list[str]) -> list[Any]:
    """Read the list of values for an option that one of the user's searches declares."""
    for settings in map(Settings, searches):
        if name in settings.info.own_options:
            values = [settings.with_typed_option(name, word.strip()).option(name) for word in text.split(",")]
            return list(dict.fromkeys(values))
    raise InputError(f"no search in this study has an option of its own named {name[:40]!r}")


def _custom(arguments: Namespace, axes: dict[str, list[Any]]) -> Study:
    base = Settings(family=arguments.family, seed=arguments.seed)
    if arguments.folder is None:
        sizes = sorted(set(arguments.blocks or _CUSTOM_SIZES))
        return custom.study(
            base, axes, [Generated(size, arguments.seed, arguments.problems or PROBLEMS) for size in sizes]
        )
    if arguments.blocks:
        raise InputError("give --blocks or --folder, not both")
    problems, notices = _read_folder(arguments.folder)
    return custom.study(base, axes, [Listed.of(problems[: arguments.problems])], notices)


def _read_folder(folder: Path) -> tuple[list[Problem], list[str]]:
    problems, notices = [], []
    for path in sorted(folder.rglob("*")):
        if path.suffix.lower() in (".pddl", ".txt", ".fct") and "domain" not in path.stem.lower() and path.is_file():
            try:
                problems.append(replace(load_problem(path).problem, name=path.relative_to(folder).as_posix()))
            except InputError as error:
                notices.append(f"left out {path.name}: {str(error).removeprefix(f'{path}: ')}")
    if not problems:
        raise InputError(
            f"{folder} holds no problem that can be used" + "".join(f"; {notice}" for notice in notices[:1])
        )
    return problems, notices
