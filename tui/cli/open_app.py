"""A debugger for search with learned models, with the truth beside every learned number.

With no arguments, opens the app on an example."""

import codecs
import difflib
import gc
import os
import signal
import sys
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING
lazy import asyncio
lazy import multiprocessing

from ...engine.errors import InputError
from ...engine.formats.problem_file import Source
from ...engine.run.gallery import OPENING
from ...engine.run.puzzles import DEFAULT_KIND
from ..launch.problem_arguments import add_problem_arguments, only_problem
from ..launch.run_arguments import add_run_arguments, saved_run, settings_from
from . import COMMANDS
lazy from ..app import unsaved

if TYPE_CHECKING:
    from ..app.app import BlockstepApp
    from ..session.plan_steps import Playback
    from ..session.session import Session

_STOP_SECONDS = 0.3
_SIGNALLED = 128
"""A shell reports a process that a signal ended with this plus the signal's number."""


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
    from ..session.plan_steps import playback_of_file
    from ..session.session import Session

    playback = None
    if saved := saved_run(arguments):
        session = Session(saved.run, watched=saved.watched)
    else:
        source, settings = only_problem(arguments), settings_from(arguments, OPENING.settings)
        if arguments.plan and source is None:
            raise InputError("--plan needs the problem that the plan is for")
        if arguments.plan and arguments.puzzle not in (None, DEFAULT_KIND):
            raise InputError("--plan takes only Blocksworld; to play other moves, use --search rollout --moves")
        source = source or Source(OPENING.problem)
        if arguments.plan:
            playback = playback_of_file(source.problem, arguments.plan.name, load_plan(arguments.plan, source))
        problem = source.problem
        if arguments.name:
            problem = problem.starting_at(problem.start, arguments.name)
        session = Session(Run(problem, settings), settings)
    return session, playback


def make_app(arguments: Namespace) -> BlockstepApp:
    session, playback = session_from(arguments)
    from ..app.app import BlockstepApp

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
    """Run the app in the terminal. However it ends, the user's work is kept and nothing is left running."""
    check_terminal()
    sys.setswitchinterval(0.001)  # a key waits this long for each turn of a background thread
    gc.set_threshold(20_000, 20, 1000)  # a full collection walks the whole tree, and would be felt at the keyboard
    try:
        asyncio.run(_run_until_signalled(app))
    finally:
        with suppress(OSError):  # the terminal may have gone
            print(app.crash, end="", file=sys.stderr)
        keep_work(app)
    status = app.return_code or 0
    has_stopped = app.stop_work(_STOP_SECONDS)
    if not has_stopped or status > _SIGNALLED:
        # Python cannot shut down safely under a thread that is inside a library, nor flush to a closed terminal.
        for worker in multiprocessing.active_children():
            worker.kill()
        os._exit(status)
    gc.freeze()  # the last collection would walk every tree
    return status


def check_terminal() -> None:
    instead = "use blockstep solve or blockstep shot"
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise InputError(f"the app needs a terminal; without one, {instead}")
    if (kind := os.environ.get("TERM")) in ("dumb", "unknown"):
        raise InputError(f"a terminal with TERM={kind} cannot show the app; {instead}")
    if (encoding := codecs.lookup(sys.stdout.encoding).name) != "utf-8":
        raise InputError(f"the app needs a terminal set to UTF-8, not {encoding}; change that, or {instead}")


async def _run_until_signalled(app: BlockstepApp) -> None:
    loop = asyncio.get_running_loop()

    def end(number: int, _: object) -> None:
        if not loop.is_closed() and app.return_code is None:  # a second signal must not cut the saving short
            loop.call_soon_threadsafe(partial(app.exit, return_code=_SIGNALLED + number))

    for number in signal.Signals:
        if number.name in ("SIGINT", "SIGTERM", "SIGHUP"):  # by name, because Windows has no SIGHUP
            signal.signal(number, end)
    await app.run_async()


def keep_work(app: BlockstepApp) -> None:
    """Write the edited problems, branches and recordings that no file holds, and say where they are."""
    app.jobs.finish_saving()
    for problem in dict.fromkeys([*draft.unsaved for draft in app.drafts]):
        unsaved.keep_problem(problem)
    for script in app.studio.unsaved_recordings:
        unsaved.keep_recording(script)
    for session in app.studio.sessions:
        if session.is_unsaved_branch:
            unsaved.keep_branch(session)
