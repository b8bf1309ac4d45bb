"""A run's events, in order. Any moment is found by bisection, so seeking costs the same at any length."""

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from typing import Any, NamedTuple

from ..search.events import Event, Phase, Started
from ..search.frontier import Frontier, RootAlone
from ..search.tree import Tree


class Counters(NamedTuple):
    nodes: int
    expansions: int
    policy: int
    value: int
    world: int


class History[T]:
    """The values that something has had."""

    def __init__(self, times: Iterable[int] = (), values: Any = None) -> None:
        """`values` is a list, or acts as one."""
        self.times = array("i", times)
        self.values: list[T] = [] if values is None else values

    def set(self, when: int, value: T) -> None:
        self.values.append(value)  # first, so that a reader on another thread never finds a time without a value
        self.times.append(when)

    def at(self, when: int, since: int = 0) -> T | None:
        index = bisect_right(self.times, when)
        return self.values[index - 1] if index and self.times[index - 1] >= since else None


class Timeline:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.events: list[Event] = []
        self.frontiers: History[Frontier] = History()
        self.trees: History[Started] = History()
        self.step_ends = array("i")
        """The time of each step's last event. Step 0 is the start."""
        self.all_counters = array("i")
        """Each event's `Counters`, end to end."""

    def become(self, other: Timeline) -> None:
        """Take on all that another timeline holds, for those who already hold this one."""
        vars(self).update(vars(other))

    def record(self, event: Event, counters: Iterable[int]) -> None:
        if isinstance(event, Started):
            self.trees.set(len(self.events), event)
        self.all_counters.extend(counters)
        self.events.append(event)

    def take_back(self) -> None:
        """Remove the last event, which is a step by itself. Only the ending of a trace that has grown is removed."""
        self.step_ends.pop()
        self.events.pop()
        del self.all_counters[-len(Counters._fields) :]
        for history in (self.frontiers, self.trees):
            if history.times[-1] == len(self.events):
                history.times.pop()
                history.values.pop()

    def end_step(self) -> None:
        if not self.step_ends or self.step_ends[-1] < len(self.events) - 1:
            self.step_ends.append(len(self.events) - 1)

    def frontier_at(self, when: int) -> Frontier | None:
        """Give the frontier of the tree that was being grown at this time."""
        started = self.trees.at(when)
        if started is None:
            return None
        return self.frontiers.at(when, since=started.node.born) or RootAlone(started.node)

    def counters(self, when: int) -> Counters:
        width = len(Counters._fields)
        return Counters(*self.all_counters[when * width : (when + 1) * width])

    def step_at(self, when: int) -> int:
        """The step that this event belongs to."""
        return bisect_left(self.step_ends, when)

    def step_times(self, step: int) -> range:
        """The times of a step's events, as far as they have happened."""
        first = self.step_ends[step - 1] + 1 if step else 0
        return range(first, self.step_ends[step] + 1 if step < len(self.step_ends) else len(self.events))

    def headline(self, when: int) -> int:
        """The time of the event that best sums up the step so far: its decision, or else its first event."""
        times = range(self.step_times(self.step_at(when)).start, when + 1)
        decisive = (Phase.SELECT, Phase.PRUNE, Phase.ACT, Phase.END)
        return next((time for time in reversed(times) if self.events[time].phase in decisive), times.start)
