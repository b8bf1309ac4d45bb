"""The truth about the states on screen. It is computed on demand, outside the search, and never fed back to it."""

import threading
import time
from collections.abc import Callable
from functools import cache, lru_cache
from typing import NamedTuple

from ..world.exact import Solution, Stop, solutions, solve
from ..world.problem import Problem
from ..world.state import Move, State, apply_move

INSTANT_BLOCKS = 30
"""Up to this size the exact distance is quick enough to compute while drawing."""
_CACHE_CELLS = 4_000_000
_MOMENT = 0.25


class Distance(NamedTuple):
    low: int
    high: int

    @property
    def exact(self) -> int | None:
        return self.low if self.low == self.high else None

    def __str__(self) -> str:
        return str(self.low) if self.low == self.high else f"{self.low}–{self.high}"


@cache
def _exactly(moves: int) -> Distance:
    """Shared, because a long run knows a great many."""
    return Distance(moves, moves)


class Truth:
    """Answers at once. On a large problem the answer may be bounds, which `refine` tightens from another thread.

    With `stop` it is for work in the background: it spends a moment on proving each distance, until `stop` turns true.
    """

    def __init__(self, problem: Problem, stop: Stop | None = None) -> None:
        self.problem, self._stop = problem, stop
        self.instant = len(problem.blocks) <= INSTANT_BLOCKS
        self._known: dict[State, Distance | None] = {}
        self._solutions: dict[State, Solution] = {}
        self._wanted: dict[State, None] = {}
        self._explained: State | None = None
        self._misplaced = lru_cache(maxsize=256)(problem.goal.misplaced)  # each frame asks about the same few states
        self._lock = threading.Lock()

    def distance(self, state: State, parent: State | None = None) -> Distance | None:
        """None for an impossible state. `parent` is a state one legal move away, whose bounds may help."""
        if (known := self._known.get(state, False)) is False:
            if len(self._known) * len(self.problem.blocks) > _CACHE_CELLS:
                self._known = {self.problem.start: self.distance(self.problem.start)}
            known = self._known[state] = self._first_bounds(state)
        if not isinstance(known, Distance):
            return None
        if known.exact is None and parent not in (None, state) and parent and (near := self.distance(parent)):
            known = self._tighten(state, self._one_move_from(near, parent, state))
        if known.exact is None and self._stop is None:
            self._wanted[state] = None
        return known

    def is_optimal(self, state: State, move: Move) -> bool | None:
        """Whether a legal move begins a shortest plan. None if the state is impossible or that is not known yet."""
        if not (self._known.get(state) or self.problem.is_possible(state)):
            return None
        child = apply_move(state, move)
        if placed := self._blocks_placed(state, child):
            return placed > 0
        before, after = self.distance(state), self.distance(child, state)
        assert before is not None
        assert after is not None
        return True if after.high < before.low else False if after.low >= before.high else None

    def solution(self, state: State) -> Solution | None:
        """The best solution so far for a possible state."""
        if self.instant:
            return solve(state, self.problem.goal)
        self._explained = state
        if not self.is_settled(state):
            self._wanted[state] = None
        return self._solutions.get(state)

    def is_settled(self, state: State) -> bool:
        """Whether refining the state would add nothing."""
        known = self._known.get(state)
        return known is not None and known.exact is not None and (state in self._solutions or state != self._explained)

    def take_wanted(self) -> list[State]:
        """The states that were asked about since the last call and are not known exactly."""
        wanted, self._wanted = self._wanted, {}
        return list(wanted)

    def refine(self, state: State, stop: Callable[[], bool], on_progress: Callable[[], None]) -> None:
        for solution in solutions(state, self.problem.goal, stop):
            known = self._solutions.get(state)
            if known is None or solution.upper_bound < known.upper_bound or solution.proven:
                self._solutions[state] = solution
            self._tighten(state, Distance(solution.lower_bound, solution.upper_bound))
            on_progress()
        if state == self.problem.start and solution.proven:  # every state on a shortest plan is then known too
            for left, move in zip(reversed(range(solution.lower_bound)), solution.plan, strict=True):
                if stop():
                    break
                self._tighten(state := apply_move(state, move), Distance(left, left))
            on_progress()

    def _first_bounds(self, state: State) -> Distance | None:
        if not self.problem.is_possible(state):
            return None
        if self.instant:
            return _exactly(solve(state, self.problem.goal).lower_bound)
        if (stop := self._stop) and not stop():
            deadline = time.thread_time() + _MOMENT
            solution = solve(state, self.problem.goal, lambda: stop() or time.thread_time() > deadline)
            return Distance(solution.lower_bound, solution.upper_bound)
        misplaced = self._misplaced(state)
        return Distance(misplaced, 2 * misplaced)

    def _blocks_placed(self, state: State, child: State) -> int:
        return self._misplaced(state) - self._misplaced(child)

    def _one_move_from(self, near: Distance, parent: State, state: State) -> Distance:
        """Putting a block in its final place is always optimal; any other move changes the distance by at most 1."""
        placed = self._blocks_placed(parent, state)
        return Distance(near.low - (placed or 1), near.high - (placed or -1))

    def _tighten(self, state: State, bounds: Distance) -> Distance:
        with self._lock:
            known = self._known.get(state) or bounds
            tighter = self._known[state] = Distance(max(known.low, bounds.low), min(known.high, bounds.high))
        return tighter
