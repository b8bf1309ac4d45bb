"""Recognising a beam search in a trace, and finding the step at which it lost the answer."""

import time
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from ..puzzle.distance import DEAD_END, ENDLESS
from ..run.truth import Truth
from ..traces.record import Trace, TraceNode
from ..traces.replay import Replay
from ..wording import count
from .checks.wording import figure, named

_SECONDS_FOR_PROOFS = 10


class Loss(NamedTuple):
    cause: str
    step: int
    sentence: str


def beam_layers(trace: Trace) -> list[list[TraceNode]]:
    """Give the candidates of each step, or nothing if the search did not go layer by layer, pruning as it went."""
    nodes = trace.nodes[1:]
    if not any(node.pruned for node in nodes) or any(node.n or node.parent is None for node in nodes):
        return []
    if any(later.depth < earlier.depth for earlier, later in pairwise(nodes)):
        return []
    layers: list[list[TraceNode]] = [[] for _ in range(nodes[-1].depth)]
    for node in nodes:
        layers[node.depth - 1].append(node)
    # A best-first search may go straight down too, but it leaves most of its nodes waiting.
    kept = [node for layer in layers[:-2] for node in layer if not node.pruned]
    expanded = sum(bool(node.children) for node in kept)
    return layers if 2 * expanded >= len(kept) else []


def where_lost(layers: Sequence[Sequence[TraceNode]], replay: Replay) -> Loss | None:
    """Find the first step after which no kept candidate is good. None if there is none, or if the truth is unknown.

    A candidate is good if its moves are legal, its true state can reach the goal, and it wrote each state rightly.
    """
    deadline = time.monotonic() + _SECONDS_FOR_PROOFS
    truth = Truth(replay.problem, lambda: time.monotonic() > deadline)
    rightly_written = {replay.trace.nodes[0]}
    for step, layer in enumerate(layers, 1):
        rightly_written = {
            node
            for node in layer
            if node.parent in rightly_written and replay.believed[node.index] == replay.true[node.index]
        }
        can_reach = []
        for node in sorted(layer, key=lambda node: node.pruned):  # one good node among the kept settles the step
            verdict = _can_reach_goal(node, replay, truth)
            if verdict is None:
                return None
            if verdict and node in rightly_written and not node.pruned:
                break
            if verdict:
                can_reach.append(node)
        else:
            return _loss(step, len(layer), can_reach, [node for node in can_reach if node in rightly_written])
    return None


def _can_reach_goal(node: TraceNode, replay: Replay, truth: Truth) -> bool | None:
    state = replay.true[node.index]
    if state is None:
        is_unknown = node.move is None and node.state is None
        return None if is_unknown else False
    distance = truth.distance(state)
    if distance == DEAD_END:
        return False
    return True if distance and distance.high < ENDLESS else None


def _loss(step: int, candidates: int, can_reach: Sequence[TraceNode], good: Sequence[TraceNode]) -> Loss:
    opening = f"The answer was lost at step {step:,}"
    if good:
        value = "" if good[0].value is None else f" (value {figure(good[0].value)})"
        return Loss("pruned", step, f"{opening}: {named(good[0])}{value} could reach the goal, and was pruned.")
    if can_reach:
        how = f"every candidate that could reach the goal, such as {named(can_reach[0])}, wrote a state wrongly"
        return Loss("wrong state", step, f"{opening}: {how}.")
    how = f"of {count(candidates, 'candidate')}, none was a legal move to a state that can reach the goal"
    return Loss("never proposed", step, f"{opening}: {how}.")
