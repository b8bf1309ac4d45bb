"""Chains of arithmetic, worked by a simulated model. No language model is involved: slips are drawn at random."""

import operator
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import NamedTuple

from .bench import Draft, System, Verdict

SELECTOR = System("selector", temperature=0.3, size=1e11)
NOTICE = 0.5
"""The chance that rereading finds the first slip."""
_OPERATIONS = {"+": operator.add, "−": operator.sub, "×": operator.mul}
_SLIPS = (-10, -2, -1, 1, 2, 10)


class Step(NamedTuple):
    result: int
    slipped: bool


def slip_chance(system: System) -> float:
    """At each step: 0.2 for 10 billion parameters at temperature 0.7, and half that for ten times as many."""
    return min(0.9, float(0.2 * (system.size / 1e10) ** -0.3 * (0.7 + system.temperature) / 1.4))


@dataclass(frozen=True)
class Chain:
    name: str
    first: int
    steps: Sequence[tuple[str, int]]
    correlation: float
    """The chance that a step is decided by the family's shared habit instead of by fresh luck."""

    @classmethod
    def seeded(cls, seed: int, index: int, correlation: float) -> Chain:
        rng = Random(name := f"chain-{seed}-{index}")
        signs = rng.choices(list(_OPERATIONS), (2, 2, 1), k=rng.randint(4, 8))
        steps = [(sign, rng.randint(2, 9) if sign == "×" else rng.randint(11, 99)) for sign in signs]
        return cls(name, rng.randint(11, 99), steps, correlation)

    @property
    def statement(self) -> str:
        return f"{self.first}, then {' '.join(f'{sign}{number}' for sign, number in self.steps)}, in turn."

    @cached_property
    def selector(self) -> SimulatedModel:
        return self.agent(SELECTOR)

    def agent(self, system: System) -> SimulatedModel:
        return SimulatedModel(self, system)

    def run_tests(self, pairs: Sequence[tuple[Hashable, Draft]]) -> list[Verdict]:
        return [Verdict(draft.answer == expected) for expected, draft in pairs]

    def show_draft(self, draft: Draft) -> str:
        return str(draft.answer)

    def show_test(self, test: Hashable) -> str:
        return f"= {test}"


def true_answer(chain: Chain) -> int:
    total = chain.first
    for sign, number in chain.steps:
        total = _OPERATIONS[sign](total, number)
    return total


class SimulatedModel:
    """A habit is a draw of luck and a slip that the whole family shares, so correlation leaves the slip rate alone."""

    def __init__(self, chain: Chain, system: System) -> None:
        self.chain, self.chance = chain, slip_chance(system)
        family = Random(f"habits|{chain.name}|{system.family}")
        self.habits = [(family.random(), family.choice(_SLIPS)) for _ in chain.steps]

    def _work(self, kept: Sequence[Step], rng: Random) -> Draft:
        working, total = list(kept), kept[-1].result if kept else self.chain.first
        for index in range(len(kept), len(self.habits)):
            luck, slip = self.habits[index] if rng.random() < self.chain.correlation else (rng.random(), 0)
            sign, number = self.chain.steps[index]
            total = _OPERATIONS[sign](total, number) + ((slip or rng.choice(_SLIPS)) if luck < self.chance else 0)
            working.append(Step(total, luck < self.chance))
        return Draft(total, working)

    def write(self, streams: Sequence[Random]) -> list[Draft]:
        return [self._work((), stream) for stream in streams]

    def write_tests(self, streams: Sequence[Random]) -> list[Hashable]:
        """A test is the answer that the model expects."""
        return [draft.answer for draft in self.write(streams)]

    def revise(self, failed: Sequence[tuple[Draft, Verdict]], streams: Sequence[Random]) -> list[Draft]:
        """From the first slip if it notices one, and else from a random step, which can spoil a right answer."""
        revised = []
        for (draft, _), rng in zip(failed, streams, strict=True):
            slips = [index for index, step in enumerate(draft.working) if step.slipped]
            start = slips[0] if slips and rng.random() < NOTICE else rng.randrange(len(draft.working))
            revised.append(self._work(draft.working[:start], rng))
        return revised

    def prefer(self, finalists: Sequence[Draft], stream: Random) -> int:
        """It works the chain itself, and takes the finalist that agrees."""
        own = self._work((), stream).answer
        return next((index for index, draft in enumerate(finalists) if draft.answer == own), 0)
