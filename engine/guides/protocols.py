"""What a policy, a value and a world model are.

Each is a function from a batch of queries to one answer a query. A query names its problem, so one batch can serve
many searches. A part that knows only one puzzle says so in its types, as in `ValueQuery[Problem]`.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol, Self, runtime_checkable

from ..puzzle.protocol import Move, Puzzle, State

type PolicyQuery[Asked: Puzzle = Any] = tuple[Asked, State, Sequence[Move]]
type ValueQuery[Asked: Puzzle = Any] = tuple[Asked, State]
type WorldQuery[Asked: Puzzle = Any] = tuple[Asked, State, Move]

type Policy = Callable[[Sequence[PolicyQuery]], Sequence[Sequence[float]]]
"""The log-probability of each listed move. Probability left for illegal moves shows as a legal mass below 1."""
type Value = Callable[[Sequence[ValueQuery]], Sequence[float]]
"""The estimated moves to the goal. Infinity means that the state cannot be scored, and makes it a dead end."""
type World = Callable[[Sequence[WorldQuery]], Sequence[State]]
"""The state after each move. A learned one may give a state that is impossible."""


@runtime_checkable
class Proposer(Protocol):
    """A policy that can also write a whole plan without seeing the states along it."""

    def propose(self, queries: Sequence[ValueQuery]) -> Sequence[Sequence[Move]]: ...


class Proposed(list[float]):
    """A policy's log-probabilities, where it names only some of the legal moves. A search never tries the others."""

    def __init__(self, shares: Mapping[int, float], moves: int) -> None:
        """`shares` has each named move's index among the legal moves, and its probability, likeliest first."""
        super().__init__(math.log(shares[index]) if index in shares else -math.inf for index in range(moves))
        self.shares = shares


class Exchange(NamedTuple):
    """What a language model was shown, and what it wrote."""

    preamble: str
    question: str
    answer: str
    reading: str = ""
    """What the answer was taken to mean."""


type Exchanges = dict[tuple[State, Move | None], Exchange]
"""By state and move for a world model. For a policy or a value, the move is None."""


@runtime_checkable
class Transcribed(Protocol):
    """A part that keeps its prompts and raw output."""

    exchanges: Exchanges


class Unreadable(tuple[Any, ...]):
    """A world model's output that is not a state. It acts as the empty tuple, and keeps the text."""

    text: str

    def __new__(cls, text: str) -> Self:
        self = super().__new__(cls)
        self.text = text
        return self
