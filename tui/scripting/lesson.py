"""A script played in the app at the viewer's pace."""

import asyncio
from collections.abc import Callable

from ...engine.errors import InputError
from .controller import Controller
from .performer import Audience, Performer
from .script import Script

ONWARDS, BACK = ("space", "enter", "right"), ("left", "backspace")


class _Rewind(Exception):  # noqa: N818 - a signal, not a fault
    pass


class Lesson(Audience):
    def __init__(self, controller: Controller, script: Script, on_end: Callable[[], None]) -> None:
        self.controller, self.script, self._on_end = controller, script, on_end
        self.captions = sum(command.name == "say" for command in script.commands)
        self.shown, self.wanted = 0, 1
        """Captions, counted from 1."""
        self._hurrying = False
        self._nudged = asyncio.Event()
        self._worker = controller.app.run_worker(self._give())

    def _reach(self, caption: int) -> None:
        self.shown = caption
        self.controller.hint = f"{caption}/{self.captions} · space next · ← back · esc take over"

    def turn(self, captions: int) -> None:
        self._hurrying = captions < 0 or self.wanted > self.shown
        self.wanted = max(1, self.wanted + captions)
        self._nudged.set()

    def stop(self) -> None:
        self._worker.cancel()

    async def watch(self, seconds: float) -> None:
        if not self._hurrying:
            await asyncio.sleep(seconds)

    async def read(self, seconds: float) -> float:
        self._reach(self.shown + 1)
        self.controller.show()
        while self.wanted == self.shown:
            self._hurrying = False
            self._nudged.clear()
            await self._nudged.wait()
        if self.wanted < self.shown:
            raise _Rewind
        return 0

    async def _give(self) -> None:
        while True:
            self._reach(0)
            performer = Performer(self.controller, self.script, self)
            try:
                await performer.begin()
                for command in self.script.commands:
                    await performer.perform(command)
            except _Rewind:
                continue
            except InputError as error:
                self.controller.app.tell(str(error), "error")
            self._on_end()
            return
