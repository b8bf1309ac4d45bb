"""A debugger for search with learned models, with the truth beside every learned number.

With no arguments, opens the app on an example."""

import difflib
import gc
import os
import shlex
import sys
import zlib
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from ...engine.errors import InputError
from ...engine.formats.files import write_atomically
from ...engine.formats.notation import write_problem
from ...engine.formats.problem_file import Source, format_problem
from ...engine.nets.card import user_folder
from ...engine.run.gallery import OPENING
from ...engine.world.problem import Problem
from . import COMMANDS
from .output import complain
from .problem_arguments import add_problem_arguments, only_problem
from .run_arguments import add_run_arguments, saved_run, settings_from

if TYPE_CHECKING:
    from ..app import BlockstepApp
    from ..playback import Playback
    from ..session import Session


def add_arguments(parser: ArgumentParser) -> None:
    add_problem_arguments(parser)
    add_run_arguments(parser, OPENING.settings)
    parser.add_argument("--watch", metavar="NAME", help="the world model shown beside the simulator, or none")
    parser.add_argument("--plan", type=Path, metavar="FILE", help="step through this plan for the problem")
    parser.add_argument("--theme", choices=("dark", "light"))
    parser.add_argument("--name", help="a title for the problem")


def session_from(arguments: Namespace) -> tuple[Session, Playback | None]:
    from ...engine.formats.plan_file import load_plan
    from ...engine.run.driver import Run
    from ..playback import playback_of_file
    from ..session import Session

    playback = None
    if saved := saved_run(arguments):
        session = Session(saved.run, watched=saved.watched)
    else:
        source, settings = only_problem(arguments), settings_from(arguments, OPENING.settings)
        if arguments.plan and source is None:
            raise InputError("--plan needs the problem that the plan is for")
        source = source or Source(OPENING.problem)
        if arguments.plan:
            playback = playback_of_file(source.problem, arguments.plan.name, load_plan(arguments.plan, source))
        problem = replace(source.problem, name=arguments.name) if arguments.name else source.problem
        session = Session(Run(problem, settings), settings)
    return session, playback


def make_app(arguments: Namespace) -> BlockstepApp:
    session, playback = session_from(arguments)
    from ..app import BlockstepApp

    return BlockstepApp(session, playback=playback, theme=arguments.theme)


def default_app() -> BlockstepApp:
    add_arguments(parser := ArgumentParser())
    return make_app(parser.parse_args([]))


def run(arguments: Namespace) -> int:
    for path in arguments.files[:1]:
        if path.suffix.lower() == ".script":
            raise InputError(f"{path} is a script; play it with blockstep lesson, or film it with blockstep record")
        if not os.path.lexists(path) and (meant := difflib.get_close_matches(str(path), COMMANDS, 1, 0.7)):
            raise InputError(f"there is no file or command named {path}; did you mean blockstep {meant[0]}?")
    return show(make_app(arguments))


def show(app: BlockstepApp) -> int:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise InputError("the app needs a terminal; without one, use blockstep solve or blockstep shot")
    sys.setswitchinterval(0.001)  # a key waits this long for each turn of a background thread
    gc.set_threshold(20_000, 20, 1000)  # a full collection walks the whole tree, and would be felt at the keyboard
    try:
        app.run()
    finally:
        for problem in filter(None, (draft.unsaved for draft in app.drafts)):
            keep(problem)
        if script := app.studio.unsaved_recording:
            keep_recording(script)
    return app.return_code or 0


def _stow(text: str, folder: str, name: str) -> Path | None:
    """Write to the user's data folder, under a name that only the same text would have."""
    path = user_folder().parent / folder / name.format(f"{zlib.crc32(text.encode()):08x}")
    with suppress(InputError):
        write_atomically(path, text, make_folder=True)
        return path
    return None


def keep(problem: Problem) -> None:
    """Quitting must not lose an edited problem. Where no file can be written, the message holds it."""
    path = _stow(format_problem(problem), "problems", "edited-{}.txt")
    typed = [f"--{side}={towers}" for side, towers in zip(("start", "goal"), write_problem(problem), strict=True)]
    with suppress(OSError):  # the terminal may have gone
        complain(f"your edited problem is kept; open it with: blockstep {shlex.join([str(path)] if path else typed)}")


def keep_recording(script: str) -> None:
    path = _stow(script, "recordings", "recording-{}.script")
    with suppress(OSError):
        complain(f"your recording is kept as {path}") if path else print(script, file=sys.stderr)
