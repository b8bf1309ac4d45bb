"""Worker processes for `solve --jobs`."""

import os
import signal
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import closing, contextmanager
from typing import Any

lazy from joblib import Parallel, delayed

from ...engine.errors import InputError
from ...engine.signals import STOPS, end_with_parent, handling, unwinding_on_stops
from . import streams

_SAFE_PATH = "PYTHONSAFEPATH"
_FROM_THE_TERMINAL = tuple(number for number in STOPS if number != signal.SIGTERM)
"""The signals that reach every process of the command at once."""


@contextmanager
def _ignoring_the_current_folder() -> Iterator[None]:
    """joblib starts Python with `-m`, which would take a `random.py` in the current folder for the real module."""
    if os.environ.get(_SAFE_PATH):
        yield
        return
    os.environ[_SAFE_PATH] = "1"
    try:
        yield
    finally:
        del os.environ[_SAFE_PATH]


def _prepare_worker(parent: int, had_safe_path: bool) -> None:
    end_with_parent(parent)
    streams.prepare()
    if not had_safe_path:
        os.environ.pop(_SAFE_PATH, None)  # a user's part may start programs of its own


@contextmanager
def in_workers[T](function: Callable[..., T], calls: Iterable[tuple[Any, ...]], jobs: int) -> Iterator[Iterable[T]]:
    """Give the results of the calls, in order. Leaving the block early kills the workers."""
    warnings.filterwarnings("ignore", ".*(cancelled|not used).*", module="joblib")
    setup = (os.getpid(), bool(os.environ.get(_SAFE_PATH)))
    try:
        with _ignoring_the_current_folder(), unwinding_on_stops():
            pool = Parallel(jobs, return_as="generator", initializer=_prepare_worker, initargs=setup)
            with handling(_FROM_THE_TERMINAL, signal.SIG_IGN):  # the workers inherit this, and leave them to us
                results: Generator[T] = pool(delayed(function)(*call) for call in calls)
            with closing(results):
                yield results
    except BrokenExecutor:
        raise InputError("a worker process died, perhaps for lack of memory; try fewer --jobs") from None
