"""A user's own function as a part. It takes one state at a time, or a batch of them, and its answers are checked."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from ..errors import InputError, PartError
from ..puzzle.protocol import Move, Puzzle, State
from .protocols import Policy, PolicyQuery, Value, ValueQuery, World, WorldQuery
from .user_code import Function


def batched[Marked](function: Marked) -> Marked:
    """Mark a function, or a torch module, that takes a list in place of each argument and gives a list of answers."""
    function.batched = True  # type: ignore[attr-defined]
    return function


def policy_from(function: Function) -> Policy:
    """Wrap `function(state, goal, moves)`, which gives a weight for each move.

    The weights are a list, or a dict that may leave some moves out.
    """

    def policy(queries: Sequence[PolicyQuery]) -> list[list[float]]:
        calls = [(state, problem.target, list(moves)) for problem, state, moves in queries]
        answers = _ask("policy", function, calls)
        return [_log_weights(answer, moves) for answer, (_, _, moves) in zip(answers, queries, strict=True)]

    return policy


def value_from(function: Function) -> Value:
    """Wrap `function(state, goal)`, which gives the estimated number of moves."""

    def value(queries: Sequence[ValueQuery]) -> list[float]:
        return _ask("value", function, [(state, problem.target) for problem, state in queries])

    return value


def world_from(function: Function) -> World:
    """Wrap `function(state, move)`, which gives the next state."""

    def world(queries: Sequence[WorldQuery]) -> list[State]:
        answers = _ask("world", function, [(state, move) for _, state, move in queries])
        return [_checked_state(problem, answer) for answer, (problem, _, _) in zip(answers, queries, strict=True)]

    return world


ADAPTERS = frozendict(policy=policy_from, value=value_from, world=world_from)


def _ask(role: str, function: Function, calls: Sequence[tuple[Any, ...]]) -> list[Any]:
    """Give an answer for each tuple of arguments. A batched function gets them all in one call."""
    if getattr(function, "batched", False) is not True or not calls:
        return [function(*arguments) for arguments in calls]

    answers = function(*map(list, zip(*calls, strict=True)))
    if hasattr(answers, "tolist"):  # an array or a tensor, on any device
        is_column = role == "value" and tuple(getattr(answers, "shape", ())) == (len(calls), 1)
        answers = answers[:, 0].tolist() if is_column else answers.tolist()
    if not isinstance(answers, list | tuple):
        raise PartError(f"the batched {role} gave {repr(answers)[:60]}, which is not a list with an answer a state")
    if len(answers) != len(calls):
        raise PartError(f"the batched {role} gave {len(answers)} answers for {len(calls)} states")
    return list(answers)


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
