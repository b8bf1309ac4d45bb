"""Tightening the truth about large problems in threads, so that it never holds up a key."""

import asyncio
import math
import time
from collections.abc import Callable

from ...engine.puzzle.protocol import State
from ...engine.run.truth import Truth
from ...engine.stopping import Stop, never
from ..kit.jobs import Jobs

_GLANCE = 0.15
"""Seconds that each state on screen gets before any gets longer."""
_GIVE_WAY = 0.08
"""Seconds after a key during which the threads leave the interpreter to the screen."""


class Refiner:
    """Tightens bounds. One thread proves the start's distance. Another works on whatever is on screen."""

    def __init__(self, jobs: Jobs, on_change: Callable[[], None]) -> None:
        self.jobs, self.on_change = jobs, on_change
        self.truth: Truth | None = None
        self.threads = 0
        self.largest_size: float = math.inf
        """Larger problems are left with their first bounds."""
        self._wanted: list[State] = []
        self._glanced: set[State] = set()
        self._screen_thread = self._changed = False

    def follow(self, truth: Truth) -> None:
        """Work on the states that the last drawing asked this truth about."""
        if truth.instant or truth.problem.size > self.largest_size:
            self.truth = truth
            return
        self._wanted = [state for state in truth.take_wanted() if state != truth.problem.start]
        if truth is not self.truth:
            self.truth, self._glanced = truth, set()
            self._start(lambda: truth.refine(truth.problem.start, self._stop(truth), self._note_change))
        if self._wanted and not self._screen_thread:
            self._screen_thread = True
            self._start(lambda: self._refine_screen(truth))

    def close(self) -> None:
        self.truth = None

    def _note_change(self) -> None:
        self._changed = True

    def _stop(self, truth: Truth, also: Stop = never) -> Callable[[], bool]:
        def stop() -> bool:
            while (quiet := time.perf_counter() - self.jobs.last_key) < _GIVE_WAY and truth is self.truth:
                time.sleep(_GIVE_WAY - quiet)
            return truth is not self.truth or also()

        return stop

    def _unglanced(self) -> State | None:
        return next((state for state in self._wanted if state not in self._glanced), None)

    def _refine_screen(self, truth: Truth) -> None:
        try:
            while not self._stop(truth)() and (
                wanted := [state for state in self._wanted if not truth.is_settled(state)]
            ):
                if (state := self._unglanced()) is not None:
                    self._glanced.add(state)
                    self._refine(truth, state, time.thread_time() + _GLANCE)
                else:
                    self._refine(truth, wanted[0], None)
        finally:
            self._screen_thread = False

    def _refine(self, truth: Truth, state: State, deadline: float | None) -> None:
        def enough() -> bool:
            if deadline is not None:
                return time.thread_time() > deadline
            return state not in self._wanted or self._unglanced() is not None

        if not truth.is_settled(state):
            truth.refine(state, self._stop(truth, enough), self._note_change)

    def _start(self, work: Callable[[], None]) -> None:
        async def watch() -> None:
            thread = self.jobs.thread(work)
            while not thread.done():
                await asyncio.wait([thread], timeout=0.25)
                if self._changed or thread.done():
                    self._changed = False
                    self.on_change()
            self.threads -= 1
            thread.result()

        self.threads += 1
        self.jobs.run_worker(watch)  # not a job: proofs may go on for minutes, and nothing waits for them
