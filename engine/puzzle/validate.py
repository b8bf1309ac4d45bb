"""Checking a plan in the simulator."""

from dataclasses import dataclass

from .protocol import Plan, Puzzle


@dataclass(frozen=True)
class Verdict:
    valid: bool
    step: int | None = None
    """The first illegal move, counted from 1. One past the end if every move is legal and the goal is missed."""
    reason: str = ""


def validate(problem: Puzzle, plan: Plan) -> Verdict:
    """Play the plan from the start, and say whether it is legal and reaches the goal."""
    state = problem.start
    for step, move in enumerate(plan, 1):
        if reason := problem.why_illegal(state, move):
            return Verdict(False, step, reason)
        state = problem.apply(state, move)
    if unmet := problem.why_not_goal(state):
        return Verdict(False, len(plan) + 1, f"the goal is not reached: {unmet}")
    return Verdict(True)
