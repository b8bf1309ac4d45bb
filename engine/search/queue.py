"""A priority queue whose old versions stay readable: a persistent leftist heap.

The search pops from the very queue that the screen lists, and keeping every version costs a logarithm each.
"""

import heapq
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from .frontier import Candidate
from .tree import Node


class _Heap(NamedTuple):
    """Compares by f, then h, then arrival. Arrivals differ, so the later fields are never compared."""

    f: float
    h: float
    arrival: int
    node: Node
    spine: int
    left: _Heap | None
    right: _Heap | None


def _merge(one: _Heap | None, other: _Heap | None) -> _Heap | None:
    if one is None or other is None:
        return one or other
    if other < one:
        one, other = other, one
    left, right = one.left, _merge(one.right, other)
    if left is None or (right and left.spine < right.spine):
        left, right = right, left
    return _Heap(*one[:4], right.spine + 1 if right else 1, left, right)


@dataclass(frozen=True, slots=True)
class Queue:
    """Nodes ordered by f = g + w·h, where g is the depth and h the value."""

    depth_weight: int = 1
    """1, or 0 to leave g out."""
    value_weight: float = 1.0
    heap: _Heap | None = None
    score_name = "f"

    @property
    def caption(self) -> str:
        return f"by f = {self.formula('g', 'value')}"

    def formula(self, g: str, h: str) -> str:
        return f"{g} + " * self.depth_weight + f"{self.value_weight:g} × " * (self.value_weight != 1) + h

    def score(self, node: Node) -> float:
        return self.depth_weight * node.depth + self.value_weight * node.value

    def _holding(self, heap: _Heap | None) -> Queue:
        return Queue(self.depth_weight, self.value_weight, heap)

    def push(self, nodes: Iterable[Node]) -> Queue:
        chain = None
        for entry in sorted(
            [(self.score(node), node.value, node.id, node) for node in nodes if not node.fate], reverse=True
        ):
            chain = _Heap(*entry, 1, chain, None)
        return self._holding(_merge(self.heap, chain))

    def pop(self) -> tuple[Node | None, Queue]:
        """The first node that is still open, and the queue after it."""
        heap = self.heap
        while heap:
            node, heap = heap.node, _merge(heap.left, heap.right)
            if node.fate is None:
                return node, self._holding(heap)
        return None, self._holding(None)

    def candidates(self, when: int) -> Iterator[Candidate]:
        waiting = [self.heap] if self.heap else []
        while waiting:
            f, _, _, node, _, left, right = heapq.heappop(waiting)
            for branch in filter(None, (left, right)):
                heapq.heappush(waiting, branch)
            if node.fate_at(when) is None:
                yield Candidate(node.parent, node.move, node, f)
