"""The application: its screens, themes and command palette, and a clean way out."""

import sys
import time
import traceback
from collections.abc import Callable, Iterable
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from rich.console import RenderableType
from textual import events
from textual.app import App, SystemCommand
from textual.binding import Binding, BindingType
from textual.driver import Driver
from textual.notifications import SeverityLevel
from textual.screen import Screen

from ...engine.formats.files import write_atomically
from ...engine.wording import printable
from ...engine.world.problem import Problem
from ..kit.jobs import Jobs
from ..kit.text import DARK, LIGHT
from ..kit.view import View
from ..screens.search.inspection import Debugger
from ..scripting.controller import Studio
from ..session.failure import Failure
from ..session.session import Session
from ..session.truth_refiner import Refiner
from .input_queue import InputQueue
lazy from ..dialogs.palette import Palette
lazy from ..dialogs.tracebacks import Tracebacks
lazy from .terminal import TerminalDriver

if TYPE_CHECKING:
    from ..session.draft import Draft
    from ..session.plan_steps import Playback
    from .navigation import Places

_NOTICE_SECONDS, _FOR_EVER = 6, 1e9
_PALETTE = "--command-palette"
_CTRL_C_SECONDS = 0.4
"""How long Ctrl+C waits for the keys that were typed before it."""


