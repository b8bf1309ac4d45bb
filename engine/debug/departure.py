"""Where a finished run left the last optimal path, and why."""

from typing import NamedTuple

from ..formats.notation import show_move
from ..run.driver import Run
from ..run.truth import Truth
from ..search.dfs import CutOff
from ..search.mpc import Acted
from ..search.tree import NEVER, Fate, Node
from ..wording import count
from ..world.state import Move, apply_move
from .mistakes import best_optimal_move


class Departure(NamedTuple):
    sentence: str
    node: Node
    when: int


def find_departure(run: Run, truth: Truth) -> Departure | None:
    """None if the run's plan is a shortest one."""
    assert run.result is not None
    optimum, events = truth.distance(run.problem.start), run.timeline.events
    if run.result.plan is not None and optimum and len(run.result.plan) == optimum.low:
        return None
    for when, event in enumerate(events if run.settings.search == "mpc" else ()):
        node = event.node
        if isinstance(event, Acted) and node.parent and truth.is_optimal(node.parent.state, node.move) is False:
            where = f"At step {run.timeline.step_at(when)} it made {show_move(node.move)} for real"
            return Departure(f"{where}, which is not optimal.", node, when)
    started = run.timeline.trees.at(len(events))
    assert started is not None
    node = _deepest_optimal(started.node, truth)
    when = next(time for time in (node.closed_at, node.expanded_at, node.valued_at, node.born) if time != NEVER)
    path = " ".join(map(show_move, node.plan()[-6:]))
    reached = f"for {count(node.depth, 'move')} ({'… ' * (node.depth > 6)}{path})" if node.depth else "only at its root"
    opening = "It was" if truth.instant else "As far as could be proven, it was"
    sentence = f"{opening} on a shortest plan {reached}, until step {run.timeline.step_at(when)}."
    return Departure(f"{sentence} {_why_not_further(run, truth, node)}", node, when)


def _deepest_optimal(root: Node, truth: Truth) -> Node:
    deepest, waiting = root, [root]
    while waiting:
        node = waiting.pop()
        deepest = max(deepest, node, key=lambda each: (each.depth, each.closed_at, each.visits))
        waiting += [
            child
            for child in node.children
            if child.state == apply_move(node.state, child.move) and truth.is_optimal(node.state, child.move)
        ]
    return deepest


def _why_not_further(run: Run, truth: Truth, node: Node) -> str:
    distance = truth.distance(node.state)
    if node.fate is Fate.PRUNED and isinstance(cut := run.timeline.events[node.closed_at], CutOff):
        root = node.path()[0]
        start = f"the start's value ({root.value:.1f}, truly {truth.distance(root.state)})"
        limit = f"the limit of {cut.limit:.1f}, set from {start}"
        return f"That state was pruned: g {node.depth} + value {node.value:.1f} (truly {distance}) is over {limit}."
    if node.expanded_at == NEVER or node.fate:
        fate = f"was closed ({node.fate})" if node.fate else "was never expanded"
        value = f": the value said {node.value:.1f}, and the truth is {distance}" if node.valued_at != NEVER else ""
        return f"That state {fate}{value}."
    best = best_optimal_move(truth, node)
    if best is None:
        return "No move that it tried from there is known to be optimal."
    return f"From there, the optimal {show_move(best[1])} {_what_became_of(run, node, *best)}."


def _what_became_of(run: Run, node: Node, rank: int, move: Move) -> str:
    real = apply_move(node.state, move)
    if run.answerer.outputs["world"].get((node.state, move), real) != real:
        return "was predicted wrongly by the world model"
    if node.priors is None:
        return "was not played"
    prior = node.priors.probabilities[rank]
    return f"was not followed: the policy ranked it {rank + 1} of {len(node.priors)}, with P {prior:.2f}"
