"""The app's background work and its clock, in one place, so that a recording can wait for one and set the other."""

import asyncio
import heapq
import math
from collections.abc import Callable, Coroutine
from functools import partial
from itertools import count
from typing import Any

from textual.app import App

from ..engine.errors import InputError, Interrupted

Job = Callable[[], Coroutine[None, None, None]]


class VirtualClock:
    def __init__(self) -> None:
        self.now = 0.0
        self._timers: list[tuple[float, int, Callable[[], object]]] = []
        self._order = count()

    def after(self, seconds: float, callback: Callable[[], object]) -> None:
        heapq.heappush(self._timers, (round(self.now + seconds, 6), next(self._order), callback))

    @property
    def next_due(self) -> float:
        return self._timers[0][0] if self._timers else math.inf

    def pending(self) -> list[tuple[float, Callable[[], object]]]:
        """The timers, with the seconds that each has left."""
        return [(due - self.now, callback) for due, _, callback in sorted(self._timers)]

    def advance(self, until: float) -> bool:
        """Run the next timer that is due by `until`, and say whether there was one. Else move on to `until`."""
        if self.next_due > until:
            self.now = until
            return False
        self.now, _, callback = heapq.heappop(self._timers)
        callback()
        return True


class Jobs:
    def __init__(self, app: App[Any], complain: Callable[[str], object]) -> None:
        self.app, self.complain = app, complain
        self.clock: VirtualClock | None = None
        self.last_key = 0.0
        """When a key last came, by the real clock. Background work gives way while one is being answered."""
        self.closed = False
        """Threads poll this, and the process cannot end until they have."""
        self._running: set[Job] = set()

    @property
    def idle(self) -> bool:
        return not self._running

    def is_running(self, job: Job) -> bool:
        return job in self._running

    def start(self, job: Job) -> None:
        """Unless it is running already."""

        async def run() -> None:
            try:
                await job()
            finally:
                self._running.discard(job)

        if job not in self._running and not self.closed:
            self._running.add(job)
            self.app.run_worker(run())

    def in_thread[T](
        self, work: Callable[[], T], then: Callable[[T], object], otherwise: Callable[[], object] = bool
    ) -> None:
        async def job() -> None:
            try:
                result = await asyncio.to_thread(work)
            except InputError as error:
                self.complain(str(error))
                otherwise()
            except Interrupted:
                pass
            else:
                then(result)

        self.start(job)

    def after(self, seconds: float, callback: Callable[[], object]) -> None:
        if self.clock:
            self.clock.after(seconds, callback)
        else:
            self.app.set_timer(seconds, callback)

    def use_real_time(self) -> None:
        clock, self.clock = self.clock, None
        for seconds, callback in clock.pending() if clock else ():
            self.after(max(seconds, 0.001), callback)


class Ticker:
    """Calls `tick` again and again. It returns the seconds until its next call, or None to stop."""

    def __init__(self, after: Callable[[float, Callable[[], object]], None], tick: Callable[[], float | None]) -> None:
        self._after, self._tick = after, tick
        self._spell: object = None
        """Tells this spell's timers from those of one that was stopped."""

    @property
    def running(self) -> bool:
        return self._spell is not None

    def start(self, delay: float = 0) -> None:
        self._spell = spell = object()
        self._after(delay, partial(self._call, spell)) if delay else self._call(spell)

    def stop(self) -> None:
        self._spell = None

    def _call(self, spell: object) -> None:
        if spell is self._spell:
            if (seconds := self._tick()) is None:
                self.stop()
            else:
                self._after(seconds, partial(self._call, spell))
