"""A debugger for search with learned models, with the truth beside every learned number.

With no arguments, opens the app on an example."""

import gc
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from ...engine.errors import InputError
from ...engine.formats.problem_file import Source
from ...engine.run.gallery import OPENING
from .problem_arguments import add_problem_arguments, only_problem
from .run_arguments import add_run_arguments, settings_from

if TYPE_CHECKING:
    from ..app import BlockstepApp


def add_arguments(parser: ArgumentParser) -> None:
    add_problem_arguments(parser)
    add_run_arguments(parser, OPENING.settings)
    parser.add_argument("--watch", metavar="NAME", help="the world model shown beside the simulator, or none")
    parser.add_argument("--plan", type=Path, metavar="FILE", help="step through this plan for the problem")
    parser.add_argument("--theme", choices=("dark", "light"), default="dark")


def make_app(arguments: Namespace) -> "BlockstepApp":
    source, settings = only_problem(arguments), settings_from(arguments, OPENING.settings)
    if arguments.plan and source is None:
        raise InputError("--plan needs the problem that the plan is for")
    source = source or Source(OPENING.problem)

    from ...engine.formats.plan_file import load_plan
    from ..app import BlockstepApp
    from ..playback import playback_of_file
    from ..session import Session

    playback = (
        playback_of_file(source.problem, arguments.plan.name, load_plan(arguments.plan, source))
        if arguments.plan
        else None
    )
    return BlockstepApp(Session(source.problem, settings), playback=playback, light=arguments.theme == "light")


def run(arguments: Namespace) -> int:
    app = make_app(arguments)
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise InputError("the app needs a terminal; without one, use blockstep solve or blockstep shot")
    sys.setswitchinterval(0.001)  # a key waits this long for each turn of a background thread
    gc.set_threshold(20_000, 20, 1000)  # a full collection walks the whole tree, and would be felt at the keyboard
    app.run()
    return app.return_code or 0
