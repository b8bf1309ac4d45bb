"""Checking a plan in the simulator."""

from dataclasses import dataclass

from .problem import Problem
from .state import Plan, apply_move, why_illegal


@dataclass(frozen=True)
class Verdict:
    valid: bool
    step: int | None = None
    """The first illegal move, counted from 1. One past the end if every move is legal and the goal is missed."""
    reason: str = ""


def validate(problem: Problem, plan: Plan) -> Verdict:
    state = problem.start
    for step, move in enumerate(plan, 1):
        if reason := why_illegal(state, move):
            return Verdict(False, step, reason)
        state = apply_move(state, move)
    if unmet := problem.goal.first_unmet(state):
        return Verdict(False, len(plan) + 1, f"the goal is not reached: {unmet}")
    return Verdict(True)
