"""Asking long work to stop. The work polls a function, and gives up when it turns true."""

import time
from collections.abc import Callable

type Stop = Callable[[], bool]


def never() -> bool:
    return False


def after(seconds: float, stop: Stop = never) -> Stop:
    """Give a `Stop` that turns true this many seconds from now, or sooner if `stop` does."""
    deadline = time.perf_counter() + seconds
    return lambda: stop() or time.perf_counter() > deadline
