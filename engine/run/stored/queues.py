"""Every version of a run's priority queue, in space that grows only with the number of nodes.

Each entry is stored once, in the queue's order, with the versions at which it entered and left.
"""

import heapq
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ...search.tree import Node
from .columns import Columns, pack_real, pack_whole

type Heap = Any
"""A `Queue`'s heap, or None if it is empty."""
type Key = tuple[float, float, int]
"""A node's f, its h and its id."""


class QueueWriter:
    def __init__(self) -> None:
        self._versions = 0
        self._latest: Heap = None
        self._entered: dict[Key, int] = {}
        self._gone: list[tuple[Key, int, int]] = []

    def add(self, heap: Heap) -> int:
        """Note how the heap differs from the one before, and give its version."""
        version = self._versions
        for key in _in_only_one(self._latest, heap):
            if key in self._entered:
                self._gone.append((key, self._entered.pop(key), version))
            else:
                self._entered[key] = version
        self._latest = heap
        self._versions += 1
        return version

    def written(self) -> dict[str, str]:
        staying = [(key, entered, self._versions) for key, entered in self._entered.items()]
        entries = sorted(self._gone + staying)
        return {
            "score": pack_real(key[0] for key, _, _ in entries),
            "node": pack_whole(key[2] for key, _, _ in entries),
            "entered": pack_whole(entered for _, entered, _ in entries),
            "left": pack_whole(left for _, _, left in entries),
        }


def _in_only_one(one: Heap, other: Heap) -> Iterator[Key]:
    """Yield the entries in which two heaps differ. Both are read in order, skipping the branches that they share."""
    ones = [one] if one else []
    others = [other] if other else []
    while ones or others:
        if ones and others and ones[0] is others[0]:
            heapq.heappop(ones)
            heapq.heappop(others)
        elif ones and others and ones[0][:3] == others[0][:3]:
            _take_first(ones)
            _take_first(others)
        elif not others or (ones and ones[0] < others[0]):
            yield _take_first(ones)
        else:
            yield _take_first(others)


def _take_first(heaps: list[Heap]) -> Key:
    first = heapq.heappop(heaps)
    for branch in (first.left, first.right):
        if branch:
            heapq.heappush(heaps, branch)
    return first.f, first.h, first.arrival


class QueueReader:
    def __init__(self, stored: Mapping[str, str], nodes: Sequence[Node]) -> None:
        columns = Columns(stored)
        self._scores = columns.real("score")
        self._nodes = [nodes[number] for number in columns.whole("node", len(self._scores))]
        self._entered = columns.whole("entered", len(self._scores))
        self._left = columns.whole("left", len(self._scores))

    def heap(self, version: int, start: int = 0) -> Heap:
        """Give a version's heap, without the entries before `start`."""
        entered, left = self._entered, self._left
        for place in range(start, len(entered)):
            if entered[place] <= version < left[place]:
                return _Chain(self._scores[place], self._nodes[place], self, version, place)
        return None


@dataclass(frozen=True, slots=True)
class _Chain:
    """A sorted chain, which is a heap with no right branches. Each link is found when it is asked for."""

    f: float
    node: Node
    reader: QueueReader
    version: int
    place: int
    right = None

    @property
    def left(self) -> Heap:
        return self.reader.heap(self.version, self.place + 1)
