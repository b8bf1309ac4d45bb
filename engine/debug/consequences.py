"""Which of a run's mistakes cost it a shortest plan. Most mistakes do not: the search recovers, or never goes that way.

A mistake counts as decisive if it ended the last optimal path, or if the plan that the run ended with follows it.
"""

from collections.abc import Iterator
from typing import NamedTuple

from ..errors import Interrupted
from ..run.driver import Run
from ..run.truth import Truth
from ..search.mpc import Acted
from ..search.tree import NEVER, Fate, Node
from ..stopping import Stop, never
from .departure import find_departure
from .mistakes import Kind, Mistake, best_optimal_move, is_mispredicted, mistakes_at, prediction_mistake


class Decisive(NamedTuple):
    when: int
    mistake: Mistake


def decisive_mistakes(run: Run, truth: Truth, stop: Stop = never) -> list[Decisive]:
    """Find the decisive mistakes of a finished run, in order of time. There are none if it found a shortest plan.

    Raises Interrupted if `stop` turns true.
    """
    departure = find_departure(run, truth)
    if departure is None:
        return []
    judge = _Judge(run, truth)
    found: list[Decisive] = []
    if not isinstance(run.timeline.events[departure.when], Acted):
        found += judge.what_ended(departure.node)
    for node in _followed(run, truth):
        if stop():
            raise Interrupted
        found += judge.what_led_to(node)
    return sorted(dict.fromkeys(found), key=lambda each: each.when)


def _followed(run: Run, truth: Truth) -> Iterator[Node]:
    """Yield the nodes of the plan that the run ended with, or of each plan that led to a wasted real move."""
    assert run.result is not None
    if run.settings.info.replans:
        for event in run.timeline.events:
            if isinstance(event, Acted) and _is_wasted(truth, event.node):
                yield from event.plan_end.path()
    elif run.result.attempted:
        yield from run.timeline.events[-1].node.path()


def _is_wasted(truth: Truth, node: Node) -> bool:
    return node.parent is not None and truth.is_optimal(node.parent.state, node.move) is False


class _Judge:
    def __init__(self, run: Run, truth: Truth) -> None:
        self.run = run
        self.truth = truth

    def what_ended(self, last: Node) -> Iterator[Decisive]:
        """Yield the mistakes that kept the search from going on from the last node on a shortest plan."""
        if last.fate is Fate.PRUNED:
            yield from self._of_kind(Kind.PRUNE, last.closed_at)
        if last.expanded_at == NEVER or last.fate:
            yield from self._siblings_preferred_to(last)
            return

        if best := best_optimal_move(self.truth, last):
            _, move = best
            real = self.run.problem.apply(last.state, move)
            predicted = self.run.answerer.outputs["world"].get((last.state, move), real)
            if predicted != real:
                child = next((child for child in last.children if child.move == move), None)
                when = child.born if child else last.expanded_at
                yield Decisive(when, prediction_mistake(last, move, predicted, child or last))
                return
        yield from self._of_kind(Kind.POLICY, last.expanded_at)
        for child in last.children:  # a plan that the policy wrote has its mistakes on the moves themselves
            yield from (each for each in self._of_kind(Kind.POLICY, child.born) if each.mistake.node is child)

    def what_led_to(self, node: Node) -> Iterator[Decisive]:
        """Yield the mistakes that put this node in a plan."""
        parent = node.parent
        if parent is None:
            return
        if is_mispredicted(node):
            yield Decisive(node.born, prediction_mistake(parent, node.move, node.state, node))
            return
        if not _is_wasted(self.truth, node):
            return

        if parent.priors is None:
            yield from (each for each in self._of_kind(Kind.POLICY, node.born) if each.mistake.node is node)
        elif node.rank == 0 and self._policy_chose_among_moves_of(parent):
            yield from self._of_kind(Kind.POLICY, parent.expanded_at)
        yield from (each for each in self._misorderings_below(parent) if each.mistake.node is node)

    def _policy_chose_among_moves_of(self, node: Node) -> bool:
        """Say whether the priors mattered here. They do not if the value alone chose, and saw an optimal move."""
        started = self.run.timeline.trees.at(node.born)
        if started is None or started.rule or "value" not in self.run.settings.roles:
            return True
        return not any(self.truth.is_optimal(node.state, child.move) for child in node.children)

    def _siblings_preferred_to(self, node: Node) -> Iterator[Decisive]:
        if node.parent and node.valued_at != NEVER:
            yield from (each for each in self._misorderings_below(node.parent) if each.mistake.node.value < node.value)

    def _misorderings_below(self, parent: Node) -> Iterator[Decisive]:
        for when in dict.fromkeys(child.valued_at for child in parent.children):
            yield from (each for each in self._of_kind(Kind.VALUE, when) if each.mistake.node.parent is parent)

    def _of_kind(self, kind: Kind, when: int) -> list[Decisive]:
        if when == NEVER:
            return []
        return [Decisive(when, mistake) for mistake in mistakes_at(self.run, self.truth, when) if mistake.kind is kind]
