"""The driver: it runs a search one event at a time, answers its requests and records what happens."""

import math
import time
from collections.abc import Generator, Iterator, Mapping
from functools import cached_property
from typing import Any

from ..collector import rare_collections
from ..errors import InputError, Interrupted, PartError
from ..search.events import EndOfStep, Event, FrontierChanged, Started
from ..search.task import Outcome, Reason, Task
from ..search.tree import Node, Tree, TreeFull
from ..world.problem import Problem
from .answers import Answerer, Earlier, Edits, Known, Wanted
from .parts import Context, look_up
from .queries import ASK
from .result import Finished, Result, judge
from .settings import Settings
from .timeline import Timeline

_QUICK_BLOCKS = 12

Pause = Event | EndOfStep | Wanted


def node_limit(blocks: int) -> int:
    """Where a run stops, so that memory stays under about a gigabyte."""
    return min(500_000, 100_000_000 // blocks)


class _Ended(Exception):  # noqa: N818 - a signal, not a fault
    pass


class Run:
    """One search on one problem. Iterate over it for its events, or call `finish`.

    `parts` replaces named parts by role. Without `record`, no timeline is kept. What `earlier` knows is not asked
    again, and `edits` overrule both.
    """

    def __init__(
        self,
        problem: Problem,
        settings: Settings | None = None,
        *,
        parts: Mapping[str, Any] | None = None,
        time_limit: float = math.inf,
        record: bool = True,
        earlier: Earlier | None = None,
        edits: Edits | None = None,
    ) -> None:
        self.problem, self.settings = problem, (settings or Settings()).resolved(problem)
        self.tree = Tree(node_limit(len(problem.blocks)))
        self.timeline = Timeline(self.tree)
        self.result: Result | None = None
        self.cancelled = False
        self.pooled = False
        """Whether to stop before asking a part, so that the question can join other runs' in one batch."""
        self.given, self.edits = dict(parts or {}), edits or Edits()
        self.parts = dict(self.given)
        """The given parts, and those loaded so far."""
        sources = [source for source in (earlier, self.edits) if source]
        simulated = self.settings.world == "simulator" and "world" not in self.parts
        self.answerer = Answerer(problem, self._part, self._should_stop, sources, simulated=simulated)
        self._record, self._time_limit = record, time_limit
        self.seconds, self._resumed = 0.0, 0.0
        self._events = self._drive()

    def load(self) -> None:
        """Load the parts now. Otherwise each is loaded when it is first asked."""
        for role in self.settings.roles:
            self._load(role)

    def branch(self, edits: Edits) -> Run:
        """A new run that takes the same steps as this one until it meets one of the edits."""
        both = Edits({**self.edits.moves, **edits.moves}, {**self.edits.values, **edits.values})
        return Run(self.problem, self.settings, parts=self.given, earlier=Known(self.answerer.outputs), edits=both)

    @cached_property
    def quick(self) -> bool:
        """Whether each event takes no more than a few milliseconds."""
        named = [look_up(role, self.settings.part(role)) for role in self.settings.roles]
        return len(self.problem.blocks) <= _QUICK_BLOCKS and not any(part.slow for part in named)

    def __iter__(self) -> Iterator[Event]:
        return self

    def __next__(self) -> Event:
        if isinstance(event := self.advance(Event), Event):
            return event
        raise StopIteration

    def advance(self, until: type | tuple[type, ...] = (Event, EndOfStep)) -> Pause | None:
        """Go on to the next pause of the given kinds. None once the run has ended."""
        self._resumed = time.perf_counter()
        try:
            for pause in self._events:
                if isinstance(pause, until):
                    return pause
            return None
        finally:
            self.seconds = self._elapsed()

    def finish(self) -> Result:
        if self.result is None:
            with rare_collections():
                self.advance(until=())
        assert self.result is not None
        return self.result

    def release(self) -> None:
        """Give up the tree and the outputs, at a fraction of what the garbage collector would spend on them."""
        self.tree.clear()
        self.answerer.outputs.clear()

    def end(self, reason: Reason, detail: str) -> None:
        """End a run that has begun, for a reason outside the search."""
        self._resumed = time.perf_counter()
        self._events.throw(_Ended(reason, detail))

    def _elapsed(self) -> float:
        return self.seconds + time.perf_counter() - self._resumed

    def _should_stop(self) -> bool:
        return self.cancelled or self._elapsed() >= self._time_limit

    def _drive(self) -> Generator[Pause]:
        settings, tree, timeline = self.settings, self.tree, self.timeline
        assert settings.options.max_depth is not None
        task = Task(
            self.problem.start,
            self.problem.is_goal,
            settings.options,
            tree,
            settings.options.max_depth,
            settings.budget,
            settings.seed,
            self.edits.moves,
        )
        search = settings.info.run(task)
        # The exact solver answers a time limit with its best plan so far, which is then played to the end.
        timed = not settings.info.proves_bounds
        latest: Node
        answer = None
        try:
            while True:
                message, answer = search.send(answer), None
                if isinstance(message, Event):
                    latest = message.node
                    self._note(message)
                    yield message
                elif isinstance(message, EndOfStep):
                    timeline.end_step()
                    yield message
                    if timed and self._should_stop():
                        raise Interrupted
                elif isinstance(message, FrontierChanged):
                    if self._record:
                        timeline.frontiers.set(tree.now, message.frontier)
                else:
                    if self.pooled and message.kind in ASK and (missing := self.answerer.missing(message)):
                        yield Wanted(message.kind, missing)
                    answer = self.answerer.answer(message)
        except StopIteration as stop:
            outcome = stop.value
        except TreeFull:
            outcome = Outcome(Reason.NODES, latest, detail=f"{tree.limit:,} nodes, which bounds memory")
        except Interrupted:
            outcome = Outcome(Reason.TIME, latest)
        except PartError as error:
            outcome = Outcome(Reason.PART, latest, detail=str(error), traceback=error.traceback)
        except _Ended as ended:
            outcome = Outcome(ended.args[0], latest, detail=ended.args[1])
        result = judge(self.problem, outcome, tree.expansions, self.answerer.calls, self._elapsed())
        self._note(finished := Finished(outcome.node, result))
        self.result = result
        yield finished

    def _load(self, role: str) -> None:
        if role not in self.parts:
            context = Context(self.settings.seed, self._should_stop)
            self.parts[role] = look_up(role, self.settings.part(role)).load(context)

    def _part(self, role: str) -> Any:
        if role not in self.parts:
            began = time.perf_counter()
            try:
                self._load(role)
            except InputError as error:
                raise PartError(str(error), error.traceback) from error
            self._resumed += time.perf_counter() - began
        return self.parts[role]

    def _note(self, event: Event) -> None:
        tree = self.tree
        if self._record:
            self.timeline.record(event, (len(tree.nodes), tree.expansions, *self.answerer.calls.values()))
            if isinstance(event, Started | Finished):
                self.timeline.end_step()
        tree.now += 1
