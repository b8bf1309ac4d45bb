"""The world model that is shown beside the simulator. The search never sees its predictions."""

from collections.abc import Mapping
from typing import Any

from ...engine.errors import InputError, Interrupted, PartError
from ...engine.puzzle.protocol import Move, State
from ...engine.run.driver import Run
from ...engine.run.parts import NO_WATCHER, Context, look_up
from ...engine.run.queries import predict
from ...engine.server.meter import Meter
from .failure import Failure


class Watcher:
    def __init__(self, run: Run, known: Mapping[tuple[State, Move], State]) -> None:
        self.run = run
        is_watching = run.settings.world == "simulator" and run.settings.watch != NO_WATCHER
        self.part = look_up("world", run.settings.watch) if is_watching else None
        self.predictions = dict(known)
        self.world: Any = None
        self.meter = Meter()
        self.failure: Failure | None = None
        self.wanted: tuple[State, Move] | None = None
        """What a slow model should be asked next, off the screen's thread."""

    def load(self) -> None:
        try:
            if self.part:
                self.world = self.part.load(Context(self.run.settings.seed, lambda: self.run.cancelled, self.meter))
        except InputError as error:
            self.failure = Failure(f"Not watching: {error}.", error.traceback)

    def prediction(self, state: State, move: Move) -> State | None:
        """Give the model's prediction, or None until it is loaded and has answered."""
        if self.part and self.world and (state, move) not in self.predictions:
            self.wanted = (state, move)
            if not self.part.slow:
                self.answer()
        return self.predictions.get((state, move))

    def answer(self) -> None:
        """Make the wanted prediction. Safe to call from another thread."""
        if self.world and (wanted := self.wanted):
            try:
                (self.predictions[wanted],) = predict(self.world, [(self.run.problem, wanted)])
            except PartError as error:
                self.world, self.failure = None, Failure(f"No longer watching: {error}.", error.traceback)
            except Interrupted:  # the run has been given up
                self.world = None
            if self.wanted == wanted or not self.world:
                self.wanted = None
