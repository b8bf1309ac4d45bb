"""Events, frontiers and rules as JSON. A file can name only the classes in `CLASSES`.

A tuple is a JSON list. Anything else that JSON lacks is an object with one key, which says what it is: `{"#": 7}` is
node 7, `{"@": 7}` is the shared record 7, and `{"Expanded": [...]}` is an instance with those fields.
"""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import fields, is_dataclass
from enum import StrEnum
from itertools import batched
from numbers import Integral
from typing import Any, SupportsFloat

from ...errors import InputError
from ...guides.protocols import Unreadable
from ...search import beam, best_first, dfs, events, greedy, gumbel, mpc, rollout, scores, simulation, uct
from ...search.frontier import Candidate, RootAlone
from ...search.gumbel_rule import Gumbel, Noise
from ...search.leaves import Leaves
from ...search.puct import Puct
from ...search.queue import Queue
from ...search.rule import Edge, Working
from ...search.task import Reason
from ...search.transpositions import Borrowed, PuctAmongOpen
from ...search.tree import Fate, Node
from ..first_rules import GumbelWithoutFloor
from ..result import Finished, Result
from ..timeline import Timeline
from .columns import OnDemand
from .queues import QueueReader, QueueWriter
from .stand_ins import ListedFrontier, ListedRule, ListedRuleWithWorking, Table, Telling, Told, list_rule, telling_of

_EVENTS = (
    events.Event, events.Started, events.Expanded, events.Evaluated, events.Pruning, Finished, beam.Pruned,
    best_first.Popped, dfs.Entered, dfs.CutOff, greedy.Took, gumbel.Visited, gumbel.Halved, mpc.Acted,
    rollout.Proposed, rollout.Played, scores.Chose, simulation.Descended, simulation.BackedUp, Borrowed, uct.RolledOut,
)  # fmt: skip
_FRONTIERS = (
    RootAlone, Leaves, Queue, beam.Ranking, beam.Unranked, dfs.Stack, greedy.RankedMoves, gumbel.Turns,
    rollout.MovesToCome, scores.Listing, ListedFrontier,
)  # fmt: skip
_RULES = (Puct, PuctAmongOpen, uct.Ucb1, Gumbel, GumbelWithoutFloor, ListedRule, ListedRuleWithWorking)
_OTHERS = (Candidate, Edge, Noise, Result, Table, Telling, Unreadable, Working)
CLASSES: Mapping[str, Any] = frozendict({kind.__name__: kind for kind in (*_EVENTS, *_FRONTIERS, *_RULES, *_OTHERS)})
"""Files hold these names and their fields' names. A field may be added only with a default."""
_ENUMS: Mapping[str, Any] = frozendict(Fate=Fate, Phase=events.Phase, Reason=Reason)
_TOLD = frozendict({kind.__name__: type(f"Told{kind.__name__}", (Told, kind), {}) for kind in _EVENTS})


def _field_names(kind: Any) -> tuple[str, ...]:
    if kind is Unreadable:
        return ("text",)
    return tuple(each.name for each in fields(kind)) if is_dataclass(kind) else kind._fields


_FIELDS = frozendict({kind: _field_names(kind) for kind in CLASSES.values()})
_AS_THEY_ARE = frozenset([type(None), bool, int, float, str])
_SHORT = 8
"""A longer sequence is a shared record, because many events may hold the same one."""
_PAGE = 500
"""Records are stored as JSON text, this many to a page, and a page is parsed when it is first needed."""


def can_store(thing: object) -> bool:
    return type(thing) in _FIELDS


