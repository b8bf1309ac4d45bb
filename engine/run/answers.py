"""Answering a search's requests: batching, caching, counting and checking what the parts say."""

import math
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np

from ..errors import Interrupted, PartError
from ..guides.priors import Priors
from ..guides.protocols import Proposer
from ..guides.rules import simulator
from ..search.requests import AskPolicy, AskProposal, AskSolver, AskValue, AskWorld, Request
from ..world.exact import Stop, solve
from ..world.problem import Problem
from ..world.state import LegalMoves, Move, State
from .parts import ROLES

BATCH = 128
"""The most queries in one call of a part. It bounds memory, and the wait before a time limit is noticed."""

Key = TypeVar("Key", bound=Hashable)
Answer = TypeVar("Answer")


class Answerer:
    """The caches belong to one run: floats vary with a batch's make-up, so a shared cache would make a run depend
    on the runs before it."""

    def __init__(self, problem: Problem, parts: Mapping[str, Any], stop: Stop) -> None:
        self.problem, self.parts, self.stop = problem, parts, stop
        self.calls = dict.fromkeys(ROLES, 0)
        """Queries by role, whether or not they were answered from a cache."""
        self._priors: dict[State, Priors] = {}
        self._values: dict[State, float] = {}
        self._predictions: dict[tuple[State, Move], State] = {}

    def answer(self, request: Request) -> Any:
        match request:
            case AskWorld(transitions):
                cache = {} if self.parts["world"] is simulator else self._predictions
                return self._cached("world", cache, transitions, self._predict)
            case AskPolicy(states):
                return self._cached("policy", self._priors, states, self._rank)
            case AskValue(states):
                return self._cached("value", self._values, states, self._estimate)
            case AskProposal(state):
                if not isinstance(policy := self.parts["policy"], Proposer):
                    return None
                self.calls["policy"] += 1
                return self._call("policy", policy.propose, [(self.problem, state)])[0]
            case AskSolver(state):
                return solve(state, self.problem.goal, self.stop)

    def _cached(
        self, role: str, cache: dict[Key, Answer], keys: Sequence[Key], ask: Callable[[list[Key]], Sequence[Answer]]
    ) -> list[Answer]:
        self.calls[role] += len(keys)
        missing = [key for key in dict.fromkeys(keys) if key not in cache]
        for start in range(0, len(missing), BATCH):
            if start and self.stop():
                raise Interrupted
            batch = missing[start : start + BATCH]
            cache.update(zip(batch, ask(batch), strict=True))
        return [cache[key] for key in keys]

    def _call(self, role: str, part: Callable[[Any], Any], queries: Sequence[Any]) -> list[Any]:
        try:
            answers = list(part(queries)) if queries else []
        except (Interrupted, PartError):
            raise
        except (Exception, SystemExit) as error:
            raise PartError(f"the {role} raised {type(error).__name__}: {error}") from error
        if len(answers) != len(queries):
            raise PartError(f"the {role} gave {len(answers)} answers to {len(queries)} queries")
        return answers

    def _rank(self, states: list[State]) -> list[Priors]:
        queries = [(self.problem, state, moves) for state in states if (moves := LegalMoves(state))]
        scores = {}
        for (_, state, moves), answer in zip(queries, self._call("policy", self.parts["policy"], queries), strict=True):
            scores[state] = row = np.asarray(answer, np.float64)
            if row.shape != (len(moves),):
                raise PartError(f"the policy gave {row.size} scores for {len(moves)} moves")
            if not row.max() < math.inf:
                raise PartError(f"the policy gave a move the log-probability {row.max()}")
        return [Priors(state, scores.get(state, ())) for state in states]

    def _estimate(self, states: list[State]) -> list[float]:
        queries = [(self.problem, state) for state in states if state and not self.problem.is_goal(state)]
        estimates = {}
        for (_, state), answer in zip(queries, self._call("value", self.parts["value"], queries), strict=True):
            try:
                estimates[state] = estimate = float(answer)
            except (TypeError, ValueError, RuntimeError, OverflowError):
                estimate = math.nan
            if not estimate > -math.inf:
                raise PartError(f"the value gave {repr(answer)[:60]}, which is not a number of moves")
        return [estimates.get(state, 0.0 if state else math.inf) for state in states]

    def _predict(self, transitions: list[tuple[State, Move]]) -> list[State]:
        return self._call("world", self.parts["world"], [(self.problem, state, move) for state, move in transitions])
