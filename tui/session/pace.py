"""How long a study still needs."""

import time

from ...engine.studies.results import Results


class Pace:
    """Estimates the time left from the progress made since it was created."""

    def __init__(self, results: Results) -> None:
        self.results = results
        self._began = time.monotonic()
        self._head_start = results.progress

    @property
    def seconds_left(self) -> float | None:
        """None until some progress has been made."""
        done = self.results.progress
        if done <= self._head_start:
            return None
        return (time.monotonic() - self._began) * (1 - done) / (done - self._head_start)
