"""One run as the user is looking at it: the moment shown, the node pointed at, and what is true of them."""

import math
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ..engine.debug.breakpoints import Breakpoint, Hit
from ..engine.debug.review import Review
from ..engine.errors import InputError
from ..engine.formats.files import write_atomically
from ..engine.guides.protocols import Exchange, Transcribed
from ..engine.run.driver import Run
from ..engine.run.exports import EXPORTS, export_named
from ..engine.run.saved import Predictions, save_run
from ..engine.run.settings import Settings
from ..engine.run.truth import Distance, Truth
from ..engine.search.events import Event, Phase, Started
from ..engine.search.tree import Node
from ..engine.world.state import Move, State, apply_move, why_illegal
from .watcher import Watcher

if TYPE_CHECKING:
    from ..engine.debug.diagnosis import Diagnosis


class Target(NamedTuple):
    """Where the user wants to be: a step, or with `by_phase` an event. It may not have been computed yet."""

    number: float
    by_phase: bool = False


END = Target(math.inf)


@dataclass
class Hunt:
    """A look through the events, one way, for the first that meets a condition."""

    condition: Breakpoint
    direction: int
    missed: str
    """What to say if none does."""
    when: int = 0
    hit: Hit | None = None
    over: bool = False


class Session:
    def __init__(
        self, run: Run, chosen: Settings | None = None, truth: Truth | None = None, watched: Predictions | None = None
    ) -> None:
        """`chosen` is the settings with their defaults left open. A run that has begun opens at its last event."""
        self.run, self.problem, self.settings, self.timeline = run, run.problem, run.settings, run.timeline
        self.chosen = chosen or run.settings
        self.truth = truth or Truth(run.problem)
        self.review = Review(run, self.truth if self.truth.instant else Truth(run.problem, lambda: run.cancelled))
        self.wants_review = self.truth.instant
        self.watcher = Watcher(run, watched or {})
        self.diagnosis: Diagnosis | None = None
        self.loaded = False
        self.target: Target | None = None
        self.hunt: Hunt | None = None
        self.pinned: Node | None = None
        """The node that the user has moved the cursor to. Otherwise the cursor follows the search."""
        self.folded: set[Node] = set()
        self.preview: float | None = None
        """Another c for the table, which the search did not use."""
        self.remark = ""
        """Why this moment is shown, if a hunt led to it."""
        self._found: tuple[int, Hit] | None = None
        self._real_states: dict[int, State | None] = {}
        self._advancing = threading.Lock()
        if not self.timeline.events:
            next(run)
        self.when, self.by_phase = len(self.timeline.events) - 1, False

    def load(self) -> None:
        """Slow, because it may import torch. Safe to call from another thread."""
        with suppress(InputError):  # a part that will not load ends the run when it is first asked, with the reason
            if self.run.result is None:
                self.run.load()
        self.watcher.load()
        self.loaded = True

    def save(self, path: Path) -> None:
        """As a run file, or as the export that the name asks for. Safe to call from another thread."""
        with self._advancing:
            if export := export_named(path):
                write_atomically(path, EXPORTS[export](self.run))
            elif path.suffix.lower() in (".json", ""):
                save_run(path, self.run, dict(self.watcher.predictions))
            else:
                raise InputError("a run is saved as .json, .trace.json, .dot or .csv; the editor saves a problem")

    # Moving through time

    @property
    def busy(self) -> bool:
        return bool(self.target or self.hunt)

    def show(self, when: int, by_phase: bool = False) -> None:
        self.when, self.by_phase, self.pinned, self.remark = when, by_phase, None, ""

    def go(self, target: Target) -> None:
        self.target, self._found = target, None
        self.catch_up()

    def arrive(self, when: int, hit: Hit) -> None:
        """Go to the step that holds an event, and point at what was found there."""
        self.target, self._found = Target(self.timeline.step_at(when)), (when, hit)
        self.catch_up()

    def begin(self, hunt: Hunt) -> None:
        """From the last find if that is on screen, so that two in one step are both seen."""
        if self._found and self.remark:
            hunt.when = self._found[0] + hunt.direction
        else:
            hunt.when = self.when + 1 if hunt.direction > 0 else self.timeline.step_times(self.step).start - 1
        self.target, self.hunt = None, hunt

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
        """Work towards the target, or on the hunt, for about this long. Safe to call from another thread."""
        self._repeat(self._work, seconds)

    def run_ahead(self, seconds: float) -> None:
        """Advance the run without moving the view. Safe to call from another thread."""
        self._repeat(lambda: next(self.run, None) is not None, seconds)

    @property
    def has_reading(self) -> bool:
        return self.wants_review and self.review.behind

    def read_on(self, seconds: float) -> None:
        deadline = time.perf_counter() + seconds
        while self.has_reading and time.perf_counter() < deadline:
            self.review.read_next()

    def _repeat(self, work: Callable[[], bool], seconds: float) -> None:
        """Waits no longer than it would work for another thread to let go of the run."""
        deadline = time.perf_counter() + seconds
        if self._advancing.acquire(timeout=seconds):
            try:
                while work() and time.perf_counter() < deadline:
                    pass
            finally:
                self._advancing.release()

    def _work(self) -> bool:
        """Do a little, and say whether there is more to do."""
        if (hunt := self.hunt) is None:
            return bool((target := self.target) and self._known(target) <= target.number and self.run.advance())
        if hunt.when < 0 or (hunt.when >= len(self.timeline.events) and not next(self.run, None)):
            hunt.over = True
        elif hit := hunt.condition(self.review, hunt.when):
            hunt.hit, hunt.over = hit, True
        else:
            hunt.when += hunt.direction
        return not hunt.over

    def catch_up(self) -> None:
        """Show the moment nearest to the target, or what the hunt has found."""
        if (hunt := self.hunt) and hunt.over:
            self.hunt = None
            if hunt.hit:
                self.arrive(hunt.when, hunt.hit)
            else:
                self._found = None
                if hunt.direction > 0:
                    self.go(END)
                self.remark = hunt.missed
        elif target := self.target:
            finished, known = self.run.result is not None, self._known(target)
            number = int(min(target.number, known - 1))
            when = number if target.by_phase else self.timeline.step_ends[number]
            if known > target.number or finished:
                self.target = None
            if when > self.when or self.target is None:
                self.show(when, target.by_phase)
            if self._found and self.target is None:
                node, self.remark = self._found[1]
                self.pinned = node if self.remark and node.id >= self.tree.node.id else None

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

    def exchanges(self) -> dict[str, Exchange]:
        """The language models' prompts and raw output for what is on screen, by role."""
        node = self.cursor
        parts = self.run.parts if self.imagined else {**self.run.parts, "world": self.watcher.world}
        keys = {"policy": (self.decision[0].state, None), "world": ((node.parent or node).state, node.move)}
        return {
            role: part.exchanges[keys[role]]
            for role, part in parts.items()
            if isinstance(part, Transcribed) and keys[role] in part.exchanges
        }
