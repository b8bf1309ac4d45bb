"""A user's own function as a part. It takes one state at a time, and its answers are checked here."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from ..errors import InputError, PartError
from ..puzzle.protocol import Move, Puzzle, State
from .protocols import Policy, PolicyQuery, Value, ValueQuery, World, WorldQuery
from .user_code import Function


def policy_from(function: Function) -> Policy:
    """Wrap `function(state, goal, moves)`, which gives a weight for each move.

    The weights are a list, or a dict that may leave some moves out.
    """

    def policy(queries: Sequence[PolicyQuery]) -> list[list[float]]:
        return [_log_weights(function(state, problem.target, list(moves)), moves) for problem, state, moves in queries]

    return policy


def value_from(function: Function) -> Value:
    """Wrap `function(state, goal)`, which gives the estimated number of moves."""

    def value(queries: Sequence[ValueQuery]) -> list[float]:
        return [function(state, problem.target) for problem, state in queries]

    return value


def world_from(function: Function) -> World:
    """Wrap `function(state, move)`, which gives the next state."""

    def world(queries: Sequence[WorldQuery]) -> list[State]:
        return [_checked_state(problem, function(state, move)) for problem, state, move in queries]

    return world


ADAPTERS = frozendict(policy=policy_from, value=value_from, world=world_from)


def _log_weights(answer: Any, moves: Sequence[Move]) -> list[float]:
    if isinstance(answer, Mapping):
        if illegal := answer.keys() - set(moves):
            raise PartError(f"the policy scored {min(map(repr, illegal))}, which is not a legal move")
        answer = [answer.get(move, 0) for move in moves]
    try:
        weights = [float(weight) for weight in answer]
    except TypeError, ValueError:
        raise PartError(f"the policy gave {repr(answer)[:60]}, which is not a list or a dict of weights") from None
    for weight in weights:
        if not 0 <= weight < math.inf:
            raise PartError(f"the policy gave a move the weight {weight}; weights are finite and not negative")
    return [math.log(weight) if weight else -math.inf for weight in weights]


def _checked_state(problem: Puzzle, answer: Any) -> State:
    try:
        return problem.state_from(answer)
    except InputError as error:
        raise PartError(f"the world gave {error}") from None
