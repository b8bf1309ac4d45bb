"""Worker processes on this machine, which end when their parent is stopped."""

import os
import signal
import threading
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import ExitStack, closing, contextmanager
from typing import Any

lazy import joblib

from .errors import InputError
from .signals import end_with_parent, postponing_stops

_SAFE_PATH = "PYTHONSAFEPATH"


@contextmanager
def in_workers[T](
    function: Callable[..., T],
    calls: Iterable[tuple[Any, ...]],
    jobs: int,
    *,
    batch_size: int | str = "auto",
    prepare: Callable[[], object] | None = None,
) -> Iterator[Iterable[T]]:
    """Give the results of the calls, in order. Leaving the block early kills the workers.

    Each worker calls `prepare` once, when it starts.
    """
    warnings.filterwarnings("ignore", ".*(cancelled|not used).*", module="joblib")
    # Linux ties a worker to the thread that started it. Any thread but the main one may end while joblib keeps them.
    parent = os.getpid() if threading.current_thread() is threading.main_thread() else None
    setup = (parent, bool(os.environ.get(_SAFE_PATH)), prepare)
    pool = joblib.Parallel(jobs, return_as="generator", batch_size=batch_size, initializer=_start, initargs=setup)
    try:
        with _ignoring_the_current_folder(), ExitStack() as clean_up:
            # A stop in the middle of starting would leave some workers behind, so it waits until they can be killed.
            with postponing_stops(), _sheltering_children():
                results: Generator[T] = pool(joblib.delayed(function)(*call) for call in calls)
                clean_up.enter_context(closing(results))
            yield results
    except BrokenExecutor:
        raise InputError("a worker process died, perhaps for lack of memory; try fewer --jobs") from None


def _start(parent: int | None, had_safe_path: bool, prepare: Callable[[], object] | None) -> None:
    """Set a new worker up."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if parent is not None:
        end_with_parent(parent)
    if not had_safe_path:
        os.environ.pop(_SAFE_PATH, None)  # a user's part may start programs of its own
    if prepare:
        prepare()


@contextmanager
def _sheltering_children() -> Iterator[None]:
    """Start processes with the terminal's signals blocked, so that they leave those to their parent.

    Unlike an ignored signal, a blocked one still reaches the parent afterwards.
    """
    if os.name != "posix":
        yield
        return
    previous = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGHUP})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, previous)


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
        os.environ.pop(_SAFE_PATH, None)
