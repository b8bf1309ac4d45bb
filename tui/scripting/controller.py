"""The app's side of scripts: the caption strip, what a script may not do, lessons, and recording the user."""

import math
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from textual import events

from ...engine.errors import InputError
from ...engine.formats.files import write_atomically
from ...engine.guides.user_code import place_of
from ...engine.run.driver import Run
from ...engine.run.parts import NO_WATCHER, ROLES, look_up
from ...engine.run.settings import AUTO
from ...engine.wording import printable
from ..kit.jobs import VirtualClock
from ..kit.panel import Drawing
from ..kit.text import Line, fitted, length, paragraph, shortened, spread, tinted
from ..session.navigator import END, Target
from ..session.session import Session

if TYPE_CHECKING:
    from ..app.app import BlockstepApp
    from ..session.plan_steps import Playback
    from .lesson import Lesson
    from .recorder import Recorder
    from .script import Script

_WIDE = 100


class Studio:
    def __init__(self, app: BlockstepApp) -> None:
        self.app = app
        self.scripted = False
        """Whether the input comes from a script, which may neither write files nor load code."""
        self.allowed: Collection[str] = ()
        """The parts that the user's own command line lets a script load."""
        self.failure = ""
        self.fed: events.InputEvent | None = None
        self.lesson: Lesson | None = None
        self.recorder: Recorder | None = None
        self._has_stage, self._caption, self._key = False, "", ""
        self._shelved: list[Session] = []
        self._recordings: list[str] = []
        self._users_folder = Path()

    @property
    def unsaved_recordings(self) -> list[str]:
        return [*self._recordings, self.recorder.script] if self.recorder else self._recordings

    @property
    def sessions(self) -> list[Session]:
        """Every run, including those put aside for a lesson or a recording."""
        return [*self.app.stepper.sessions, *self._shelved]

    @property
    def stage_rows(self) -> int:
        return (3 if self.app.size.width >= _WIDE else 4) if self._has_stage else 0

    def draw_stage(self, width: int, height: int) -> Drawing:
        key: Line = [(f" {printable(self._key)} ", "chosen"), (" ", "")] if self._key else []
        lines = shortened([*paragraph([(printable(self._caption), "bold")], width), *[[]] * height], width, height)
        hint: Line = [(f" {self.lesson.hint} ", "dim")] if self.lesson else []
        if not length(lines[-1]) or hint:
            lines[-1] = spread(hint, key, width)
        return Drawing([tinted(fitted(line, width), "cursor") for line in lines])

    def show(self, *, caption: str | None = None, key: str | None = None) -> None:
        self._caption, self._key = (self._caption if caption is None else caption), (self._key if key is None else key)
        self.app.redraw()

    def check_consent(self, names: Mapping[str, Any]) -> None:
        for name in (names.get("search"), names.get("puzzle")) if self.scripted else ():
            if name and place_of(name) and name not in self.allowed:
                raise InputError(f"a script cannot load {name}; if you trust it, add --allow {name}")
        for role in (*ROLES, "watch") if self.scripted else ():
            name = names.get(role)
            is_part = name not in (None, AUTO, NO_WATCHER, *self.allowed)
            if is_part and look_up("world" if role == "watch" else role, str(name)).needs_consent:
                raise InputError(f"a script cannot load {name}; if you trust it, add --allow {name}")

    def fail(self, reason: str) -> None:
        """Record a failure, so that the running script stops before its next key."""
        self.failure = reason if self.scripted else ""

    def begin_script(self, clock: VirtualClock, *, has_stage: bool) -> None:
        self.scripted, self._has_stage, self.app.jobs.clock = True, has_stage, clock
        self.show(caption="", key="")

    async def reset(self, session: Session, playback: Playback | None = None) -> None:
        """Make the app as it would be had it been started on this session. What the user had is put aside."""
        app = self.app
        while len(app.screen_stack) > 1:
            await app.pop_screen()
        self._shelved = self._shelved or app.stepper.sessions
        app.clear_notifications()
        app.new_draft()
        app.stepper.reset(session)
        app.play_back(playback)

    def intercepts(self, event: events.InputEvent) -> bool:
        """Sees the user's input first, and says whether it is used up."""
        if event is self.fed and self.scripted:
            return isinstance(event, events.Key) and event.key == "ctrl+z" and self.app.can_suspend
        if isinstance(event, events.Key) and event.key == "ctrl+z" and self.app.can_suspend:
            return False
        if self.recorder and not (isinstance(event, events.Key) and event.key == "ctrl+r"):
            self.recorder.note(event)
        if self.lesson and isinstance(event, events.Key):
            from .lesson import BACK, ONWARDS

            if event.key in (*ONWARDS, *BACK):
                self.lesson.turn(1 if event.key in ONWARDS else -1)
                return True
            self.take_over()
            return event.key == "escape"
        return self.lesson is not None

    def teach(self, script: Script) -> None:
        from .lesson import Lesson

        self._users_folder = self.app.folder
        self.lesson = Lesson(self.app, script)

    def take_over(self) -> None:
        """A dialog that a script has half filled in is closed, so that the user's Enter cannot finish the job."""
        app = self.app
        if self.lesson:
            self.lesson.stop()
        while app.screen.is_modal:
            app.pop_screen()
        self.lesson, self.scripted, self._has_stage = None, False, False
        app.folder = self._users_folder
        app.stepper.highlight("none")
        app.adopt_draft()
        self._back_to_the_user()

    def _back_to_the_user(self) -> None:
        app = self.app
        app.jobs.use_real_time()
        app.refiner.most_blocks = math.inf
        app.stepper.sessions += self._shelved
        self._shelved = []
        app.redraw()

    async def toggle_recording(self) -> None:
        from ..dialogs.files import save_as
        from .recorder import Recorder

        app, session = self.app, self.app.stepper.session
        if self.scripted:
            app.tell("A script cannot record.")
        elif self.recorder:
            text = self.recorder.finish()
            self._recordings.append(text)
            self.recorder = None
            self._back_to_the_user()

            def write(path: Path) -> None:
                write_atomically(path, text)
                self._recordings.remove(text)

            save_as(app, "Save the recording as a script", "recording.script", write)
        else:
            wanted = session.target
            step = int(wanted.number) if wanted and wanted != END and not wanted.by_phase else session.step
            await self.reset(fresh := Session(Run(session.problem, session.chosen), session.chosen, session.truth))
            fresh.go(Target(step))
            app.stepper.player.serve()
            self.recorder = Recorder(app, step)
            app.jobs.clock = self.recorder.clock
            if session.run.edits:
                app.tell("Recording from the run without its edits. Make them again with x.")
            app.redraw()
