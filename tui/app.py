"""The application: its screens, themes and command palette, and a clean way out."""

import asyncio
import signal
import time
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from textual import events
from textual.app import App, SystemCommand
from textual.binding import Binding, BindingType
from textual.notifications import SeverityLevel
from textual.screen import Screen

from ..engine.wording import printable
from ..engine.world.problem import Problem
from .ink import DARK, LIGHT
from .jobs import Jobs
from .refiner import Refiner
from .screens.base import View
from .screens.debugger import Debugger
from .session import Session

if TYPE_CHECKING:
    from .draft import Draft
    from .playback import Playback

_NOTICE_SECONDS, _FOR_EVER = 6, 1e9


class BlockstepApp(App[None]):
    TITLE = "blockstep"
    CSS_PATH = "app.tcss"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", "quit", show=False, priority=True)]

    def __init__(self, session: Session, *, playback: "Playback | None" = None, light: bool = False) -> None:
        super().__init__()
        for theme in (DARK, LIGHT):
            self.register_theme(theme)
        self.theme = (LIGHT if light else DARK).name
        self.jobs = Jobs(self, partial(self.tell, severity="error"))
        self.stepper = Debugger(session, self.jobs)
        self.refiner = Refiner(self.run_worker, self.redraw)
        self.folder = Path()
        """Where the file dialogs start."""
        self._playback = playback
        self._last_told: object = None
        self.draft: Draft | None = None

    def get_default_screen(self) -> Screen[None]:
        return self.stepper

    def on_mount(self) -> None:
        if self._playback:
            from .screens.playback import PlaybackScreen

            self.push_screen(PlaybackScreen(self._playback, self.stepper.truth))
        if not self.is_headless and hasattr(signal, "SIGHUP"):  # Windows has no such signals to handle
            for number in (signal.SIGTERM, signal.SIGHUP):
                asyncio.get_running_loop().add_signal_handler(number, partial(self.exit, return_code=128 + number))

    def on_unmount(self) -> None:
        """Threads poll these, and the process cannot end until they have."""
        self.jobs.closed = True
        for session in self.stepper.sessions:
            session.run.cancelled = True
        self.refiner.close()

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key):
            self.refiner.last_key = time.perf_counter()
        await super().on_event(event)

    def redraw(self) -> None:
        """The screen on top, and the one that shows around it if it is a dialog."""
        for screen in reversed(self.screen_stack):
            if isinstance(screen, View):
                screen.redraw()
            if not screen.is_modal:
                break

    def tell(self, message: str, severity: SeverityLevel = "information") -> None:
        def expire() -> None:
            if told is self._last_told:
                self.clear_notifications()

        told = self._last_told = object()
        self.notify(printable(message), severity=severity, markup=False, timeout=_FOR_EVER)
        self.jobs.after(_NOTICE_SECONDS, expire)

    def draft_of(self, problem: Problem) -> "Draft":
        """One draft lasts as long as the app, so that undo reaches back past leaving the editor."""
        from .draft import Draft

        self.draft = self.draft or Draft(problem, self.stepper.session.settings.seed)
        if self.draft.problem != problem:
            self.draft.replace(problem)
        return self.draft

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        for binding in screen.own_bindings() if isinstance(screen, View) else ():
            if binding.tooltip:
                yield SystemCommand(
                    binding.tooltip, f"key: {binding.key_display}", partial(self.run_action, binding.action, screen)
                )

    def action_help(self) -> None:
        from .screens.help import Help

        if isinstance(self.screen, View):
            self.push_screen(Help(self.screen))

    def action_switch_theme(self) -> None:
        self.theme = (LIGHT if self.current_theme.dark else DARK).name
