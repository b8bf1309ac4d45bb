"""Working through a study's chunks, in any number of processes, with a journal to resume from."""

import gc
import hashlib
import io
import json
import os
import signal
import sys
import time
import warnings
from collections.abc import Generator, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import closing, redirect_stderr, redirect_stdout, suppress
from importlib.metadata import version
from pathlib import Path

from ..collector import rare_collections
from ..errors import InputError, Interrupted
from ..nets.card import user_folder
from ..run.parts import look_up
from ..signals import handling
from ..world.exact import Stop, never
from .design import Experiment, Study, chunk_of
from .results import Columns, Results

Chunk = tuple[Experiment, range]


def default_jobs() -> int:
    """Each worker holds its own trees, so a large machine's cores are not all taken unasked."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(8, cores or 1)


class Journal:
    """A line for each finished chunk. It is a convenience: where it cannot be written, the sweep goes on without."""

    def __init__(self, study: Study) -> None:
        files = (look_up(role, name).file for role, name in study.parts)
        changed = [(file.stat().st_size, file.stat().st_mtime_ns) for file in files if file]
        identity = repr((version("blockstep"), study.experiments, changed)).encode(errors="backslashreplace")
        self.path: Path = user_folder().parent / "sweeps" / f"{hashlib.sha256(identity).hexdigest()[:24]}.jsonl"
        self.experiments = study.experiments
        self.is_kept = True

    def read_into(self, results: Results) -> None:
        with suppress(OSError), self.path.open("rb") as lines:
            for line in lines:
                with suppress(ValueError, LookupError, TypeError):  # a line that was cut short is measured again
                    number, first, seconds, columns = json.loads(line)
                    if first == results.done[experiment := self.experiments[number]]:
                        results.add(experiment, columns, seconds)

    def write(self, chunk: Chunk, columns: Columns, seconds: float) -> None:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with self.path.open("a") as file:
                file.write("\n" + json.dumps([self.experiments.index(chunk[0]), chunk[1].start, seconds, columns]))
        except OSError:
            self.is_kept = False

    def discard(self) -> None:
        with suppress(OSError):
            self.path.unlink()


def measure_chunk(chunk: Chunk, stop: Stop = never) -> tuple[Columns, float]:
    """The figures, and the seconds that they took."""
    began = time.perf_counter()
    with rare_collections():
        rows = chunk[0].measure(chunk[1], stop)
        gc.collect(1)  # trees have cycles, and would otherwise pile up from chunk to chunk
    return {name: [float(row[name]) for row in rows] for name in rows[0]}, time.perf_counter() - began


def _measure_in_worker(chunk: Chunk, silent: bool) -> tuple[Columns, float]:
    """A user's part may print. Standard output is for results, and under the app the whole terminal is taken."""
    aside = io.StringIO() if silent else sys.stderr
    with redirect_stdout(aside), redirect_stderr(aside):
        return measure_chunk(chunk)


def _measured(chunks: list[Chunk], jobs: int, stop: Stop, silent: bool) -> Generator[tuple[Columns, float]]:
    if jobs == 1 or len(chunks) < 2:
        yield from (measure_chunk(chunk, stop) for chunk in chunks)
        return
    from joblib import Parallel, delayed

    warnings.filterwarnings("ignore", ".*(cancelled|not used).*", module="joblib")
    try:
        tasks = (delayed(_measure_in_worker)(chunk, silent) for chunk in chunks)
        with handling((signal.SIGINT,), signal.SIG_IGN):  # the workers inherit this, and leave Ctrl+C to us
            measured = Parallel(jobs, return_as="generator", batch_size=1)(tasks)
        yield from measured
    except BrokenExecutor:
        if stop():
            raise Interrupted from None
        raise InputError("a worker process died, perhaps for lack of memory; try fewer --jobs") from None


def sweep(
    results: Results, jobs: int = 1, journal: Journal | None = None, stop: Stop = never, *, silent: bool = False
) -> Iterator[None]:
    """Fills in the results, yielding after each chunk. Every experiment gets its first chunk before any its second."""
    chunks = [
        (experiment, chunk_of(experiment, first))
        for experiment, done in results.done.items()
        for first in range(done, experiment.count, experiment.chunk_size)
    ]
    chunks.sort(key=lambda chunk: chunk[1].start / chunk[0].count)
    with closing(_measured(chunks, 1 if results.study.is_light else jobs, stop, silent)) as measured:
        for (columns, seconds), chunk in zip(measured, chunks, strict=True):
            if journal:
                journal.write(chunk, columns, seconds)
            results.add(chunk[0], columns, seconds)
            yield
            if stop():
                raise Interrupted
    if journal:
        journal.discard()
