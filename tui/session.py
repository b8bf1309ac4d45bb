"""One run as the user is looking at it: the moment shown, the node pointed at, and what is true of them."""

import math
import time
from typing import NamedTuple

from ..engine.errors import InputError, Interrupted, PartError
from ..engine.guides.protocols import Exchange, Transcribed
from ..engine.run.answers import Answerer
from ..engine.run.driver import Run
from ..engine.run.parts import Context, look_up
from ..engine.run.settings import NO_WATCHER, Settings
from ..engine.run.truth import Distance, Truth
from ..engine.search.events import Event, Phase, Started
from ..engine.search.requests import AskWorld
from ..engine.search.tree import Node
from ..engine.world.problem import Problem
from ..engine.world.state import Move, State, apply_move, why_illegal


class Target(NamedTuple):
    """Where the user wants to be: a step, or with `by_phase` an event. It may not have been computed yet."""

    number: float
    by_phase: bool = False


END = Target(math.inf)


class Session:
    def __init__(self, problem: Problem, settings: Settings, truth: Truth | None = None) -> None:
        self.problem, self.chosen = problem, settings
        self.run = Run(problem, settings)
        self.settings, self.timeline = self.run.settings, self.run.timeline
        self.truth = truth or Truth(problem)
        self.when, self.by_phase = 0, False
        self.target: Target | None = None
        self.pinned: Node | None = None
        """The node that the user has moved the cursor to. Otherwise the cursor follows the search."""
        self.loaded = False
        self.trouble = ""
        """Why a part could not be loaded or asked."""
        self.wanted_prediction: tuple[State, Move] | None = None
        """What a slow watcher should be asked next, off the screen's thread."""
        self._watcher: Answerer | None = None
        self._watcher_is_slow = self.watching and look_up("world", self.settings.watch).slow
        self._predictions: dict[tuple[State, Move], State] = {}
        self._real_states: dict[int, State | None] = {}
        next(self.run)

    def load(self) -> None:
        """Slow, because it may import torch. Safe to call from another thread."""
        try:
            self.run.load()
            if self.watching:
                context = Context(self.settings.seed, lambda: self.run.cancelled)
                world = look_up("world", self.settings.watch).load(context)
                self._watcher = Answerer(self.problem, {"world": world}, context.stop)
        except InputError as error:
            self.trouble = str(error)
        self.loaded = True

    # Moving through time

    def go(self, target: Target) -> None:
        self.target = target
        self.catch_up()

    def go_steps(self, steps: int) -> None:
        """Keys that arrive before the last one has been served add up."""
        if steps > 0 and self.target and not self.target.by_phase:
            here = self.target.number
        else:
            here = self.step
            if steps > 0 and self.timeline.step_ends[self.step : self.step + 1].tolist() != [self.when]:
                here -= 1  # finishing the current step counts as the first
        self.go(Target(max(0, here + steps)))

    def go_phases(self, phases: int) -> None:
        here = self.target.number if phases > 0 and self.target and self.target.by_phase else self.when
        self.go(Target(max(0, here + phases), by_phase=True))

    def compute(self, seconds: float) -> None:
        """Advance the run towards the target for about this long. Safe to call from another thread."""
        deadline = time.perf_counter() + seconds
        while (target := self.target) and self._known(target) <= target.number and next(self.run, None):
            if time.perf_counter() > deadline:
                break

    def catch_up(self) -> None:
        """Show the moment nearest to the target."""
        if target := self.target:
            finished, known = self.run.result is not None, self._known(target)
            number = int(min(target.number, known - 1))
            when = number if target.by_phase else self.timeline.step_ends[number]
            if known > target.number or finished:
                self.target = None
            if when > self.when or self.target is None:
                self.when, self.by_phase, self.pinned = when, target.by_phase, None

    def _known(self, target: Target) -> int:
        return len(self.timeline.events if target.by_phase else self.timeline.step_ends)

    # The moment shown

    @property
    def step(self) -> int:
        return self.timeline.step_at(self.when)

    @property
    def event(self) -> Event:
        return self.timeline.events[self.when]

    @property
    def at_end(self) -> bool:
        return self.event.phase is Phase.END

    @property
    def headline(self) -> Event:
        return self.timeline.events[self.timeline.headline(self.when)]

    @property
    def tree(self) -> Started:
        started = self.timeline.trees.at(self.when)
        assert started is not None
        return started

    @property
    def cursor(self) -> Node:
        return self.pinned or self.headline.node

    @property
    def decision(self) -> tuple[Node, Node | None]:
        """The node whose moves are listed, and the child among them that the path goes through."""
        node = self.cursor
        follows_choice = self.pinned is None and self.headline.chose_move
        if node.parent and (follows_choice or node.expanded_at > self.when):
            return node.parent, node
        return node, next((below for below in self.headline.node.upwards() if below.parent is node), None)

    @property
    def selection_time(self) -> int | None:
        """When this step's selection was made, which is before its backup changed the figures."""
        times = range(self.timeline.step_times(self.step).start, self.when + 1)
        return next((time for time in times if self.timeline.events[time].phase is Phase.SELECT), None)

    # The truth about nodes

    @property
    def imagined(self) -> bool:
        """Whether the tree's states are a world model's predictions."""
        return self.settings.world != "simulator"

    @property
    def watching(self) -> bool:
        return not self.imagined and self.settings.watch != NO_WATCHER

    def distance(self, node: Node) -> Distance | None:
        return self.truth.distance(node.state, node.parent.state if node.parent and not self.imagined else None)

    def distance_after(self, parent: Node, move: Move, child: Node | None) -> Distance | None:
        """The true distance of a move's result: the child's own state if the search has one, else the simulator's."""
        if child:
            return self.distance(child)
        return self.truth.distance(apply_move(parent.state, move), parent.state)

    def real_state(self, node: Node) -> State | None:
        """Where the node's moves really lead. None if one of them is really illegal."""
        if not self.imagined:
            return node.state
        unknown = []
        while node.parent and node.id not in self._real_states:
            unknown.append(node)
            node = node.parent
        state = self._real_states.get(node.id, node.state)
        for node in reversed(unknown):
            state = apply_move(state, node.move) if state and not why_illegal(state, node.move) else None
            self._real_states[node.id] = state
        return state

    def prediction(self, state: State, move: Move) -> State | None:
        """What the watching model says. None until it is loaded and has answered."""
        if self._watcher and (state, move) not in self._predictions:
            self.wanted_prediction = (state, move)
            if not self._watcher_is_slow:
                self.predict()
        return self._predictions.get((state, move))

    def predict(self) -> None:
        """Answer the wanted prediction. Safe to call from another thread."""
        if self._watcher and (wanted := self.wanted_prediction):
            try:
                (self._predictions[wanted],) = self._watcher.answer(AskWorld([wanted]))
            except (PartError, Interrupted) as error:
                self._watcher, self.trouble = None, f"No longer watching: {error}."
            if self.wanted_prediction == wanted or not self._watcher:
                self.wanted_prediction = None

    def exchanges(self) -> dict[str, Exchange]:
        """The language models' prompts and raw output for what is on screen, by role."""
        node = self.cursor
        parts = {**self.run.parts, **(self._watcher.parts if self._watcher else {})}
        keys = {"policy": (self.decision[0].state, None), "world": ((node.parent or node).state, node.move)}
        return {
            role: part.exchanges[keys[role]]
            for role, part in parts.items()
            if isinstance(part, Transcribed) and keys[role] in part.exchanges
        }
