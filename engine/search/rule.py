"""A tree search's rule for choosing among a node's moves, in the form that the screen tabulates."""

from collections.abc import Iterator
from typing import NamedTuple, Protocol, runtime_checkable

from .tree import Node


class Edge(NamedTuple):
    """A move, scored as the sum of a term for what it has returned and a term for exploring it."""

    rank: int
    prior: float
    visits: int
    q: float
    u: float
    child: Node | None

    @property
    def score(self) -> float:
        return self.q + self.u


class Rule(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def decimals(self) -> int:
        """Enough to tell its scores apart."""

    def headings(self, node: Node, when: int) -> tuple[str, str, str] | None:
        """What an edge's q, u and score are called here. None if the node's moves have no scores yet."""

    def edges(self, node: Node, when: int) -> Iterator[Edge]:
        """The node's moves as they stood at `when`, best first."""


class Working(NamedTuple):
    """The two terms of a score, written out."""

    q: str
    u: str
    sign: str = "+"
    """What joins them."""


@runtime_checkable
class ShowsWorking(Protocol):
    """A rule that can also write its formula out."""

    def formula(self, node: Node, when: int) -> Working:
        """Write the formula in symbols."""

    def working(self, node: Node, edge: Edge, when: int) -> Working:
        """Write the formula with one move's figures in it, as they stood at `when`."""
