"""A game played by hand: the real states, what the parts make of each, and a world model that is never corrected."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import islice
from typing import Any

from ...engine.errors import InputError, PartError
from ...engine.guides.priors import Priors
from ...engine.puzzle.protocol import Move, Puzzle, State
from ...engine.run.answers import Answerer
from ...engine.run.parts import NO_WATCHER, Context, check_fits, look_up
from ...engine.run.settings import Settings
from ...engine.search.requests import AskPolicy, AskValue, AskWorld, Request
from .failure import Failure

_VALUED_MOVES = 60


@dataclass
class Position:
    state: State
    legal: Sequence[Move]
    move: Move | None = None
    believed: State | None = None
    """Where the world model thinks that the moves so far have led. None until it has answered."""
    stuck: bool = False
    """Whether the move was illegal in the state that the model believed, which it then keeps."""
    priors: Priors | None = None
    values: dict[Move, float] = field(default_factory=dict)
    studied: bool = False

    def move_at(self, rank: int) -> Move:
        return self.legal[self.priors.order[rank] if self.priors else rank]


class Game:
    def __init__(self, problem: Puzzle, settings: Settings, start: State, stop: Callable[[], bool]) -> None:
        self.problem = problem
        self.names = {"policy": settings.policy, "value": settings.value, "world": settings.watch}
        self.positions = [Position(start, problem.moves(start), believed=start)]
        self.troubles = {"world": Failure("", "")} if settings.watch == NO_WATCHER else {}
        """The parts that are no longer asked, and why."""

        @cache
        def part(role: str) -> Any:
            check_fits(role, self.names[role], problem)
            return look_up(role, self.names[role]).load(Context(settings.seed, stop))

        self._answerer = Answerer(problem, part, stop)

    @property
    def here(self) -> Position:
        return self.positions[-1]

    def make(self, move: Move) -> None:
        if reason := self.problem.why_illegal(self.here.state, move):
            raise InputError(reason)
        state = self.problem.apply(self.here.state, move)
        self.positions.append(Position(state, self.problem.moves(state), move))

    def take_back(self) -> None:
        del self.positions[max(1, len(self.positions) - 1) :]

    def study(self) -> None:
        """Ask the parts about each new position. Safe to call from another thread."""
        positions = list(self.positions)
        for before, position in zip([None, *positions], positions, strict=False):
            if not position.studied:
                if before:
                    self._predict(before, position)
                self._appraise(position)

    def _predict(self, before: Position, position: Position) -> None:
        """Tell the world model the move, in the state that it believed."""
        if before.believed is None:
            return
        position.stuck = bool(self.problem.why_illegal(before.believed, position.move))
        if position.stuck:
            position.believed = before.believed
        elif answers := self._ask(AskWorld([(before.believed, position.move)])):
            position.believed = answers[0]

    def _appraise(self, position: Position) -> None:
        """Ask for the priors, and for the value after each of the likeliest moves."""
        answers = self._ask(AskPolicy([position.state]))
        priors = answers[0].with_unproposed() if answers else None
        moves = list(islice(priors.moves() if priors else position.legal, _VALUED_MOVES))
        values = self._ask(AskValue([self.problem.apply(position.state, move) for move in moves]))
        position.priors = priors
        position.values = dict(zip(moves, values, strict=False))
        position.studied = True

    def _ask(self, request: Request[Any]) -> list[Any]:
        try:
            return [] if request.kind in self.troubles else self._answerer.answer(request)
        except (InputError, PartError) as error:
            self.troubles[request.kind] = Failure(str(error), error.traceback)
            return []
