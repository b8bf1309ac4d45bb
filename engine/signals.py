"""How a process ends on Ctrl+C, SIGTERM or a closed terminal."""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
lazy import ctypes

type Handler = Callable[[int, FrameType | None], object] | signal.Handlers
STOPS: tuple[int, ...] = (signal.SIGINT, signal.SIGTERM)
# Windows has no SIGHUP, and nohup asks for it to stay ignored.
if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
    STOPS += (signal.SIGHUP,)
_PR_SET_PDEATHSIG = 1


class Stopped(KeyboardInterrupt):
    """A signal asked the process to end."""

    def __init__(self, number: int) -> None:
        super().__init__()
        self.number = number


@contextmanager
def handling(numbers: tuple[int, ...], handler: Handler) -> Iterator[None]:
    """Handle these signals differently for a while. Does nothing outside the main thread, which alone may."""
    is_main = threading.current_thread() is threading.main_thread()
    previous = {number: signal.signal(number, handler) for number in numbers if is_main}
    try:
        yield
    finally:
        for number, usual in previous.items():
            signal.signal(number, usual)


def interrupt_once(number: int, frame: FrameType | None) -> None:
    """Treat any stop as one Ctrl+C. A second could land in the clean-up, and leave a lock held for ever."""
    for each in STOPS:
        signal.signal(each, signal.SIG_IGN)
    raise KeyboardInterrupt


@contextmanager
def ending_at_once() -> Iterator[None]:
    """Let Ctrl+C end the process as SIGTERM does, without running any Python.

    A handler would have to wait for a long call into C, and a user's part could catch what it raises.
    """
    with handling((signal.SIGINT,), signal.SIG_DFL):
        yield


@contextmanager
def unwinding_on_stops() -> Iterator[None]:
    """Raise Stopped for a stop that would end the process at once, so that this block can clean up first."""
    fatal = tuple(number for number in STOPS if signal.getsignal(number) == signal.SIG_DFL)

    def stop(number: int, frame: FrameType | None) -> None:
        for each in fatal:
            signal.signal(each, signal.SIG_IGN)
        raise Stopped(number)

    with handling(fatal, stop):
        yield


def end_with_parent(parent: int) -> None:
    """Make this worker process end when its parent does, even if the parent is killed."""
    if sys.platform == "linux":  # the kernel can do it during a long call into C, when no thread can run
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, int(signal.SIGKILL))

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    if os.name == "posix":  # on Windows, a process keeps its parent's number for ever
        threading.Thread(target=watch, daemon=True).start()


@contextmanager
def postponing_stops() -> Iterator[None]:
    """Note any stop that comes during the block, and deliver it afterwards."""
    received: list[int] = []
    try:
        with handling(STOPS, lambda number, _: received.append(number)):
            yield
    finally:
        if received:
            signal.raise_signal(received[0])
