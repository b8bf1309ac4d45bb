"""The ways from the search to the studies and the lab, and from a study's cell to the run behind it."""

from collections.abc import Callable
from functools import partial

from ...engine.monkeys import tables
from ...engine.monkeys.episode import TASKS, TEMPERATURES, Episode, Setup
from ...engine.run.driver import Run
from ...engine.studies.catalogue import STUDIES, named_study
from ...engine.studies.design import Study
from ...engine.studies.sweep import default_jobs
from ..dialogs.menu import Menu
from ..kit.text import Line
from ..screens.lab.screen import Lab
from ..screens.shell import Shell
from ..screens.study.screen import StudyScreen
from ..session.session import Session
from ..session.study_progress import Visit


def _menu() -> list[tuple[str, str, Callable[[], Study]]]:
    entries: list[tuple[str, str, Callable[[], Study]]] = [
        (name, title, partial(named_study, name)) for name, title in STUDIES.items()
    ]
    for task, label in TASKS.items():
        setup, problems = Setup(task, temperature=TEMPERATURES[task]), tables.PROBLEMS[task]
        entries += [
            (
                "monkeys coverage",
                label,
                partial(tables.coverage, Setup(task, rounds=8, temperature=setup.temperature), problems),
            ),
            ("monkeys selection", label, partial(tables.selection, setup, problems, (1, 4))),
            ("monkeys barrel", label, partial(tables.barrel, setup, problems)),
        ]
    return entries


class Navigation:
    def __init__(self, shell: Shell, show_run: Callable[[Session], None]) -> None:
        self.shell, self._show_run = shell, show_run
        self.visits: list[Visit] = []
        """The studies that have been opened, with the latest last."""

    def open_lab(self, setup: Setup | None = None) -> None:
        self.shell.open(Lab(setup or Setup()))

    def open_study(self, study: Study, jobs: int | None = None) -> None:
        """Open a study. If it was open before, it carries on from its results."""
        same = next((each for each in self.visits if each.results.study.experiments == study.experiments), None)
        visit = same or Visit(study, jobs or default_jobs(), journalled=not self.shell.hook.is_scripted)
        self.visits = [*(each for each in self.visits if each is not visit), visit]
        self.shell.open(StudyScreen(visit, self._show))

    def choose_study(self) -> None:
        entries = _menu()
        for visit in self.visits[-1:]:
            entries.insert(0, ("back to", visit.results.study.title, partial(getattr, visit.results, "study")))

        rows: list[Line] = [[(name.ljust(20), "bold"), (title, "")] for name, title, _ in entries]
        self.shell.ask(Menu("Studies", rows), lambda index: self.open_study(entries[index][2]()))

    def _show(self, reopened: object) -> None:
        """Open the run or the episode that a study's cell counted."""
        self.shell.clear_notifications()
        if isinstance(reopened, Episode):
            self.shell.open(Lab(reopened.setup, reopened))
        elif isinstance(reopened, Run):
            what = "the run that the cell counted" if reopened.result else "a new run with the part from that cell"
            self._show_run(Session(reopened))
            self.shell.tell(f"This is {what}. S, then Enter, goes back to the study.")
