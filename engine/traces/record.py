"""A trace in memory: its nodes, its updates in order, and its steps. It only grows."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, NamedTuple

import msgspec

from ..puzzle.protocol import Move, Puzzle, State

type Name = str | int | float

FIGURES = ("prior", "value", "n", "q", "score")
_MOST_VISITS = 2**53


class Label(str):
    """A state or a move that is only text: the puzzle is unknown, or a model wrote what cannot be read."""

    __slots__ = ()


@dataclass(frozen=True)
class Header:
    problem: Puzzle | None = None
    """None if the puzzle is not known. Then every state and move is a `Label`."""
    puzzle: str = ""
    name: str = ""
    values: str | None = None
    """`reward` or `distance`. None if the trace does not say."""
    world_is_model: bool = False
    fields: Mapping[str, Any] = frozendict()
    """The header as it was written."""


@dataclass(slots=True, eq=False, repr=False)
class TraceNode:
    """A node, with the latest figures that the trace gave it. One that it never gave is None."""

    index: int
    """Its place in `Trace.nodes`. A parent always comes before its children."""
    name: Name
    line: int
    parent: TraceNode | None
    """The first that it was given. Later ones are in `Trace.links`."""
    depth: int
    updates: list[int]
    """The places in `Trace.updates` of the lines about it. The first is its birth."""
    children: Sequence[TraceNode] = ()
    move: Move | None = None
    """The move from `parent`."""
    state: State | None = None
    """As the trace first wrote it. `replay.Replay` supplies the ones that it left out."""
    prior: float | None = None
    value: float | None = None
    n: float | None = None
    q: float | None = None
    score: float | None = None
    pruned: bool = False
    text: str | None = None

    def upwards(self) -> Iterator[TraceNode]:
        """Yield this node, its parent, and so on up to its root."""
        node: TraceNode | None = self
        while node:
            yield node
            node = node.parent


class Update(msgspec.Struct, gc=False):
    """What one line says. A field that it does not give is None.

    A trace may have millions, so the garbage collector ignores them. Nothing that one holds may lead back to it.
    """

    node: Any = None
    """A name. The builder replaces it with the TraceNode, and does the same to `parent`."""
    parent: Any = None
    move: Any = None
    """As it was written. The builder replaces it with the puzzle's own form, and does the same to `state`."""
    state: Any = None
    prior: float | None = None
    value: float | None = None
    n: Annotated[int, msgspec.Meta(ge=0, lt=_MOST_VISITS)] | float | None = None
    q: float | None = None
    score: float | None = None
    pruned: bool | None = None
    text: str | None = None
    step: Any = msgspec.UNSET
    blockstep_trace: Any = msgspec.UNSET
    line: int = 0
    """The line's number, which the builder sets."""


class Link(NamedTuple):
    """A further parent of a node: a cheaper path, a transposition, or a fault."""

    node: TraceNode
    parent: TraceNode
    move: Move | None
    line: int


@dataclass(eq=False)
class Trace:
    header: Header = field(default_factory=Header)
    nodes: list[TraceNode] = field(default_factory=list)
    by_name: dict[Name, TraceNode] = field(default_factory=dict)
    updates: list[Update] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    marked_steps: list[int] = field(default_factory=list)
    """For each `{"step": true}` that ended a step, how many updates came before it."""
    expansions: list[int] = field(default_factory=list)
    """For each expansion but the first, how many updates came before it."""
    is_cut_off: bool = False
    notices: list[str] = field(default_factory=list)
    """What the reader left out."""

    def step_ends(self) -> list[int]:
        """Give, for each step, how many updates there are up to its end. The last step may still be growing."""
        ends = self.marked_steps or self.expansions
        if len(self.updates) > (ends[-1] if ends else 0):
            return [*ends, len(self.updates)]
        return list(ends)

    def show_state(self, state: State) -> str:
        problem = self.header.problem
        return state if problem is None or isinstance(state, Label) else problem.show_state(state)

    def show_move(self, move: Move) -> str:
        problem = self.header.problem
        return move if problem is None or isinstance(move, Label) else problem.show_move(move)
