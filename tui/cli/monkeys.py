"""The CodeMonkeys lab: T trajectories each write a test and a candidate, and revise for up to L rounds.

  coverage   how often some candidate is right, for each T and L
  selection  how well each method picks one, without the truth
  barrel     candidates pooled from three systems
  lab        step through one problem in the app

The arithmetic task's model is simulated. The blocks task uses the real networks."""

from argparse import ArgumentParser, Namespace
from typing import Any

from ...engine.errors import InputError
from ...engine.monkeys import tables
from ...engine.monkeys.episode import MOST_ROUNDS, MOST_TRAJECTORIES, TASKS, TEMPERATURES, Setup
from ...engine.monkeys.selection import METHODS
from ...engine.nets.recipe import FAMILY_NAMES
from ...engine.run.options import one_of, real_number, whole_number
from ..launch.parser import checked
from .output import complain
from .sweeping import add_sweep_arguments, run_study
lazy from . import open_app

_ONLY_FOR = {"correlation": "arithmetic", "selector": "blocks", "blocks": "blocks", "moves": "blocks"}
_UNUSED_BY = {
    "coverage": ("method", "selector", "duplicates"),
    "lab": ("problems", "jobs", "dask", "json", "csv", "rows", "chart"),
}


def add_arguments(parser: ArgumentParser) -> None:
    usual = Setup()
    parser.add_argument("table", choices=("coverage", "selection", "barrel", "lab"), metavar="TABLE")
    parser.add_argument("--task", choices=TASKS, default=usual.task)
    add_sweep_arguments(parser)
    for name, parse, metavar, words in (
        ("trajectories", whole_number(1, MOST_TRAJECTORIES), "T", f"default: {usual.trajectories}"),
        ("rounds", whole_number(1, MOST_ROUNDS), "L", "default: up to 8 for coverage, 1 and 4 for selection, else 4"),
        ("temperature", real_number(0, 10), "X", "default: 0.7 for arithmetic, 1 for blocks"),
        ("method", one_of(*METHODS), "NAME", f"{', '.join(METHODS)} (default: all for selection, else {usual.method})"),
        (
            "correlation",
            real_number(0, 1),
            "X",
            f"arithmetic: how much a family errs together (default: {usual.correlation})",
        ),
        ("selector", one_of(*FAMILY_NAMES), "NAME", "blocks: sequence, a larger model (the default), or relational"),
        ("blocks", whole_number(2, 12), "N", f"blocks: their number (default: {usual.blocks})"),
        (
            "moves",
            whole_number(0, 100),
            "N",
            f"blocks: random moves from start to goal, or 0 for any goal (default: {usual.moves})",
        ),
    ):
        parser.add_argument(f"--{name}", type=checked(parse), metavar=metavar, help=words)
    parser.add_argument("--duplicates", action="store_true", help="let equal candidates fill the top three")


def run(arguments: Namespace) -> int:
    given = {name: value for name in vars(Setup()) if (value := getattr(arguments, name)) is not None}
    for name, task in _ONLY_FOR.items():
        if name in given and task != arguments.task:
            raise InputError(f"--{name} goes with --task {task}")
    for name in _UNUSED_BY.get(arguments.table, ()):
        if getattr(arguments, name):
            complain(f"--{name} is not used by monkeys {arguments.table}")
    defaults: dict[str, Any] = {
        "temperature": TEMPERATURES[arguments.task],
        "rounds": 8 if arguments.table == "coverage" else 4,
    }
    setup, problems = Setup(**defaults | given), arguments.problems or tables.PROBLEMS[arguments.task]
    if arguments.table == "lab":
        app = open_app.default_app()
        app.on_ready_do = lambda: app.navigation.open_lab(setup)
        return open_app.show(app)
    if arguments.table == "selection":
        depths, methods = (
            [arguments.rounds] if arguments.rounds else [1, 4],
            [arguments.method] if arguments.method else METHODS,
        )
        return run_study(tables.selection(setup, problems, depths, methods), arguments)
    return run_study((tables.coverage if arguments.table == "coverage" else tables.barrel)(setup, problems), arguments)
