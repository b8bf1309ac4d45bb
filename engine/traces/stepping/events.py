"""A trace's events. An event is a few lines in a row that do one kind of thing."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any

from ...run.result import Finished
from ...search.events import Event, Phase, Started
from ...wording import count, printable
from ..record import TraceNode
from .nodes import TracedNode

HEADINGS = frozendict(prior="P", value="value", n="N", q="Q", score="score")
"""The trace's figures, and what the screen calls each."""
_LONGEST_TEXT = 80
_DEPTH = attrgetter("depth")


def spell_figure(figure: float) -> str:
    return f"{figure:,}" if isinstance(figure, int) else f"{figure:.3g}"


def called(node: TracedNode) -> str:
    """Give a node's name, with its move if the trace has one."""
    has_move = node.parent is not None and (node.source.move is not None or not isinstance(node.move, str))
    return f"{node.name} ({node.move_name})" if has_move else node.name


def _what_was_given(node: TracedNode, when: int) -> str:
    """List the figures and the text that a node was given at this very time."""
    parts = []
    for name, heading in HEADINGS.items():
        given_at, figure = node.given(name, when)
        if given_at == when:
            parts.append(f"{heading} {spell_figure(figure)}")
    given_at, text = node.given("text", when)
    if given_at == when:
        parts.append(f"“{printable(text[:_LONGEST_TEXT])}{'…' if len(text) > _LONGEST_TEXT else ''}”")
    given_at, parent = node.given("parent", when)
    if given_at == when and parent is not node.source.parent:
        parts.append("another parent, which the tree does not show")
    if node.given("pruned", when) == (when, False) and node.closed_at < when:
        parts.append("no longer pruned")
    return ", ".join(parts)


def _with_figures(opening: str, node: TracedNode, when: int) -> str:
    given = _what_was_given(node, when)
    return f"{opening}: {given}." if given else f"{opening}."


@dataclass(slots=True)
class Rooted(Started):
    """The trace gave a node that has no parent."""

    node: TracedNode

    def describe(self, when: int) -> str:
        opening = "Another tree begins" if self.node.id else "The trace begins"
        return _with_figures(f"{opening} at {self.node.name}", self.node, when)


@dataclass(slots=True)
class Written(Event):
    """Lines about these nodes. Each kind of line has its subclass."""

    node: TracedNode
    when: int
    every_node: list[TracedNode] = field(repr=False, compare=False)
    """The run's nodes, by id."""

    @staticmethod
    def focus(sources: list[TraceNode]) -> TraceNode:
        """Choose the event's node, given the node of each of its lines."""
        return sources[0]

    @property
    def nodes(self) -> list[TracedNode]:
        """The nodes that the lines are about, each once."""
        ids = dict.fromkeys(update.node.index for update in self.node.schedule.updates_at(self.when))
        return [self.every_node[id] for id in ids]

    @property
    def chose_move(self) -> bool:  # type: ignore[override]
        """In a search that counts visits, the siblings' figures say more than those of a node's new children."""
        return self.node.source.n is not None

    def touched(self, when: int) -> Iterator[TracedNode]:
        return iter(self.nodes)

    def _about_each(self, verb: str, when: int) -> str:
        if len(self.nodes) == 1:
            return _with_figures(f"{verb} {called(self.node)}", self.node, when)
        return _with_figures(
            f"{verb} {count(len(self.nodes), 'node')}, among them {called(self.node)}", self.node, when
        )


class Added(Written):
    """Children were added to one node. The event's node is their parent, or the child if there is only one."""

    __slots__ = ()
    phase = Phase.EXPAND

    @staticmethod
    def focus(sources: list[TraceNode]) -> TraceNode:
        first = sources[0]
        assert first.parent is not None
        return first if len(set(sources)) == 1 else first.parent

    def describe(self, when: int) -> str:
        parent: Any = self.nodes[0].parent
        if len(self.nodes) == 1:
            return _with_figures(f"Added {called(self.node)} below {parent.name}", self.node, when)
        added = f"Added {len(self.nodes):,} children below {called(parent)}"
        priors = {child: child.prior_at(when) for child in self.nodes}
        known = {child: prior for child, prior in priors.items() if prior is not None and not math.isnan(prior)}
        highest = max(known.values(), default=None)
        leaders = [child for child, prior in known.items() if prior == highest]
        if len(leaders) != 1 or len(known) < len(priors):
            return f"{added}."
        return f"{added}; {leaders[0].move_name} has the highest P, {known[leaders[0]]:.2f}."


class Rated(Written):
    __slots__ = ()
    phase = Phase.EVALUATE

    def describe(self, when: int) -> str:
        return self._about_each("Rated", when)


class Counted(Written):
    """Visits or backed-up values were given. The event's node is the deepest that got any."""

    __slots__ = ()
    phase = Phase.BACK_UP

    @staticmethod
    def focus(sources: list[TraceNode]) -> TraceNode:
        return max(sources, key=_DEPTH)

    def describe(self, when: int) -> str:
        return self._about_each("Updated", when)


class Dropped(Written):
    __slots__ = ()
    phase = Phase.PRUNE

    def describe(self, when: int) -> str:
        return self._about_each("Pruned", when)


class Noted(Written):
    __slots__ = ()
    phase = Phase.NOTE

    def describe(self, when: int) -> str:
        return self._about_each("Mentioned", when)


@dataclass(slots=True)
class Ended(Finished):
    """The last line so far. It gives way if the trace grows."""

    sentence: str = ""
    chose_move = False

    def describe(self, when: int) -> str:
        return self.sentence
