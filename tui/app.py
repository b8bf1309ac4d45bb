"""The application: its screens, themes and command palette, and a clean way out."""

import asyncio
import signal
import time
from collections.abc import Callable, Iterable
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from textual import events
from textual.app import App, SystemCommand
from textual.binding import Binding, BindingType
from textual.notifications import SeverityLevel
from textual.screen import Screen

from ..engine.formats.files import write_atomically
from ..engine.wording import printable
from ..engine.world.problem import Problem
from .ink import DARK, LIGHT
from .jobs import Jobs
from .refiner import Refiner
from .screens.base import View
from .screens.debugger import Debugger
from .session import Session
from .studio import Studio

if TYPE_CHECKING:
    from .draft import Draft
    from .places import Places
    from .playback import Playback

_NOTICE_SECONDS, _FOR_EVER = 6, 1e9


class BlockstepApp(App[None]):
    TITLE = "blockstep"
    CSS_PATH = "app.tcss"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+c", "quit", show=False, priority=True),
        Binding("ctrl+r", "record", show=False),
        Binding("ctrl+t", "picture", show=False, priority=True),
    ]

    def __init__(self, session: Session, *, playback: Playback | None = None, theme: str | None = None) -> None:
        super().__init__()
        for each in (DARK, LIGHT):
            self.register_theme(each)
        self.use_theme(theme)
        self.jobs = Jobs(self, partial(self.tell, severity="error"))
        self.studio = Studio(self)
        self.stepper = Debugger(session, self.jobs)
        self.refiner = Refiner(self.jobs, self.redraw)
        self.folder = Path()
        """Where the file dialogs start."""
        self.on_ready_do: Callable[[], object] = partial(self.play_back, playback)
        self.drafts: list[Draft] = []
        self._draft: Draft | None = None
        self._last_told: object = None

    def get_default_screen(self) -> Screen[None]:
        return self.stepper

    def on_mount(self) -> None:
        self.on_ready_do()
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
            self.jobs.last_key = time.perf_counter()
        if isinstance(event, events.Paste) and not event.is_forwarded and self.studio.recorder:
            self.studio.recorder.note_paste(event.text)
        if not (isinstance(event, events.InputEvent) and not event.is_forwarded and self.studio.intercepts(event)):
            await super().on_event(event)

    def use_theme(self, name: str | None) -> None:
        self.theme = (LIGHT if name == "light" else DARK).name

    def play_back(self, playback: Playback | None) -> None:
        if playback:
            from .screens.playback import PlaybackScreen

            self.push_screen(PlaybackScreen(playback, self.stepper.truth))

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

    def draft_of(self, problem: Problem) -> Draft:
        """One draft lasts as long as the app, so that undo reaches back past leaving the editor."""
        from .draft import Draft

        if self._draft is None:
            self._draft = Draft(problem, self.stepper.session.settings.seed)
            self.drafts += [self._draft] * (not self.studio.scripted)
        if self._draft.problem != problem:
            self._draft.replace(problem)
        return self._draft

    def adopt_draft(self) -> None:
        """A lesson's draft becomes the user's when they take over."""
        if self._draft and self._draft not in self.drafts:
            self._draft.kept.add(self._draft.problem)
            self.drafts.append(self._draft)

    def new_draft(self) -> None:
        self._draft = None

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
        self.use_theme("light" if self.current_theme.dark else "dark")

    async def action_record(self) -> None:
        await self.studio.toggle_recording()

    def action_picture(self) -> None:
        from .recording.picture import frame_of, png_of, svg_of
        from .screens.files import save_as

        frame, svg = frame_of(self), svg_of(self)  # before the dialog covers the screen

        def write(path: Path) -> None:
            write_atomically(path, svg if path.suffix.lower() == ".svg" else png_of(frame))

        save_as(self, "Save the screen as .png or .svg", "screen.png", write)

    @cached_property
    def places(self) -> Places:
        from .places import Places

        return Places(self)

    def action_studies(self) -> None:
        self.places.choose_study()

    def action_lab(self) -> None:
        self.places.open_lab()

    def action_lessons(self) -> None:
        from .recording.script import LESSONS, lesson_path, load_script
        from .screens.dialog import Menu

        if self.studio.scripted or self.studio.recorder:
            self.tell("A lesson cannot be part of a script.")
            return
        scripts = [load_script(str(lesson_path(name))) for name in LESSONS]
        menu = Menu("Lessons", len(LESSONS), lambda at: [(LESSONS[at].ljust(13), "bold"), (scripts[at].title, "")])
        self.push_screen(menu, lambda at: None if at is None else self.studio.teach(scripts[at]))
