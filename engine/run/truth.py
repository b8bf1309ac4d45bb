"""The truth about a problem's states. It is computed on demand, outside the search, and never fed back to it.

There are four kinds of answer: bounds (which may meet), a dead end, unknown, and None for an impossible state.
"""

import threading
import time
from collections.abc import Callable
from functools import cache, cached_property
from typing import Any

from ..guides.protocols import Unreadable
from ..puzzle.distance import DEAD_END, ENDLESS, UNKNOWN, Distance
from ..puzzle.exploration import Explorer
from ..puzzle.protocol import Move, Puzzle, Solution, Solver, State
from ..puzzle.solving import best_solution
from ..stopping import Stop

_CACHE_CELLS = 4_000_000
"""The most states to remember, times the problem's size."""
_SECONDS_A_PROOF = 0.25
_UNASKED = sentinel("_UNASKED")


class Truth:
    """Gives true distances at once. On a large problem they may be bounds, which `refine` tightens in another thread.

    With `stop` it is for work in the background: it spends a moment on proving each distance, until `stop` turns true.
    """

    def __init__(self, problem: Puzzle, stop: Stop | None = None) -> None:
        self.problem = problem
        self._stop = stop
        self._known: dict[State, Distance | None] = {}
        self._solutions: dict[State, Solution] = {}
        self._wanted: dict[State, None] = {}
        self._explained: State | None = None
        self._lock = threading.Lock()

    @cached_property
    def _solver(self) -> Solver | None:
        """An explorer's one proof is of every state and may take seconds, so it waits for the first question."""
        solver = self.problem.solver
        if self._stop and isinstance(solver, Explorer):
            solver.explore(self.problem.start, self._stop)
        return solver

    @cached_property
    def instant(self) -> bool:
        """Whether the first answer is the last: there is nothing to refine."""
        return self._solver is None or self._solver.instant

    @cached_property
    def complete(self) -> bool:
        """Whether every possible state's distance is known exactly."""
        return self._solver is not None and self.instant

    @property
    def optimum(self) -> Distance:
        """The length of a shortest plan."""
        distance = self.distance(self.problem.start)
        assert distance is not None
        return distance

    def distance(self, state: State, parent: State | None = None) -> Distance | None:
        """Give what is known of the distance, or None if the state is impossible.

        `parent` is a state from which one legal move really leads here. Its bounds may help.
        """
        known = self._known.get(state, _UNASKED)
        is_new = known is _UNASKED
        if known is _UNASKED:
            known = self._remember_first_bounds(state)
        if known is None or known.is_settled or self.instant:
            return known

        if parent is not None and parent != state and (near := self.distance(parent)):
            known = self._tighten(state, self._one_move_from(near, parent, state))
        if known.is_settled:
            return known
        if self._stop is None:
            self._wanted[state] = None
        elif is_new and not self._stop():
            known = self._tighten(state, self._try_to_prove(state, self._stop))
        return known

    def is_optimal(self, state: State, move: Move) -> bool | None:
        """Say whether a legal move begins a shortest plan. None if the state is impossible or that is not known."""
        if self._solver is None or not (self._known.get(state) or self.problem.is_possible(state)):
            return None
        child = self.problem.apply(state, move)
        if isinstance(child, Unreadable):  # a trace made an illegal move
            return None
        least_change, most_change = self._solver.change(state, child)
        if most_change < 0:
            return True
        if least_change >= 0:
            return False

        before, after = self.distance(state), self.distance(child, state)
        assert before is not None
        assert after is not None
        if after.high < before.low:
            return True
        if after.low >= before.high:
            return False
        return None  # the bounds overlap

    def solution(self, state: State) -> Any:
        """Give the best solution so far for a possible state, or None if there is none yet."""
        if self.complete:
            return best_solution(self.problem, state)
        self._explained = state
        if not self.is_settled(state):
            self._wanted[state] = None
        return self._solutions.get(state)

    def is_settled(self, state: State) -> bool:
        """Say whether refining the state would add nothing."""
        known = self._known.get(state)
        lacks_solution = state == self._explained and state not in self._solutions
        return known is not None and known.is_settled and not lacks_solution

    def take_wanted(self) -> list[State]:
        """Give the states that were asked about since the last call and are not known exactly."""
        wanted, self._wanted = self._wanted, {}
        return list(wanted)

    def refine(self, state: State, stop: Stop, on_progress: Callable[[], None]) -> None:
        """Tighten a possible state's bounds, until they meet or `stop` turns true."""
        assert self._solver is not None
        for solution in self._solver.solutions(state, stop):
            bounds = Distance(solution.lower_bound, solution.upper_bound)
            best = self._solutions.get(state)
            if best is None or solution.upper_bound < best.upper_bound or bounds.is_settled:
                self._solutions[state] = solution
            self._tighten(state, bounds)
            on_progress()
        if state == self.problem.start and bounds.exact is not None:
            self._learn_along(solution, stop)
            on_progress()

    def _learn_along(self, shortest: Solution, stop: Stop) -> None:
        """Note the distance of every state on a shortest plan from the start."""
        state = self.problem.start
        for made, move in enumerate(shortest.plan, 1):
            if stop():
                return
            state = self.problem.apply(state, move)
            self._tighten(state, _exactly(shortest.lower_bound - made))

    def _remember_first_bounds(self, state: State) -> Distance | None:
        if len(self._known) * self.problem.size > _CACHE_CELLS:
            start = self.problem.start
            self._known = {start: self._known[start]} if start in self._known else {}
        bounds = self._known[state] = self._first_bounds(state)
        return bounds

    def _first_bounds(self, state: State) -> Distance | None:
        if not self.problem.is_possible(state):
            return None
        if self._solver is None:
            return _exactly(0) if self.problem.is_goal(state) else UNKNOWN
        if self._solver.instant:
            solution = best_solution(self.problem, state)
            if solution.lower_bound < solution.upper_bound:  # a world model left the part that the solver knows
                return Distance(solution.lower_bound, solution.upper_bound)
            return _exactly(solution.lower_bound)
        bounds: Distance = self._solver.bounds(state)
        return bounds

    def _try_to_prove(self, state: State, stop: Stop) -> Distance:
        deadline = time.thread_time() + _SECONDS_A_PROOF
        solution = best_solution(self.problem, state, lambda: stop() or time.thread_time() > deadline)
        return Distance(solution.lower_bound, solution.upper_bound)

    def _one_move_from(self, near: Distance, parent: State, state: State) -> Distance:
        """Give the bounds that follow from the parent's."""
        if near == DEAD_END:
            return DEAD_END
        assert self._solver is not None
        least_change, most_change = self._solver.change(parent, state)
        high = ENDLESS if ENDLESS in (near.high, most_change) else near.high + most_change
        return Distance(near.low + least_change, high)

    def _tighten(self, state: State, bounds: Distance) -> Distance:
        with self._lock:
            known = self._known.get(state) or bounds
            tighter = Distance(max(known.low, bounds.low), min(known.high, bounds.high))
            self._known[state] = tighter
        return tighter


@cache
def _exactly(moves: int) -> Distance:
    """Give one shared object for each distance, because a long run knows a great many."""
    return Distance(moves, moves)
