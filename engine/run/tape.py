"""The parts' outputs as JSON values, in the order in which the search first asked for them.

The questions are left out: a search that is given the same answers asks the same questions.
"""

import math
from collections import deque
from collections.abc import Sequence
from typing import Any

from ..guides.priors import Priors
from ..guides.protocols import Unreadable
from ..puzzle.protocol import Puzzle, State
from .answers import KINDS, Outputs


def write_state(state: State) -> Any:
    return {"text": state.text} if isinstance(state, Unreadable) else state


def read_state(problem: Puzzle, stored: Any) -> State:
    return Unreadable(str(stored["text"])) if isinstance(stored, dict) else problem.state_from(stored)


def write_value(value: float) -> float | None:
    """JSON has no infinity, so a dead end is null."""
    return None if value == math.inf else value


def read_value(stored: Any) -> float:
    if stored is None:
        return math.inf
    if not math.isfinite(stored):
        raise ValueError("a value is not a number")
    return float(stored)


def write_tape(outputs: Outputs) -> dict[str, list[Any]]:
    return {kind: [_write(kind, answer) for answer in answers.values()] for kind, answers in outputs.items()}


class Tape:
    """A saved run's outputs. While it is playing, it answers every question with the next output of that kind."""

    def __init__(self, stored: dict[str, list[Any]]) -> None:
        self._left = {kind: deque(stored[kind]) for kind in KINDS}
        self.playing = True

    def recall(self, problem: Puzzle, kind: str, questions: Sequence[Any]) -> dict[Any, Any]:
        """Raises IndexError if the tape runs out while it is playing."""
        if not self.playing:
            return {}
        left = self._left[kind]
        return {question: _read(problem, kind, question, left.popleft()) for question in questions}


def _write(kind: str, answer: Any) -> Any:
    match kind:
        case "policy":
            return answer.order.tolist(), answer.probabilities.tolist(), answer.legal_mass
        case "value":
            return write_value(answer)
        case "world":
            return write_state(answer)
        case _:
            return answer


def _read(problem: Puzzle, kind: str, question: Any, stored: Any) -> Any:
    match kind:
        case "policy":
            return _read_priors(problem, question, stored)
        case "value":
            return read_value(stored)
        case "world":
            return read_state(problem, stored)
        case "proposal":
            return None if stored is None else [problem.move_from(move) for move in stored]
        case _:
            plan, lower_bound = stored
            return [problem.move_from(move) for move in plan], int(lower_bound)


def _read_priors(problem: Puzzle, state: State, stored: Any) -> Priors:
    order, probabilities, legal_mass = stored
    fits = len(order) == len(probabilities) and 0 <= legal_mass <= 1
    if fits and order:
        are_moves = min(order) >= 0 and max(order) < len(problem.moves(state))
        fits = are_moves and min(probabilities) >= 0 and 0 < sum(probabilities) < 1.001
    if not fits:
        raise ValueError("a policy's output does not fit its state")
    return Priors(problem, state, order, probabilities, legal_mass)
