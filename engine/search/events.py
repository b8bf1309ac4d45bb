"""What a search reports. Each search's file adds the events that are its own."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import ClassVar

from ..formats.notation import show_move
from ..wording import count
from ..world.state import LegalMoves, Move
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
    END = "end"


class EndOfStep:
    """Yielded where one press of the step key should stop."""


END_OF_STEP = EndOfStep()


@dataclass(slots=True)
class Event:
    node: Node
    phase: ClassVar[Phase]
    chose_move: ClassVar[bool] = False
    """Whether `node` was picked from among its siblings, so that its parent's moves explain the event."""

    def describe(self, when: int) -> str:
        """One sentence, from the figures as they stood at this event's time."""
        raise NotImplementedError

    def touched(self, when: int) -> Iterable[Node]:
        """The nodes that the event picked or changed."""
        return (self.node,)


@dataclass(slots=True)
class Started(Event):
    """A new tree. There is one for each replan."""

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
    dropped: int = 0
    """Moves that led to a state already reached."""
    phase = Phase.EXPAND

    def touched(self, when: int) -> Iterable[Node]:
        return (self.node, *self.node.children[: self.node.child_count(when)])

    def describe(self, when: int) -> str:
        node = self.node
        sentence = f"Expanded {name_of(node)}"
        if node.priors:
            favourite = f"{show_move(node.priors.move(0))} (P {node.priors.probabilities[0]:.2f})"
            sentence += f": of {count(len(LegalMoves(node.state)), 'legal move')} the policy favours {favourite}"
        if children := node.child_count(when):
            sentence += f"{';' if node.priors else ':'} {count(children, 'new state')}"
        return sentence + (f", {self.dropped} already reached." if self.dropped else ".")


@dataclass(slots=True)
class Evaluated(Event):
    nodes: Sequence[Node]
    phase = Phase.EVALUATE

    def touched(self, when: int) -> Iterable[Node]:
        return self.nodes

    def describe(self, when: int) -> str:
        best = min(self.nodes, key=lambda node: node.value)
        if best.fate_at(when):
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


@dataclass(slots=True)
class FrontierChanged:
    """Not an event of its own: it belongs to the event that follows."""

    frontier: Frontier


def name_of(node: Node) -> str:
    return f"the state after {show_move(node.move)}" if node.parent else "the start"
