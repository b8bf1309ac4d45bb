"""What a search could take next, in its own order."""

from collections.abc import Iterator
from typing import NamedTuple, Protocol

from ..puzzle.protocol import Move
from .tree import Node


class Candidate(NamedTuple):
    parent: Node | None
    move: Move
    node: Node | None
    """None while the search has not asked where the move leads."""
    score: float | None
    status: str = ""


class Frontier(Protocol):
    """Immutable, or a view of the tree's history, so that it can be kept for every step at little cost."""

    @property
    def score_name(self) -> str: ...

    @property
    def caption(self) -> str: ...

    def candidates(self, when: int) -> Iterator[Candidate]:
        """Lazily, so that reading the first few costs the same at any size."""
