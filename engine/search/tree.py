"""The search tree. It only grows, and every fact carries the time at which it became true.

Time is the index of an event in the run. Any past moment can be read without replaying or copying anything.
"""

import sys
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from enum import StrEnum
from operator import attrgetter

from ..guides.priors import Priors
from ..world.state import Move, State

NEVER = sys.maxsize
_PRIORS_PER_NODE = 64  # about the same memory
_BORN, _RANK = attrgetter("born"), attrgetter("rank")


class Fate(StrEnum):
    """Why a search will not go on from a node."""

    REPEAT = "repeat"
    TOO_DEEP = "too deep"
    DEAD_END = "dead end"
    PRUNED = "pruned"
    SUPERSEDED = "superseded"


class Node:
    """A state and the path that reached it. A second path to the state is another node, so parents never change."""

    __slots__ = (
        *("id", "parent", "move", "rank", "prior", "depth", "state", "children"),
        *("priors", "value", "fate", "visits", "total"),
        *("born", "expanded_at", "valued_at", "closed_at", "history"),
    )

    def __init__(self, id: int, born: int, state: State, parent: Node | None, move: Move, rank: int) -> None:
        self.id, self.state, self.parent, self.move = id, state, parent, move
        self.rank = rank
        """The move's place among its parent's moves: likeliest first, where a policy was asked."""
        self.prior: float = parent.priors.probabilities[rank] if parent and parent.priors is not None else 0.0
        self.depth: int = parent.depth + 1 if parent else 0
        self.children: Sequence[Node] = ()
        self.priors: Priors | None = None
        self.value = 0.0
        self.fate: Fate | None = None
        self.visits, self.total = 0, 0.0
        self.born, self.expanded_at, self.valued_at, self.closed_at = born, NEVER, NEVER, NEVER
        self.history: array[float] | None = None
        """The time and the new total, for each visit."""

    def upwards(self) -> Iterator[Node]:
        node: Node | None = self
        while node:
            yield node
            node = node.parent

    def path(self) -> list[Node]:
        return list(self.upwards())[::-1]

    def plan(self) -> list[Move]:
        return [node.move for node in self.path()[1:]]

    def child_count(self, when: int) -> int:
        return bisect_right(self.children, when, key=_BORN)

    def child_by_rank(self, rank: int, when: int) -> Node | None:
        index = bisect_left(self.children, rank, key=_RANK)
        return next(
            (child for child in self.children[index : index + 1] if child.rank == rank and child.born <= when), None
        )

    def value_at(self, when: int) -> float | None:
        return self.value if self.valued_at <= when else None

    def fate_at(self, when: int) -> Fate | None:
        return self.fate if self.closed_at <= when else None

    def statistics_at(self, when: int) -> tuple[int, float]:
        """Visits and total return."""
        history = self.history
        if history is None:
            return 0, 0.0
        visits = bisect_right(range(0, len(history), 2), float(when), key=lambda index: history[index])
        return visits, history[2 * visits - 1] if visits else 0.0


class TreeFull(Exception):  # noqa: N818 - a signal, not a fault
    pass


class Tree:
    """Makes every change to nodes, so that each is stamped with the time of the event that reports it."""

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.now = 0
        self.nodes: list[Node] = []
        """By id, which is the order of birth."""
        self.expanded: list[Node] = []
        self._room: float = limit

    @property
    def expansions(self) -> int:
        return len(self.expanded)

    def reserve(self, nodes: int) -> None:
        """Raises TreeFull unless this many more nodes fit."""
        if len(self.nodes) + nodes > self._room:
            raise TreeFull

    def root(self, state: State) -> Node:
        self.nodes.append(root := Node(len(self.nodes), self.now, state, None, ("", None), 0))
        return root

    def grow(self, parent: Node, rank: int, move: Move, state: State) -> Node:
        """Add a child. Siblings must be added in order of rank."""
        self.reserve(1)
        self.nodes.append(child := Node(len(self.nodes), self.now, state, parent, move, rank))
        if isinstance(parent.children, list):
            parent.children.append(child)
        else:  # most nodes stay leaves, and share the empty tuple
            parent.children = [child]
        return child

    def expand(self, node: Node, priors: Priors | None) -> None:
        node.priors, node.expanded_at = priors, self.now
        self.expanded.append(node)
        self._room -= len(priors) / _PRIORS_PER_NODE if priors else 0

    def appraise(self, node: Node, value: float) -> None:
        node.value, node.valued_at = value, self.now

    def close(self, node: Node, fate: Fate) -> None:
        if node.fate is None:
            node.fate, node.closed_at = fate, self.now

    def back_up(self, leaf: Node, reward: float, discount: float) -> None:
        """Visit the leaf and each node above it, discounting the reward once for each move."""
        node: Node | None = leaf
        while node:
            node.visits += 1
            node.total += reward
            if node.history is None:
                node.history = array("d")
            node.history.append(self.now)
            node.history.append(node.total)
            node, reward = node.parent, reward * discount

    def clear(self) -> None:
        """Cut the links from parents to children, so that the nodes are freed as soon as nothing else holds them."""
        for node in self.expanded:
            node.children = ()
        self.nodes, self.expanded = [], []

    def born_at(self, when: int) -> list[Node]:
        return self.nodes[bisect_left(self.nodes, when, key=_BORN) : bisect_right(self.nodes, when, key=_BORN)]
