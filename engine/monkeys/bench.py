"""What a task gives the pipeline. The hidden truth is not part of it."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, NamedTuple, Protocol


@dataclass(frozen=True)
class System:
    """A model and how it is sampled. Systems of one family tend to make the same mistakes."""

    name: str = "A"
    temperature: float = 0.7
    family: int = 0
    size: float = 1e10
    """In parameters. Only the simulated model has one."""


class Draft(NamedTuple):
    answer: Hashable
    """Candidates with equal answers are the same candidate."""
    working: Any = None


class Verdict(NamedTuple):
    passed: bool
    step: int = 0
    """The step that the test objects to, counted from 0."""
    calls: int = 0


class Agent(Protocol):
    """Each method serves several trajectories at once, each with its own random stream."""

    def write_tests(self, streams: Sequence[Random]) -> list[Hashable]: ...

    def write(self, streams: Sequence[Random]) -> list[Draft]: ...

    def revise(self, failed: Sequence[tuple[Draft, Verdict]], streams: Sequence[Random]) -> list[Draft]: ...


class Selector(Protocol):
    def write_tests(self, streams: Sequence[Random]) -> list[Hashable]: ...

    def write(self, streams: Sequence[Random]) -> list[Draft]: ...

    def prefer(self, finalists: Sequence[Draft], stream: Random) -> int:
        """The index of the one that it believes in. The first wins a tie."""


class Bench(Protocol):
    """One problem."""

    @property
    def name(self) -> str: ...

    @property
    def statement(self) -> str: ...

    @property
    def selector(self) -> Selector: ...

    def agent(self, system: System) -> Agent: ...

    def run_tests(self, pairs: Sequence[tuple[Hashable, Draft]]) -> list[Verdict]:
        """A test gives the same verdict on an answer every time."""

    def show_draft(self, draft: Draft) -> str: ...

    def show_test(self, test: Hashable) -> str: ...
