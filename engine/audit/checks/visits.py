"""Checks that visit counts add up: a simulation that visits a node has passed through its parent, once."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ...traces.record import Trace, TraceNode
from ..report import Finding
from .rounds import Change, Round, Rounds
from .wording import figure, finding, named

_SLACK = 1e-6  # counts may be fractions
_LEAST_CASES = 3


class Shortfall(NamedTuple):
    """A node with fewer visits than its children."""

    change: Change
    below: float


class Visits:
    """The counts of one trace, and what they show."""

    def __init__(self, trace: Trace, rounds: Rounds) -> None:
        self._trace = trace
        self.rounds = _until_counts_are_reset(rounds)
        self.is_sparse = False
        """Whether some count rose by more than one between two reports."""
        self.virtual: float = 0
        """How many visits each node starts with, without any simulation."""
        self._shortfalls = self._find_shortfalls(0)
        if self._shortfalls:
            for virtual in self._possible_virtual_visits():
                if self._shortfalls and len(fewer := self._find_shortfalls(virtual)) < len(self._shortfalls):
                    self.virtual, self._shortfalls = virtual, fewer

    def findings(self) -> Iterator[Finding]:
        """Yield at most one finding, since one fault often shows in several ways."""
        for check in (self._negative, self._too_few, self._too_many, self._leaf_left_out):
            for found in check():
                yield found
                return

    def _changes(self) -> Iterator[Change]:
        return (change for changes in self.rounds.every for change in changes.values())

    def _negative(self) -> Iterator[Finding]:
        for change in self._changes():
            if change.n < 0:
                message = f"The visits of {named(change.node)} are {figure(change.n)}, which is no count."
                yield finding("visits", change.node, change.line, message)

    def _too_few(self) -> Iterator[Finding]:
        if self._shortfalls:
            change, below = self._shortfalls[0]
            message = (
                f"The visits of {named(change.node)} are {figure(change.n)}, but its children's add up to "
                f"{figure(below)}. A backup must count each node on its path once, up to the root."
            )
            nodes = {shortfall.change.node for shortfall in self._shortfalls}
            yield finding("visits", change.node, change.line, message, len(nodes))

    def _find_shortfalls(self, virtual: float) -> list[Shortfall]:
        below: dict[TraceNode, float] = defaultdict(int)
        latest: dict[TraceNode, Change] = {}
        unreported: dict[TraceNode, set[TraceNode]] = defaultdict(set)
        """For each node, the children that have been visited since its own count was last written."""
        shortfalls = []

        def is_short(change: Change) -> bool:
            own_virtual = virtual if change.node.parent else 0
            return max(change.n - own_virtual, 0) < below[change.node] - _SLACK

        for changes in self.rounds.every:
            for node, change in changes.items():
                gain = max(change.n - virtual, 0) - max(change.n_before - virtual, 0)
                if node.parent and gain:
                    below[node.parent] += gain
                    unreported[node.parent].add(node)
            for node, change in changes.items():
                if node.n is None:
                    continue
                latest[node] = change
                unreported.pop(node, None)
                if change.gain > 1 and change.n_before:
                    self.is_sparse = True
                if is_short(change):
                    shortfalls.append(Shortfall(change, below[node]))
        shortfalls = [each for each in shortfalls if not _was_left_behind(each.change)]
        if shortfalls or self.is_sparse:
            return shortfalls

        # A count that was never written again is wrong too, unless the search had moved its root down.
        in_last_round = self._visited_in_unfinished_round()
        counts_the_root = self._trace.nodes[0].n
        for node, children in unreported.items():
            last = latest.get(node)
            if counts_the_root and last and last.n and len(children - in_last_round) > 1 and is_short(last):
                shortfalls.append(Shortfall(last, below[node]))
        return sorted(shortfalls, key=lambda shortfall: shortfall.change.line)

    def _visited_in_unfinished_round(self) -> set[TraceNode]:
        every, whole = self.rounds
        return set(every[-1]) if len(every) > len(whole) else set()

    def _possible_virtual_visits(self) -> Iterator[float]:
        """Virtual visits show as the same count on every new node: before its first real visit, or just after it."""
        firsts = [
            [change for change in changes.values() if change.node.parent and change.n and not change.n_before]
            for changes in self.rounds.every
        ]
        every_first = [*changes for changes in firsts]
        if not every_first:
            return
        least = min(change.n for change in every_first)
        if all(change.n <= least for change in self._changes()):
            return
        at_least = [change for change in every_first if change.n == least]
        # If a new node's q is just its own value, nothing was mixed in: the same visit was counted again.
        if least > 1 and any(change.q not in (None, change.node.value) for change in at_least):
            yield least - 1
        is_on_every_node = len(every_first) >= 0.9 * (len(self._trace.nodes) - 1)
        if is_on_every_node and any(
            _has_siblings([change.node for change in changes if change.n == least]) for changes in firsts
        ):
            yield least

    def _too_many(self) -> Iterator[Finding]:
        """In a round that went down one path and reached its end once, every node above it has one more visit."""
        has_visited_child: set[TraceNode] = set()
        paths = 0
        cases = []
        for changes in self.rounds.whole:
            path = _single_path(changes)
            if len(path) > 1 and path[-1].gain == 1:
                paths += 1
                cases += [
                    (upper, lower)
                    for upper, lower in pairwise(path)
                    if upper.node in has_visited_child and upper.gain > lower.gain
                ][-1:]
            has_visited_child.update(node.parent for node, change in changes.items() if node.parent and change.n)
        # Where steps skip reports, a count may merely be catching up. Then it does not run ahead of its children's.
        ahead = [(upper, lower) for upper, lower in cases if _own_visits(upper.node) > _LEAST_CASES]
        if len(ahead) >= max(_LEAST_CASES, paths / 4) and not self.virtual:
            upper, lower = ahead[0]
            message = (
                f"In one simulation the visits of {named(upper.node)} rise from {figure(upper.n_before)} to "
                f"{figure(upper.n)}, but its children gain only {figure(lower.gain)}. Is a visit counted twice?"
            )
            yield finding("visits", upper.node, upper.line, message, len(ahead))

    def _leaf_left_out(self) -> Iterator[Finding]:
        """If a backup begins at the leaf's parent, each parent has one extra visit for each child it has expanded."""
        counted = [node for node in self._trace.nodes if node.n and node.children]
        extra = {node: sum(bool(child.children) for child in node.children) for node in counted}
        clear = [node for node in counted if extra[node] > 1 and any(child.n for child in node.children)]
        fitting = sum(_own_visits(node) == extra[node] for node in counted)
        if len(clear) < _LEAST_CASES or fitting < 0.9 * len(counted):
            return
        if len({extra[node] for node in counted if _own_visits(node) == extra[node]}) > 1:
            node = clear[0]
            assert node.n is not None
            message = (
                f"The visits of {named(node)} are {figure(node.n)}, but its children's add up to "
                f"{figure(node.n - _own_visits(node))}, though {extra[node]:,} of them were expanded. "
                "Does the backup leave out the leaf?"
            )
            yield finding("visits", node, node.line, message, len(clear))


