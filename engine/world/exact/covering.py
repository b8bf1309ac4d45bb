"""Lower bounds and proofs from HiGHS: hit every cycle, adding a cycle only once a solution is found to miss it."""

import math
from collections.abc import Callable, Iterable, Sequence

import highspy
import numpy as np

from .digraph import Digraph, bit_set, members

_SLACK = 1e-4
"""Well above HiGHS's tolerances, and far below the step between two whole numbers."""
_LENGTH_COST = 1e-4
"""Makes the shorter of two equally light cycles win; short cycles are the stronger constraints."""
_OPTIONS: dict[str, bool | int | float] = {"threads": 1, "mip_rel_gap": 0.0}


class Covering:
    """A relaxation of the feedback vertex set problem, so whatever bound it proves is a true one."""

    def __init__(self, graph: Digraph, stop: Callable[[], bool]) -> None:
        self.graph, self.stop = graph, stop
        self.vertices = list(graph.after)
        self._column = {vertex: column for column, vertex in enumerate(self.vertices)}
        self._rows: set[int] = set()
        self._highs = highs = highspy.Highs()
        highs.silent()
        for option, value in _OPTIONS.items():
            highs.setOptionValue(option, value)
        size = len(self.vertices)
        highs.addVars(size, np.zeros(size), np.ones(size))
        highs.changeColsCost(size, np.arange(size, dtype=np.int32), np.ones(size))
        highs.cbSimplexInterrupt.subscribe(self._poll)
        highs.cbMipInterrupt.subscribe(self._poll)
        self._found: list[list[float]] = []
        highs.cbMipSolution.subscribe(lambda event: self._found.append(list(event.data_out.mip_solution)))
        for vertex in self.vertices:
            for other in members(0 if stop() else graph.mutual(vertex)):
                clique = self._clique(vertex, other)
                self._require(clique, len(clique) - 1)

    def _poll(self, event: highspy.HighsCallbackEvent) -> None:
        event.interrupt(self.stop())

    def _clique(self, *vertices: int) -> list[int]:
        """Of vertices that all wait for each other, only one can be spared."""
        mutual, clique = self.graph.mutual, list(vertices)
        common = mutual(clique[0]) & mutual(clique[1])
        while common:
            clique.append(max(((mutual(vertex) & common).bit_count(), vertex) for vertex in members(common))[1])
            common &= mutual(clique[-1])
        return clique

    def _require(self, vertices: Sequence[int], at_least: int = 1) -> bool:
        """Whether the constraint is new."""
        if (row := bit_set(vertices)) in self._rows:
            return False
        self._rows.add(row)
        columns = np.array([self._column[vertex] for vertex in vertices], np.int32)
        self._highs.addRow(at_least, highspy.kHighsInf, len(columns), columns, np.ones(len(columns)))
        return True

    def add_missed_cycles(self, shares: Iterable[float], limit: float = 0.999) -> int:
        """Add, through each vertex, the cycle that has the least of the given solution on it. Returns how many."""
        weight = {vertex: max(share, 0) + _LENGTH_COST for vertex, share in zip(self.vertices, shares, strict=True)}
        light = bit_set(vertex for vertex in self.vertices if weight[vertex] < limit)
        cycles = (
            self.graph.lightest_cycle(vertex, light, weight, limit) for vertex in members(light) if not self.stop()
        )
        return sum(self._require(cycle) for cycle in cycles if cycle)

    def rounded(self, shares: Sequence[float]) -> list[int]:
        """A true feedback set that resembles a solution of the relaxation."""
        return self.graph.greedy_feedback_set(sorted(self.vertices, key=lambda vertex: shares[self._column[vertex]]))

    def solve_fractional(self) -> tuple[int, list[float]] | None:
        """A lower bound and each vertex's share, or None if stopped."""
        self._highs.run()
        if self._highs.getModelStatus() != highspy.HighsModelStatus.kOptimal:
            return None
        return math.ceil(self._highs.getObjectiveValue() - _SLACK), list(self._highs.getSolution().col_value)

    def solve_whole(self, below: int) -> tuple[int, list[list[float]]] | None:
        """A lower bound of at most `below`, and the whole solutions met on the way to it. None if stopped."""
        highs, size = self._highs, len(self.vertices)
        highs.changeColsIntegrality(size, np.arange(size, dtype=np.int32), np.ones(size, np.uint8))
        highs.setOptionValue("objective_bound", below - 0.5)
        self._found.clear()
        highs.run()
        match highs.getModelStatus():
            case highspy.HighsModelStatus.kOptimal:
                optimum = round(highs.getObjectiveValue())
                return min(optimum, below), [*self._found, list(highs.getSolution().col_value)]
            case highspy.HighsModelStatus.kInfeasible:  # nothing is left under the objective bound
                return below, []
        return None
