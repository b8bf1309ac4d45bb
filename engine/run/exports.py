"""A run's tree for other tools: a trace, a Posthoc trace, Graphviz DOT and a CSV of nodes."""

import json
import math
from collections.abc import Callable, Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from ..formats.spreadsheet import to_csv_text
from ..guides.protocols import Unreadable
from ..search.tree import NEVER, Fate, Node
from ..wording import printable
from .as_trace import to_trace
from .driver import Run
from .truth import Truth

_MOST_FAILED_PROOFS = 20
"""Each proof gets a moment. After this many have failed, the rest of the export makes do without trying."""


class Row(NamedTuple):
    """One node's figures. One that it does not have is None, and so is a true distance that is not proven."""

    id: int
    parent: int | None
    move: str | None
    state: str
    depth: int
    prior: float | None
    value: float | None
    true: int | None
    possible: bool
    visits: int
    q: float | None
    fate: Fate | None
    born_step: int
    expanded_step: int | None


def to_csv(run: Run) -> str:
    return to_csv_text(chain([Row._fields], _rows(run)))


def to_dot(run: Run) -> str:
    goal = _goal_node(run)
    plan = {node.id for node in goal.upwards()} if goal else set()
    lines = ["digraph search {", "  rankdir=LR;", '  node [shape=box, style=rounded, fontname="monospace"];']
    for row in _rows(run):
        look = ""
        if row.id in plan:
            look = ", color=blue, penwidth=2"
        elif row.fate:
            look = ", color=gray"
        lines.append(f"  {row.id} [label={_quoted(row.state, _dot_figures(row))}{look}];")
        if row.move is not None:
            lines.append(f"  {row.parent} -> {row.id} [label={_quoted(row.move)}{look}];")
    return "\n".join([*lines, "}", ""])


def to_posthoc(run: Run) -> str:
    goal = _goal_node(run)
    across = _places_across(run)
    timed = []
    for node, row in zip(run.tree.nodes, _rows(run), strict=True):
        above = node.parent or node
        fields: dict[str, Any] = {
            "id": str(node.id),
            "pId": str(node.parent.id) if node.parent else None,
            "g": node.depth,
        }
        fields |= {"x": across[node.id], "y": 3 * node.depth, "px": across[above.id], "py": 3 * above.depth}
        figures = {"move": row.move, "state": row.state, "prior": row.prior, "value": row.value, "true": row.true}
        fields |= {name: figure for name, figure in figures.items() if figure is not None}

        # Children are born in their parent's expansion, so at one time the expansion comes first.
        moments = [(node.expanded_at, 0, "expanding"), (node.closed_at, 2, "closing")]
        moments = [moment for moment in moments if moment[0] != NEVER]
        moments.append((node.born, 1, "generating" if node.parent else "source"))
        if node is goal:
            moments.append((NEVER, 0, "destination"))
        for when, order, kind in moments:
            timed.append((when, order, {"type": kind, **fields, "colour": _POSTHOC_COLOURS[kind]}))
    timed.sort(key=lambda entry: entry[:2])
    events = [event for _, _, event in timed]
    return json.dumps({"version": "1.4.0", "views": _POSTHOC_VIEWS, "pivot": _POSTHOC_PIVOT, "events": events}) + "\n"


EXPORTS: Mapping[str, Callable[[Run], str]] = frozendict(trace=to_trace, posthoc=to_posthoc, dot=to_dot, csv=to_csv)
_SUFFIXES = frozendict({".jsonl": "trace", ".trace.json": "posthoc", ".dot": "dot", ".gv": "dot", ".csv": "csv"})


def export_named(path: Path) -> str | None:
    """Give the export that a file's name asks for."""
    for suffix, name in _SUFFIXES.items():
        if path.name.lower().endswith(suffix):
            return name
    return None


def _rows(run: Run) -> Iterator[Row]:
    failed_proofs = 0
    truth = Truth(run.problem, lambda: failed_proofs >= _MOST_FAILED_PROOFS)
    step_at, end = run.timeline.step_at, run.tree.now
    follows_rules = run.answerer.simulated and not run.is_replay
    for node in run.tree.nodes:
        parent, state = node.parent, node.state
        # A world model's state may not follow from its parent's, so then the parent's distance says nothing.
        distance = truth.distance(state, parent.state if parent and follows_rules else None)
        if distance and not distance.is_settled:
            failed_proofs += 1
        yield Row(
            id=node.id,
            parent=parent.id if parent else None,
            move=node.move_name if parent else None,
            state=printable(state.text) if isinstance(state, Unreadable) else run.problem.show_state(state),
            depth=node.depth,
            prior=_finite(node.prior_at(end)),
            value=_finite(node.estimate_at(end)),
            true=distance.exact if distance else None,
            possible=distance is not None,
            visits=node.statistics_at(end)[0],
            q=_finite(node.q_at(end)),
            fate=node.fate,
            born_step=step_at(node.born),
            expanded_step=None if node.expanded_at == NEVER else step_at(node.expanded_at),
        )


def _finite(figure: float | None) -> float | None:
    return figure if figure is not None and math.isfinite(figure) else None


def _goal_node(run: Run) -> Node | None:
    """Give the node at which the claimed plan ends."""
    if run.result is None or run.result.claimed is None:
        return None
    return run.timeline.events[-1].node


def _dot_figures(row: Row) -> str:
    figures = []
    if row.value is not None:
        figures.append(f"value {row.value:.1f}")
    if not row.possible:
        figures.append("impossible")
    elif row.true is not None:
        figures.append(f"true {row.true}")
    if row.fate:
        figures.append(row.fate)
    return ", ".join(figures)


def _quoted(*lines: str) -> str:
    """Make a Graphviz label. Graphviz reads entities and backslash escapes inside quotes."""
    plain = (line.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") for line in lines)
    return '"' + "\\n".join(plain) + '"'


def _places_across(run: Run) -> list[float]:
    """Lay the tree out, by node id: each leaf has a column of its own, and each node is midway over its leaves."""
    nodes = run.tree.nodes
    leaves = [1] * len(nodes)
    for node in reversed(nodes):  # children come after their parents
        if node.children:
            leaves[node.id] = sum(leaves[child.id] for child in node.children)

    left = [0] * len(nodes)
    next_root = 0
    for node in nodes:
        if node.parent is None:
            left[node.id] = next_root
            next_root += leaves[node.id]
        edge = left[node.id]
        for child in node.children:
            left[child.id] = edge
            edge += leaves[child.id]
    return [edge + width / 2 for edge, width in zip(left, leaves, strict=True)]


# Posthoc draws the view `main` once for each event, with the event's fields in place of ${{ $.name }}.
_POSTHOC_VIEWS: dict[str, Any] = {
    "main": [
        {
            "$": "path",
            "points": [{"x": "${{ $.px }}", "y": "${{ $.py }}"}, {"x": "${{ $.x }}", "y": "${{ $.y }}"}],
            "line-width": 0.05,
            "fill": "#9e9e9e",
        },
        {"$": "circle", "x": "${{ $.x }}", "y": "${{ $.y }}", "radius": 0.35, "fill": "${{ $.colour }}"},
    ]
}
_POSTHOC_PIVOT = {"x": "${{ $.x }}", "y": "${{ $.y }}", "scale": 1}
_POSTHOC_COLOURS = frozendict(
    source="#4caf50", generating="#ffc107", expanding="#2196f3", closing="#757575", destination="#f44336"
)
