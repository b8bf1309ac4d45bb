"""What a search reports. Each search's file adds the events that are its own."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import ClassVar

from ..guides.priors import ForcedMove, Priors
from ..puzzle.protocol import Move
from ..wording import count
from .frontier import Frontier
from .rule import Rule
from .tree import Node


class Phase(StrEnum):
    START = "start"
    SELECT = "select"
    EXPAND = "expand"
    EVALUATE = "evaluate"
    BACK_UP = "back up"
    PRUNE = "prune"
    ACT = "act"
    NOTE = "note"
    END = "end"


class EndOfStep:
    """Yielded where one press of the step key should stop."""


END_OF_STEP = EndOfStep()


@dataclass(slots=True)
class Event:
    """Something that the search did, at one node."""

    node: Node
    phase: ClassVar[Phase]
    chose_move: ClassVar[bool] = False
    """Whether `node` was picked from among its siblings, so that its parent's moves explain the event."""

    def describe(self, when: int) -> str:
        """Give one sentence, from the figures as they stood at this event's time."""
        raise NotImplementedError

    def touched(self, when: int) -> Iterable[Node]:
        """Give the nodes that the event picked or changed."""
        return (self.node,)


@dataclass(slots=True)
class Started(Event):
    """A new tree was begun. There is one for each replan."""

    executed: Sequence[Move] = ()
    """The moves made in the real world before this tree's root."""
    rule: Rule | None = None
    phase = Phase.START

    def describe(self, when: int) -> str:
        if self.executed:
            return f"Planning afresh from the real state, {count(len(self.executed), 'move')} in."
        return "The search is at the start state."


@dataclass(slots=True)
class Expanded(Event):
    """The node's moves were listed."""

    dropped: int = 0
    """How many of them led to a state already reached."""
    phase = Phase.EXPAND

    def touched(self, when: int) -> Iterable[Node]:
        return (self.node, *self.node.children[: self.node.child_count(when)])

    def describe(self, when: int) -> str:
        node = self.node
        clauses = []
        if node.priors:
            clauses.append(_policy_opinion(node.priors))
        if children := node.child_count(when):
            clauses.append(count(children, "new node"))
        if self.dropped:
            clauses.append(f"{count(self.dropped, 'state')} already reached")
        if not clauses:
            return f"Expanded {name_of(node)}."
        return f"Expanded {name_of(node)}: {'; '.join(clauses)}."


def _policy_opinion(priors: Priors) -> str:
    first = priors.puzzle.show_move(priors.move(0))
    if isinstance(priors, ForcedMove):
        return f"{first} is forced here"
    among = f"of {count(len(priors.legal), 'legal move')}"
    prior = f"(P {priors.probabilities[0]:.2f})"
    if (tied := priors.tied_for_first()) > 1:
        return f"{among} the policy puts {tied:,} equal first {prior}"
    return f"{among} the policy favours {first} {prior}"


@dataclass(slots=True)
class Evaluated(Event):
    """The value was asked about these nodes."""

    nodes: Sequence[Node]
    phase = Phase.EVALUATE

    def touched(self, when: int) -> Iterable[Node]:
        return self.nodes

    def describe(self, when: int) -> str:
        if not self.nodes:
            return "The value had no state to score."
        best = min(self.nodes, key=lambda node: node.value)
        if best.value == math.inf:
            return f"The value cannot score {name_of(best)}, which makes it a dead end."
        if len(self.nodes) == 1:
            return f"The value puts {name_of(best)} {best.value:.1f} moves from the goal."
        return f"The value scored {len(self.nodes)} states, and likes {name_of(best)} best, at {best.value:.1f}."


@dataclass(slots=True)
class Pruning(Event):
    """Nodes were given up for good. What is left is the frontier."""

    pruned: Sequence[Node]
    phase = Phase.PRUNE
    chose_move = True

    def rating(self, node: Node) -> str | None:
        """Give the figure for which a node was pruned, if that is neither its value nor its prior."""
        return None

    def survivors(self, frontier: Frontier, when: int) -> Iterator[Node]:
        """Yield the nodes from which the search can still go on."""
        for candidate in frontier.candidates(when):
            if candidate.node and candidate.node.fate_at(when) is None:
                yield candidate.node


@dataclass(slots=True)
class FrontierChanged:
    """A new frontier. It is not an event of its own: it belongs to the event that follows."""

    frontier: Frontier


def name_of(node: Node) -> str:
    """Give the words by which a sentence refers to a node."""
    return f"the state after {node.move_name}" if node.parent else "the start"
