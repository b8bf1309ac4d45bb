"""Answering one run's requests: from its own cache, from outputs known earlier, or else from its parts."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import filterfalse, starmap
from typing import Any, NamedTuple, Protocol

from ..errors import Interrupted
from ..guides.priors import Priors
from ..search.requests import Request
from ..world.exact import Stop, solve
from ..world.problem import Problem
from ..world.state import LegalMoves, Move, State, apply_move
from .parts import ROLES
from .queries import ASK

BATCH = 128
"""The most queries in one call of a part. It bounds memory, and the wait before a time limit is noticed."""
KINDS = (*ASK, "solver")

Outputs = dict[str, dict[Any, Any]]
"""By kind, each question and its answer, in the order first asked."""


class Wanted(NamedTuple):
    kind: str
    questions: list[Any]


class Earlier(Protocol):
    def recall(self, kind: str, questions: Sequence[Any]) -> dict[Any, Any]:
        """The answers that are known. Each question comes once."""


@dataclass(frozen=True)
class Known:
    """Another run's outputs. Floats vary with a batch's make-up, so only these make its steps come out the same."""

    outputs: Outputs

    def recall(self, kind: str, questions: Sequence[Any]) -> dict[Any, Any]:
        known = self.outputs.get(kind, {})
        return {question: known[question] for question in questions if question in known}


@dataclass(frozen=True)
class Edits:
    """What the user has decided in the parts' place, wherever the search meets these states."""

    moves: Mapping[State, Move] = field(default_factory=dict)
    values: Mapping[State, float] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.moves) + len(self.values)

    def recall(self, kind: str, questions: Sequence[Any]) -> dict[Any, Any]:
        if kind == "value":
            return {state: self.values[state] for state in questions if state in self.values}
        forced = [state for state in questions if kind == "policy" and state in self.moves]
        return {
            state: Priors.ranked(state, [LegalMoves(state).position(self.moves[state])], [1.0], 1.0) for state in forced
        }


class Answerer:
    """The cache belongs to one run: a shared one would make a run depend on the runs before it."""

    def __init__(
        self,
        problem: Problem,
        part: Callable[[str], Any],
        stop: Stop,
        earlier: Sequence[Earlier] = (),
        *,
        simulated: bool = False,
    ) -> None:
        self.problem, self.part, self.stop, self.earlier, self.simulated = problem, part, stop, earlier, simulated
        self.calls = dict.fromkeys(ROLES, 0)
        """Queries by role, whether or not they were answered from a cache."""
        self.outputs: Outputs = {kind: {} for kind in KINDS}

    def answer(self, request: Request[Any]) -> list[Any]:
        kind, questions = request.kind, request.questions
        if kind in self.calls:
            self.calls[kind] += len(questions)
        if self.simulated and kind == "world":
            return [*starmap(apply_move, questions)]
        cache = self.outputs[kind]
        if len(questions) == 1:  # the usual case, at a fraction of the cost
            if (answer := cache.get(questions[0], cache)) is cache:
                answer = cache[questions[0]] = self._find(kind, questions)[0]
            answers = [answer]
        else:
            try:
                answers = [*map(cache.__getitem__, questions)]
            except KeyError:
                cache.update(zip(missing := self.missing(request), self._find(kind, missing), strict=True))
                answers = [*map(cache.__getitem__, questions)]
        if kind == "proposal":
            self.calls["policy"] += len(answers) - answers.count(None)
        return answers

    def missing(self, request: Request[Any]) -> list[Any]:
        """The distinct questions that have no answer yet. Answers put in `outputs` spare asking a part."""
        if self.simulated and request.kind == "world":
            return []
        missing = [*filterfalse(self.outputs[request.kind].__contains__, request.questions)]
        return missing if len(missing) < 2 else [*dict.fromkeys(missing)]

    def _find(self, kind: str, missing: Sequence[Any]) -> Sequence[Any]:
        if not self.earlier and len(missing) <= BATCH:
            return self._ask(kind, missing)
        found = dict[Any, Any]()
        for source in self.earlier:
            found |= source.recall(kind, missing)
        unknown = [question for question in missing if question not in found] if found else missing
        for start in range(0, len(unknown), BATCH):
            if start and self.stop():
                raise Interrupted
            batch = unknown[start : start + BATCH]
            found.update(zip(batch, self._ask(kind, batch), strict=True))
        return [found[question] for question in missing]

    def _ask(self, kind: str, questions: Sequence[Any]) -> Sequence[Any]:
        if kind == "solver":
            solutions = [solve(state, self.problem.goal, self.stop) for state in questions]
            return [(solution.plan, solution.lower_bound) for solution in solutions]
        role, ask = ASK[kind]
        return ask(self.part(role), [(self.problem, question) for question in questions])
