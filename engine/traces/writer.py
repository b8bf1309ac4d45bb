"""Writing a trace. This file needs only the standard library, so it can be copied into any project."""

import json
import os
from collections.abc import Callable, Iterable
from typing import Any


class TraceWriter:
    """Writes what a search does to a file that blockstep can audit. The keywords go into the header.

    with TraceWriter("run.jsonl", puzzle="blocksworld", start="ac;b", goal="abc") as trace:
        trace.node(0)
        trace.node(1, parent=0, move="c_", prior=0.7)
        trace.step()
    """

    def __init__(self, path: str | os.PathLike[str], values: str = "reward", **header: Any) -> None:
        self._file = open(path, "w", encoding="utf-8")  # noqa: SIM115 - closed by `close`
        self._names: dict[int, tuple[int, object]] = {}
        self._written: dict[Any, dict[str, str]] = {}
        self._write({"blockstep_trace": 1, **header, "values": values})
        self._file.flush()

    def node(self, node: Any, parent: Any = None, **fields: Any) -> None:
        """Add a node or update it. A node is a string, a number or your own object. Fields that are None are left out.

        The fields are `move`, `state`, `prior`, `value`, `n`, `q`, `score`, `pruned` and `text`.
        """
        line = {"node": self._name(node), "parent": self._name(parent), **fields}
        self._write({key: given for key, given in line.items() if given is not None})

    def tree(
        self, root: Any, children: Callable[[Any], Iterable[Any] | None], fields: Callable[[Any], dict[str, Any]]
    ) -> None:
        """Write whatever has changed in a whole tree, and end the step. It looks at every node, each time."""
        waiting, seen = [(root, None)], set()
        while waiting:
            node, parent = waiting.pop()
            name = self._name(node)
            if name in seen:  # a transposition, or a cycle
                self.node(node, parent)
                continue
            seen.add(name)
            self._write_changes(node, {"parent": self._name(parent), **fields(node)})
            waiting += [(child, node) for child in reversed(list(children(node) or ()))]
        self.step()

    def step(self) -> None:
        """End a step, and pass it on to anyone who is reading the file."""
        self._write({"step": True})
        self._file.flush()

    def close(self) -> None:
        self._file.close()

    def __enter__(self) -> "TraceWriter":  # noqa: UP037 - a copy may run on an older Python
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def _write_changes(self, node: Any, fields: dict[str, Any]) -> None:
        before = self._written.get(self._name(node))
        now = self._written[self._name(node)] = {key: repr(given) for key, given in fields.items()}
        changed = {key: given for key, given in fields.items() if before is None or before.get(key) != now[key]}
        if changed:
            self.node(node, **changed)

    def _name(self, node: Any) -> Any:
        if node is None or isinstance(node, (str, int, float)):
            return node
        if getattr(node, "shape", None) == ():  # a number from NumPy or PyTorch
            return node.item()
        # The object is kept, or Python could give its id to a later one.
        number, _ = self._names.setdefault(id(node), (len(self._names), node))
        return f"n{number}"

    def _write(self, line: dict[str, Any]) -> None:
        self._file.write(json.dumps(line, default=_plain) + "\n")


def _plain(thing: Any) -> Any:
    """Give what JSON can hold, for an array, a set or any other object."""
    if hasattr(thing, "tolist"):
        return thing.tolist()
    if isinstance(thing, (set, frozenset)):
        return sorted(thing, key=repr)
    return str(thing)
