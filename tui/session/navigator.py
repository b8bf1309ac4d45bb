"""Moving through a run's time: to a step that may not be computed yet, or to the next event that meets a condition."""

import math
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from ...engine.debug.breakpoints import Breakpoint, Hit
from ...engine.errors import Interrupted
from .mistake_tour import MistakeTour
from .session import Session


class Target(NamedTuple):
    """Where the user wants to be: a step, or with `by_phase` an event. It may not have been computed yet."""

    number: float
    by_phase: bool = False


END = Target(math.inf)


@dataclass
class Hunt:
    """A look through the events, one way, for the first that meets a condition."""

    condition: Breakpoint | MistakeTour
    """A tour needs the whole run, and has an order of its own."""
    direction: int
    missed: str
    """What to say if none does."""
    when: int = 0
    hit: Hit | None = None
    over: bool = False


class Navigator:
    """Moves a session to the moment that the user wants, and has the run computed as far as that needs."""

    def __init__(self, session: Session) -> None:
        self.session, self.run, self.timeline = session, session.run, session.timeline
        self.target: Target | None = None
        self.hunt: Hunt | None = None
        self._found: tuple[int, Hit] | None = None

    @property
    def busy(self) -> bool:
        return bool(self.target or self.hunt)

    @property
    def is_touring(self) -> bool:
        return self.hunt is not None and self.hunt.condition is self.session.tour

    @property
    def is_quick(self) -> bool:
        """Whether the work in hand comes in pieces that are short enough to do between keys."""
        return self.run.quick and not self.is_touring

    @property
    def wants_next(self) -> bool:
        """Whether the target is the first step, or phase, that has not been computed."""
        return self.target is not None and self.target.number == self._known(self.target)

    def go(self, target: Target) -> None:
        self.target, self._found = target, None
        self.catch_up()

    def arrive(self, when: int, hit: Hit) -> None:
        """Go to the step that holds an event, and point at what was found there."""
        self.target, self._found = Target(self.timeline.step_at(when)), (when, hit)
        self.catch_up()

    def begin(self, hunt: Hunt) -> None:
        """Start a hunt. It goes on from the last find if that is on screen, so that two in one step are both seen."""
        if self._found and self.session.remark:
            hunt.when = self._found[0] + hunt.direction
        else:
            hunt.when = (
                self.session.when + 1 if hunt.direction > 0 else self.timeline.step_times(self.session.step).start - 1
            )
        self.target, self.hunt = None, hunt

    def go_steps(self, steps: int) -> None:
        """Move by whole steps. Keys that arrive before the last one has been served add up."""
        if steps > 0 and self.target and not self.target.by_phase:
            here = self.target.number
        else:
            here = self.session.step
            if steps > 0 and self.timeline.step_ends[self.session.step : self.session.step + 1].tolist() != [
                self.session.when
            ]:
                here -= 1  # finishing the current step counts as the first
        self.go(Target(max(0, here + steps)))

    def go_phases(self, phases: int) -> None:
        here = self.target.number if phases > 0 and self.target and self.target.by_phase else self.session.when
        self.go(Target(max(0, here + phases), by_phase=True))

    def compute(self, seconds: float) -> None:
        """Work towards the target, or on the hunt, for about this long. Safe to call from another thread."""
        self.session.work_on_run(self._work, seconds)

    def _work(self) -> bool:
        """Do a little, and say whether there is more to do."""
        if (hunt := self.hunt) is None:
            return bool((target := self.target) and self._known(target) <= target.number and self.run.advance())
        if isinstance(hunt.condition, MistakeTour):
            self._work_on_tour(hunt)
        elif hunt.when < 0 or (hunt.when >= len(self.timeline.events) and not next(self.run, None)):
            hunt.over = True
        elif hit := hunt.condition(self.session.review, hunt.when):
            hunt.hit, hunt.over = hit, True
        else:
            hunt.when += hunt.direction
        return not hunt.over

    def _work_on_tour(self, hunt: Hunt) -> None:
        if self.run.result is None:
            self.run.advance()
            hunt.when = len(self.timeline.events) - 1
            return
        with suppress(Interrupted):
            if found := self.session.tour.advance(hunt.direction, lambda: self.hunt is not hunt or self.run.cancelled):
                hunt.when, hunt.hit = found
            hunt.over = True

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
                self.session.remark = hunt.missed
        elif target := self.target:
            finished, known = self.run.result is not None, self._known(target)
            number = int(min(target.number, known - 1))
            when = number if target.by_phase else self.timeline.step_ends[number]
            if known > target.number or finished:
                self.target = None
            if when > self.session.when or self.target is None:
                self.session.show(when, target.by_phase)
            if self._found and self.target is None:
                node, self.session.remark = self._found[1]
                self.session.pinned = node if self.session.remark and node.id >= self.session.tree.node.id else None

    def _known(self, target: Target) -> int:
        return len(self.timeline.events if target.by_phase else self.timeline.step_ends)
