"""The table of puzzles: for each kind, how to get a problem back from what `Puzzle.written` gave."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from ..errors import InputError
from ..formats.notation import read_problem
from ..game24.problem import Game24, read_game, seeded_game
from ..guides.user_code import place_of
from ..puzzle.protocol import Puzzle
from ..world.generate import seeded_problem
from ..world.problem import Problem
from .own_puzzle import load_puzzle, read_saved_puzzle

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


def checked_kind(name: str) -> str:
    """Give the kind that the user means by `--puzzle NAME`. This runs no code."""
    kind = name if place_of(name) else kind_named(name)
    if kind is None:
        raise InputError(f"there is no puzzle named {name[:40]!r}; choose {', '.join(READERS)} or file.py:name")
    return kind


def reader_for(stored: str, named_again: str | None) -> Reader:
    """Give the reader for the kind that a file names. A user's own puzzle is loaded only if they name it again."""
    if place_of(stored):
        if named_again is None or not place_of(named_again):
            name = stored[:200]
            raise InputError(f"the puzzle {name} is code, which runs only if you name it yourself: add --puzzle {name}")
        return partial(read_saved_puzzle, named_again)
    if stored not in READERS:
        raise InputError(f"the run is of a puzzle that this blockstep does not know, {repr(stored)[:40]}")
    if named_again is not None and kind_named(named_again) != stored:
        raise InputError(f"the run is of the puzzle {stored}, not {named_again[:40]}")
    return READERS[stored]


def typed_problem(kind: str, start: str | None, goal: str | None = None) -> Puzzle:
    """Read a problem that the user typed. Their own puzzle has a start of its own, and is loaded here."""
    if not place_of(kind):
        return READERS[kind](start or "", goal or "", "")
    if goal is not None:
        raise InputError(f"{kind} has its own goal test, so it takes no --goal")
    puzzle = load_puzzle(kind)
    return puzzle if start is None else puzzle.starting_at(puzzle.read_state(start), start)


@dataclass(frozen=True)
class RandomProblems:
    """The seeded random problems of one kind, by number. It is small, and can be sent to a worker process."""

    kind: str
    seed: int
    blocks: int = 0
    """Only Blocksworld has sizes."""

    def __call__(self, index: int) -> Puzzle:
        if self.kind == Problem.kind:
            return seeded_problem(self.blocks, self.seed, index)
        if self.kind == Game24.kind:
            return seeded_game(self.seed, index)
        return load_puzzle(self.kind).drawn(self.seed, index)
