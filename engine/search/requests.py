"""What a search may ask. It yields a request, and the driver sends back the answer."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..world.state import Move, State


@dataclass(slots=True)
class AskPolicy:
    """Answered with a `Priors` for each state."""

    states: Sequence[State]


@dataclass(slots=True)
class AskValue:
    """Answered with an estimated distance for each state: 0 at a goal, infinity for a dead end."""

    states: Sequence[State]


@dataclass(slots=True)
class AskWorld:
    """Answered with the next state for each pair."""

    transitions: Sequence[tuple[State, Move]]


@dataclass(slots=True)
class AskProposal:
    """Answered with the whole plan that the policy writes, or None if it only scores single moves."""

    state: State


@dataclass(slots=True)
class AskSolver:
    """Answered with the exact solver's plan, and a length that no plan is shorter than."""

    state: State


Request = AskPolicy | AskValue | AskWorld | AskProposal | AskSolver
