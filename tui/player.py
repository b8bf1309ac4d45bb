"""Running a session's search in the background, in slices short enough that keys are answered between them."""

import asyncio
import math
import time
from collections.abc import Callable, Coroutine

from .session import END, Session

SPEEDS = (0.5, 1, 2, 4, 8, 16, 64, 256, math.inf)
"""Steps a second."""
_SLICE, _KEY_SLICE, _THREAD_SLICE = 0.004, 0.012, 0.03
_FRAME = 1 / 20

Spawn = Callable[[Coroutine[None, None, None]], object]


class Player:
    def __init__(self, session: Session, spawn: Spawn, on_change: Callable[[], None]) -> None:
        self.session, self.spawn, self.on_change = session, spawn, on_change
        self.speed: float = 2
        self.playing = False
        self.working = self.predicting = False
        self._plays = 0

    def replace(self, session: Session) -> None:
        self.close()
        self.session = session
        self.serve()

    def close(self) -> None:
        self.pause()
        self.session.run.cancelled = True

    def serve(self) -> None:
        """Work towards the session's target: at once if that is quick, else in the background."""
        session = self.session
        if not self.working:
            if session.target and session.loaded and session.run.quick:
                session.compute(_KEY_SLICE)
                session.catch_up()
            if session.target or not session.loaded:
                self.working = True
                self.spawn(self._work())
        self.on_change()

    def serve_watcher(self) -> None:
        """Call after drawing, which is what asks for a prediction."""

        async def predict() -> None:
            await asyncio.to_thread(self.session.predict)
            self.predicting = False
            self.on_change()

        if self.session.wanted_prediction and not self.predicting:
            self.predicting = True
            self.spawn(predict())

    def play(self) -> None:
        self.playing = True
        self._plays += 1
        self.spawn(self._play(self._plays))

    def pause(self) -> None:
        if self.playing or self.session.target == END:
            self.playing, self.session.target = False, None

    def change_speed(self, notches: int) -> None:
        self.speed = SPEEDS[min(max(SPEEDS.index(self.speed) + notches, 0), len(SPEEDS) - 1)]
        if self.playing:
            self.pause()
            self.play()

    async def _work(self) -> None:
        drawn = time.perf_counter()
        while (session := self.session).target or not session.loaded:
            if not session.loaded:
                await asyncio.to_thread(session.load)
            elif session.run.quick:
                # A pause of zero would starve the keyboard, and a thread would slow it.
                await asyncio.sleep(0.001)
                session.compute(_SLICE)
            else:
                await asyncio.to_thread(session.compute, _THREAD_SLICE)
            session.catch_up()
            if time.perf_counter() - drawn > _FRAME:
                self.on_change()
                drawn = time.perf_counter()
        self.working = False
        self.on_change()

    async def _play(self, number: int) -> None:
        while self.playing and number == self._plays:
            interval = max(1 / self.speed, _FRAME)
            if self.session.at_end:
                self.playing = False
            elif self.session.target is None:
                self.session.go(END) if self.speed == math.inf else self.session.go_steps(round(self.speed * interval))
            self.serve()
            await asyncio.sleep(interval)
