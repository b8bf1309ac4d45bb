"""A minimum feedback vertex set, as a stream of ever tighter bounds."""

from collections.abc import Callable, Iterator
from itertools import count
from typing import NamedTuple

from .annealing import anneal
from .branching import smallest_feedback_set
from .digraph import Digraph

Stop = Callable[[], bool]
BRANCHING_SIZE = 32


class Progress(NamedTuple):
    best: list[int]
    """A set that breaks every cycle."""
    lower_bound: int


def narrow_down(graph: Digraph, stop: Stop) -> Iterator[Progress]:
    """The first answer is quick. The last is optimal, unless `stop` turned true. Consumes the graph."""
    taken = graph.reduce()
    if len(graph) <= BRANCHING_SIZE:
        best = taken + (smallest_feedback_set(graph, len(graph)) or [] if graph else [])
        yield Progress(best, len(best))
        return
    best, lower_bound = list(graph.after), 0
    for candidate, bound in _attempts(graph, stop, lambda: len(best)):
        if len(candidate) < len(best) or bound > lower_bound:
            best, lower_bound = min(best, candidate, key=len), max(lower_bound, bound)
            yield Progress(taken + best, len(taken) + lower_bound)
        if lower_bound == len(best) or stop():
            return


def _attempts(graph: Digraph, stop: Stop, best_size: Callable[[], int]) -> Iterator[Progress]:
    """Feedback sets and lower bounds, from the cheapest method to the dearest."""
    yield Progress(graph.greedy_feedback_set(sorted(graph.after, key=graph.traffic)), max(1, graph.disjoint_pairs()))

    from .covering import Covering  # small problems never pay for importing HiGHS

    covering = Covering(graph, stop)
    while relaxed := covering.solve_fractional():
        bound, shares = relaxed
        yield Progress(covering.rounded(shares), bound)
        if not covering.add_missed_cycles(shares):
            covering.add_missed_cycles(shares, limit=2)
            break

    for seed in count():
        if best_size() > bound + 1:
            for best in anneal(graph, sweeps=len(graph) * min(4, 1 + seed), seed=seed) if seed < 2 else ():
                yield Progress(best, 0)
        if not (whole := covering.solve_whole(below=best_size())):
            return
        bound, found = whole
        yield Progress(list(graph.after), bound)
        for shares in found:
            yield Progress(covering.rounded(shares), bound)
            covering.add_missed_cycles(shares)
