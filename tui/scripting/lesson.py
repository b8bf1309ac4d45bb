"""A script played in the app at the viewer's pace."""

import asyncio
from typing import TYPE_CHECKING

from ...engine.errors import InputError
from .performer import Audience, Performer
from .script import Script

if TYPE_CHECKING:
    from ..app.app import BlockstepApp

ONWARDS, BACK = ("space", "enter", "right"), ("left", "backspace")


class _Rewind(Exception):  # noqa: N818 - a signal, not a fault
    pass


class Lesson(Audience):
    def __init__(self, app: BlockstepApp, script: Script) -> None:
        self.app, self.script = app, script
        self.captions = sum(command.name == "say" for command in script.commands)
        self.shown, self.wanted = 0, 1
        """Captions, counted from 1."""
        self._hurrying = False
        self._nudged = asyncio.Event()
        self._worker = app.run_worker(self._give())

    @property
    def hint(self) -> str:
        return f"{self.shown}/{self.captions} · space next · ← back · esc take over"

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
        self.shown += 1
        self.app.studio.show()
        while self.wanted == self.shown:
            self._hurrying = False
            self._nudged.clear()
            await self._nudged.wait()
        if self.wanted < self.shown:
            raise _Rewind
        return 0

    async def _give(self) -> None:
        while True:
            self.shown, performer = 0, Performer(self.app, self.script, self)
            try:
                await performer.begin()
                for command in self.script.commands:
                    await performer.perform(command)
            except _Rewind:
                continue
            except InputError as error:
                self.app.tell(str(error), "error")
            self.app.studio.take_over()
            return
