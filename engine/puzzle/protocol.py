"""The `Puzzle` protocol: one problem, with its rules, its spelling and, if it has one, its solver."""

from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import Any, Protocol

from ..stopping import Stop
from .distance import Distance

type State = Any
"""Immutable and hashable, with one form for each position. It is built of what JSON can hold, with tuples for lists."""
type Move = Any
"""Immutable and hashable, and built likewise."""
type Plan = Sequence[Move]


class Solution(Protocol):
    """A plan from a state, and how much shorter the best plan might be. At a dead end, both bounds are `ENDLESS`."""

    @property
    def plan(self) -> Plan: ...

    @property
    def lower_bound(self) -> int:
        """No plan has fewer moves."""

    @property
    def upper_bound(self) -> int:
        """The length of `plan`."""


class Solver(Protocol):
    """The source of the truth. It is asked only about possible states."""

    @property
    def instant(self) -> bool:
        """Whether a proof is quick enough to make while drawing the screen."""

    def solutions(self, state: State, stop: Stop) -> Iterator[Solution]:
        """Yield ever better solutions. The last is a shortest one, unless `stop` turned true."""

    def bounds(self, state: State) -> Distance:
        """Give what is known of the distance without any search. `UNKNOWN` is always right."""

    def change(self, state: State, child: State) -> tuple[int, int]:
        """Give the least and the most that one move can have added to the distance. (-1, ENDLESS) is always right."""


class Puzzle(Protocol):
    """One problem of some puzzle, in which every move costs 1."""

    # The problem

    @property
    def kind(self) -> str:
        """The puzzle's name, such as "blocksworld". It picks the drawing, and the reader of a saved run."""

    @property
    def name(self) -> str: ...

    @property
    def notices(self) -> Sequence[str]:
        """What the problem's reader had to interpret, for showing to the user."""

    @property
    def start(self) -> State: ...

    @property
    def target(self) -> State:
        """The goal, as a user's policy or value is given it."""

    @property
    def size(self) -> int:
        """How large the problem is, for choosing defaults. A shortest plan has at most about twice as many moves."""

    @property
    def solver(self) -> Solver | None:
        """None if the truth is unknown."""

    def starting_at(self, state: State, name: str) -> Puzzle:
        """Give the problem of reaching the same goal from another state."""

    def random_state(self, rng: Random, /) -> State:
        """Draw a possible state of this problem, for holding a part up to the truth away from any search."""

    # The rules

    def is_goal(self, state: State, /) -> bool: ...

    def is_possible(self, state: State, /) -> bool:
        """Say whether the state could exist. A world model's prediction may not."""

    def moves(self, state: State, /) -> Sequence[Move]:
        """Give the legal moves, always in the same order: priors and run files refer to them by index."""

    def apply(self, state: State, move: Move, /) -> State:
        """Give the state after a legal move."""

    def why_illegal(self, state: State, move: Move, /) -> str | None:
        """Say what forbids the move. None if it is legal."""

    def why_not_goal(self, state: State, /) -> str | None:
        """Say what the state lacks. None if it is a goal."""

    # Spelling. Each reader raises InputError for what it cannot read.

    def show_move(self, move: Move, /) -> str: ...

    def show_state(self, state: State, /) -> str: ...

    def show_difference(self, predicted: State, real: State, /) -> str:
        """Say what a wrong prediction did, in words that follow "the world model", such as "lost c"."""

    def fingerprint(self, state: State, /) -> str:
        """Spell a state together with the goal, the same on every machine. It seeds the noise in a noisy value."""

    def written(self) -> tuple[str, str]:
        """Spell the start and the goal, so that the puzzle's reader gives this problem back."""

    def write_plan(self, plan: Plan, /) -> str:
        """Spell moves as a user would type them."""

    def read_plan(self, text: str, /) -> list[Move]: ...

    def read_state(self, text: str, /) -> State:
        """Read one state, as `show_state` spells it. It need not be possible: a world model may have written it."""

    def read_move(self, text: str, /) -> Move:
        """Read one move, as `show_move` or `write_plan` spells it. It need not be legal."""

    def read_pattern(self, text: str, /) -> Callable[[State], bool]:
        """Read a state, or a part of one, and give the test for it."""

    def state_from(self, data: Any, /) -> State:
        """Check a state that came from a file or a user's function, and give it in its one form."""

    def move_from(self, data: Any, /) -> Move:
        """Check a move that came from a file."""
