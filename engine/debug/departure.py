"""Where a finished run left the last optimal path, and why."""

from typing import NamedTuple

from ..puzzle.distance import DEAD_END
from ..puzzle.protocol import Move
from ..run.driver import Run
from ..run.truth import Truth
from ..search.dfs import CutOff
from ..search.mpc import Acted
from ..search.tree import NEVER, Fate, Node
from ..wording import count
from .mistakes import best_optimal_move, has_no_proposal, is_mispredicted

_MOVES_SHOWN = 6


class Departure(NamedTuple):
    sentence: str
    node: Node
    """The last node on a shortest plan. For a search that replans, it may be the first real move off one."""
    when: int


def did_its_best(run: Run, truth: Truth) -> bool:
    """Say whether it is proven that no run could do better: the plan is a shortest one, or there is no plan."""
    assert run.result is not None
    if run.result.plan is None:
        return truth.optimum == DEAD_END
    return run.result.proven or len(run.result.plan) == truth.optimum.low


def find_departure(run: Run, truth: Truth) -> Departure | None:
    """Give None if no run could do better."""
    if did_its_best(run, truth):
        return None
    if wasted := _first_wasted_real_move(run, truth):
        return wasted

    started = run.timeline.trees.at(len(run.timeline.events))
    assert started is not None
    node = _deepest_optimal(started.node, truth)
    when = next(time for time in (node.closed_at, node.expanded_at, node.valued_at, node.born) if time != NEVER)

    opening = "It was" if truth.complete else "As far as could be proven, it was"
    how_far = _how_far(run, [*started.executed, *node.plan()])
    sentence = f"{opening} on a shortest plan {how_far}, until step {run.timeline.step_at(when)}."
    return Departure(f"{sentence} {_why_not_further(run, truth, node)}", node, when)


def _first_wasted_real_move(run: Run, truth: Truth) -> Departure | None:
    if not run.settings.info.replans:
        return None
    for when, event in enumerate(run.timeline.events):
        node = event.node
        if isinstance(event, Acted) and node.parent and truth.is_optimal(node.parent.state, node.move) is False:
            made = f"At step {run.timeline.step_at(when)} it made {node.move_name} for real"
            return Departure(f"{made}, which is not optimal.", node, when)
    return None


def _deepest_optimal(root: Node, truth: Truth) -> Node:
    """Find the deepest node that is really reached by optimal moves alone. Among equals, the longest lived."""
    deepest = root
    waiting = [root]
    while waiting:
        node = waiting.pop()
        deepest = max(deepest, node, key=lambda each: (each.depth, each.closed_at, each.visits))
        for child in node.children:
            if not is_mispredicted(child) and truth.is_optimal(node.state, child.move):
                waiting.append(child)
    return deepest


def _how_far(run: Run, moves: list[Move]) -> str:
    if not moves:
        return "only at its root"
    names = [run.problem.show_move(move) for move in moves[-_MOVES_SHOWN:]]
    if len(moves) > _MOVES_SHOWN:
        names.insert(0, "…")
    return f"for {count(len(moves), 'move')} ({' '.join(names)})"


def _why_not_further(run: Run, truth: Truth, node: Node) -> str:
    distance = truth.distance(node.state)
    if run.problem.is_goal(node.state) and run.is_replay:
        return "That state is the goal, but no right answer followed."
    if run.problem.is_goal(node.state):
        return "That state is the goal, but the search ended without taking it."

    if node.fate is Fate.PRUNED and isinstance(cut := run.timeline.events[node.closed_at], CutOff):
        root = node.path()[0]
        if cut.limit == run.settings.options.max_depth:
            origin = "which is the depth limit"
        else:
            origin = f"set from the start's value ({root.value:.1f}, truly {truth.distance(root.state)})"
        figures = f"g {node.depth} + value {node.value:.1f} (truly {distance})"
        return f"That state was pruned: {figures} is over the limit of {cut.limit:.1f}, {origin}."

    if node.fate or (node.expanded_at == NEVER and not node.children):
        fate = f"was closed ({node.fate})" if node.fate else "was never expanded"
        if node.valued_at == NEVER:
            return f"That state {fate}."
        source = "you set its value to" if node.state in run.edits.values else "the value said"
        return f"That state {fate}: {source} {node.value:.1f}, and the truth is {distance}."

    if node.state in run.edits.moves:
        return f"From there, you forced {run.problem.show_move(run.edits.moves[node.state])}."
    if has_no_proposal(node):
        return "From there, the policy proposed no legal move."
    best = best_optimal_move(truth, node)
    if best is None:
        return "No move that it tried from there is known to be optimal."
    rank, move = best
    return f"From there, the optimal {run.problem.show_move(move)} {_what_became_of(run, node, rank, move)}."


def _what_became_of(run: Run, node: Node, rank: int, move: Move) -> str:
    real = run.problem.apply(node.state, move)
    if run.answerer.outputs["world"].get((node.state, move), real) != real:
        return "was predicted wrongly by the world model"
    if node.priors is None:
        return "was not followed"
    prior = node.priors.probabilities[rank]
    equals = node.priors.probabilities.count(prior) - 1
    ranked = f"the policy ranked it {rank + 1} of {len(node.priors)}, with P {prior:.2f}"
    if equals:
        ranked += f", level with {count(equals, 'other')}"
    return f"was not followed: {ranked}"
