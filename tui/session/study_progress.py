"""A study in the app: its results, its sweep and the user's place in it."""

import multiprocessing
import os
import sys
from contextlib import redirect_stderr, suppress
from multiprocessing import resource_tracker

lazy from joblib.externals.loky.backend import resource_tracker as loky_tracker

from ...engine.errors import Interrupted
from ...engine.studies.design import Study, Table
from ...engine.studies.results import Results
from ...engine.studies.sweep import Journal, sweep
from .pace import Pace


class Visit:
    """A study that has been opened. It outlasts the screen, so that the user can look at a run and come back."""

    def __init__(self, study: Study, jobs: int, *, journalled: bool) -> None:
        self.results, self.jobs = Results(study), jobs
        self.journal = Journal(study) if journalled else None
        if self.journal:
            self.journal.read_into(self.results)
        self.page = self.row = self.column = 0
        self.pace: Pace | None = None
        """Set while the sweep runs."""
        self.wanted = self._stopped = False

    @property
    def table(self) -> Table:
        return self.results.study.tables[self.page]

    def stop(self) -> None:
        """Stop the sweep. Its workers are terminated, because they cannot be asked and a chunk may take a while."""
        self.wanted, self._stopped = False, True
        for worker in multiprocessing.active_children() if self.pace and self.jobs > 1 else ():
            worker.terminate()

    def work(self) -> None:
        self._stopped = not self.wanted
        with suppress(Interrupted):
            for _ in sweep(self.results, self.jobs, self.journal, lambda: self._stopped, silent=True):
                pass


def start_trackers() -> None:
    """Start the processes that track workers. They cannot start while standard error is the app's stand-in."""
    with redirect_stderr(sys.__stderr__):
        if os.name == "posix":  # multiprocessing's tracker exists nowhere else
            resource_tracker.ensure_running()
        loky_tracker.ensure_running()
