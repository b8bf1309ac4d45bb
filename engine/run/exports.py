"""A run's tree for other tools: a Posthoc trace, Graphviz DOT and a CSV of nodes."""

import json
import math
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from ..formats.notation import Notation, show_move
from ..formats.spreadsheet import to_csv_text
from ..guides.protocols import Unreadable
from ..search.tree import NEVER, Node
from ..wording import printable
from .driver import Run
from .truth import Truth


def _rows(run: Run) -> Iterator[dict[str, Any]]:
    """A figure that a node does not have is None. So is a true distance that is impossible or not proven."""
    notation, truth, step = Notation.for_blocks(run.problem.blocks), Truth(run.problem), run.timeline.step_at
    for node in run.tree.nodes:
        distance, state = truth.distance(node.state), node.state
        yield {
            "id": node.id,
            "parent": node.parent.id if node.parent else None,
            "move": show_move(node.move) if node.parent else None,
            "state": printable(state.text) if isinstance(state, Unreadable) else notation.state(state),
            "depth": node.depth,
            "prior": node.prior if node.parent and node.parent.priors else None,
            "value": node.value if node.valued_at != NEVER and node.value < math.inf else None,
            "true": distance.exact if distance else None,
            "possible": distance is not None,
            "visits": node.visits,
            "q": node.total / node.visits if node.visits else None,
            "fate": node.fate,
            "born_step": step(node.born),
            "expanded_step": None if node.expanded_at == NEVER else step(node.expanded_at),
        }


def _goal_node(run: Run) -> Node | None:
    return run.timeline.events[-1].node if run.result and run.result.claimed is not None else None


def to_csv(run: Run) -> str:
    rows = _rows(run)
    first = next(rows)
    return to_csv_text(chain([first, first.values()], (row.values() for row in rows)))


def _quoted(*lines: str) -> str:
    """Graphviz reads entities and backslash escapes inside quotes."""
    plain = (line.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") for line in lines)
    return '"' + "\\n".join(plain) + '"'


def to_dot(run: Run) -> str:
    goal = _goal_node(run)
    plan = {node.id for node in goal.upwards()} if goal else set()
    lines = ["digraph search {", "  rankdir=LR;", '  node [shape=box, style=rounded, fontname="monospace"];']
    for row in _rows(run):
        figures = [f"value {row['value']:.1f}"] if row["value"] is not None else []
        figures += ["impossible"] if not row["possible"] else [f"true {row['true']}"] * (row["true"] is not None)
        look = ", color=blue, penwidth=2" if row["id"] in plan else ", color=gray" if row["fate"] else ""
        lines.append(
            f"  {row['id']} [label={_quoted(row['state'], ', '.join([*figures, *filter(None, [row['fate']])]))}{look}];"
        )
        if row["parent"] is not None:
            lines.append(f"  {row['parent']} -> {row['id']} [label={_quoted(row['move'])}{look}];")
    return "\n".join([*lines, "}", ""])


def to_posthoc(run: Run) -> str:
    timed = []
    for node, row in zip(run.tree.nodes, _rows(run), strict=True):
        ids = {"id": str(node.id), "pId": str(node.parent.id) if node.parent else None, "g": node.depth}
        figures = {name: row[name] for name in ("move", "state", "prior", "value", "true") if row[name] is not None}
        # Children are born in their parent's expansion, so at one time that comes first.
        moments = [(node.born, 1, "generating" if node.parent else "source"), (node.expanded_at, 0, "expanding")]
        for when, order, kind in (*moments, (node.closed_at, 2, "closing")):
            if when != NEVER:
                timed.append((when, order, {"type": kind, **ids, **figures}))
        if node is _goal_node(run):
            timed.append((NEVER, 0, {"type": "destination", **ids, **figures}))
    timed.sort(key=lambda entry: entry[:2])
    return json.dumps({"version": "1.4.0", "events": [event for _, _, event in timed]}) + "\n"


EXPORTS: dict[str, Callable[[Run], str]] = {"posthoc": to_posthoc, "dot": to_dot, "csv": to_csv}
_SUFFIXES = {".trace.json": "posthoc", ".dot": "dot", ".gv": "dot", ".csv": "csv"}


def export_named(path: Path) -> str | None:
    """The export that a file's name asks for."""
    return next((name for suffix, name in _SUFFIXES.items() if path.name.lower().endswith(suffix)), None)
