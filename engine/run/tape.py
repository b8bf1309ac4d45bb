"""The parts' outputs as JSON values, in the order in which the search first asked for them.

The questions are left out: a search that is given the same answers asks the same questions.
"""

import math
from collections import deque
from collections.abc import Callable, Sequence
from typing import Any

from ..guides.priors import Priors
from ..guides.protocols import Unreadable
from ..world.state import Move, State, legal_moves, make_state
from .answers import KINDS, Outputs


def _name(stored: Any) -> str:
    if not (isinstance(stored, str) and stored and stored.isprintable()):
        raise ValueError(f"{repr(stored)[:40]} is not a block's name")
    return stored


def write_state(state: State) -> Any:
    return {"text": state.text} if isinstance(state, Unreadable) else state


def read_state(stored: Any) -> State:
    if isinstance(stored, dict):
        return Unreadable(str(stored["text"]))
    return make_state(map(_name, tower) for tower in stored)


def read_move(stored: Any) -> Move:
    block, target = stored
    return _name(block), None if target is None else _name(target)


def write_value(value: float) -> float | None:
    """JSON has no infinity, so a dead end is null."""
    return None if value == math.inf else value


def read_value(stored: Any) -> float:
    if stored is not None and not math.isfinite(stored):
        raise ValueError("a value is not a number")
    return math.inf if stored is None else float(stored)


def _read_priors(state: State, stored: Any) -> Priors:
    order, probabilities, legal_mass = stored
    fits = not order or (min(order) >= 0 and max(order) < len(legal_moves(state)) and 0 < sum(probabilities) < 1.001)
    if not (fits and len(order) == len(probabilities) and min(probabilities, default=0) >= 0 and 0 <= legal_mass <= 1):
        raise ValueError("a policy's output does not fit its state")
    return Priors.ranked(state, order, probabilities, legal_mass)


_WRITERS: dict[str, Callable[[Any], Any]] = {
    "policy": lambda priors: (priors.order.tolist(), priors.probabilities.tolist(), priors.legal_mass),
    "value": write_value,
    "world": write_state,
    "proposal": lambda plan: plan,
    "solver": lambda answer: answer,
}
_READERS: dict[str, Callable[[Any, Any], Any]] = {
    "policy": _read_priors,
    "value": lambda _, stored: read_value(stored),
    "world": lambda _, stored: read_state(stored),
    "proposal": lambda _, stored: None if stored is None else [*map(read_move, stored)],
    "solver": lambda _, stored: ([*map(read_move, stored[0])], int(stored[1])),
}


def write_tape(outputs: Outputs) -> dict[str, list[Any]]:
    return {kind: [*map(_WRITERS[kind], answers.values())] for kind, answers in outputs.items()}


class Tape:
    def __init__(self, stored: dict[str, list[Any]]) -> None:
        self._left = {kind: deque(stored[kind]) for kind in KINDS}
        self.playing = True

    def recall(self, kind: str, questions: Sequence[Any]) -> dict[Any, Any]:
        """Raises IndexError if the tape runs out while it is playing."""
        left, read = self._left[kind], _READERS[kind]
        return {question: read(question, left.popleft()) for question in questions} if self.playing else {}
