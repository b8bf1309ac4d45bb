"""What the parts of the search screen have in common."""

from ....engine.run.stored.search import NOT_LOADED, why_not_loaded
from ...session.runs import Runs
from ...session.session import Session
from ..shell import Shell


class Part:
    """A group of the screen's keys. It works on the runs and opens dialogs, and never touches a widget."""

    def __init__(self, shell: Shell, runs: Runs) -> None:
        self.shell, self.runs, self.player = shell, runs, runs.player

    @property
    def session(self) -> Session:
        return self.runs.current

    def refuses_to_rerun(self) -> bool:
        """If the run on screen only replays a log, say that it cannot be run in any other way."""
        if self.session.run.is_replay:
            self.shell.tell(
                "This search is replayed from a log, so it cannot be branched, restarted or given other settings."
                " c compares it with a search of ours."
            )
        return self.session.run.is_replay

    def lacks_search(self) -> bool:
        """If the run on screen was opened without the code of its search, say how to name that."""
        search = self.session.settings.search
        is_missing = search.endswith(NOT_LOADED)
        if is_missing:
            self.shell.tell(f"This run cannot be searched again: {why_not_loaded(search)}.")
        return is_missing
