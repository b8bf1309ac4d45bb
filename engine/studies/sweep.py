"""Working through a study's chunks, in this process, in workers or on a cluster."""

import gc
import io
import math
import os
import sys
import time
from collections.abc import Generator
from contextlib import closing, redirect_stderr, redirect_stdout

from ..collector import rare_collections
from ..errors import InputError, Interrupted
from ..stopping import Stop, never
from ..workers import in_workers
from .cluster import on_cluster
from .design import Experiment, Failure, Study, chunk_of
from .journal import Journal
from .results import Measured, Results

__all__ = ["Journal", "default_jobs", "measure_chunk", "sweep", "uses_workers"]

type Chunk = tuple[Experiment, range]


def default_jobs() -> int:
    """The cores, up to 8. Each worker holds its own trees, so a large machine is not filled unasked."""
    return min(8, os.process_cpu_count() or 1)


def measure_chunk(chunk: Chunk, stop: Stop = never) -> Measured:
    """Run a chunk's problems. One on which a part failed has NaN in every column."""
    experiment, indices = chunk
    began = time.perf_counter()
    with rare_collections():
        rows = experiment.measure(indices, stop)
        gc.collect(1)  # trees have cycles, and would otherwise pile up from chunk to chunk

    columns: dict[str, list[float]] = {}
    failures: list[tuple[int, Failure]] = []
    for place, row in enumerate(rows):
        if isinstance(row, Failure):
            # Tracebacks are long, and only the first is ever shown.
            failures.append((indices[place], Failure(row.detail) if failures else row))
            continue
        for name, figure in row.items():
            if name not in columns:
                columns[name] = [math.nan] * len(rows)
            columns[name][place] = float(figure)
    return Measured(len(rows), columns, failures, time.perf_counter() - began)


def _measure_in_worker(chunk: Chunk, silent: bool) -> Measured:
    """Measure with a part's prints kept aside: standard output is for results, and the app takes the whole terminal."""
    aside = io.StringIO() if silent else sys.stderr
    with redirect_stdout(aside), redirect_stderr(aside):
        return measure_chunk(chunk)


def _measure_in_workers(chunks: list[Chunk], jobs: int, stop: Stop, silent: bool) -> Generator[Measured]:
    try:
        with in_workers(_measure_in_worker, ((chunk, silent) for chunk in chunks), jobs, batch_size=1) as measured:
            if stop():  # it came while the workers were starting
                raise Interrupted
            yield from measured
    except InputError:
        if stop():  # the app stops a sweep by ending its workers
            raise Interrupted from None
        raise


def _measure_on_cluster(chunks: list[Chunk], study: Study, address: str) -> Generator[Measured]:
    with on_cluster(measure_chunk, chunks, study, address) as measured:
        yield from measured


def _chunks_left(results: Results) -> list[Chunk]:
    """In an order that fills every cell at the same pace."""
    chunks = [
        (experiment, chunk_of(experiment, first))
        for experiment, done in results.done.items()
        for first in range(done, experiment.count, experiment.chunk_size)
    ]
    return sorted(chunks, key=lambda chunk: chunk[1].start / chunk[0].count)


def uses_workers(results: Results, jobs: int) -> bool:
    """Whether the work that is left is worth starting other processes for."""
    return jobs > 1 and not results.study.is_light and len(_chunks_left(results)) > 1


def sweep(
    results: Results,
    jobs: int = 1,
    journal: Journal | None = None,
    stop: Stop = never,
    *,
    silent: bool = False,
    cluster: str | None = None,
) -> Generator[None]:
    """Fill in the results, yielding after each chunk. `cluster` is the address of a Dask scheduler."""
    chunks = _chunks_left(results)
    if cluster:
        measurements = _measure_on_cluster(chunks, results.study, cluster)
    elif uses_workers(results, jobs):
        measurements = _measure_in_workers(chunks, jobs, stop, silent)
    else:
        measurements = (measure_chunk(chunk, stop) for chunk in chunks)
    with closing(measurements):
        for measured, (experiment, indices) in zip(measurements, chunks, strict=True):
            if journal:
                journal.write(experiment, indices.start, measured)
            results.add(experiment, measured)
            yield
            if stop():
                raise Interrupted
    if journal:
        journal.discard()
