"""Simple ways for a search of one's own to show its choices and its scores."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from operator import attrgetter, itemgetter

from ..wording import count
from .events import Event, FrontierChanged, Phase, name_of
from .frontier import Candidate
from .rule import Edge
from .task import Task
from .tree import Node


@dataclass(slots=True)
class Chose(Event):
    """The search chose this node from among its siblings."""

    why: str = ""
    phase = Phase.SELECT
    chose_move = True

    def describe(self, when: int) -> str:
        chose = f"Chose {name_of(self.node)}"
        return f"{chose}: {self.why}." if self.why else f"{chose}."


@dataclass(frozen=True, slots=True)
class Listing:
    ranked: Sequence[tuple[Node, float]]
    score_name: str

    @property
    def caption(self) -> str:
        return f"{count(len(self.ranked), 'node')} by {self.score_name}"

    def candidates(self, when: int) -> Iterator[Candidate]:
        for node, score in self.ranked:
            yield Candidate(node.parent, node.move, node, score, node.fate_at(when) or "")


def frontier(heading: str, scores: Mapping[Node, float], *, highest_first: bool = False) -> FrontierChanged:
    """Give the message that lists these nodes in the Frontier panel, from the next event on."""
    ranked = [(node, float(score)) for node, score in scores.items()]
    ranked.sort(key=itemgetter(1), reverse=highest_first)
    return FrontierChanged(Listing(ranked, str(heading)))


class ScoreTable:
    """A `Rule` that shows the scores that the search noted: two terms for each move, and their sum.

    Give it to `Started` as its `rule`. A node's table needs the policy's priors, which `expand` asks for.
    """

    def __init__(
        self, name: str, first: str, second: str, total: str = "score", *, highest_first: bool = True, decimals: int = 2
    ) -> None:
        self.name = name
        self.decimals = decimals
        self._headings = (first, second, total)
        self._highest_first = highest_first
        self._noted: dict[Node, list[tuple[int, list[Edge]]]] = {}
        """For each node, its moves' scores at each time that they were noted."""

    def note(self, task: Task, terms: Mapping[Node, tuple[float, float]]) -> None:
        """Record the two terms of each of one node's children. They are shown from the next event on."""
        parents = {child.parent for child in terms}
        if len(parents) != 1 or (parent := parents.pop()) is None:
            raise ValueError("the scores that are noted together must be those of one node's children")
        edges = [
            Edge(child.rank, child.prior, child.visits, float(first), float(second), child)
            for child, (first, second) in terms.items()
        ]
        edges.sort(key=attrgetter("score"), reverse=self._highest_first)
        self._noted.setdefault(parent, []).append((task.tree.now, edges))

    def headings(self, node: Node, when: int) -> tuple[str, str, str] | None:
        return self._headings if node.priors and self._edges_at(node, when) else None

    def edges(self, node: Node, when: int) -> Iterator[Edge]:
        return iter(self._edges_at(node, when))

    def times_noted(self, node: Node) -> list[int]:
        return [when for when, _ in self._noted.get(node, [])]

    def _edges_at(self, node: Node, when: int) -> list[Edge]:
        history = self._noted.get(node, [])
        earlier = bisect_right(history, when, key=itemgetter(0))
        return history[earlier - 1][1] if earlier else []
