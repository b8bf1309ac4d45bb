"""Finding the truth about any small puzzle, by listing its states and then searching backwards from the goals.

The moves need not be reversible. If the states are too many, those that were listed still give bounds.
"""

import threading
import time
from collections import deque
from collections.abc import Iterable, Iterator

from ..errors import ShownError
from ..stopping import Stop, never
from .distance import ENDLESS, Distance
from .protocol import Puzzle, State
from .solving import Downhill

MOST_STATES = 200_000
MOST_MOVES = 2_000_000
MOST_SECONDS = 5.0
_SECONDS_AT_ONCE = 0.05
"""A puzzle that can be listed this quickly has its truth from the first screen."""


class Explorer:
    """A `Solver` for any puzzle. It works only when asked, and goes on from where it was stopped."""

    def __init__(self, puzzle: Puzzle) -> None:
        self.puzzle = puzzle
        self.why_incomplete: str | None = None
        """Why it gave up, if it did."""
        self._parents: dict[State, list[State]] = {}
        """Every state found, with the states from which one move leads to it."""
        self._waiting: deque[State] = deque()
        """The states whose own moves are not listed yet."""
        self._goals: list[State] = []
        self._moves = 0
        self._seconds = 0.0
        self._distances: dict[State, Distance] = {}
        self._lock = threading.Lock()

    @property
    def instant(self) -> bool:
        if not self._seconds:
            deadline = time.thread_time() + _SECONDS_AT_ONCE
            self.explore(self.puzzle.start, lambda: time.thread_time() > deadline)
        return bool(self._distances) and not (self._waiting or self.why_incomplete)

    def bounds(self, state: State) -> Distance:
        if known := self._distances.get(state):
            return known
        return Distance(0, 0) if self.puzzle.is_goal(state) else Distance(1, ENDLESS)

    def change(self, state: State, child: State) -> tuple[int, int]:
        return -1, ENDLESS

    def solutions(self, state: State, stop: Stop) -> Iterator[Downhill]:
        self.explore(state, stop)
        yield Downhill(self.puzzle, self, state, *self.bounds(state))

    def explore(self, state: State, stop: Stop = never) -> None:
        """List all that can be reached from the state, until `stop` turns true or a limit is met."""
        while not (state in self._distances or self.why_incomplete or stop()):
            # Another thread may be at the same work, and this one must still see its own `stop`.
            if not self._lock.acquire(timeout=_SECONDS_AT_ONCE):
                continue
            began = time.thread_time()
            try:
                if state not in self._distances and not self.why_incomplete:
                    self._list_states(state, stop, deadline=began + MOST_SECONDS - self._seconds)
            finally:
                self._seconds += time.thread_time() - began
                self._lock.release()

    def _list_states(self, start: State, stop: Stop, deadline: float) -> None:
        reason = None
        try:
            self._add(start)
            while self._waiting and not (reason := self._limit_met(deadline)):
                if stop():
                    return
                self._list_moves(self._waiting[0])
                self._waiting.popleft()
        except ShownError as error:
            reason = str(error)
        self._distances = self._measure()
        self.why_incomplete = reason

    def _limit_met(self, deadline: float) -> str | None:
        if len(self._parents) > MOST_STATES:
            return f"it has more than {MOST_STATES:,} states"
        if self._moves > MOST_MOVES:
            return f"its states have more than {MOST_MOVES:,} moves in all"
        if time.thread_time() > deadline:
            return f"listing its states takes more than {MOST_SECONDS:g} seconds"
        return None

    def _add(self, state: State) -> None:
        if state not in self._parents:
            if self.puzzle.is_goal(state):
                self._goals.append(state)
            else:
                self._waiting.append(state)
            self._parents[state] = []

    def _list_moves(self, state: State) -> None:
        for move in self.puzzle.moves(state):
            child = self.puzzle.apply(state, move)
            self._add(child)
            self._parents[child].append(state)
            self._moves += 1

    def _measure(self) -> dict[State, Distance]:
        """A plan either stays among the listed moves, or leaves them at a waiting state, which is not a goal."""
        to_goal = self._moves_to(self._goals)
        to_edge = self._moves_to(self._waiting)
        distances = {}
        for state in self._parents:
            high = to_goal.get(state, ENDLESS)
            distances[state] = Distance(min(high, to_edge.get(state, ENDLESS) + 1), high)
        return distances

    def _moves_to(self, ends: Iterable[State]) -> dict[State, int]:
        """Give the fewest listed moves from each state to one of the ends, by breadth-first search backwards."""
        moves = dict.fromkeys(ends, 0)
        queue = deque(moves)
        while queue:
            state = queue.popleft()
            for parent in self._parents[state]:
                if parent not in moves:
                    moves[parent] = moves[state] + 1
                    queue.append(parent)
        return moves


def is_being_explored(problem: Puzzle) -> bool:
    """Say whether the listing of the puzzle's states has yet to end. This takes only a moment."""
    solver = problem.solver
    return isinstance(solver, Explorer) and not (solver.instant or solver.why_incomplete)


def why_unknown(problem: Puzzle, *, everywhere: bool = False) -> str | None:
    """Say why exploring cannot settle the start's distance, or every state's. This may take `MOST_SECONDS`."""
    solver = problem.solver
    if not isinstance(solver, Explorer):
        return None
    solver.explore(problem.start)
    if solver.bounds(problem.start).is_settled and not everywhere:
        return None
    return solver.why_incomplete
