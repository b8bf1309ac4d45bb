"""A priority queue whose old versions stay readable: a persistent leftist heap (Okasaki 1998, section 3.1).

The search pops from the very queue that the screen lists, and keeping every version costs a logarithm each.
"""

import heapq
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from .frontier import Candidate
from .tree import Node


class _Heap(NamedTuple):
    """A node and two smaller heaps. Heaps compare by f, then h, then arrival, which is never equal."""

    f: float
    h: float
    arrival: int
    node: Node
    spine: int
    """The length of the path down the right side. It is kept the shorter side, so that merging is quick."""
    left: _Heap | None
    right: _Heap | None


def _merge(one: _Heap | None, other: _Heap | None) -> _Heap | None:
    """Give a heap of both heaps' nodes, without changing either."""
    if one is None or other is None:
        return one or other
    if other < one:
        one, other = other, one
    left = one.left
    right = _merge(one.right, other)
    if left is None or (right and left.spine < right.spine):
        left, right = right, left
    spine = right.spine + 1 if right else 1
    return _Heap(one.f, one.h, one.arrival, one.node, spine, left, right)


@dataclass(frozen=True, slots=True)
class Queue:
    """Nodes ordered by f = g + w·h, where g is the depth and h the value. Pushing and popping give a new queue."""

    depth_weight: int = 1
    """1, or 0 to leave g out."""
    value_weight: float = 1.0
    heap: _Heap | None = None
    score_name = "f"

    @property
    def caption(self) -> str:
        return f"by f = {self.formula('g', 'value')}"

    def formula(self, g: str, h: str) -> str:
        """Write f with these words in the places of g and h."""
        if self.value_weight != 1:
            h = f"{self.value_weight:g} × {h}"
        return f"{g} + {h}" if self.depth_weight else h

    def score(self, node: Node) -> float:
        return self.depth_weight * node.depth + self.value_weight * node.value

    def push(self, nodes: Iterable[Node]) -> Queue:
        """Give the queue with those of the nodes that are open added."""
        entries = [(self.score(node), node.value, node.id, node) for node in nodes if node.fate is None]
        # A sorted chain is already a heap, so all the new nodes need only one merge.
        chain = None
        for entry in sorted(entries, reverse=True):
            chain = _Heap(*entry, 1, chain, None)
        return self._holding(_merge(self.heap, chain))

    def pop(self) -> tuple[Node | None, Queue]:
        """Give the first node that is still open, and the queue after it."""
        heap = self.heap
        while heap:
            node = heap.node
            heap = _merge(heap.left, heap.right)
            if node.fate is None:
                return node, self._holding(heap)
        return None, self._holding(None)

    def candidates(self, when: int) -> Iterator[Candidate]:
        waiting = [self.heap] if self.heap else []
        while waiting:
            best = heapq.heappop(waiting)
            for branch in (best.left, best.right):
                if branch:
                    heapq.heappush(waiting, branch)
            if best.node.fate_at(when) is None:
                yield Candidate(best.node.parent, best.node.move, best.node, best.f)

    def _holding(self, heap: _Heap | None) -> Queue:
        return Queue(self.depth_weight, self.value_weight, heap)
