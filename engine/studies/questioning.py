"""Putting questions to a part outside any search."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ..errors import InputError
from ..run.parts import Context, look_up
from ..stopping import Stop


class Questioned:
    """A part that is loaded once for a chunk of problems. One on a server gets a token budget for each problem."""

    def __init__(self, role: str, name: str, seed: int, stop: Stop) -> None:
        self._part = look_up(role, name)
        self._context = Context(seed, stop)
        self._loaded = self._part.load(self._context)

    @contextmanager
    def for_one_problem(self) -> Iterator[Any]:
        """Give the loaded part. A server's fault that every problem would meet ends the study, as InputError."""
        if self._part.uses_tokens:
            self._context = Context(self._context.seed, self._context.stop)
            self._loaded = self._part.load(self._context)
        try:
            yield self._loaded
        finally:
            if self._context.meter.outage:
                raise InputError(self._context.meter.outage)
