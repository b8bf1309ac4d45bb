"""Runs on one problem, kept at the same number of expansions."""

import math
from collections.abc import Iterable
from string import ascii_uppercase
from typing import NamedTuple

from ...engine.run.options import spell
from ...engine.search.task import Reason
from ...engine.search.tree import Node
from .progress import Progress
from .session import Session

MOST_MAPS = 4


def described(session: Session) -> dict[str, str]:
    """The settings that matter to a run, by label."""
    settings = session.settings
    options = {settings.option_info(name).label: settings.option(name) for name in settings.option_names}
    return {
        "search": settings.info.title,
        **{role: settings.part(role) for role in settings.roles},
        **{label: spell(value) for label, value in options.items() if value is not None},
        "seed": str(settings.seed),
        "edits": str(len(session.run.edits)),
    }


def distinctions(session: Session, *others: Session) -> list[tuple[str, str]]:
    """Give the settings in which this run differs from another that has them too."""
    theirs = [described(other) for other in others]
    own = described(session).items()
    return [(name, value) for name, value in own if any(each.get(name, value) != value for each in theirs)]


class Lane:
    """One run of a comparison. Its `number` counts from 0, and gives its letter."""

    def __init__(self, number: int, session: Session) -> None:
        self.number = number
        self.letter = ascii_uppercase[number]
        self.session = session
        self.run = session.run
        self.progress = Progress(session)
        self.most_nodes = math.inf

    @property
    def has_work(self) -> bool:
        return self.run.result is None or self.progress.is_behind

    @property
    def last(self) -> int:
        """The furthest position that it can show. The newest expansion of a running search may be half done."""
        expansions = self.run.tree.expansions
        return expansions + 1 if self.run.result else max(0, expansions - 1)

    def work(self, seconds: float) -> None:
        """Advance the run and judge its expansions. Safe to call from another thread."""
        self.session.work_on_run(self._work_once, seconds)

    def _work_once(self) -> bool:
        if self.progress.is_behind and self.progress.read < self.last:
            self.progress.read_next()
        elif self.run.result is None and len(self.run.tree.nodes) > self.most_nodes:
            self.run.end(Reason.NODES, f"{self.most_nodes:,} nodes, its share of the race's memory")
        else:
            next(self.run, None)
        return self.has_work

    def expanded(self, position: int) -> Node | None:
        order = self.run.tree.expanded
        return order[position - 1] if 0 < position <= min(len(order), self.last) else None

    def show(self, position: int) -> None:
        """Show the end of the step that made this expansion, or as far as the run has come."""
        timeline, position = self.session.timeline, min(position, self.last)
        node = self.expanded(position)
        if node:
            when = node.expanded_at
        elif position == 0:
            when = 0
        else:  # the run has ended
            when = len(timeline.events) - 1
        self.session.show(timeline.step_times(timeline.step_at(when))[-1])
        self.session.pinned = node
        self.session.survey.zoom = None


class Parting(NamedTuple):
    """Runs that had expanded the same states in the same order do not all do so at this position."""

    position: int
    lanes: list[Lane]


class Lockstep:
    def __init__(self, sessions: Iterable[Session]) -> None:
        self.lanes = [Lane(number, session) for number, session in enumerate(sessions)]
        self.own = self.lanes[0]
        """The run that stands for the one which the user came from."""
        self.position = 0
        """The expansions shown. One past a run's last shows how it ended."""
        self._together: list[list[Lane]] = []
        """The groups of runs that have agreed up to the position `_compared`."""
        self._compared = 0
        self._partings: list[Parting] = []
        self.map_only(self.lanes[:MOST_MAPS])

    @property
    def sessions(self) -> list[Session]:
        return [lane.session for lane in self.lanes]

    @property
    def finished(self) -> bool:
        return all(lane.run.result for lane in self.lanes)

    @property
    def last(self) -> int:
        """The furthest position that any run with a map can show so far."""
        return max(lane.last for lane in self.mapped)

    @property
    def partings(self) -> list[Parting]:
        """Where the runs with maps part, in order, as far as they have been run."""
        while self._together and all(self._can_tell(lane) for group in self._together for lane in group):
            self._compared += 1
            self._together = [*self._still_together(group) for group in self._together]
        return self._partings

    @property
    def divergence(self) -> int | None:
        """The first position at which they expand different states, or only some expand any."""
        return self.partings[0].position if self.partings else None

    def add(self, session: Session) -> Lane:
        """Add a run. It gets a map if there is room for one."""
        lane = Lane(len(self.lanes), session)
        self.lanes.append(lane)
        self.map_only([*self.mapped, lane][:MOST_MAPS])
        return lane

    def map_only(self, lanes: Iterable[Lane]) -> None:
        self.mapped = sorted(lanes, key=lambda lane: lane.number)
        """The runs that have maps."""
        self._together = [self.mapped] if len(self.mapped) > 1 else []
        self._compared = 0
        self._partings = []

    def go(self, position: int) -> None:
        self.position = min(max(position, 0), self.last)
        for lane in self.mapped:
            lane.show(self.position)

    def next_to_work(self) -> Lane | None:
        """Choose the run that has had the least time, so that a slow one does not hold up the others."""
        return min((lane for lane in self.lanes if lane.has_work), key=lambda lane: lane.run.seconds, default=None)

    def _can_tell(self, lane: Lane) -> bool:
        return lane.run.result is not None or lane.last > self._compared

    def _still_together(self, group: list[Lane]) -> list[list[Lane]]:
        """Split runs that agreed until now by the state that each expands, and note it if they part."""
        by_state: dict[object, list[Lane]] = {}
        for lane in group:
            node = lane.expanded(self._compared)
            by_state.setdefault((node.state,) if node else None, []).append(lane)
        if len(by_state) > 1:
            self._partings.append(Parting(self._compared, group))
        return [lanes for state, lanes in by_state.items() if state and len(lanes) > 1]
