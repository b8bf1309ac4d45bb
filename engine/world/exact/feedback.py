"""A minimum feedback vertex set, as a stream of ever tighter bounds."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import count
from typing import NamedTuple

from ...errors import Interrupted
from ...stopping import Stop
from .annealing import anneal
from .branching import smallest_feedback_set
from .digraph import Digraph
lazy from .covering import Covering  # small problems never pay for importing HiGHS

BRANCHING_SIZE = 32
_ANNEALINGS = 2


class Progress(NamedTuple):
    best: list[int]
    """A set that breaks every cycle."""
    lower_bound: int

    @property
    def gap(self) -> int:
        return len(self.best) - self.lower_bound


def narrow_down(graph: Digraph, stop: Stop) -> Iterator[Progress]:
    """Yield ever tighter bounds. The first answer is quick. The last is optimal, unless `stop` turned true.

    Consumes the graph.
    """
    taken = graph.reduce()
    if len(graph) <= BRANCHING_SIZE:
        if graph:
            taken += smallest_feedback_set(graph, len(graph)) or []
        yield Progress(taken, len(taken))
        return
    record = Progress(list(graph.after), 0)

    def current() -> Progress:
        return record

    for best, lower_bound in _attempts(graph, stop, current):
        better = Progress(min(record.best, best, key=len), max(record.lower_bound, lower_bound))
        if better != record:
            record = better
            yield Progress(taken + record.best, len(taken) + record.lower_bound)
        if record.gap == 0 or stop():
            return


def _attempts(graph: Digraph, stop: Stop, record: Callable[[], Progress]) -> Iterator[Progress]:
    """Feedback sets and lower bounds, from the cheapest method to the dearest."""
    quietest_first = sorted(graph.after, key=graph.traffic)
    yield Progress(graph.greedy_feedback_set(quietest_first), max(1, graph.disjoint_pairs()))

    with suppress(Interrupted):
        yield from _attempts_with_highs(graph, Covering(graph, stop), record)


def _attempts_with_highs(graph: Digraph, covering: Covering, record: Callable[[], Progress]) -> Iterator[Progress]:
    """Solve the relaxation until it misses no cycle, then ask for whole solutions."""
    while True:
        bound, shares = covering.solve_fractional()
        yield Progress(covering.rounded(shares), bound)
        if not covering.add_missed_cycles(shares):
            covering.add_missed_cycles(shares, limit=2)  # whole solutions are likely to miss these
            break

    for attempt in count():
        if attempt < _ANNEALINGS and record().gap > 1:
            for best in anneal(graph, sweeps=len(graph) * (1 + attempt), seed=attempt):
                yield Progress(best, 0)
        bound, found = covering.solve_whole(below=len(record().best))
        yield Progress(record().best, bound)
        for shares in found:
            yield Progress(covering.rounded(shares), bound)
            covering.add_missed_cycles(shares)