class BlockstepApp(App[None]):
    TITLE = "blockstep"
    CSS_PATH = "app.tcss"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+c", "quit", show=False, priority=True),
        Binding("ctrl+z", "suspend_process", show=False, priority=True),
        Binding("ctrl+r", "record", show=False),
        Binding("ctrl+t", "picture", show=False, priority=True),
    ]

    def __init__(self, session: Session, *, playback: Playback | None = None, theme: str | None = None) -> None:
        super().__init__()
        for each in (DARK, LIGHT):
            self.register_theme(each)
        self.use_theme(theme)
        self.jobs = Jobs(self, partial(self.tell, severity="error"))
        self.inputs = InputQueue(self, self._must_wait)
        self.studio = Studio(self)
        self.stepper = Debugger(session, self.jobs)
        self.refiner = Refiner(self.jobs, self.redraw)
        self.folder = Path()
        """Where the file dialogs start."""
        self.on_ready_do: Callable[[], object] = partial(self.play_back, playback)
        self.crash = ""
        """The traceback of the exception that ended the app, if one did."""
        self.drafts: list[Draft] = []
        self._draft: Draft | None = None
        self._last_told: object = None

    def get_default_screen(self) -> Screen[None]:
        return self.stepper

    def get_driver_class(self) -> type[Driver]:
        return super().get_driver_class() if sys.platform == "win32" else TerminalDriver

    def on_mount(self) -> None:
        self.app_resume_signal.subscribe(self, lambda _: self.refresh(layout=True))  # the shell has used the screen
        self.on_ready_do()

    def on_unmount(self) -> None:
        self.jobs.closed = True
        self.refiner.close()
        for session in self.studio.sessions:
            session.is_closing = True

    def stop_work(self, seconds: float) -> bool:
        """Ask the threads to end, and say whether they did in this time. Save first: a cancelled run ends early."""
        self.jobs.finish_saving()
        for session in self.studio.sessions:
            session.run.cancelled = True
        return self.jobs.join(seconds)

    def panic(self, *renderables: RenderableType) -> None:
        """End after a crash. Textual's own method leaves the exit status at 0."""
        self._return_code = 1
        super().panic(*renderables)

    def _fatal_error(self) -> None:
        """Keep the traceback as plain text. Textual's own is cut to the terminal's width, and shows every variable."""
        self.crash = self.crash or traceback.format_exc()
        self.panic()

    @property
    def can_suspend(self) -> bool:
        """Whether Ctrl+Z suspends the app. A screen may have its own use for the key."""
        bindings = self.screen.own_bindings() if isinstance(self.screen, View) else ()
        return not any("ctrl+z" in binding.key.split(",") for binding in bindings)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "suspend_process" or self.can_suspend

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.InputEvent | events.Paste) and not event.is_forwarded:
            if isinstance(event, events.Key):
                self.jobs.last_key = time.perf_counter()
            if event is not self.studio.fed and self.inputs.holds_back(event):  # a script waits by itself
                if isinstance(event, events.Key) and event.key == "ctrl+c":
                    self.set_timer(_CTRL_C_SECONDS, self.exit)
                return
            if self.return_code is not None:
                return
            if isinstance(event, events.Paste):
                if self.studio.recorder:
                    self.studio.recorder.note_paste(event.text)
            elif self.studio.intercepts(event):
                return
        await super().on_event(event)

    def _must_wait(self, event: events.Event) -> bool:
        """Whether a key is meant for the result of work that is still going on."""
        if not isinstance(event, events.Key):
            return False
        if self.jobs.files_in_use:
            return True
        if self.screen.id == _PALETTE and event.key in ("enter", "up", "down"):
            return any(worker.node is self.screen and not worker.is_finished for worker in self.workers)
        return isinstance(self.screen, View) and self.screen.must_wait(event)

    def use_theme(self, name: str | None) -> None:
        self.theme = (LIGHT if name == "light" else DARK).name

    def play_back(self, playback: Playback | None) -> None:
        if playback:
            from ..screens.plan.screen import PlaybackScreen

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
        from ..session.draft import Draft

        if self._draft is None:
            self._draft = Draft(problem, self.stepper.session.settings.seed)
            if not self.studio.scripted:
                self.drafts.append(self._draft)
        if self._draft.problem != problem:
            self._draft.replace(problem)
        return self._draft

    def adopt_draft(self) -> None:
        """A lesson's draft becomes the user's when they take over."""
        if self._draft and self._draft not in self.drafts:
            self._draft.kept.update(self._draft.edited)
            self.drafts.append(self._draft)

    def is_edited(self, problem: Problem) -> bool:
        return any(problem in draft.edited for draft in [*self.drafts, self._draft] if draft)

    def new_draft(self) -> None:
        self._draft = None

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        for binding in screen.own_bindings() if isinstance(screen, View) else ():
            if binding.tooltip:
                yield SystemCommand(
                    binding.tooltip, f"key: {binding.key_display}", partial(self.run_action, binding.action, screen)
                )

    def action_command_palette(self) -> None:
        if not any(screen.id == _PALETTE for screen in self.screen_stack):
            self.push_screen(Palette(id=_PALETTE))

    def action_help(self) -> None:
        from ..dialogs.help import Help

        if isinstance(self.screen, View):
            self.push_screen(Help(self.screen))

    def show_failures(self, failures: Iterable[Failure]) -> None:
        self.push_screen(Tracebacks(failures))

    def action_switch_theme(self) -> None:
        self.use_theme("light" if self.current_theme.dark else "dark")

    async def action_record(self) -> None:
        await self.studio.toggle_recording()

    def action_picture(self) -> None:
        from ..dialogs.files import save_as
        from ..scripting.picture import frame_of, png_of, svg_of

        frame, svg = frame_of(self), svg_of(self)  # before the dialog covers the screen

        def write(path: Path) -> None:
            write_atomically(path, svg if path.suffix.lower() == ".svg" else png_of(frame))

        save_as(self, "Save the screen as .png or .svg", "screen.png", write)

    @cached_property
    def places(self) -> Places:
        from .navigation import Places

        return Places(self)

    def action_studies(self) -> None:
        self.places.choose_study()

    def action_lab(self) -> None:
        self.places.open_lab()

    def action_lessons(self) -> None:
        from ..dialogs.base import Menu
        from ..scripting.script import LESSONS, lesson_path, load_script

        if self.studio.scripted or self.studio.recorder:
            self.tell("A lesson cannot be part of a script.")
            return
        scripts = [load_script(str(lesson_path(name))) for name in LESSONS]
        menu = Menu("Lessons", len(LESSONS), lambda at: [(LESSONS[at].ljust(13), "bold"), (scripts[at].title, "")])
        self.push_screen(menu, lambda at: None if at is None else self.studio.teach(scripts[at]))
