"""The true distance to a goal, and a plan of that length (Gupta and Nau 1992; Slaney and Thiébaux 2001).

Every misplaced block moves once to its final place. A block moves twice, by way of the table, only to break a
deadlock, so the distance is the number of misplaced blocks plus a smallest set that breaks every deadlock.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from ...errors import Interrupted
from ...stopping import Stop, never
from ..goal import Goal
from ..state import Block, Move, State
from .deadlocks import waiting_graph
from .feedback import narrow_down
from .schedule import plan_with_detours


@dataclass(frozen=True)
class Solution:
    state: State
    goal: Goal
    misplaced: list[Block]
    detours: list[Block]
    """The blocks that visit the table on their way."""
    lower_bound: int
    """No plan has fewer moves."""

    @property
    def upper_bound(self) -> int:
        return len(self.misplaced) + len(self.detours)

    @property
    def proven(self) -> bool:
        return self.lower_bound == self.upper_bound

    @cached_property
    def plan(self) -> list[Move]:
        return plan_with_detours(self.state, self.goal, set(self.detours))


def solutions(state: State, goal: Goal, stop: Stop = never) -> Iterator[Solution]:
    """Ever better solutions. The first is quick, and the last is proven unless `stop` turned true."""
    misplaced, graph = waiting_graph(state, goal)
    for best, lower_bound in narrow_down(graph, stop):
        yield Solution(state, goal, misplaced, [misplaced[vertex] for vertex in best], len(misplaced) + lower_bound)


def solve(state: State, goal: Goal, stop: Stop = never) -> Solution:
    return deque(solutions(state, goal, stop), maxlen=1)[0]


def distance(state: State, goal: Goal, stop: Stop = never) -> int:
    """The length of a shortest plan, in moves. Raises Interrupted if `stop` turns true before it is proven."""
    solution = solve(state, goal, stop)
    if not solution.proven:
        raise Interrupted
    return solution.lower_bound
