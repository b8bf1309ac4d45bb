"""The driver: it runs a search one event at a time, answers its requests and records what happens."""

import math
import time
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

from ..errors import InputError, Interrupted, PartError
from ..search.events import EndOfStep, Event, FrontierChanged, Started
from ..search.task import Outcome, Reason, Task
from ..search.tree import Node, Tree, TreeFull
from ..world.problem import Problem
from .answers import Answerer
from .parts import Context, look_up
from .result import Finished, Result, judge
from .settings import Settings
from .timeline import Timeline

_QUICK_BLOCKS = 12


def node_limit(blocks: int) -> int:
    """Where a run stops, so that memory stays under about a gigabyte."""
    return min(500_000, 100_000_000 // blocks)


class Run:
    """One search on one problem. Iterate over it for its events, or call `finish`.

    `parts` replaces named parts by role. Without `record`, no timeline is kept.
    """

    def __init__(
        self,
        problem: Problem,
        settings: Settings | None = None,
        *,
        parts: Mapping[str, Any] | None = None,
        time_limit: float = math.inf,
        record: bool = True,
    ) -> None:
        self.problem, self.settings = problem, (settings or Settings()).resolved(problem)
        self.timeline = Timeline()
        self.result: Result | None = None
        self.cancelled = False
        self.parts = dict(parts or {})
        self._tree = Tree(node_limit(len(problem.blocks)))
        self._answerer = Answerer(problem, self.parts, self._should_stop)
        self._record, self._time_limit = record, time_limit
        self._seconds, self._resumed = 0.0, 0.0
        self._events = self._drive()

    def load(self) -> None:
        """Load the parts now. Otherwise that happens after the first event, which needs none."""
        for role in self.settings.roles:
            if role not in self.parts:
                context = Context(self.settings.seed, self._should_stop)
                self.parts[role] = look_up(role, self.settings.part(role)).load(context)

    @cached_property
    def quick(self) -> bool:
        """Whether each event takes no more than a few milliseconds."""
        named = [look_up(role, self.settings.part(role)) for role in self.settings.roles]
        return len(self.problem.blocks) <= _QUICK_BLOCKS and not any(part.slow for part in named)

    def __iter__(self) -> Iterator[Event]:
        return self

    def __next__(self) -> Event:
        self._resumed = time.perf_counter()
        try:
            return next(self._events)
        finally:
            self._seconds = self._elapsed()

    def finish(self) -> Result:
        for _ in self:
            pass
        assert self.result is not None
        return self.result

    def _elapsed(self) -> float:
        return self._seconds + time.perf_counter() - self._resumed

    def _should_stop(self) -> bool:
        return self.cancelled or self._elapsed() >= self._time_limit

    def _drive(self) -> Iterator[Event]:
        settings, tree, timeline = self.settings, self._tree, self.timeline
        assert settings.options.max_depth is not None
        task = Task(
            self.problem.start,
            self.problem.is_goal,
            settings.options,
            tree,
            settings.options.max_depth,
            settings.budget,
        )
        search = settings.info.run(task)
        # The exact solver answers a time limit with its best plan so far, which is then played to the end.
        timed = settings.search != "exact"
        latest: Node
        answer = None
        try:
            while True:
                message, answer = search.send(answer), None
                if isinstance(message, Event):
                    latest = message.node
                    self._note(message)
                    yield message
                    if tree.now == 1:
                        self._load_or_fail()
                        self._resumed = time.perf_counter()
                elif isinstance(message, EndOfStep):
                    timeline.end_step()
                    if timed and self._should_stop():
                        raise Interrupted
                elif isinstance(message, FrontierChanged):
                    if self._record:
                        timeline.frontiers.set(tree.now, message.frontier)
                else:
                    answer = self._answerer.answer(message)
        except StopIteration as stop:
            outcome = stop.value
        except TreeFull:
            outcome = Outcome(Reason.NODES, latest, detail=f"{tree.limit:,} nodes, which bounds memory")
        except Interrupted:
            outcome = Outcome(Reason.TIME, latest)
        except PartError as error:
            outcome = Outcome(Reason.PART, latest, detail=str(error))
        result = judge(self.problem, outcome, tree.expansions, self._answerer.calls, self._elapsed())
        self._note(finished := Finished(outcome.node, result))
        self.result = result
        yield finished

    def _load_or_fail(self) -> None:
        try:
            self.load()
        except InputError as error:
            raise PartError(str(error)) from error

    def _note(self, event: Event) -> None:
        tree = self._tree
        if self._record:
            self.timeline.record(event, (tree.nodes, tree.expansions, *self._answerer.calls.values()))
            if isinstance(event, Started | Finished):
                self.timeline.end_step()
        tree.now += 1
