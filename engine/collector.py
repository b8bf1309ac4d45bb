"""Keeping the garbage collector out of work that makes many objects and little garbage."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

RARELY = (2_000_000, 10, 10)


@contextmanager
def rare_collections() -> Iterator[None]:
    """At the usual rate it walks the growing tree again and again, which can double the time."""
    usual = gc.get_threshold()
    gc.set_threshold(*RARELY)
    try:
        yield
    finally:
        if usual != RARELY:  # else an overlapping caller is the one to restore it
            gc.set_threshold(*usual)


@contextmanager
def long_lived() -> Iterator[None]:
    """Put what the work makes straight into the oldest generation, which spares a walk for each younger one.

    The collector does not count these objects towards its next full collection. Whoever drops them must ask for one.
    """
    with rare_collections():
        yield
        gc.freeze()
        gc.unfreeze()  # they come back into the oldest generation
