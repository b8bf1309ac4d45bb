"""The table of puzzles: for each kind, how to get a problem back from what `Puzzle.written` gave."""

from collections.abc import Callable

from ..formats.notation import read_problem
from ..game24.problem import Game24, read_game
from ..puzzle.protocol import Puzzle
from ..world.problem import Problem

type Reader = Callable[[str, str, str], Puzzle]
"""Takes the start, the goal and the name."""

DEFAULT_KIND = Problem.kind
READERS: dict[str, Reader] = {Problem.kind: read_problem, Game24.kind: read_game}
_ALIASES = frozendict({"blocks": Problem.kind, "game24": Game24.kind, "gameof24": Game24.kind})


def kind_named(name: str) -> str | None:
    """Give the built-in puzzle that a name such as "Game of 24" stands for. None if there is none."""
    if name in READERS:
        return name
    plain = "".join(filter(str.isalnum, name.lower()))
    return plain if plain in READERS else _ALIASES.get(plain)
