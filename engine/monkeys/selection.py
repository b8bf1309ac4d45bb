"""Picking one candidate. Only the oracle is handed the truth."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from random import Random
from typing import NamedTuple

from .bench import Bench, Draft
from .trajectories import Trajectory

FINALISTS, LOOP_TESTS = 3, 4
ORACLE = "oracle"
Truth = Callable[[Draft], bool]


@dataclass
class Ballot:
    """Every candidate on every test."""

    bench: Bench
    lanes: Sequence[Trajectory]
    seed: int
    duplicates: bool = False
    """Whether equal candidates may take several of the finalists' places."""

    @cached_property
    def candidates(self) -> list[Draft]:
        return [lane.candidate for lane in self.lanes]

    @cached_property
    def passes(self) -> list[list[bool]]:
        """By candidate, then by test."""
        distinct = list({draft.answer: draft for draft in self.candidates}.values())
        verdicts = iter(self.bench.run_tests([(lane.test, draft) for draft in distinct for lane in self.lanes]))
        rows = {draft.answer: [next(verdicts).passed for _ in self.lanes] for draft in distinct}
        return [rows[draft.answer] for draft in self.candidates]

    @cached_property
    def ranking(self) -> list[int]:
        """Most votes first. The earlier candidate wins a tie."""
        return sorted(range(len(self.lanes)), key=lambda index: -sum(self.passes[index]))

    @cached_property
    def finalists(self) -> list[int]:
        first_with: dict[Hashable, int] = {}
        for index in self.ranking:
            first_with.setdefault(index if self.duplicates else self.candidates[index].answer, index)
        return list(first_with.values())[:FINALISTS]

    def stream(self, use: str) -> Random:
        return Random(f"{self.seed}|{self.bench.name}|{use}")

    def preferred(self, indices: Sequence[int]) -> int:
        return indices[
            self.bench.selector.prefer([self.candidates[index] for index in indices], self.stream("selector"))
        ]


class Trial(NamedTuple):
    """A test that the selector wrote, and which of the finalists still in passed it."""

    test: Hashable
    passed: dict[int, bool]


@dataclass(frozen=True)
class Pick:
    draft: Draft
    index: int | None
    """None where the selector answered by itself."""
    trials: list[Trial] = field(default_factory=list)


def _pick(ballot: Ballot, index: int, trials: Sequence[Trial] = ()) -> Pick:
    return Pick(ballot.candidates[index], index, list(trials))


def at_random(ballot: Ballot) -> Pick:
    return _pick(ballot, int(ballot.stream("random").random() * len(ballot.lanes)))


def by_vote(ballot: Ballot) -> Pick:
    return _pick(ballot, ballot.ranking[0])


def by_selector(ballot: Ballot) -> Pick:
    return _pick(ballot, ballot.preferred(ballot.finalists))


def by_selection_loop(ballot: Ballot) -> Pick:
    """The selector writes tests until one finalist is left. A test that all pass, or all fail, tells it nothing."""
    bench, stream = ballot.bench, ballot.stream("loop")
    left, trials = ballot.finalists, list[Trial]()
    while len({ballot.candidates[index].answer for index in left}) > 1 and len(trials) < LOOP_TESTS:
        (test,) = bench.selector.write_tests([stream])
        verdicts = bench.run_tests([(test, ballot.candidates[index]) for index in left])
        trials.append(Trial(test, {index: verdict.passed for index, verdict in zip(left, verdicts, strict=True)}))
        left = [index for index in left if trials[-1].passed[index]] or left
    return _pick(ballot, ballot.preferred(left), trials)


def selector_alone(ballot: Ballot) -> Pick:
    return Pick(ballot.bench.selector.write([ballot.stream("selector")])[0], None)


def by_oracle(ballot: Ballot, is_right: Truth) -> Pick:
    return _pick(ballot, next((index for index, draft in enumerate(ballot.candidates) if is_right(draft)), 0))


BLIND_METHODS: dict[str, Callable[[Ballot], Pick]] = {
    "random": at_random,
    "vote": by_vote,
    "vote+selector": by_selector,
    "selection-loop": by_selection_loop,
    "selector-alone": selector_alone,
}
METHODS = (*BLIND_METHODS, ORACLE)


def select(method: str, ballot: Ballot, is_right: Truth) -> Pick:
    return by_oracle(ballot, is_right) if method == ORACLE else BLIND_METHODS[method](ballot)
