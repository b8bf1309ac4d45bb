"""A trace in memory: its nodes, its updates in order, and its steps. It only grows."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..puzzle.protocol import Move, Puzzle, State

type Name = str | int | float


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


type Update = tuple[TraceNode, dict[str, Any], int]
"""A node, the fields that one line gave it, and the line's number. A node's first update is its birth.

The fields are checked, and none is None. `parent` is a TraceNode, and `state` and `move` have been read.
"""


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
