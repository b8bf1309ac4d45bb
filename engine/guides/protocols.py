"""What a policy, a value and a world model are.

Each is a function from a batch of queries to one answer a query. A query names its problem, so one batch can serve
many searches.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol, Self, runtime_checkable

from ..world.problem import Problem
from ..world.state import Move, State, Tower

PolicyQuery = tuple[Problem, State, Sequence[Move]]
ValueQuery = tuple[Problem, State]
WorldQuery = tuple[Problem, State, Move]

Policy = Callable[[Sequence[PolicyQuery]], Sequence[Sequence[float]]]
"""The log-probability of each listed move. Probability left for illegal moves shows as a legal mass below 1."""
Value = Callable[[Sequence[ValueQuery]], Sequence[float]]
"""The estimated moves to the goal. Infinity means that the state cannot be scored, and makes it a dead end."""
World = Callable[[Sequence[WorldQuery]], Sequence[State]]
"""The state after each move. A learned one may lose, double or invent blocks."""


@runtime_checkable
class Proposer(Protocol):
    """A policy that can also write a whole plan without seeing the states along it."""

    def propose(self, queries: Sequence[ValueQuery]) -> Sequence[Sequence[Move]]: ...


class Exchange(NamedTuple):
    preamble: str
    question: str
    answer: str


@runtime_checkable
class Transcribed(Protocol):
    """A part that keeps its prompts and raw output: by state for a policy, by state and move for a world model."""

    exchanges: dict[tuple[State, Move | None], Exchange]


class Unreadable(tuple[Tower, ...]):
    """A world model's output that is not a state. It acts as the state without towers, and keeps the text."""

    text: str

    def __new__(cls, text: str) -> Self:
        self = super().__new__(cls)
        self.text = text
        return self
