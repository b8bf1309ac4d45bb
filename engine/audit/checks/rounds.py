"""A Monte Carlo search's visits and values, grouped into rounds: a simulation, or whatever one step reported."""

from collections.abc import Callable, Hashable, Iterator
from itertools import pairwise
from typing import NamedTuple

import msgspec

from ...traces.record import Trace, TraceNode
from ...traces.replay import Replay


class Change(msgspec.Struct, frozen=True, gc=False):
    """A node's figures before and after a round that wrote them. There are as many as the trace has backups."""

    node: TraceNode
    n_before: float
    q_before: float | None
    n: float
    q: float | None
    line: int
    gain: float
    """`n - n_before`, which the checks read again and again."""


type Round = dict[TraceNode, Change]


class Rounds(NamedTuple):
    every: list[Round]
    whole: list[Round]
    """The same, without a last round that the file may have stopped in the middle of."""


def rounds_of(trace: Trace) -> Rounds:
    latest: dict[TraceNode, tuple[float, float | None]] = {}
    rounds = []
    ends = trace.marked_steps or list(_ends_of_simulations(trace))
    for start, end in pairwise([0, *ends, len(trace.updates)]):
        changes: Round = {}
        for update in trace.updates[start:end]:
            if update.n is None and update.q is None:
                continue
            node = update.node
            n_before, q_before = latest.get(node, (0, None))
            n = n_before if update.n is None else update.n
            q = q_before if update.q is None else update.q
            latest[node] = n, q
            if earlier := changes.get(node):
                n_before, q_before = earlier.n_before, earlier.q_before
            changes[node] = Change(node, n_before, q_before, n, q, update.line, n - n_before)
        rounds.append(changes)
    whole = [changes for changes in rounds[:-1] if changes]
    every = [changes for changes in rounds if changes]
    has_visits = any(change.n for changes in whole for change in changes.values())
    return Rounds(every, whole if has_visits else every)


def _ends_of_simulations(trace: Trace) -> Iterator[int]:
    """Without marked steps, cut where a backup has reached the top of the tree, or before it sets out from there."""
    visits = [(place, update.node) for place, update in enumerate(trace.updates) if update.n]
    if not visits:
        return
    pairs = list(pairwise(visits))
    upwards = sum(first.parent is second for (_, first), (_, second) in pairs)
    downwards = sum(second.parent is first for (_, first), (_, second) in pairs)
    top = min(node.depth for _, node in visits)
    for (_, first), (place, second) in pairs:
        edge = first if upwards >= downwards else second
        if edge.depth == top:
            yield place


def shares_statistics(trace: Trace, rounds: Rounds, replay: Replay | None) -> bool:
    """Say whether several paths feed the same counts, as with a transposition table. Then no sum need hold."""
    if trace.links:
        return True
    states = replay.believed if replay else [node.state for node in trace.nodes]
    keys: list[Callable[[TraceNode], Hashable]] = [
        lambda node: states[node.index],
        lambda node: (states[node.index], node.depth),
        lambda node: (states[node.index], node.parent and states[node.parent.index]),
    ]
    known = {node for node in trace.nodes if states[node.index] is not None}
    return any(_counts_carry_over(rounds, key, known) for key in keys)


def _counts_carry_over(rounds: Rounds, key: Callable[[TraceNode], Hashable], known: set[TraceNode]) -> bool:
    """Say whether nodes with the same key always take up each other's counts."""
    latest: dict[Hashable, Change] = {}
    has_carried = False
    for changes in rounds.every:
        visited = [change for change in changes.values() if change.n and change.node in known]
        for change in sorted(visited, key=lambda change: change.n):
            twin = latest.get(key(change.node))
            if twin and twin.node is not change.node:
                if change.n < twin.n or (change.n == twin.n > 1 and change.q != twin.q):
                    return False
                has_carried = has_carried or (change.gain > 1 and change.n <= twin.n + 1)
            latest[key(change.node)] = change
    return has_carried
