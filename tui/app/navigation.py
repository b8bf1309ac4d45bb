"""The ways from the search to the studies and the lab, and from a study's cell to the run behind it."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from ...engine.monkeys import tables
from ...engine.monkeys.episode import TASKS, TEMPERATURES, Episode, Setup
from ...engine.run.driver import Run
from ...engine.studies.catalogue import STUDIES, named_study
from ...engine.studies.design import Study
from ...engine.studies.sweep import default_jobs
from ..dialogs.base import Menu
from ..kit.text import Line
from ..screens.lab.screen import Lab
from ..screens.study.screen import StudyScreen
from ..session.session import Session
from ..session.study_progress import Visit

if TYPE_CHECKING:
    from .app import BlockstepApp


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


class Places:
    def __init__(self, app: BlockstepApp) -> None:
        self.app = app
        self.visits: list[Visit] = []
        """The latest last."""

    def open_lab(self, setup: Setup | None = None) -> None:
        self.app.push_screen(Lab(setup or Setup()))

    def open_study(self, study: Study, jobs: int | None = None) -> None:
        """Earlier results of the same study are kept, and it carries on from them."""
        same = next((each for each in self.visits if each.results.study.experiments == study.experiments), None)
        visit = same or Visit(study, jobs or default_jobs(), journalled=not self.app.studio.scripted)
        self.visits = [*(each for each in self.visits if each is not visit), visit]
        self.app.push_screen(StudyScreen(visit, self._show))

    def choose_study(self) -> None:
        entries = _menu()
        for visit in self.visits[-1:]:
            entries.insert(0, ("back to", visit.results.study.title, partial(getattr, visit.results, "study")))

        def row(index: int) -> Line:
            return [(entries[index][0].ljust(20), "bold"), (entries[index][1], "")]

        self.app.push_screen(
            Menu("Studies", len(entries), row),
            lambda index: None if index is None else self.open_study(entries[index][2]()),
        )

    def _show(self, reopened: object) -> None:
        app = self.app
        app.clear_notifications()
        if isinstance(reopened, Episode):
            app.push_screen(Lab(reopened.setup, reopened))
        elif isinstance(reopened, Run):
            while len(app.screen_stack) > 1:
                app.pop_screen()
            app.stepper.keep(Session(reopened))
            app.tell("This is the run that the cell counted. S, then Enter, goes back to the study.")
