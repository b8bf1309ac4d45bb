"""The finished chunks of an unfinished study, kept in a file so that the study can carry on from them."""

import json
from contextlib import suppress
from pathlib import Path

from ..errors import InputError
from ..nets.card import user_folder
from .design import Experiment, Failure, Study
from .fingerprint import Fingerprint
from .results import Measured, Results


class Journal:
    """A line for each finished chunk. It is a convenience: where it cannot be written, the sweep goes on without."""

    def __init__(self, study: Study) -> None:
        self._fingerprint = Fingerprint(study)
        self.path: Path = user_folder().parent / "sweeps" / f"{self._fingerprint.digest[:24]}.jsonl"
        self.experiments = study.experiments
        self.is_kept = True

    def read_into(self, results: Results) -> None:
        with suppress(OSError), self.path.open("rb") as lines:
            for line in lines:
                with suppress(ValueError, LookupError, TypeError):  # a line that was cut short is measured again
                    number, first, (size, columns, failed, seconds) = json.loads(line)
                    experiment = self.experiments[number]
                    failures = [(index, Failure(*failure)) for index, failure in failed]
                    if first == results.done[experiment]:
                        results.add(experiment, Measured(size, columns, failures, seconds))

    def write(self, experiment: Experiment, first: int, measured: Measured) -> None:
        """Raises InputError if a part has changed, because each chunk loads its parts afresh."""
        if changed := self._fingerprint.changed_file():
            raise InputError(f"{changed} changed during the study, which would mix two versions of it; run it again")
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with self.path.open("a") as file:
                file.write("\n" + json.dumps([self.experiments.index(experiment), first, measured]))
        except OSError:
            self.is_kept = False

    def discard(self) -> None:
        with suppress(OSError):
            self.path.unlink()
