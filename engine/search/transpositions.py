"""A transposition table for MCTS (Childs, Brodeur and Kocsis 2008), so that it does not search below a state twice.

Different orders of moves often reach the same state. Plain MCTS grows a separate subtree for each order. With the
table, a node whose state is already in the tree, no deeper, takes its twin's mean return once and is then left alone.
A shorter way to a state is new information, so that is expanded as usual.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

from ..puzzle.protocol import State
from ..wording import count
from .events import END_OF_STEP, Event, Phase
from .puct import Puct
from .rule import Edge
from .task import Steps, Task
from .tree import Fate, Node


class Transpositions:
    def __init__(self, task: Task) -> None:
        self._task = task
        self._shallowest: dict[State, Node] = {}

    def twin_of(self, leaf: Node) -> Node | None:
        """Give the node that already stands for the new leaf's state. If there is none, the leaf now does."""
        twin = self._shallowest.get(leaf.state)
        if twin and twin.depth <= leaf.depth:
            self._task.tree.close(leaf, Fate.REPEAT)
            return twin
        self._shallowest[leaf.state] = leaf
        return None

    def close_exhausted(self, leaf: Node) -> None:
        """Close each node above the leaf that has no open move left."""
        node = leaf
        while node.fate and (parent := node.parent):
            has_untried = len(parent.children) < len(parent.priors or ())
            if has_untried or any(child.fate is None for child in parent.children):
                return
            self._task.tree.close(parent, Fate.DEAD_END)
            node = parent

    def borrow(self, leaf: Node, twin: Node, gamma: float) -> Steps[None]:
        """End a simulation by backing up the twin's mean return."""
        reward = twin.total / twin.visits
        self.close_exhausted(leaf)
        self._task.tree.back_up(leaf, reward, gamma)
        yield Borrowed(leaf, twin, reward)
        yield END_OF_STEP


@dataclass(frozen=True, slots=True)
class PuctAmongOpen(Puct):
    """PUCT that never chooses a closed node again."""

    def choose(self, node: Node) -> int:
        return next(self.edges(node, _THE_PRESENT)).rank

    def edges(self, node: Node, when: int) -> Iterator[Edge]:
        """Give the open moves, highest Q + U first, and then the closed ones."""
        closed: list[Edge] = []

        def open_edges() -> Iterator[Edge]:
            for edge in Puct.edges(self, node, when):
                # A move that closes as it is chosen still leads, since it was open when the choice was made.
                if edge.child and edge.child.closed_at <= when and edge.visits:
                    closed.append(edge)
                else:
                    yield edge

        return chain(open_edges(), closed)


_THE_PRESENT = 2**53 - 1
"""Later than any event, and earlier than never."""


@dataclass(slots=True)
class Borrowed(Event):
    """The twin's mean return was added to this node and to each above it."""

    twin: Node
    reward: float
    phase = Phase.BACK_UP

    def touched(self, when: int) -> Iterator[Node]:
        return self.node.upwards()

    def describe(self, when: int) -> str:
        borrowed = f"Backed up {self.reward:.2f}, the mean return of its twin at depth {self.twin.depth}"
        return f"{borrowed}, along {count(self.node.depth, 'move')}."
