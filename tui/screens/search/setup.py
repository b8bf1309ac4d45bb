"""The search screen's keys for choosing the problem, the search and the models."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from ....engine.errors import InputError
from ....engine.formats.files import is_json
from ....engine.formats.problem_file import load_problem
from ....engine.guides.user_code import place_of
from ....engine.puzzle.protocol import Puzzle
from ....engine.run.driver import Run
from ....engine.run.own_puzzle import OwnPuzzle
from ....engine.run.parts import ROLES
from ....engine.run.saved import SavedRun, load_run
from ....engine.run.settings import Settings
from ....engine.wording import listed
from ...session.failure import Failure
from ...session.navigator import Target
from ...session.session import Session
from ...session.trace_session import is_trace, open_trace
from .part import Part
lazy from ....engine.run.reloading import own_files, reload
lazy from ...dialogs.files import open_file
lazy from ...dialogs.gallery import Gallery
lazy from ...dialogs.pickers import part_picker, search_picker
lazy from ...dialogs.problem_prompt import prompt_for
lazy from ...session.listing import Listing, listed_kind, read_listing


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
        self.switch(session)
        if not is_same:
            self.announce()

    def switch(self, session: Session) -> None:
        """Show another run. The one on screen stays in the list if it holds work that no other run does."""
        current = self.session
        others = [each.problem for each in [*self.runs.sessions, session] if each is not current]
        is_edited = self.shell.is_edited(current.problem) and current.problem not in others
        # Nothing else in the app leads back to the user's own puzzle.
        leaves_own_puzzle = isinstance(current.problem, OwnPuzzle) and session.problem.kind != current.problem.kind
        if current.run.edits or is_edited or leaves_own_puzzle:
            self.runs.keep(session)
            self.shell.tell("The run that you left is kept: b lists it.")
        else:
            self.runs.replace(session)

    def announce(self) -> None:
        for notice in self.session.notices:
            self.shell.tell(notice)

    def restart(self) -> None:
        if self.refuses_to_rerun() or self.lacks_search():
            return
        session = self.session
        fresh = Session(Run(session.problem, session.chosen, edits=session.run.edits), session.chosen, session.truth)
        fresh.is_unsaved_branch = session.is_unsaved_branch
        self.runs.replace(fresh)

    def reload(self) -> None:
        """Run the user's edited files again, and bring a new run to the step that is on screen."""
        if self.lacks_search():
            return
        old = self.session
        files = own_files(old.problem, old.chosen)
        if not files:
            self.shell.tell("This run has loaded no search, puzzle, policy, value or world from a file of yours.")
            return
        try:
            self.shell.hook.check_consent(vars(old.chosen) | {"puzzle": old.problem.kind})
        except InputError as error:
            self.shell.tell(str(error), "error")
            self.shell.hook.note_failure(str(error))
            return

        def use(outcome: Session | Failure) -> None:
            self.shell.clear_notifications()
            if isinstance(outcome, Failure):
                old.reload_failure = outcome
                hint = " E shows the traceback." if outcome.traceback else ""
                self.shell.tell(outcome.message + hint, "error")
            else:
                step = old.step
                self.shell.tell(f"Reloaded {listed([file.name for file in files])}.")
                self.switch(outcome)
                self.player.go(Target(step))

        self.player.pause()
        self.shell.jobs.in_thread(partial(_reloaded, old), use, file_use="open")

    def switch_family(self) -> None:
        if self.refuses_to_rerun() or self.lacks_search():
            return
        settings, used = self.session.chosen, self.session.settings
        names = [used.part(role) for role in used.roles] + [used.watch]
        if "sequence" not in names and "relational" not in names:
            self.shell.tell("This run uses neither the sequence nor the relational models. m chooses its parts.")
            return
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
        if not self.refuses_to_rerun():
            self.shell.ask(search_picker(self.session.problem, self.session.chosen), self._use_settings)

    def pick_parts(self) -> None:
        if not (self.refuses_to_rerun() or self.lacks_search()):
            self.shell.ask(part_picker(self.session.problem, self.session.chosen), self._use_settings)

    def edit(self) -> None:
        if prompt := prompt_for(self.session.problem):
            self.shell.ask(prompt, self._use_problem)
        else:
            self.shell.edit(self.session.problem, self._use_problem)

    def gallery(self) -> None:
        self.shell.ask(Gallery(), lambda example: self.start(example.problem, example.settings))

    def open(self) -> None:
        def use(opened: Listing | Session | SavedRun | Puzzle) -> None:
            if isinstance(opened, Listing):
                self.shell.open_listing(opened)
            elif isinstance(opened, Session):
                self.switch(opened)
                self.announce()
            elif isinstance(opened, SavedRun):
                self.switch(Session(opened.run, watched=opened.watched))
            else:
                self._use_problem(opened)

        def read(path: Path) -> Listing | Session | SavedRun | Puzzle:
            if listed_kind(path):
                return read_listing(path)
            if is_trace(path):
                return open_trace(path)
            return load_run(path) if is_json(path) else load_problem(path).problem

        open_file(self.shell, "Open a problem, a saved run, a trace, a log or a file of answers", read, use)

    def _use_settings(self, settings: Settings) -> None:
        if settings != self.session.chosen:
            self.start(self.session.problem, settings)

    def _use_problem(self, problem: Puzzle) -> None:
        if problem != self.session.problem or self.session.run.is_replay:
            self.start(problem, self.session.chosen)


def _reloaded(old: Session) -> Session | Failure:
    """Give a new session from the user's files as they are now, or else what is wrong with them."""
    try:
        run = reload(old.problem, old.chosen)
        session = Session(run, old.chosen, old.truth if run.problem is old.problem else None)
        session.load()
    except InputError as error:
        return Failure(f"Not reloaded: {error}.", error.traceback)
    if session.watcher.failure and place_of(old.chosen.watch):
        message, traceback = session.watcher.failure
        return Failure(message.replace("Not watching", "Not reloaded", 1), traceback)
    return session
