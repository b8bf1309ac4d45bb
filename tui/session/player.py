"""Running a session's search in the background, in slices short enough that keys are answered between them."""

import asyncio
import gc
import math
import time
from collections.abc import Callable
from functools import partial

from ...engine.debug.breakpoints import Breakpoint
from ..kit.jobs import Jobs, Ticker
from .mistake_tour import MistakeTour
from .navigator import END, Hunt
from .session import Session

SPEEDS = (0.5, 1, 2, 4, 8, 16, 64, 256, math.inf)
"""Steps a second."""
START_SPEED = 2
_SLICE, _KEY_SLICE, _REVIEW_SLICE, THREAD_SLICE = 0.003, 0.012, 0.001, 0.03
_FASTEST_ON_FILM = 1000
"""A virtual clock waits for the work, so a whole run would otherwise take one frame."""
_KEY_ANSWERED = 0.015
_LARGE_TREE, _AFTER_PAINT = 10_000, 0.1
_FRAME, _REVIEW_FRAME = 1 / 20, 1 / 2


class Player:
    def __init__(self, session: Session, jobs: Jobs, on_change: Callable[[], None]) -> None:
        self.session, self.jobs, self.on_change = session, jobs, on_change
        self.speed: float = START_SPEED
        self._ticker = Ticker(jobs.after, self._tick)
        self._discarded_nodes = 0

    @property
    def playing(self) -> bool:
        return self._ticker.running

    def switch_to(self, session: Session) -> None:
        self.pause()
        self.session.target = None
        self.session = session
        self.serve()

    def discard(self, session: Session) -> None:
        """Stop a run that is no longer wanted. Only a full collection frees its tree, and the app makes few unasked."""
        session.run.cancelled = True
        self._discarded_nodes += len(session.run.tree.nodes)
        if self._discarded_nodes > _LARGE_TREE:
            self._discarded_nodes = 0
            self.jobs.after(_AFTER_PAINT, gc.collect)

    def serve(self) -> None:
        """Work towards the session's target: at once if that is quick, else in the background."""
        session = self.session
        if not self.jobs.is_running(self._work):
            if session.busy and session.loaded and session.is_quick:
                session.compute(_KEY_SLICE)
                session.catch_up()
            if session.busy or not session.loaded:
                self.jobs.start(self._work)
                if session.loaded and session.wants_next:  # drawing now would only delay the frame that shows it
                    return
        if session.truth.instant:
            session.read_on(_REVIEW_SLICE)
        if session.has_reading:
            self.jobs.start(self._review)
        self.on_change()

    def serve_watcher(self) -> None:
        """Call after drawing, which is what asks for a prediction."""
        if self.session.watcher.wanted:
            self.jobs.start(self._watch)

    def play(self) -> None:
        self._ticker.start()

    def hunt(self, condition: Breakpoint | MistakeTour, missed: str, direction: int = 1) -> Hunt:
        self.pause()
        self.session.begin(hunt := Hunt(condition, direction, missed))
        self.serve()
        return hunt

    def pause(self) -> None:
        self.session.hunt = None
        if self.playing or self.session.target == END:
            self._ticker.stop()
            self.session.target = None

    def change_speed(self, notches: int) -> None:
        self.speed = SPEEDS[min(max(SPEEDS.index(self.speed) + notches, 0), len(SPEEDS) - 1)]
        if self.playing:
            self.pause()
            self.play()

    def _tick(self) -> float:
        interval = max(1 / self.speed, _FRAME)
        if self.session.at_end:
            self._ticker.stop()
        elif self.speed == math.inf and self.jobs.clock is None:
            self.session.go(END)
        elif self.session.target is None:
            self.session.go_steps(round(min(self.speed, _FASTEST_ON_FILM) * interval))
        if not (self.playing and self.jobs.is_running(self._work)):  # which draws its own frames
            self.serve()
        return interval

    async def _give_way(self) -> None:
        """A pause of zero would starve the keyboard, and a thread would slow it."""
        await asyncio.sleep(0.001)
        if (since_key := time.perf_counter() - self.jobs.last_key) < _KEY_ANSWERED:
            await asyncio.sleep(_KEY_ANSWERED - since_key)

    async def _work(self) -> None:
        drawn = time.perf_counter()
        while (session := self.session).busy or not session.loaded:
            if not session.loaded:
                await self.jobs.thread(session.load)
            elif session.is_quick:
                await self._give_way()
                session.compute(_SLICE)
            else:
                thread = self.jobs.thread(partial(session.compute, THREAD_SLICE))
                if not (await asyncio.wait([thread], timeout=_FRAME))[0]:
                    self.on_change()  # to show that a slow part is at work
                await thread
            session.catch_up()
            if time.perf_counter() - drawn > _FRAME:
                gc.collect(1)  # a little at every frame, instead of a long wait now and then
                self.on_change()
                drawn = time.perf_counter()
        self.jobs.start(self._review)
        self.on_change()

    async def _review(self) -> None:
        drawn = time.perf_counter()
        while (session := self.session).has_reading and not session.busy:
            if session.truth.instant:
                await self._give_way()
                session.read_on(2 * _REVIEW_SLICE)
            else:
                await self.jobs.thread(partial(session.read_on, THREAD_SLICE))
            if time.perf_counter() - drawn > _REVIEW_FRAME or not session.has_reading:
                self.on_change()
                drawn = time.perf_counter()

    async def _watch(self) -> None:
        while (watcher := self.session.watcher).wanted:
            await self.jobs.thread(watcher.answer)
            self.on_change()
