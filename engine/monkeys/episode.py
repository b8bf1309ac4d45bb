"""The lab's settings, and one problem taken through the whole pipeline."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import NamedTuple

from ..errors import InputError
from ..puzzle.validate import validate
from ..world.exact import distance
from ..world.generate import block_names, seeded_problem
from ..world.goal import Goal
from ..world.problem import Problem
from ..world.sampling import random_state
from ..world.state import LegalMoves, apply_move
from .arithmetic import Chain, true_answer
from .bench import Bench, Draft, System
from .selection import METHODS, Ballot, Pick, Truth, select
from .trajectories import Trajectory, explore

TASKS = {"arithmetic": "arithmetic, simulated model", "blocks": "blocks"}
TEMPERATURES = {"arithmetic": 0.7, "blocks": 1.0}
MOST_TRAJECTORIES, MOST_ROUNDS = 100, 64


class Case(NamedTuple):
    bench: Bench
    is_right: Truth
    solution: str
    """The truth, in words."""


@dataclass(frozen=True)
class Setup:
    task: str = "arithmetic"
    trajectories: int = 10
    rounds: int = 4
    temperature: float = TEMPERATURES["arithmetic"]
    method: str = "vote+selector"
    seed: int = 0
    duplicates: bool = False
    correlation: float = 0.6
    selector: str = "sequence"
    blocks: int = 6
    moves: int = 3
    """How many random moves from the start the goal is, or 0 for any goal."""

    def __post_init__(self) -> None:
        if not (1 <= self.trajectories <= MOST_TRAJECTORIES and 1 <= self.rounds <= MOST_ROUNDS):
            raise InputError(f"there are 1 to {MOST_TRAJECTORIES} trajectories, of 1 to {MOST_ROUNDS} rounds")
        if self.method not in METHODS:
            raise InputError(f"there is no method named {self.method[:30]!r}; choose from {', '.join(METHODS)}")

    def case(self, index: int) -> Case:
        if self.task == "arithmetic":
            chain = Chain.seeded(self.seed, index, self.correlation)
            answer = true_answer(chain)
            return Case(chain, lambda draft: draft.answer == answer, f"The answer is {answer}.")
        from .blocks import Puzzle, plan_of  # it imports numpy

        problem = self._nearby(index) if self.moves else seeded_problem(self.blocks, self.seed, index)
        optimum = f"The optimum is {distance(problem.start, problem.goal)}."
        return Case(Puzzle(problem, self.selector), lambda draft: validate(problem, plan_of(draft)).valid, optimum)

    def _nearby(self, index: int) -> Problem:
        rng = Random(name := f"nearby-{self.blocks}-{self.seed}-{index}")
        start = goal = random_state(rng, block_names(self.blocks))
        made = 0
        while made < self.moves or goal == start:
            goal, made = apply_move(goal, rng.choice(LegalMoves(goal))), made + 1
        return Problem(start, Goal(goal), name)

    def explore(self, case: Case, system: System | None = None) -> list[Trajectory]:
        return explore(
            case.bench, system or System(temperature=self.temperature), self.trajectories, self.rounds, self.seed
        )

    def ballot(self, case: Case, lanes: Sequence[Trajectory]) -> Ballot:
        return Ballot(case.bench, lanes, self.seed, self.duplicates)

    def episode(self, index: int) -> Episode:
        case = self.case(index)
        return Episode(self, index, case, self.ballot(case, self.explore(case)))


@dataclass
class Episode:
    setup: Setup
    index: int
    case: Case
    ballot: Ballot

    @cached_property
    def pick(self) -> Pick:
        return select(self.setup.method, self.ballot, self.case.is_right)

    @property
    def solved(self) -> bool:
        return self.case.is_right(self.pick.draft)

    @property
    def covered(self) -> bool:
        return any(map(self.case.is_right, self.ballot.candidates))

    def is_wrong(self, column: int) -> bool:
        """Whether a test disagrees with the truth about something that it could be run on."""
        lane, case = self.ballot.lanes[column], self.case
        verdicts: list[tuple[Draft, bool]] = [
            (draft, each.passed) for draft, each in zip(lane.drafts, lane.verdicts, strict=False)
        ]
        verdicts += [
            (draft, row[column]) for draft, row in zip(self.ballot.candidates, self.ballot.passes, strict=True)
        ]
        if isinstance(case.bench, Chain):
            verdicts.append((Draft(lane.test), True))
        return any(case.is_right(draft) != passed for draft, passed in verdicts)
