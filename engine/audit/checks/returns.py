"""Working out, from the changes in q, which return a node and its parent each received."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from ...traces.record import TraceNode
from .fitting import Line, Point
from .rounds import Change, Round


class Backup(NamedTuple):
    """The same simulations, as a parent and as its children recorded them."""

    parent: Change
    children: Sequence[Change]

    @property
    def is_single(self) -> bool:
        return len(self.children) == 1 and self.parent.gain == 1

    @property
    def is_from_leaf(self) -> bool:
        return any(not child.n_before for child in self.children)

    @property
    def moved_parent(self) -> bool:
        return self.parent.q != self.parent.q_before


type Weights = tuple[float, float]
type Rule = Callable[[Change], Weights | None]
"""A way to update q, run backwards: the returns were `a · q − b · q_before`. None if it cannot be run backwards."""


def mean(change: Change) -> Weights:
    return change.n, change.n_before


def total(change: Change) -> Weights:
    """q += return"""
    return 1, 1


def latest(change: Change) -> Weights | None:
    """q = return. Whenever a maximum changes, it changes like this."""
    return (1, 0) if change.gain == 1 and change.q != change.q_before else None


def halved(change: Change) -> Weights | None:
    """q = (q + return) / 2"""
    if change.gain != 1:
        return None
    return (2, 1) if change.n_before else (1, 0)


def divided_again(change: Change) -> Weights | None:
    """q = (q + return) / n"""
    return (change.n, 1) if change.gain == 1 else None


def overwritten(change: Change) -> Weights | None:
    """q = return / n"""
    return (change.n, 0) if change.gain == 1 else None


def backups_of(rounds: Iterable[Round], first_return: Line | None) -> Iterator[Backup]:
    """Pair each parent's change with those of its children since it was last written, where their visits agree.

    `first_return` turns a node's value into its first q. It lets a trace that has only final figures be checked.
    """
    waiting: dict[TraceNode, list[Change]] = defaultdict(list)
    for changes in rounds:
        for node, change in changes.items():
            if node.parent and change.gain:
                waiting[node.parent].append(change)
        for node, change in changes.items():
            children = waiting.pop(node, None)
            if not children:
                continue
            own_visits = change.gain - sum(child.gain for child in children)
            if own_visits == 1 and not change.n_before and first_return and node.value is not None:
                change = replace(change, n_before=1, q_before=first_return.at(node.value), gain=change.n - 1)
            elif own_visits:
                continue
            if _is_usable(change) and all(map(_is_usable, children)):
                yield Backup(change, children)


def _is_usable(change: Change) -> bool:
    if change.q is None or not math.isfinite(change.q) or not change.gain > 0:
        return False
    return not change.n_before or (change.q_before is not None and math.isfinite(change.q_before))


def point_of(backup: Backup, rule: Rule, rounding: float) -> Point | None:
    """Give the mean return that the children received, as x, and that the parent received, as y."""
    sums = []
    error = 0.0
    for change in (backup.parent, *backup.children):
        weights = rule(change)
        if weights is None:
            return None
        assert change.q is not None
        now, before = weights
        q_before = change.q_before if change.n_before and change.q_before is not None else 0.0
        sums.append(now * change.q - before * q_before)
        error += (now + before) * rounding
    visits = backup.parent.gain
    return Point(sum(sums[1:]) / visits, sums[0] / visits, error / visits, backup)


def along_edges(points: Iterable[Point]) -> list[Point]:
    """Subtract from each point the one before it on the same edge. That cancels the edge's own reward."""
    last: dict[TraceNode, Point] = {}
    differences = []
    for point in points:
        if len(point.source.children) != 1:
            continue
        child = point.source.children[0].node
        if (earlier := last.get(child)) and abs(point.x - earlier.x) > point.error + earlier.error:
            error = point.error + earlier.error
            differences.append(Point(point.x - earlier.x, point.y - earlier.y, error, earlier.source))
        last[child] = point
    return differences
