"""Finding runs to compare with: copies with other settings, and the runs that are kept."""

from collections.abc import Callable, Sequence

from ....engine.run.driver import Run
from ....engine.run.settings import Settings
from ....engine.traces.stepping.puzzles import plain
from ....engine.wording import printable
from ...kit.text import Line
from ...session.session import Session
from .part import Part
lazy from ...dialogs.menu import Menu
lazy from ...dialogs.pickers import copy_picker
lazy from ...session.lockstep import distinctions


class Rivals(Part):
    def ask_for_copy(self, session: Session, use: Callable[[Session], object]) -> None:
        def copy(settings: Settings) -> None:
            other = Session(Run(plain(session.problem), settings, edits=session.run.edits), settings, session.truth)
            self.keep(other)
            use(other)

        self.shell.ask(copy_picker(plain(session.problem), session.chosen), copy)

    def ask_for_kept(self, compared: Sequence[Session], use: Callable[[Session], object]) -> None:
        others = [each for each in self.runs.sessions if each.problem == compared[0].problem and each not in compared]
        if others:
            self.shell.ask(Menu("Add a run", [*map(self.row_of, others)]), lambda index: use(others[index]))
        else:
            self.shell.tell("No other run on this problem is kept. n makes a copy.")

    def keep(self, session: Session) -> None:
        if session not in self.runs.sessions:
            self.runs.sessions.append(session)

    def discard_unkept(self, sessions: Sequence[Session]) -> None:
        for session in sessions:
            if session not in self.runs.everything:
                self.player.discard(session)

    def row_of(self, session: Session, mark: str = "") -> Line:
        """Describe a kept run for a list, by how it differs from the first."""
        sessions, problem = self.runs.sessions, session.problem
        changes = [f"{name} {value}" for name, value in distinctions(session, sessions[0]) if name != "search"]
        about = f"{session.settings.info.title}  {', '.join(changes)}"
        if any(other.problem != problem for other in sessions):
            about += "  " + (problem.name or " to ".join(problem.written()))
        return [(f"{sessions.index(session) + 1}  ", ""), (mark, "primary"), (printable(about), "")]
