"""Making Ctrl+C and the other stops wait for the end of a short step that must not be cut in half."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager

from .signals import STOPS, handling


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
