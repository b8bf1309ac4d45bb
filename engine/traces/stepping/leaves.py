"""A trace's frontier. A trace does not say what its search would take next, so this lists the tree's leaves."""

import math
from collections.abc import Iterator, Sequence

from ...search.frontier import Candidate
from ..record import Header
from .nodes import TracedNode


class LeafIndex:
    """Every score and value that one tree's nodes have had, so that its leaves can be listed in order at any time."""

    def __init__(self, header: Header) -> None:
        self.header = header
        self.nodes: list[TracedNode] = []
        self.ratings: dict[str, list[tuple[float, int, int, TracedNode]]] = {"score": [], "value": []}
        """For each field: the figure, its time, the node's id and the node."""
        self._sorted = dict.fromkeys(self.ratings, 0)

    @property
    def ranked_by(self) -> str | None:
        if self.ratings["score"]:
            return "score"
        return "value" if self.ratings["value"] and self.header.values else None

    @property
    def is_highest_first(self) -> bool:
        return self.header.values == "reward"

    @property
    def score_name(self) -> str:
        if self.ranked_by == "value":
            return "reward" if self.is_highest_first else ""  # a distance has a column of its own
        return self.ranked_by or ""

    @property
    def caption(self) -> str:
        if self.ranked_by is None:
            return "leaves, newest first"
        return f"leaves by {'highest' if self.is_highest_first else 'lowest'} {self.score_name or 'value'}, then newest"

    def candidates(self, when: int) -> Iterator[Candidate]:
        """Yield the nodes that have no children and are not pruned: the rated ones in order, and then the others."""
        name = self.ranked_by
        if name:
            latest = None
            for figure, given_at, _, node in self._in_order(name):
                is_current = given_at <= when < node.expanded_at and node.given(name, when) == (given_at, figure)
                if is_current and node is not latest and not node.fate_at(when):
                    latest = node
                    yield Candidate(node.parent, node.move, node, figure if self.score_name else None)
        for node in reversed(self.nodes):
            if node.born <= when < node.expanded_at and not node.fate_at(when):
                rating = node.figure(name, when) if name else None
                if rating is None or math.isnan(rating):
                    yield Candidate(node.parent, node.move, node, None)

    def _in_order(self, name: str) -> Sequence[tuple[float, int, int, TracedNode]]:
        ratings = self.ratings[name]
        if self._sorted[name] < len(ratings):
            sign = -1 if self.is_highest_first else 1
            ratings = self.ratings[name] = sorted(ratings, key=lambda rating: (sign * rating[0], rating[2]))
            self._sorted[name] = len(ratings)
        return ratings
