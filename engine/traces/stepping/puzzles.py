"""The puzzle of a trace. Unlike our own searches, a trace may hold illegal moves, or know only labels."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from ...errors import InputError
from ...guides.protocols import Unreadable
from ...puzzle.protocol import Move, Puzzle, State
from ...wording import printable
from ..record import Header, Label

NO_STATE = Unreadable("")
"""Where an illegal move leads."""


class Tolerant:
    """A known puzzle that can also be asked about illegal moves. A move of None is one that could not be told."""

    def __init__(self, puzzle: Puzzle) -> None:
        self.plain = puzzle

    def __getattr__(self, name: str) -> Any:
        return getattr(self.plain, name)

    def __eq__(self, other: object) -> bool:
        return bool(self.plain == plain(other))

    def __hash__(self) -> int:
        return hash(self.plain)

    def show_move(self, move: Move) -> str:
        return "?" if move is None else self.plain.show_move(move)

    def why_illegal(self, state: State, move: Move) -> str | None:
        if move is None:
            return "the trace gives no move that could lead there"
        if isinstance(state, Unreadable):
            return "there is no state to make it in"
        return self.plain.why_illegal(state, move)

    def apply(self, state: State, move: Move) -> State:
        return NO_STATE if self.why_illegal(state, move) else self.plain.apply(state, move)


def plain(puzzle: Any) -> Any:
    """Give the puzzle that a search of ours can run on."""
    return puzzle.plain if isinstance(puzzle, Tolerant) else puzzle


class Unwritten(NamedTuple):
    """The state of a node that has no label. It equals no other node's."""

    node: int


class Labelled:
    """As much of a `Puzzle` as showing a tree needs. Its states and moves are only text, so it has no truth."""

    kind = "labels"
    notices = ()
    size = 1
    solver = None

    def __init__(self, header: Header, start: State) -> None:
        self.name = header.name or header.puzzle
        self.start = start
        self.target = header.fields.get("goal")

    def is_goal(self, state: State) -> bool:
        return False

    def is_possible(self, state: State) -> bool:
        return True

    def moves(self, state: State) -> Sequence[Move]:
        return ()

    def why_illegal(self, state: State, move: Move) -> str:
        return "blockstep does not know the puzzle's rules"

    def apply(self, state: State, move: Move) -> State:
        return NO_STATE

    def show_move(self, move: Move) -> str:
        return printable(move)

    def show_state(self, state: State) -> str:
        return state if isinstance(state, Label) else ""

    def written(self) -> tuple[str, str]:
        return self.show_state(self.start), "not given" if self.target is None else str(self.target)

    def read_pattern(self, text: str) -> Callable[[State], bool]:
        """Give the test for a state's label. Case and spacing do not count."""
        words = text.lower().split()
        if not words:
            raise InputError("give a state's label, as the trace writes it")
        return lambda state: isinstance(state, Label) and state.lower().split() == words
