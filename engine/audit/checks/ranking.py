"""Checks of the searches that rank states without visiting them: beam search and best-first search."""

import heapq
import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

from ...traces.record import Trace, TraceNode
from ..report import Finding
from .wording import figure, finding, named

_BY_CHANCE = 1e-4
_LEAST_EXPANSIONS = 8
_BETTER = frozendict(reward=1, distance=-1)

type Layer = Sequence[TraceNode]


def check_beam_slots(trace: Trace, layers: Sequence[Layer]) -> Iterator[Finding]:
    """Two paths to one state are no fault. The very same candidate in two slots, while others are dropped, is."""
    copies = []
    for layer in layers:
        slots: dict[object, TraceNode] = {}
        kept = [node for node in layer if not node.pruned]
        for node in kept:
            key = (node.parent, node.move, node.state)
            has_identity = node.move is not None or node.state is not None
            if has_identity and slots.setdefault(key, node) is not node and len(kept) < len(layer):
                copies.append((node, slots[key]))
    if copies:
        node, first = copies[0]
        what = trace.show_state(node.state) if node.move is None else trace.show_move(node.move)
        message = (
            f"At depth {node.depth:,} the beam keeps both {named(first)} and {named(node)}, which are the same "
            f"candidate ({what}, from the same parent), and prunes others to make room."
        )
        yield finding("beam slots", node, node.line, message, len(copies))


def check_beam_order(trace: Trace, layers: Sequence[Layer], states: Sequence[object]) -> Iterator[Finding]:
    """A beam may rank by more than the value. But to keep exactly the worst values, every time, is no accident."""
    better = _BETTER.get(trace.header.values or "")
    if better is None:
        return
    chance = 1.0
    cases = []
    seen = {states[0]}
    for layer in layers:
        kept = [node for node in layer if not node.pruned and _has_value(node)]
        seen.update(states[node.index] for node in kept)
        seen.discard(None)
        pruned = [node for node in layer if node.pruned and _has_value(node) and states[node.index] not in seen]
        if not kept or not pruned:
            continue
        best_kept = max(better * _value(node) for node in kept)
        if any(better * _value(node) < best_kept for node in pruned):
            return
        as_bad = sum(better * _value(node) <= best_kept for node in (*kept, *pruned))
        chance *= math.comb(as_bad, len(kept)) / math.comb(len(kept) + len(pruned), len(kept))
        best = max(pruned, key=lambda node: better * _value(node))
        if better * _value(best) > best_kept:
            cases.append((kept[0], best))
    if chance < _BY_CHANCE:
        node, best = cases[0]
        message = (
            f"At depth {node.depth:,} the beam keeps {named(node)} (value {figure(_value(node))}) and prunes "
            f"{named(best)} (value {figure(_value(best))}). At every depth it keeps the worst values. "
            "Is the sort reversed?"
        )
        yield finding("selection", node, node.line, message)


def check_expansion_order(trace: Trace) -> Iterator[Finding]:
    """Find a search that always expands the worst of its open nodes."""
    better = _BETTER.get(trace.header.values or "")
    if better is None:
        return
    if by_value := list(_always_worst(trace, "value", better)):
        yield from by_value
        return
    # A score may be a cost or a merit. Its way is known only if, among siblings, it always goes with the value.
    ways = {
        (first.score > second.score) == (better * _value(first) > better * _value(second))
        for node in trace.nodes
        for first, second in pairwise(node.children)
        if first.score is not None and second.score is not None and first.score != second.score
        if _has_value(first) and _has_value(second) and first.value != second.value
    }
    if len(ways) == 1:
        yield from _always_worst(trace, "score", 1 if True in ways else -1)


def _always_worst(trace: Trace, key: str, better: int) -> Iterator[Finding]:
    worst_first: list[tuple[float, int]] = []
    best_first: list[tuple[float, int]] = []
    linked = {link.node for link in trace.links}  # their figures changed on the way
    closed: set[int] = set()
    passed_over = 0
    cases = []
    for node in trace.nodes:
        parent = node.parent
        if parent and parent.index not in closed:
            closed.add(parent.index)
            own = getattr(parent, key)
            if parent.parent and own is not None and parent not in linked:
                # An expansion that added no node leaves no mark, so a few worse nodes may only seem to be open.
                while _top(worst_first, closed) < better * own:
                    worse = trace.nodes[worst_first[0][1]]
                    if worse.children:
                        return
                    closed.add(worse.index)
                    passed_over += 1
                if -_top(best_first, closed) > better * own:
                    cases.append((parent, node.line, own, trace.nodes[best_first[0][1]]))
        merit = getattr(node, key)
        if parent and merit is not None and math.isfinite(merit) and not node.pruned and node not in linked:
            heapq.heappush(worst_first, (better * merit, node.index))
            heapq.heappush(best_first, (-better * merit, node.index))
    if len(cases) >= _LEAST_EXPANSIONS + 4 * passed_over and len({own for _, _, own, _ in cases}) > 2:
        node, line, own, rival = cases[0]
        message = (
            f"The search expands {named(node)} ({key} {figure(own)}) while {named(rival)} ({key} "
            f"{figure(getattr(rival, key))}) is open. It takes its worst open node {len(cases):,} times. "
            "Is the queue reversed?"
        )
        yield finding("selection", node, line, message)


def _top(heap: list[tuple[float, int]], closed: set[int]) -> float:
    while heap and heap[0][1] in closed:
        heapq.heappop(heap)
    return heap[0][0] if heap else math.inf


def _has_value(node: TraceNode) -> bool:
    return node.value is not None and math.isfinite(node.value)


def _value(node: TraceNode) -> float:
    assert node.value is not None
    return node.value
