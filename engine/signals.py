"""Handling Ctrl+C and SIGTERM differently for a while."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType

Handler = Callable[[int, FrameType | None], object] | signal.Handlers
STOPS = (signal.SIGINT, signal.SIGTERM)


@contextmanager
def handling(numbers: tuple[int, ...], handler: Handler) -> Iterator[None]:
    """Does nothing outside the main thread, which alone may set handlers."""
    is_main = threading.current_thread() is threading.main_thread()
    previous = {number: signal.signal(number, handler) for number in numbers if is_main}
    try:
        yield
    finally:
        for number, usual in previous.items():
            signal.signal(number, usual)


def interrupt_once(number: int, frame: FrameType | None) -> None:
    """A second interrupt could land in the clean-up after the first, and leave a lock held for ever."""
    for each in STOPS:
        signal.signal(each, signal.SIG_IGN)
    raise KeyboardInterrupt
