"""Blocksworld with the real networks: plans from the proposer, tested in sampled versions of the world model."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from random import Random
from typing import Any, NamedTuple, cast

from ..nets.sequence.sampling import plan_likelihoods, sample_plans, sample_states
from ..run.parts import shipped_guide
from ..run.queries import rank
from ..world.notation import Notation
from ..world.problem import Problem
from ..world.state import Move, Plan, State, supports, why_illegal
from .bench import Draft, Selector, System, Verdict

_SELECTOR_TEMPERATURE = 0.3


class WorldTest(NamedTuple):
    """One version of a world model: what it says of a state and a move is sampled once, by this seed."""

    model: str
    seed: int = 0
    temperature: float = 0
    family: int = 0


def plan_of(draft: Draft) -> Plan:
    return cast("Plan", draft.answer)


@dataclass
class Puzzle:
    problem: Problem
    selector_name: str
    _predictions: dict[tuple[WorldTest, State, Move], State] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.problem.name

    @property
    def statement(self) -> str:
        return "Find moves from {} to {}.".format(*self.problem.written())

    @cached_property
    def selector(self) -> Selector:
        if self.selector_name == "relational":
            return RelationalSelector(self)
        return Proposer(self, "selector", System("selector", _SELECTOR_TEMPERATURE))

    def agent(self, system: System) -> Proposer:
        return Proposer(self, "sequence", system)

    def believed(self, pairs: Sequence[tuple[WorldTest, Plan]]) -> list[list[State]]:
        """The states that each test believes a plan passes through, up to the first move that it thinks illegal."""
        paths = [[self.problem.start] for _ in pairs]
        for step in range(max((len(plan) for _, plan in pairs), default=0)):
            going = [
                (path, (test, path[-1], plan[step]))
                for path, (test, plan) in zip(paths, pairs, strict=True)
                if len(path) - 1 == step < len(plan) and not why_illegal(path[-1], plan[step])
            ]
            self._predict([question for _, question in going])
            for path, question in going:
                path.append(self._predictions[question])
        return paths

    def _predict(self, questions: Sequence[tuple[WorldTest, State, Move]]) -> None:
        missing = [question for question in dict.fromkeys(questions) if question not in self._predictions]
        for model, family in dict.fromkeys((test.model, test.family) for test, _, _ in missing):
            asked = [each for each in missing if (each[0].model, each[0].family) == (model, family)]
            world = shipped_guide(model, "world")
            if model == "relational":
                states = world([(self.problem, state, move) for _, state, move in asked])
            else:
                draws = [(state, move, test.seed, test.temperature) for test, state, move in asked]
                states = sample_states(world.net, _lettering(self.problem, family), draws)
            self._predictions.update(zip(asked, states, strict=True))

    def run_tests(self, pairs: Sequence[tuple[Hashable, Draft]]) -> list[Verdict]:
        plans = [(cast("WorldTest", test), plan_of(draft)) for test, draft in pairs]
        return [self._verdict(plan, path) for (_, plan), path in zip(plans, self.believed(plans), strict=True)]

    def _verdict(self, plan: Plan, path: Sequence[State]) -> Verdict:
        """It objects to a move that it thinks illegal, or else to the first that leaves a block wrong for good."""
        played = len(path) - 1
        if played < len(plan) or self.problem.is_goal(path[-1]):
            return Verdict(played == len(plan), played, played)
        ends_on, last_moves = supports(path[-1]), {block: step for step, (block, _) in enumerate(plan)}
        wrong = [
            step
            for block, step in last_moves.items()
            if ends_on.get(block, block) != self.problem.goal.support.get(block)
        ]
        return Verdict(False, min(wrong, default=played), played)

    def show_draft(self, draft: Draft) -> str:
        return Notation.for_blocks(self.problem.blocks).plan(plan_of(draft)) or "no moves"

    def show_test(self, test: Hashable) -> str:
        return f"#{cast('WorldTest', test).seed % 16**4:04x}"


def _lettering(problem: Problem, family: int) -> tuple[str, ...]:
    """The blocks in the order of their letters. The same network, told other letters, makes other mistakes."""
    return tuple(Random(f"letters|{family}").sample(problem.blocks, len(problem.blocks))) if family else problem.blocks


@dataclass(frozen=True)
class Proposer:
    puzzle: Puzzle
    model: str
    system: System

    @property
    def _about(self) -> tuple[Any, Problem, tuple[str, ...]]:
        problem = self.puzzle.problem
        return shipped_guide(self.model, "policy").net, problem, _lettering(problem, self.system.family)

    def _sample(self, openings: Sequence[Plan], streams: Sequence[Random]) -> list[Draft]:
        draws = [(opening, stream.getrandbits(63)) for opening, stream in zip(openings, streams, strict=True)]
        return [Draft(tuple(plan)) for plan in sample_plans(*self._about, draws, self.system.temperature)]

    def write_tests(self, streams: Sequence[Random]) -> list[Hashable]:
        return [
            WorldTest(self.model, stream.getrandbits(63), self.system.temperature, self.system.family)
            for stream in streams
        ]

    def write(self, streams: Sequence[Random]) -> list[Draft]:
        return self._sample([()] * len(streams), streams)

    def revise(self, failed: Sequence[tuple[Draft, Verdict]], streams: Sequence[Random]) -> list[Draft]:
        return self._sample([plan_of(draft)[: verdict.step] for draft, verdict in failed], streams)

    def prefer(self, finalists: Sequence[Draft], stream: Random) -> int:
        """The plan that it would most likely have written itself."""
        scores = plan_likelihoods(*self._about, [plan_of(draft) for draft in finalists])
        return scores.index(max(scores))


@dataclass(frozen=True)
class RelationalSelector:
    """Nearly perfect. It never samples, so all its tests are the same."""

    puzzle: Puzzle

    def write_tests(self, streams: Sequence[Random]) -> list[Hashable]:
        return [WorldTest("relational")] * len(streams)

    def write(self, streams: Sequence[Random]) -> list[Draft]:
        problem, plan = self.puzzle.problem, list[Move]()
        state = problem.start
        while not problem.is_goal(state) and len(plan) < 2 * len(problem.blocks):
            (priors,) = rank(shipped_guide("relational", "policy"), [(problem, state)])
            if not priors:
                break
            plan.append(priors.move(0))
            state = self.puzzle.believed([(WorldTest("relational"), plan)])[0][-1]
        return [Draft(tuple(plan))] * len(streams)

    def prefer(self, finalists: Sequence[Draft], stream: Random) -> int:
        passed = [
            verdict.passed
            for verdict in self.puzzle.run_tests([(WorldTest("relational"), draft) for draft in finalists])
        ]
        return passed.index(max(passed))
