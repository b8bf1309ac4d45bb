"""What a search could take next, in its own order. At the end of a step, the first is what the next step takes."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from ..puzzle.protocol import Move
from .tree import Node

NEXT = "next"
"""The status of a candidate that the search takes next."""


class Candidate(NamedTuple):
    parent: Node | None
    move: Move
    node: Node | None
    """None while the search has not asked where the move leads."""
    score: float | None
    status: str = ""
    note: str = ""
    """A few words on why it stands where it does."""


class Frontier(Protocol):
    """Immutable, or a view of the tree's history, so that it can be kept for every step at little cost."""

    @property
    def score_name(self) -> str: ...

    @property
    def caption(self) -> str: ...

    def candidates(self, when: int) -> Iterator[Candidate]:
        """Yield them lazily, so that reading the first few costs the same at any size."""


@dataclass(frozen=True, slots=True)
class RootAlone:
    """The frontier of a search that has not yet named one: its root, until that is expanded."""

    root: Node
    score_name = ""
    caption = "the root"

    def candidates(self, when: int) -> Iterator[Candidate]:
        if self.root.expanded_at > when:
            yield Candidate(None, None, self.root, None, NEXT)
