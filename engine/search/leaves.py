"""The frontier of a Monte Carlo search: its leaves, by how close each is to being chosen.

A simulation takes the best move at every level, so a leaf is chosen only if its path wins at all of them. The gap of a
leaf is the sum of the margins by which its path loses. The leaf with no gap is where the next simulation ends.
"""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

from .frontier import NEXT, Candidate
from .rule import Edge, Rule
from .tree import Node


class _Loss(NamedTuple):
    """A level at which a path does not take the best move."""

    margin: float
    node: Node
    winner: Edge


class _Path(NamedTuple):
    """How a path from the root has fared so far."""

    gap: float = 0.0
    places_behind: int = 0
    """The sum of its moves' places, counted from 0. It orders paths that lose only by ties."""
    worst: _Loss | None = None


class _Choice(NamedTuple):
    """One of a node's moves, with what is needed to go on to the node's next best."""

    node: Node
    above: _Path
    winner: Edge
    edge: Edge
    place: int
    later_edges: Iterator[Edge]

    def path(self) -> _Path:
        if self.place == 0:
            return self.above
        is_tie = self.edge.score == self.winner.score  # both may be infinite
        margin = 0.0 if is_tie else self.winner.score - self.edge.score
        worst = self.above.worst
        if worst is None or margin > worst.margin:
            worst = _Loss(margin, self.node, self.winner)
        return _Path(self.above.gap + margin, self.above.places_behind + self.place, worst)


@dataclass(frozen=True, slots=True)
class Leaves:
    root: Node
    rule: Rule
    revisits_closed: bool = True
    """Whether a simulation may choose a closed node again."""
    score_name = "gap"
    caption = "leaves, closest first"

    def candidates(self, when: int) -> Iterator[Candidate]:
        if self.root.fate_at(when):
            return
        if not self.rule.headings(self.root, when):
            yield Candidate(None, None, self.root, None, NEXT)
            return

        # A best-first search over paths. Each node offers one move at a time, and its next when that is taken.
        waiting: list[tuple[float, int, int, _Path, _Choice]] = []
        arrivals = count()

        def offer(choice: _Choice) -> None:
            path = choice.path()
            heapq.heappush(waiting, (path.gap, path.places_behind, next(arrivals), path, choice))

        def enter(node: Node, path: _Path) -> None:
            edges = self.rule.edges(node, when)
            if winner := next(edges, None):
                offer(_Choice(node, path, winner, winner, 0, edges))

        enter(self.root, _Path())
        while waiting:
            *_, path, choice = heapq.heappop(waiting)
            if following := next(choice.later_edges, None):
                offer(choice._replace(edge=following, place=choice.place + 1))

            child = choice.edge.child
            is_closed = child is not None and child.fate_at(when) is not None
            if child and not is_closed and self.rule.headings(child, when):
                enter(child, path)
            elif not is_closed or (path.worst is None and self.revisits_closed):
                yield _candidate(choice, path, when)


def _candidate(choice: _Choice, path: _Path, when: int) -> Candidate:
    node, child = choice.node, choice.edge.child
    assert node.priors is not None
    move = node.priors.move(choice.edge.rank)
    if path.worst is None:
        fate = child.fate_at(when) if child else None
        return Candidate(node, move, child, 0.0, NEXT, f"again, though closed ({fate})" if fate else "")

    margin, where, winner = path.worst
    assert where.priors is not None
    rival = where.puzzle.show_move(where.priors.move(winner.rank))
    verb = "loses to" if margin else "ties with"
    return Candidate(node, move, child, path.gap, note=f"{verb} {rival} at depth {where.depth + 1}")
