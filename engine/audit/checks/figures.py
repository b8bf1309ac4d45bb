"""Checks of figures on their own: each is a number, and priors are a distribution."""

import math
from collections.abc import Iterable, Iterator

from ...traces.record import FIGURES, Trace, TraceNode
from ...traces.replay import Replay
from ...wording import count
from ..report import Finding
from .wording import figure, finding, named

_SLACK_IN_SUM = 0.01
"""Enough for priors that were computed in 16 bits."""
_SINGLE_PRECISION = 1e-6
_MOST_DIGITS = 7


def rounding_error(figures: Iterable[float]) -> float:
    """Give the most by which any of the figures may be off, judging by how many digits they were written with."""
    distinct = {abs(each) for each in figures if math.isfinite(each) and each}
    largest = max(distinct, default=1.0)
    error = _SINGLE_PRECISION * largest
    if all(float(each).is_integer() for each in distinct):
        return error
    for digits in range(1, _MOST_DIGITS):
        if all(round(each, digits) == each for each in distinct):
            return error + 0.5 / 10.0**digits
    for digits in range(1, _MOST_DIGITS):
        if all(float(f"{each:.{digits}g}") == each for each in distinct):
            return error + 5 * 10.0 ** (math.floor(math.log10(largest)) - digits)
    return error


def check_numbers(trace: Trace) -> Iterator[Finding]:
    visited = set()
    places = []
    for update in trace.updates:
        node = update.node
        if update.n:
            visited.add(node)
        for key in FIGURES:
            given = getattr(update, key)
            if given == given:  # only NaN differs from itself
                continue
            is_empty_mean = key == "q" and node.n is not None and node not in visited
            is_dropped = node.pruned and not node.children and not node.n
            if not is_empty_mean and not is_dropped:
                places.append((node, key, update.line))
    if places:
        node, key, line = places[0]
        message = f"The {key} of {named(node)} is NaN. It spoils every sum, and every comparison with it is false."
        yield finding("not a number", node, line, message, len(places))


def check_priors(trace: Trace, replay: Replay | None) -> Iterator[Finding]:
    linked = {link.node for link in trace.links}  # such a node's prior may belong to another of its edges
    edges = [node for node in trace.nodes if node.parent and node.prior is not None and node not in linked]
    outside = [node for node in edges if _prior(node) < 0 or _prior(node) > 1 + _SLACK_IN_SUM]
    if outside:
        node = outside[0]
        message = f"The prior of {named(node)} is {figure(_prior(node))}, but a probability lies from 0 to 1."
        yield finding("priors", node, node.line, message, len(outside))
        return

    error = rounding_error(map(_prior, edges))
    families: dict[TraceNode, dict[object, float]] = {}
    for node in edges:
        assert node.parent is not None
        # A move that was sampled twice counts once.
        key = next(each for each in (node.move, node.state, node) if each is not None)
        families.setdefault(node.parent, {})[key] = _prior(node)
    for parent in _half_rewritten(trace):
        families.pop(parent, None)

    faults = []
    for parent, priors in families.items():
        total = sum(priors.values())
        slack = _SLACK_IN_SUM + error * len(priors)
        if total > 1 + slack:
            faults.append((parent, count(len(priors), "move"), total))
        elif total < 1 - slack and replay and _has_every_move(parent, len(priors), replay):
            faults.append((parent, f"all the legal moves ({len(priors):,})", total))
    if faults:
        parent, moves, total = faults[0]
        message = f"The priors of {moves} from {named(parent)} add up to {figure(total)}, where the whole should be 1."
        yield finding("priors", parent, parent.children[0].line, message, len(faults))


def _prior(node: TraceNode) -> float:
    assert node.prior is not None
    return node.prior


def _has_every_move(parent: TraceNode, priors: int, replay: Replay) -> bool:
    steps = [replay.steps[child.index] for child in parent.children]
    moves = {step.move for step in steps if step.state is not None}
    return priors == len(moves) == len(steps) == len(replay.problem.moves(replay.believed[parent.index]))


def _half_rewritten(trace: Trace) -> Iterator[TraceNode]:
    """Yield the parents whose priors were being written again when the file ended in the middle of a step."""
    if trace.marked_steps:
        for update in trace.updates[trace.marked_steps[-1] :]:
            node = update.node
            if node.parent and update.prior is not None and update.line != node.line:
                yield node.parent
