"""Checking a trace's lines, once they have been parsed, and adding them to the record."""

import math
from typing import Any

from ..errors import InputError
from .record import Header, Link, Trace, TraceNode
from .spelling import Spelling, brief, label

MAX_NODES = 1_000_000
MAX_DEPTH = 100_000
_NAME_TYPES = (str, int, float)
_FIGURES = ("prior", "value", "n", "q", "score")
_NO_PARENT = (-1, "")
_MOST_VISITS = 2**53


class Builder:
    def __init__(self, trace: Trace, header: Header) -> None:
        trace.header = header
        self.trace = trace
        self._spelling = Spelling(header)
        self._last_expanded: TraceNode | None = None
        self._parent_of: dict[TraceNode, TraceNode] = {}
        """The latest parent of each node that has had several."""
        self._has_skipped = False

    def add(self, written: Any, line: int) -> None:
        """Add one line after the header. It may keep `written`, and change it."""
        if type(written) is not dict:
            raise InputError(f"{brief(written)} is not a JSON object")
        name = written.pop("node", None)
        node = self.trace.by_name.get(name) if type(name) in _NAME_TYPES else None

        # Most lines of a Monte Carlo search are backups, so they take a short way.
        if node and len(written) == 2:
            n, q = written.get("n"), written.get("q")
            if type(n) is int and type(q) is float and 0 <= n < _MOST_VISITS:
                node.n, node.q = n, q
                self.trace.updates.append((node, written, line))
                return

        if name is not None:
            self._update(node or self._new_node(name, written, line), written, line)
        elif "blockstep_trace" in written:
            raise InputError("a second header; a file holds one trace, so start a new file for each search")
        elif "step" not in written and not self._has_skipped:
            self._has_skipped = True
            self.trace.notices.append(f'line {line:,} has neither "node" nor "step"; such lines are left out')
        if written.get("step"):
            self._end_step()

    def _end_step(self) -> None:
        ends, so_far = self.trace.marked_steps, len(self.trace.updates)
        if so_far > (ends[-1] if ends else 0):
            ends.append(so_far)

    def _new_node(self, name: Any, written: dict[str, Any], line: int) -> TraceNode:
        if type(name) not in _NAME_TYPES or (type(name) is float and not math.isfinite(name)):
            raise InputError(f'"node" is {brief(name)}, but must be a string or a number')
        trace = self.trace
        if len(trace.nodes) == MAX_NODES:
            raise InputError(f"the trace has more than the limit of {MAX_NODES:,} nodes")
        if not trace.nodes and written.get("parent") == name:  # some programs make the root its own parent
            del written["parent"]
        node = trace.by_name[name] = TraceNode(len(trace.nodes), name, line, None, 0)
        trace.nodes.append(node)
        return node

    def _update(self, node: TraceNode, written: dict[str, Any], line: int) -> None:
        fields: dict[str, Any] = {}
        parent = self._find_parent(written.get("parent"))
        if parent:
            fields["parent"] = parent
            if node.parent is None and not node.children and parent.index < node.index:
                self._attach(node, parent)
        if (move := written.get("move")) is not None and (parent or node.parent):  # a root's move means nothing
            fields["move"] = move = self._spelling.move(move)
            if node.move is None and parent in (None, node.parent):
                node.move = move
        if parent and parent is not self._parent_of.get(node, node.parent):
            self._parent_of[node] = parent
            self.trace.links.append(Link(node, parent, fields.get("move"), line))

        for key, given in written.items():
            if given is None:
                continue
            if key in _FIGURES:
                fields[key] = figure = given if type(given) is float else _figure(key, given)
                setattr(node, key, figure)
            elif key == "state":
                fields[key] = state = self._spelling.state(given)
                if node.state is None:
                    node.state = state
            elif key == "pruned":
                if given not in (True, False):
                    raise InputError(f'"pruned" is {brief(given)}, but must be true or false')
                fields[key] = node.pruned = bool(given)
            elif key == "text":
                fields[key] = node.text = str(label(given))
        self.trace.updates.append((node, fields, line))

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


def _figure(key: str, given: Any) -> float:
    """Read a number. It may be in quotes, as "NaN" and "Infinity" must be in most languages."""
    try:
        if isinstance(given, bool):
            raise TypeError
        figure = float(given)
    except TypeError, ValueError, OverflowError:
        raise InputError(f'"{key}" is {brief(given)}, but must be a number') from None
    return int(figure) if key == "n" and figure.is_integer() else figure
