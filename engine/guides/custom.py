"""A user's own function as a part. It takes one state at a time, and its answers are checked here."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ..errors import PartError
from ..world.state import Move, State, make_state
from .protocols import Policy, PolicyQuery, Value, ValueQuery, World, WorldQuery
from .user_code import Function


def policy_from(function: Function) -> Policy:
    """`function(state, goal, moves)` gives a weight for each move: as a list, or as a dict that may leave some out."""

    def log_weights(answer: Any, moves: Sequence[Move]) -> list[float]:
        if isinstance(answer, Mapping):
            if illegal := answer.keys() - set(moves):
                raise PartError(f"the policy scored {min(map(repr, illegal))}, which is not a legal move")
            answer = [answer.get(move, 0) for move in moves]
        weights = [float(weight) for weight in answer]
        for weight in weights:
            if not 0 <= weight < math.inf:
                raise PartError(f"the policy gave a move the weight {weight}; weights are finite and not negative")
        return [math.log(weight) if weight else -math.inf for weight in weights]

    def policy(queries: Sequence[PolicyQuery]) -> list[list[float]]:
        return [log_weights(function(state, problem.target, list(moves)), moves) for problem, state, moves in queries]

    return policy


def value_from(function: Function) -> Value:
    """`function(state, goal)` gives the estimated number of moves."""

    def value(queries: Sequence[ValueQuery]) -> list[float]:
        return [function(state, problem.target) for problem, state in queries]

    return value


def world_from(function: Function) -> World:
    """`function(state, move)` gives the next state's towers, in any order."""

    def towers(answer: Any) -> State:
        is_towers = isinstance(answer, list | tuple) and all(isinstance(tower, list | tuple) for tower in answer)
        if not is_towers or not all(
            isinstance(name, str) and name.isprintable() and name for tower in answer for name in tower
        ):
            raise PartError(f"the world gave {repr(answer)[:60]}, which is not a list of towers of block names")
        return make_state(answer)

    def world(queries: Sequence[WorldQuery]) -> list[State]:
        return [towers(function(state, move)) for _, state, move in queries]

    return world


ADAPTERS: dict[str, Callable[[Function], Any]] = {"policy": policy_from, "value": value_from, "world": world_from}
