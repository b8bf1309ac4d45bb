"""The choice among one node's moves, with the figures that the search had when it made it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import NamedTuple, Self

from ...engine.guides.priors import Priors
from ...engine.puzzle.protocol import Move
from ...engine.search.events import Phase
from ...engine.search.puct import Puct
from ...engine.search.rule import Edge, Rule
from ...engine.search.tree import Node
from .session import Session

_MOST_JUDGED = 200
"""Up to this many moves, each one is held up to the truth. Beyond it, only the solver's own first move is found."""


class Option(NamedTuple):
    """One of a node's moves."""

    rank: int
    move: Move
    child: Node | None
    prior: float | None
    edge: Edge | None
    """Its scores, if the search has a rule for choosing."""


@dataclass(frozen=True)
class Choice:
    session: Session
    node: Node
    chosen: Node | None
    """The child that the path on screen goes through."""
    rule: Rule | None
    """None if the node's moves have no scores yet."""
    when: int
    is_past: bool
    """Whether `when` is this step's selection, before its backup changed the figures."""

    @classmethod
    def at(cls, session: Session, node: Node, chosen: Node | None) -> Self:
        rule, when = session.tree.rule, session.when
        selected = session.selection_time if chosen else None
        is_past = False
        if rule and selected is not None and rule.headings(node, selected):
            when, is_past = selected, True
        if rule and not rule.headings(node, when):
            rule = None
        if isinstance(rule, Puct) and session.preview is not None:
            rule = replace(rule, c=session.preview)
        return cls(session, node, chosen, rule, when, is_past)

    @property
    def priors(self) -> Priors | None:
        """The policy's answer, if it has been asked by now."""
        is_asked = self.node.expanded_at <= self.session.when and bool(self.node.priors)
        return self.node.priors if is_asked else None

    @property
    def headings(self) -> tuple[str, str, str] | None:
        return self.rule.headings(self.node, self.when) if self.rule else None

    @cached_property
    def legal_count(self) -> int:
        return len(self.session.problem.moves(self.node.state))

    @property
    def option_count(self) -> int:
        return len(self.priors) if self.priors else self.legal_count

    def options(self) -> Iterator[Option]:
        """Yield the moves, best first by the rule's score, or else by the prior."""
        node, priors = self.node, self.priors
        if self.rule and priors:
            legal = priors.legal
            for edge in self.rule.edges(node, self.when):
                yield Option(edge.rank, legal[priors.order[edge.rank]], edge.child, edge.prior, edge)
            return
        moves = priors.moves() if priors else self.session.problem.moves(node.state)
        for rank, move in enumerate(moves):
            prior = priors.probabilities[rank] if priors else None
            yield Option(rank, move, node.child_by_rank(rank, self.session.when), prior, None)

    def is_chosen(self, option: Option) -> bool:
        return self.chosen is not None and option.move == self.chosen.move

    def is_optimal(self, move: Move) -> bool | None:
        if self.session.distance(self.node) is None:
            return False  # no plan leads from an impossible state
        return self.session.truth.is_optimal(self.node.state, move)

    @property
    def judges_every_move(self) -> bool:
        return self.session.truth.complete and self.option_count <= _MOST_JUDGED

    @cached_property
    def optimal_moves(self) -> set[Move]:
        """The moves that are known to be optimal: all of them, or at least one on a large problem once it is proven."""
        session, state = self.session, self.node.state
        if session.distance(self.node) is None or session.problem.solver is None:
            return set()
        if self.judges_every_move:
            moves = self.priors.moves() if self.priors else session.problem.moves(state)
            return {move for move in moves if session.truth.is_optimal(state, move)}
        solution = session.truth.solution(state)
        is_proven = solution is not None and solution.lower_bound == solution.upper_bound
        return set(islice(solution.plan, 1)) if solution and is_proven else set()

    def taken_and_rival(self) -> list[Option]:
        """Give the chosen move and the best other, or the two best if none was chosen."""
        leaders = list(islice(self.options(), 2))
        if self.chosen is None or (leaders and self.is_chosen(leaders[0])):
            return leaders
        taken = [option for option in self.options() if self.is_chosen(option)]
        return taken + leaders[:1]


class Update(NamedTuple):
    """What a backup did to one node. A mean is None before the first visit."""

    node: Node
    visits: int
    """After the backup."""
    mean_before: float | None
    mean_after: float


def updates_in_step(session: Session) -> list[Update]:
    """Give what the step on screen has backed up so far, from its leaf up to the root."""
    timeline = session.timeline
    for when in range(timeline.step_times(session.step).start, session.when + 1):
        event = timeline.events[when]
        if event.phase is Phase.BACK_UP:
            return list(filter(None, (_update(node, when) for node in event.node.upwards())))
    return []


def _update(node: Node, when: int) -> Update | None:
    visits_before, total_before = node.statistics_at(when - 1)
    visits, total = node.statistics_at(when)
    if visits != visits_before + 1:
        return None
    return Update(node, visits, total_before / visits_before if visits_before else None, total / visits)
