"""The search screen's keys for choosing the problem, the search and the models."""

from dataclasses import replace
from pathlib import Path

from ....engine.errors import InputError
from ....engine.formats.files import is_json
from ....engine.formats.problem_file import load_problem
from ....engine.puzzle.protocol import Puzzle
from ....engine.run.driver import Run
from ....engine.run.parts import ROLES
from ....engine.run.puzzles import DEFAULT_KIND
from ....engine.run.saved import SavedRun, load_run
from ....engine.run.settings import Settings
from ...session.session import Session
from ...session.trace_session import is_trace, open_trace
from .part import Part
lazy from ...dialogs.files import open_file
lazy from ...dialogs.gallery import Gallery
lazy from ...dialogs.pickers import part_picker, search_picker


class Setup(Part):
    def start(self, problem: Puzzle, settings: Settings) -> None:
        """Begin a clean run. Settings that cannot run on the problem give way to the defaults."""
        is_same = problem == self.session.problem and not self.session.run.is_trace
        truth = self.session.truth if is_same else None
        try:
            session = Session(Run(problem, settings), settings, truth)
        except InputError as error:
            self.shell.tell(f"Using the default models: {error}.", "warning")
            options = replace(settings.options, moves=None)
            settings = Settings(settings.search, seed=settings.seed, options=options)
            session = Session(Run(problem, settings), settings, truth)
        self._switch(session)
        if not is_same:
            self.announce()

    def _switch(self, session: Session) -> None:
        """Show another run. The one on screen stays in the list if it holds work that no other run does."""
        current = self.session
        others = [each.problem for each in [*self.runs.sessions, session] if each is not current]
        if current.run.edits or (self.shell.is_edited(current.problem) and current.problem not in others):
            self.runs.keep(session)
            self.shell.tell("The run that you left is kept: b lists it.")
        else:
            self.runs.replace(session)

    def announce(self) -> None:
        for notice in self.session.notices:
            self.shell.tell(notice)

    def restart(self) -> None:
        session = self.session
        fresh = Session(Run(session.problem, session.chosen, edits=session.run.edits), session.chosen, session.truth)
        fresh.is_unsaved_branch = session.is_unsaved_branch
        self.runs.replace(fresh)

    def switch_family(self) -> None:
        settings, used = self.session.chosen, self.session.settings
        names = [used.part(role) for role in used.roles] + [used.watch]
        old, new = ("sequence", "relational") if "sequence" in names else ("relational", "sequence")
        for role in (*ROLES, "watch"):
            if used.part(role) == old:
                settings = settings.with_part(role, new)
        try:
            settings.resolved(self.session.problem)
        except InputError as error:
            self.shell.tell(str(error), "error")
        else:
            self.start(self.session.problem, settings)

    def pick_search(self) -> None:
        self.shell.ask(search_picker(self.session.problem, self.session.chosen), self._use_settings)

    def pick_parts(self) -> None:
        self.shell.ask(part_picker(self.session.problem, self.session.chosen), self._use_settings)

    def edit(self) -> None:
        self.shell.edit(self.session.problem, self._use_problem)

    def gallery(self) -> None:
        if self.session.problem.kind != DEFAULT_KIND:
            self.shell.tell("The examples are Blocksworld problems. Opening one leaves this puzzle.")
        self.shell.ask(Gallery(), lambda example: self.start(example.problem, example.settings))

    def open(self) -> None:
        def use(opened: Session | SavedRun | Puzzle) -> None:
            if isinstance(opened, Session):
                self._switch(opened)
                self.announce()
            elif isinstance(opened, SavedRun):
                self._switch(Session(opened.run, watched=opened.watched))
            else:
                self._use_problem(opened)

        def read(path: Path) -> Session | SavedRun | Puzzle:
            if is_trace(path):
                return open_trace(path)
            return load_run(path) if is_json(path) else load_problem(path).problem

        open_file(self.shell, "Open a problem, a saved run or a trace", read, use)

    def _use_settings(self, settings: Settings) -> None:
        if settings != self.session.chosen:
            self.start(self.session.problem, settings)

    def _use_problem(self, problem: Puzzle) -> None:
        if problem != self.session.problem or self.session.run.is_trace:
            self.start(problem, self.session.chosen)