class RecordWriter:
    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        self._shared: list[Any] = []
        self._indices: dict[int, tuple[int, object]] = {}
        """By the `id` of each thing: its index, and the thing, so that its `id` is not given to another."""
        self._queues = QueueWriter()
        self._used: dict[str, tuple[str, ...]] = {}

    def share(self, thing: object) -> int:
        """Store a thing once, and give its index."""
        if id(thing) not in self._indices:
            # The bottom of a stack is stored first, or a tall one would overflow Python's own.
            waiting = [thing]
            while type(top := waiting[-1]) is dfs.Stack and top.rest and id(top.rest) not in self._indices:
                waiting.append(top.rest)
            for each in reversed(waiting):
                self._shared.append(self._in_full(each))
                self._indices[id(each)] = len(self._shared) - 1, each
        return self._indices[id(thing)][0]

    def written(self) -> dict[str, Any]:
        """Give the timeline's events, and all that has been shared."""
        pages = _pages(self._event(event, when) for when, event in enumerate(self._timeline.events))
        return {"events": pages, "shared": _pages(self._shared), "queue": self._queues.written(), "fields": self._used}

    def _event(self, event: events.Event, when: int) -> Any:
        if type(event) in _FIELDS:
            return self._instance(event, type(event))
        nearest = next(kind for kind in type(event).__mro__ if kind in _FIELDS)
        return {"told": [self._instance(event, nearest), self._value(telling_of(event, self._timeline, when))]}

    def _value(self, thing: Any) -> Any:
        if type(thing) in _AS_THEY_ARE:
            return thing
        if isinstance(thing, Node):
            return {"#": thing.id}
        if isinstance(thing, StrEnum | SupportsFloat) or (type(thing) in (tuple, list) and len(thing) <= _SHORT):
            return self._in_full(thing)
        return {"@": self.share(thing)}

    def _in_full(self, thing: Any) -> Any:
        kind = type(thing)
        if kind in _AS_THEY_ARE:
            return thing
        if kind is Queue:
            return {
                "queue": [*map(self._value, (thing.depth_weight, thing.value_weight)), self._queues.add(thing.heap)]
            }
        if kind in _FIELDS:
            return self._instance(thing, kind)
        if _ENUMS.get(kind.__name__) is kind:
            return {kind.__name__: str(thing)}
        match thing:
            case str():
                return str(thing)
            case tuple():
                return [*map(self._value, thing)]
            case Sequence():
                return {"list": [*map(self._value, thing)]}
            case Mapping():
                return {"dict": [[self._value(key), self._value(value)] for key, value in thing.items()]}
            case Integral():  # such as numpy's
                return int(thing)
            case SupportsFloat():
                return float(thing)
        if hasattr(thing, "edges"):
            return self._in_full(list_rule(thing, self._timeline))
        raise InputError(f"a run file cannot hold the search's {kind.__name__}")

    def _instance(self, thing: object, kind: type) -> Any:
        names = self._used[kind.__name__] = _FIELDS[kind]
        return {kind.__name__: [self._value(getattr(thing, name)) for name in names]}


def _pages(records: Iterable[Any]) -> list[str]:
    return [json.dumps(page, separators=(",", ":")) for page in batched(records, _PAGE, strict=False)]


class _Pages:
    def __init__(self, texts: Sequence[str]) -> None:
        self._pages: Sequence[list[Any]] = OnDemand(len(texts), lambda page: json.loads(texts[page]))

    def __len__(self) -> int:
        return (len(self._pages) - 1) * _PAGE + len(self._pages[-1]) if self._pages else 0

    def __getitem__(self, index: int) -> Any:
        return self._pages[index // _PAGE][index % _PAGE]


class RecordReader:
    def __init__(self, stored: Mapping[str, Any], nodes: Sequence[Node]) -> None:
        self._nodes = nodes
        self._fields = stored["fields"]
        for name, names in self._fields.items():
            if name not in CLASSES or not set(names) <= set(_FIELDS[CLASSES[name]]):
                raise ValueError(f"this blockstep has no record like its {name!r}; a newer one may have written it")
        self._queues = QueueReader(stored["queue"], nodes)
        self._raw = _Pages(stored["shared"])
        raw_events = _Pages(stored["events"])
        self.shared: OnDemand[Any] = OnDemand(len(self._raw), self._shared)
        self.events: OnDemand[events.Event] = OnDemand(len(raw_events), lambda when: self._value(raw_events[when]))

    def _shared(self, index: int) -> Any:
        # As in writing, a stack is built from the bottom.
        below: list[int] = []
        record = self._raw[index]
        while isinstance(record, dict) and (rest := record.get("Stack", [None])[-1]):
            if self.shared.is_made(rest["@"]):
                break
            if rest["@"] >= (below[-1] if below else index):
                raise ValueError("a stack stands on itself")
            below.append(rest["@"])
            record = self._raw[rest["@"]]
        for each in reversed(below):
            self.shared[each]
        return self._value(self._raw[index])

    def _value(self, record: Any) -> Any:
        if isinstance(record, list):
            return tuple(map(self._value, record))
        if not isinstance(record, dict):
            return record
        ((tag, content),) = record.items()
        match tag:
            case "#":
                return self._nodes[content]
            case "@":
                return self.shared[content]
            case "list":
                return [*map(self._value, content)]
            case "dict":
                return dict(map(self._value, content))
            case "queue":
                depth_weight, value_weight, version = content
                return Queue(depth_weight, value_weight, self._queues.heap(version))
            case "told":
                ((name, values),) = content[0].items()
                event = self._instance(_TOLD[name], name, values)
                event.telling = self._value(content[1])
                return event
        if tag in _ENUMS:
            return _ENUMS[tag](content)
        return self._instance(CLASSES[tag], tag, content)

    def _instance(self, make: Callable[..., Any], name: str, values: Sequence[Any]) -> Any:
        return make(**dict(zip(self._fields[name], map(self._value, values), strict=True)))
