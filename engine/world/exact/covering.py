"""Lower bounds and proofs from HiGHS: hit every cycle, adding a cycle only once a solution is found to miss it."""

import math
from collections.abc import Callable, Iterable, Sequence

import highspy
import numpy as np

from ...errors import Interrupted, PartError
from .digraph import Digraph, bit_set, members
from .highs import StoppableHighs

_SLACK = 1e-4
"""Well above HiGHS's tolerances, and far below the step between two whole numbers."""
_LENGTH_COST = 1e-4
"""Makes the shorter of two equally light cycles win; short cycles are the stronger constraints."""
_OPTIONS: dict[str, bool | int | float] = {"threads": 1, "mip_rel_gap": 0.0}


class Covering:
    """A relaxation of the feedback vertex set problem, so whatever bound it proves is a true one.

    Its methods raise Interrupted when `stop` turns true. It must not be used after that.
    """

    def __init__(self, graph: Digraph, stop: Callable[[], bool]) -> None:
        self.graph, self.stop = graph, stop
        self.vertices = list(graph.after)
        self._column = {vertex: column for column, vertex in enumerate(self.vertices)}
        self._rows: set[int] = set()
        self._solver = StoppableHighs(stop)
        self._highs = highs = self._solver.model
        highs.silent()
        for option, value in _OPTIONS.items():
            highs.setOptionValue(option, value)
        size = len(self.vertices)
        highs.addVars(size, np.zeros(size), np.ones(size))
        highs.changeColsCost(size, np.arange(size, dtype=np.int32), np.ones(size))
        found: list[list[float]] = []
        highs.cbMipSolution.subscribe(lambda event: found.append(list(event.data_out.mip_solution)))
        self._found = found
        for vertex in self.vertices:
            for other in members(graph.mutual(vertex)):
                self._check_stop()
                clique = self._clique(vertex, other)
                self._require(clique, len(clique) - 1)

    def _check_stop(self) -> None:
        if self.stop():
            raise Interrupted

    def _clique(self, *vertices: int) -> list[int]:
        """Grow a group of vertices that all wait for each other. Only one of them can be spared."""
        mutual, clique = self.graph.mutual, list(vertices)
        common = mutual(clique[0]) & mutual(clique[1])
        while common:
            clique.append(max(((mutual(vertex) & common).bit_count(), vertex) for vertex in members(common))[1])
            common &= mutual(clique[-1])
        return clique

    def _require(self, vertices: Sequence[int], at_least: int = 1) -> bool:
        """Require so many of the vertices to be in the set. Returns whether that is a new constraint."""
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
        added = 0
        for vertex in members(light):
            self._check_stop()
            cycle = self.graph.lightest_cycle(vertex, light, weight, limit)
            if cycle and self._require(cycle):
                added += 1
        return added

    def rounded(self, shares: Sequence[float]) -> list[int]:
        """A true feedback set that resembles a solution of the relaxation."""
        return self.graph.greedy_feedback_set(sorted(self.vertices, key=lambda vertex: shares[self._column[vertex]]))

    def solve_fractional(self) -> tuple[int, list[float]]:
        """A lower bound, and each vertex's share."""
        if (status := self._solver.run()) != highspy.HighsModelStatus.kOptimal:
            raise self._failure(status)
        return math.ceil(self._highs.getObjectiveValue() - _SLACK), list(self._highs.getSolution().col_value)

    def solve_whole(self, below: int) -> tuple[int, list[list[float]]]:
        """A lower bound of at most `below`, and the whole solutions met on the way to it."""
        highs, size = self._highs, len(self.vertices)
        highs.changeColsIntegrality(size, np.arange(size, dtype=np.int32), np.ones(size, np.uint8))
        highs.setOptionValue("objective_bound", below - 0.5)
        self._found.clear()
        match self._solver.run():
            case highspy.HighsModelStatus.kOptimal:
                optimum = round(highs.getObjectiveValue())
                return min(optimum, below), [*self._found, list(highs.getSolution().col_value)]
            case highspy.HighsModelStatus.kInfeasible:  # nothing is left under the objective bound
                return below, []
            case status:
                raise self._failure(status)

    def _failure(self, status: highspy.HighsModelStatus) -> PartError:
        return PartError(f"the exact solver failed: HiGHS ended with {self._highs.modelStatusToString(status)!r}")
