"""Sending a sweep's chunks to a Dask cluster, through joblib."""

import gc
import threading
import uuid
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import closing, contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

lazy import distributed
lazy import joblib

from ..errors import InputError
from ..guides.user_code import forget_code
from ..run.parts import look_up
from .design import Study
from .fingerprint import Contents

_SECONDS_TO_CONNECT = 10
_checked: set[str] = set()
"""In a worker: the sweeps whose files it has compared with its own."""
_checking = threading.Lock()


class _Expected(NamedTuple):
    """What a worker needs to check that it would measure what the sender means."""

    sweep: str
    parts: Sequence[tuple[str, str]]
    code: Sequence[Path]
    facts: Sequence[tuple[str, object]]


def check_cluster(study: Study) -> None:
    """Refuse, before any work, a study that cannot go to a cluster."""
    if any(look_up(role, name).uses_tokens for role, name in study.parts):
        raise InputError("--dask takes no openai: part, because the token total could not be kept across machines")
    if find_spec("distributed") is None:
        raise InputError("--dask needs Dask: install blockstep with its dask extra")


@contextmanager
def on_cluster[T](
    function: Callable[[Any], T], chunks: Sequence[Any], study: Study, address: str
) -> Iterator[Iterable[T]]:
    """Give the function's result for each chunk, in order, from the workers of the scheduler at this address."""
    expected = _Expected(uuid.uuid4().hex, study.parts, study.code, Contents(study.parts, study.code).facts)
    with _connect(address) as client:
        try:
            client.wait_for_workers(1, timeout=_SECONDS_TO_CONNECT)
        except TimeoutError:
            raise InputError(f"the Dask scheduler at {address} has no workers") from None
        # Results are used in order, so the scheduler is told to keep to the order of sending.
        with joblib.parallel_config(backend="dask", client=client, fifo_timeout="0ms") as config:
            # Told that the cluster has just one thread, joblib would do the work on this machine instead.
            config["backend"].effective_n_jobs = lambda _: 2
            # All are sent at once, so that workers which join later have work too.
            pool = joblib.Parallel(-1, return_as="generator", batch_size=1, pre_dispatch="all")
            results = pool(joblib.delayed(_checked_call)(function, chunk, expected) for chunk in chunks)
        try:
            with closing(results):
                yield results
        except CancelledError:
            raise InputError(f"lost the Dask scheduler at {address}; the same command carries on") from None
        except distributed.KilledWorker:
            raise InputError("Dask workers died again and again on one chunk, perhaps for lack of memory") from None


def _connect(address: str) -> Any:
    try:
        return distributed.Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        reason = str(error)
    gc.collect()  # a client that failed to start prints a traceback if it is left until Python exits
    raise InputError(f"cannot reach a Dask scheduler at {address}: {reason}")


def _checked_call[T](function: Callable[[Any], T], chunk: Any, expected: _Expected) -> T:
    """Run in a worker. Only names are sent, so the same name must lead to the same content there."""
    with _checking:
        if expected.sweep not in _checked:
            forget_code()  # a worker outlives a study, and may hold an earlier version of the user's modules
            _check_files(expected)
            _checked.add(expected.sweep)
    return function(chunk)


def _check_files(expected: _Expected) -> None:
    worker = f"a Dask worker in {Path.cwd()}"
    try:
        facts = Contents(expected.parts, expected.code).facts
    except InputError as error:
        raise InputError(f"for {worker}, {error}") from None
    for name, fact in [*expected.facts, *facts]:
        if (name, fact) not in facts or (name, fact) not in expected.facts:
            raise InputError(f"{worker} does not have the same {name} as this machine")
