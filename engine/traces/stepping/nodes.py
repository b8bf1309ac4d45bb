"""A trace's node, whose figures can be read as they stood at any time."""

import math
from bisect import bisect_right
from typing import Any

from ...search.tree import Fate, Node
from ...wording import printable
from ..record import Header, Label, TraceNode

_LONGEST_NAME = 40


class TracedNode(Node):
    """The slots that it shares with `Node` hold only what means the same there. A reward is never its `value`."""

    __slots__ = ("header", "histories", "root", "source", "unsorted")
    source: TraceNode
    header: Header
    root: Node
    unsorted: list[tuple[int, dict[str, Any]]]
    """The time and the fields of each line about it that is not yet in `histories`."""
    histories: dict[str, tuple[list[int], list[Any]]] | None
    """For each field, the times at which it was given, and what it was given as."""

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
        histories = self.histories
        if histories is None or self.unsorted:
            histories = self._sort()
        times, values = histories.get(field, ((), ()))
        index = bisect_right(times, when)
        return (times[index - 1], values[index - 1]) if index else (-1, None)

    def figure(self, field: str, when: int) -> Any:
        return self.given(field, when)[1]

    def _sort(self) -> dict[str, tuple[list[int], list[Any]]]:
        """Most nodes are never looked at, so their lines are sorted by field only on demand."""
        histories = self.histories = self.histories or {}
        lines, self.unsorted = self.unsorted, []
        for when, fields in lines:
            for field, value in fields.items():
                times, values = histories.setdefault(field, ([], []))
                values.append(value)
                times.append(when)
        return histories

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
