"""The mistakes of a trace's models. Values are judged only by their order, so rewards and distances both do."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ..run.truth import Truth
from ..search.events import Pruning
from ..search.frontier import Frontier
from ..search.tree import Node
from ..traces.stepping.events import Counted, Written, spell_figure
from ..traces.stepping.nodes import TracedNode
from ..traces.stepping.run import TraceRun
from .mistakes import Kind, Mistake, bad_pruning, prediction_mistake
from .review import Review


class TraceReview(Review):
    run: TraceRun

    def read_next(self) -> None:
        when = self.read
        super().read_next()
        for node in self.run.timeline.events[when].touched(when):
            if node.valued_at == when and math.isfinite(node.value) and self.distances[node.id] >= 0:
                self.valued.append(node)

    def at(self, when: int) -> list[Mistake]:
        run, truth, event = self.run, self.truth, self.run.timeline.events[when]
        if run.replay is None or not isinstance(event, Written):
            return []
        nodes = list(event.nodes)
        mistakes = [*_bad_priors(truth, _families(nodes, "prior", when), when)]
        if values := run.trace.header.values:
            mistakes += _bad_values(truth, _families(nodes, "value", when), when, -1 if values == "reward" else 1)
        if not isinstance(event, Counted) or any(node.closed_at == when for node in nodes):
            pruned = [node for node in nodes if node.closed_at == when and not run.problem.is_goal(node.state)]
            if pruned:
                mistakes += bad_pruning(run, truth, _Pruned(event.node, pruned, run), when)
        if run.trace.header.world_is_model:
            mistakes += _bad_predictions(run, [node for node in nodes if node.born == when])
        return mistakes


def _families(nodes: list[TracedNode], field: str, when: int) -> Iterator[dict[TracedNode, float]]:
    """For each of the nodes that was just given this figure, yield it for all the siblings that have one."""
    with_news = (node for node in nodes if getattr(node.source, field) is not None)
    for parent in dict.fromkeys(node.parent for node in with_news if node.given(field, when)[0] == when):
        children: Any = parent.children[: parent.child_count(when)] if parent else ()
        figures = {child: child.figure(field, when) for child in children}
        family = {child: figure for child, figure in figures.items() if figure is not None and not math.isnan(figure)}
        if len(family) > 1:
            yield family


def _is_news(field: str, when: int, *nodes: TracedNode) -> bool:
    return any(node.given(field, when)[0] == when for node in nodes)


def _bad_priors(truth: Truth, families: Iterator[dict[TracedNode, float]], when: int) -> Iterator[Mistake]:
    """No child with the highest prior is optimal, and another child is."""
    for priors in families:
        first = max(priors, key=priors.__getitem__)
        assert first.parent is not None
        state = first.parent.state
        if any(truth.is_optimal(state, child.move) is not False for child in priors if priors[child] == priors[first]):
            continue
        optimal = [child for child in priors if truth.is_optimal(state, child.move)]
        best = max(optimal, key=priors.__getitem__, default=None)
        if best and _is_news("prior", when, first, best):
            sentence = f"{first.move_name} has the highest P so far ({priors[first]:.2f}), but is not optimal"
            yield Mistake(Kind.POLICY, first, f"{sentence}; {best.move_name} is, with P {priors[best]:.2f}.")


def _bad_values(truth: Truth, families: Iterator[dict[TracedNode, float]], when: int, sign: int) -> Iterator[Mistake]:
    """The sibling with the best value is truly further from the goal than another. `sign` makes lower better."""
    for values in families:
        distances = {node: distance for node in values if (distance := truth.distance(node.state))}
        if not distances:
            continue
        liked = min(distances, key=lambda node: (sign * values[node], distances[node].low))
        nearest = min(distances, key=lambda node: (distances[node].high, sign * values[node]))
        is_misordered = distances[nearest].high < distances[liked].low and values[liked] != values[nearest]
        if is_misordered and _is_news("value", when, liked, nearest):
            preferred, passed_over = (
                f"{node.move_name} (value {spell_figure(values[node])}, truly {distances[node]} away)"
                for node in (liked, nearest)
            )
            yield Mistake(Kind.VALUE, liked, f"The value prefers {preferred} to {passed_over}.")


def _bad_predictions(run: TraceRun, born: list[TracedNode]) -> Iterator[Mistake]:
    assert run.replay is not None
    for node in born:
        real = run.replay.steps[node.id].state
        if node.parent and real is not None and real != node.state:
            yield prediction_mistake(node.parent, node.move, node.state, node)
            return


@dataclass(slots=True)
class _Pruned(Pruning):
    run: TraceRun

    def rating(self, node: Any) -> str:
        return str(node.name)

    def survivors(self, frontier: Frontier, when: int) -> Iterator[Node]:
        """Yield the leaves, and each node to which the trace later adds a child. A goal survives even if marked."""
        for node in self.run.nodes[: self.run.timeline.counters(when).nodes]:
            can_grow = node.expanded_at > when or node.children[-1].born > when
            if (can_grow and not node.fate_at(when)) or self.run.problem.is_goal(node.state):
                yield node
