"""Taking up the user's edits to their own search, puzzle, policy, value and world."""

from pathlib import Path

from ..guides.user_code import forget_code, place_of
from ..puzzle.protocol import Puzzle
from .driver import Run
from .own_puzzle import OwnPuzzle, is_plain, load_puzzle
from .own_search import load_search
from .parts import ROLES, SAVED
from .settings import Settings


def own_files(problem: Puzzle, settings: Settings) -> list[Path]:
    """Give the user's Python files that a run uses. If there are none, there is nothing to reload."""
    parts = [settings.part(role).removeprefix("shuffled:") for role in (*ROLES, "watch")]
    names = [problem.kind, settings.search, *(name for name in parts if not name.startswith(f"{SAVED}:"))]
    return list(dict.fromkeys(place.path for place in map(place_of, names) if place))


def reload(problem: Puzzle, settings: Settings) -> Run:
    """Run the user's files again, with the modules that they import from beside them, and give a new run.

    `settings` are as the user chose them, before their defaults were filled in. An error in a file raises InputError,
    with its line and traceback, and leaves earlier runs as they were.
    """
    forget_code()
    if isinstance(problem, OwnPuzzle):
        problem = _reloaded_puzzle(problem)
    load_search(settings.search)
    run = Run(problem, settings)
    for role in run.settings.roles:
        if not run.settings.part(role).startswith(f"{SAVED}:") and place_of(run.settings.part(role)):
            run.load_part(role)
    return run


def _reloaded_puzzle(old: OwnPuzzle) -> OwnPuzzle:
    """Keep a start that the user chose, unless it is built of classes that the reload has replaced."""
    new = load_puzzle(old.kind)
    if old.has_own_start or not is_plain(old.start):
        return new
    return new.starting_at(old.start, old.name)
