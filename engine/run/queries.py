"""Putting a batch of queries to a part, and checking what it says. A batch may mix problems."""

import math
from collections.abc import Callable, Sequence
from typing import Any

from ..errors import Interrupted, PartError
from ..guides.failures import describe_exception, whole_traceback
from ..guides.priors import Priors
from ..guides.protocols import Policy, Proposer, Value, ValueQuery, World
from ..world.problem import Problem
from ..world.state import Move, Plan, State, legal_moves


def _call(role: str, part: Callable[[Any], Any], queries: Sequence[Any]) -> list[Any]:
    try:
        answers = list(part(queries)) if queries else []
    except Interrupted, PartError:
        raise
    except (Exception, SystemExit) as error:
        raise PartError(f"the {role} raised {describe_exception(error)}", whole_traceback(error)) from error
    if len(answers) != len(queries):
        raise PartError(f"the {role} gave {len(answers)} answers to {len(queries)} queries")
    return answers


def rank(policy: Policy, asked: Sequence[ValueQuery]) -> list[Priors]:
    queries = [(problem, state, legal_moves(state)) for problem, state in asked]
    answers = iter(_call("policy", policy, [query for query in queries if query[2]]))
    ranked = []
    for _, state, moves in queries:
        scores = next(answers) if moves else ()
        try:
            if len(scores) != len(moves):
                raise PartError(f"the policy gave {len(scores)} scores for {len(moves)} moves")
            ranked.append(Priors(state, scores))
        except ValueError as error:
            raise PartError(f"the policy gave a move the log-probability {error}") from None
        except TypeError:
            raise PartError(f"the policy gave {repr(scores)[:60]}, which is not a list of scores") from None
    return ranked


def estimate(value: Value, asked: Sequence[ValueQuery]) -> list[float]:
    """A goal is worth 0 and an unreadable state is a dead end, without asking."""
    known = [math.inf if not state else 0.0 if problem.is_goal(state) else None for problem, state in asked]
    answers = iter(_call("value", value, [query for query, given in zip(asked, known, strict=True) if given is None]))
    return [_number(next(answers)) if given is None else given for given in known]


def _number(answer: Any) -> float:
    try:
        if (number := float(answer)) > -math.inf:
            return number
    except TypeError, ValueError, RuntimeError, OverflowError:
        pass
    raise PartError(f"the value gave {repr(answer)[:60]}, which is not a number of moves")


def predict(world: World, asked: Sequence[tuple[Problem, tuple[State, Move]]]) -> list[State]:
    return _call("world", world, [(problem, state, move) for problem, (state, move) in asked])


def propose(policy: Policy, asked: Sequence[ValueQuery]) -> Sequence[Plan | None]:
    return _call("policy", policy.propose, asked) if isinstance(policy, Proposer) else [None] * len(asked)


ASK: dict[str, tuple[str, Callable[[Any, Any], Sequence[Any]]]] = {
    "policy": ("policy", rank),
    "value": ("value", estimate),
    "world": ("world", predict),
    "proposal": ("policy", propose),
}
"""For each kind of output: the role that gives it, and how to ask."""
