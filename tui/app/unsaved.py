"""Writing the user's unsaved work to their data folder when the app ends."""

import shlex
import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from ...engine.errors import InputError
from ...engine.formats.files import write_atomically
from ...engine.formats.problem_file import format_problem
from ...engine.guides.user_code import place_of
from ...engine.nets.card import user_folder
from ...engine.wording import printable
from ...engine.world.problem import Problem
from ..session.session import Session


def keep_problem(problem: Problem) -> None:
    """Write an edited problem. Where no file can be written, the message holds it."""
    text = format_problem(problem)
    start, goal = problem.written()
    try:
        words = [str(_stow("problems", f"edited-{_mark(text)}.txt", partial(write_atomically, content=text)))]
    except InputError as error:
        _say(str(error))
        words = [f"--start={start}", f"--goal={goal}"]
    _say(f"your edited problem is kept; open it with: blockstep {shlex.join(words)}")


def keep_branch(session: Session) -> None:
    run = session.run
    identity = f"{run.problem.written()}{run.settings}{run.edits}{len(run.timeline.events)}"
    try:
        path = _stow("runs", f"branch-{_mark(identity)}.json", session.save)
    except InputError as error:
        _say(f"your branch could not be kept: {error}")
    else:
        code = {"puzzle": run.problem.kind, "search": run.settings.search}  # a run file never loads these
        words = [str(path), *(f"--{option}={name}" for option, name in code.items() if place_of(name))]
        _say(f"your branch is kept; open it with: blockstep {shlex.join(words)}")


def keep_recording(script: str) -> None:
    """Write a recording. Where no file can be written, it is printed."""
    try:
        path = _stow("recordings", f"recording-{_mark(script)}.script", partial(write_atomically, content=script))
    except InputError as error:
        _say(f"{error}; here is your recording")
        with suppress(OSError):
            print(script, file=sys.stderr)
    else:
        _say(f"your recording is kept as {path}")


def _mark(text: str) -> str:
    """A part of a file's name that tells different work apart."""
    return f"{zlib.crc32(text.encode()):08x}"


def _stow(folder: str, name: str, write: Callable[[Path], object]) -> Path:
    path = user_folder().parent / folder / name
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error
    write(path)
    return path


def _say(message: str) -> None:
    with suppress(OSError):  # the terminal may have gone
        print(f"blockstep: {printable(message)}", file=sys.stderr)