def _until_counts_are_reset(rounds: Rounds) -> Rounds:
    """Counts that fall, in more than one place, are being decayed or reset on purpose. No sum holds after that."""
    falls = [
        (number, change)
        for number, changes in enumerate(rounds.every)
        for change in changes.values()
        if 0 <= change.n < change.n_before
    ]
    if not falls or (len(falls) == 1 and falls[0][1].n > 1):
        return rounds
    first, _ = falls[0]
    return Rounds(rounds.every[:first], rounds.whole[:first])


def _was_left_behind(change: Change) -> bool:
    """Say whether the node looks like an old root, of a search that went on to reuse one of its subtrees."""
    if change.gain < 2 or change.n != change.node.n:
        return False
    return all(node.n is None or (node.n > 1 and _own_visits(node) < -1) for node in change.node.upwards())


def _has_siblings(nodes: Sequence[TraceNode]) -> bool:
    return any(times > 1 for times in Counter(node.parent for node in nodes).values())


def _own_visits(node: TraceNode) -> float:
    """Give the visits that, in the end, went no further than the node."""
    return (node.n or 0) - sum(child.n or 0 for child in node.children)


def _single_path(changes: Round) -> list[Change]:
    """Give the visited nodes from the top down, or nothing if they are not one path."""
    path = sorted((change for change in changes.values() if change.gain), key=lambda change: change.node.depth)
    is_path = all(lower.node.parent is upper.node for upper, lower in pairwise(path))
    return path if is_path else []
