"""The exact solver as a `Solver`: the source of the truth about Blocksworld."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from ..puzzle.distance import Distance
from ..stopping import Stop
from .exact import Solution, solutions
from .goal import Goal
from .state import State

INSTANT_BLOCKS = 30


@lru_cache(maxsize=512)
def _misplaced(solver: BlocksSolver, state: State) -> int:
    """Cached, because each frame asks about the same few states."""
    return solver.goal.misplaced(state)


@dataclass(frozen=True, eq=False)
class BlocksSolver:
    goal: Goal
    blocks: int

    @property
    def instant(self) -> bool:
        return self.blocks <= INSTANT_BLOCKS

    def solutions(self, state: State, stop: Stop) -> Iterator[Solution]:
        return solutions(state, self.goal, stop)

    def bounds(self, state: State) -> Distance:
        """Each misplaced block moves at least once, and at most twice: to the table, and then to its place."""
        misplaced = _misplaced(self, state)
        return Distance(misplaced, 2 * misplaced)

    def change(self, state: State, child: State) -> tuple[int, int]:
        """Putting a block in its final place always saves a move, and taking one from there always costs one.

        Any other move can be undone, so it changes the distance by at most 1.
        """
        more_misplaced = _misplaced(self, child) - _misplaced(self, state)
        if more_misplaced:
            return more_misplaced, more_misplaced
        return -1, 1
