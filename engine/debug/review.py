"""Reading through a run's events as they come, to index its mistakes and its progress."""

import math
from array import array
from bisect import bisect_left
from collections import Counter

from ..puzzle.distance import ENDLESS
from ..run.driver import Run
from ..run.truth import Truth
from ..search.events import Evaluated
from ..search.tree import Node
from .mistakes import Kind, Mistake, mistakes_at


class Review:
    """An index of a run's mistakes and progress. It is built an event at a time, so it can wait for a key."""

    def __init__(self, run: Run, truth: Truth) -> None:
        self.run, self.truth = run, truth
        self.read = 0
        """How many events have been reviewed."""
        self.times = array("i")
        """The events that hold a mistake."""
        self.counts: Counter[Kind] = Counter()
        self.records: list[tuple[int, int]] = []
        """The time and the true distance, whenever the tree gained a state nearer to the goal than any before."""
        self.distances = array("i")
        """By node id, or -1 where the state is impossible or its distance is not proven."""
        self.valued: list[Node] = []
        """The nodes with a finite value and a proven distance, in the order of their evaluation."""

    @property
    def behind(self) -> bool:
        return self.read < len(self.run.timeline.events)

    def read_next(self) -> None:
        when = self.read
        if kinds := [mistake.kind for mistake in self.at(when)]:
            self.counts.update(kinds)
            self.times.append(when)
        for node in self.run.tree.born_at(when):
            distance = self.truth.distance(node.state)
            self.distances.append(distance.low if distance and distance.exact is not None else -1)
            nearest = self.records[-1][1] if self.records else ENDLESS
            if distance and distance.high < nearest:
                self.records.append((when, distance.high))
        if isinstance(event := self.run.timeline.events[when], Evaluated):
            self.valued += [node for node in event.nodes if node.value < math.inf and self.distances[node.id] >= 0]
        self.read += 1

    def at(self, when: int) -> list[Mistake]:
        return list(mistakes_at(self.run, self.truth, when))

    def between(self, first: int, end: int) -> range:
        """Give the indices in `times` of the mistakes from `first` up to, and not including, `end`."""
        return range(bisect_left(self.times, first), bisect_left(self.times, end))
