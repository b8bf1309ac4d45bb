"""A trace's node, whose figures can be read as they stood at any time."""

import math
from bisect import bisect_left
from typing import Any

from ...search.tree import Fate, Node
from ...wording import printable
from ..record import Header, Label, TraceNode
from .schedule import Schedule

_LONGEST_NAME = 40


class TracedNode(Node):
    """The slots that it shares with `Node` hold only what means the same there. A reward is never its `value`."""

    __slots__ = ("header", "histories", "root", "schedule", "source")
    source: TraceNode
    header: Header
    root: Node
    schedule: Schedule
    histories: dict[str, tuple[int, list[int]]] | None
    """For each field that was asked for: how many of the node's updates were searched, and those that give it."""

    @property
    def name(self) -> str:
        """What the trace calls it, in a form that a sentence can use."""
        name = self.source.name
        text = printable(str(name))
        if len(text) > _LONGEST_NAME:
            text = f"{text[:_LONGEST_NAME]}…"
        return text if isinstance(name, str) and not text.isdecimal() else f"node {text}"

    @property
    def move_name(self) -> str:
        return printable(self.source.move) if isinstance(self.source.move, Label) else super().move_name

    def given(self, field: str, when: int) -> tuple[int, Any]:
        """Give the time at which a field was last given, and what as. It is (-1, None) if it has not been."""
        schedule = self.schedule
        numbers = self._updates_giving(field)
        played = bisect_left(numbers, schedule.played_by(when))
        if not played:
            return -1, None
        latest = numbers[played - 1]
        return schedule.time_of(latest), getattr(schedule.updates[latest], field)

    def figure(self, field: str, when: int) -> Any:
        return self.given(field, when)[1]

    def _updates_giving(self, field: str) -> list[int]:
        """Most nodes are never looked at, so a field's history is gathered only on demand."""
        if self.histories is None:
            self.histories = {}
        searched, numbers = self.histories.get(field, (0, []))
        if unsearched := self.source.updates[searched:]:
            updates = self.schedule.updates
            numbers = numbers + [number for number in unsearched if getattr(updates[number], field) is not None]
            self.histories[field] = searched + len(unsearched), numbers
        return numbers

    def prior_at(self, when: int) -> float | None:
        prior: float | None = self.figure("prior", when)
        return prior

    def estimate_at(self, when: int) -> float | None:
        value: float | None = self.figure("value", when)
        return value

    def value_at(self, when: int) -> float | None:
        value = self.estimate_at(when) if self.header.values == "distance" else None
        return None if value is None or math.isnan(value) else value

    def q_at(self, when: int) -> float | None:
        q: float | None = self.figure("q", when)
        return q

    def fate_at(self, when: int) -> Fate | None:
        return Fate.PRUNED if self.closed_at <= when and self.figure("pruned", when) else None

    def statistics_at(self, when: int) -> tuple[int, float]:
        visits = self.figure("n", when) or 0
        return visits, visits * (self.q_at(when) or 0.0)
