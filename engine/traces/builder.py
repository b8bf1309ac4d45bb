"""Adding a trace's lines to the record, and checking that they make a tree."""

import math
from typing import Any

from msgspec import UNSET

from ..errors import InputError
from .record import Header, Link, Trace, TraceNode, Update
from .spelling import Spelling, brief

MAX_NODES = 1_000_000
MAX_DEPTH = 100_000
_NAME_TYPES = frozenset((str, int, float))
_NO_PARENT = (-1, "")


class Builder:
    def __init__(self, trace: Trace, header: Header) -> None:
        trace.header = header
        self.trace = trace
        self._spelling = Spelling(header)
        self._last_expanded: TraceNode | None = None
        self._parent_of: dict[TraceNode, TraceNode] = {}
        """The latest parent of each node that has had several."""
        self._has_skipped = False

    def add(self, update: Update, line: int) -> None:
        """Add one line after the header. It may keep `update`, and change it."""
        update.line = line
        name = update.node
        if name is not None:
            node = self.trace.by_name.get(name) if type(name) in _NAME_TYPES else None
            self._update(node or self._new_node(name, update), update)
        elif update.blockstep_trace is not UNSET:
            raise InputError("a second header; a file holds one trace, so start a new file for each search")
        elif update.step is UNSET and not self._has_skipped:
            self._has_skipped = True
            self.trace.notices.append(f'line {line:,} has neither "node" nor "step"; such lines are left out')
        if update.step:
            self._end_step()

    def _end_step(self) -> None:
        ends, so_far = self.trace.marked_steps, len(self.trace.updates)
        if so_far > (ends[-1] if ends else 0):
            ends.append(so_far)

    def _new_node(self, name: Any, update: Update) -> TraceNode:
        if type(name) not in _NAME_TYPES or (type(name) is float and not math.isfinite(name)):
            raise InputError(f'"node" is {brief(name)}, but must be a string or a number')
        trace = self.trace
        if len(trace.nodes) == MAX_NODES:
            raise InputError(f"the trace has more than the limit of {MAX_NODES:,} nodes")
        if not trace.nodes and update.parent == name:  # some programs make the root its own parent
            update.parent = None
        node = trace.by_name[name] = TraceNode(len(trace.nodes), name, update.line, None, 0, [])
        trace.nodes.append(node)
        return node

    def _update(self, node: TraceNode, update: Update) -> None:
        update.node = node
        if update.parent is not None or update.move is not None:
            self._read_edge(node, update)
        if update.state is not None:
            update.state = self._spelling.state(update.state)
            if node.state is None:
                node.state = update.state

        # A loop over the fields' names would be shorter, but takes several times as long.
        if update.prior is not None:
            node.prior = update.prior
        if update.value is not None:
            node.value = update.value
        if update.n is not None:
            node.n = update.n
        if update.q is not None:
            node.q = update.q
        if update.score is not None:
            node.score = update.score
        if update.pruned is not None:
            node.pruned = update.pruned
        if update.text is not None:
            node.text = update.text

        updates = self.trace.updates
        number = len(updates)
        updates.append(update)  # first, so that a reader on another thread never finds a number without its update
        node.updates.append(number)

    def _read_edge(self, node: TraceNode, update: Update) -> None:
        parent = update.parent = self._find_parent(update.parent)
        if parent and node.parent is None and not node.children and parent.index < node.index:
            self._attach(node, parent)
        if parent is None and node.parent is None:
            update.move = None  # a root's move means nothing
        if update.move is not None:
            update.move = self._spelling.move(update.move)
            if node.move is None and parent in (None, node.parent):
                node.move = update.move
        if parent and parent is not self._parent_of.get(node, node.parent):
            self._parent_of[node] = parent
            self.trace.links.append(Link(node, parent, update.move, update.line))

    def _find_parent(self, name: Any) -> TraceNode | None:
        if name is None:
            return None
        parent = self.trace.by_name.get(name) if type(name) in _NAME_TYPES else None
        if parent is None and name not in _NO_PARENT:
            raise InputError(f"the parent {brief(name)} is not a node of any earlier line")
        return parent

    def _attach(self, node: TraceNode, parent: TraceNode) -> None:
        if parent.depth == MAX_DEPTH:
            raise InputError(f"the tree is deeper than the limit of {MAX_DEPTH:,}")
        node.parent = parent
        node.depth = parent.depth + 1
        if isinstance(parent.children, list):
            parent.children.append(node)
        else:  # most nodes stay leaves, and share the empty tuple
            parent.children = [node]
        if parent is not self._last_expanded:
            if self._last_expanded:
                self.trace.expansions.append(len(self.trace.updates))
            self._last_expanded = parent
