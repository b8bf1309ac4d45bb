"""The table of puzzles: for each kind, how to get a problem back from what `Puzzle.written` gave."""

from collections.abc import Callable

from ..formats.notation import read_problem
from ..puzzle.protocol import Puzzle
from ..world.problem import Problem

type Reader = Callable[[str, str, str], Puzzle]
"""Takes the start, the goal and the name."""

DEFAULT_KIND = Problem.kind
READERS: dict[str, Reader] = {Problem.kind: read_problem}
