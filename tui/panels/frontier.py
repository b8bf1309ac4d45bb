"""The Frontier panel: what the search could take next, in its own order."""

from collections.abc import Callable
from functools import partial
from itertools import islice

from ...engine.search.frontier import Candidate
from ...engine.search.tree import Node
from ..kit.panel import Click, Drawing
from ..kit.text import Line, spread, tinted
from ..session.session import Session
from .figures import number, spelled, true_cell, true_width, value_cells

_STATUS_INKS = {"kept": "good", "taken": "good", "next": "primary"}


def draw_frontier(
    session: Session, offset: int, point_at: Callable[[Node, int], object], width: int, height: int
) -> Drawing:
    frontier = session.timeline.frontiers.at(session.when, since=session.tree.node.born)
    candidates = list(islice(frontier.candidates(session.when), offset, offset + height)) if frontier else []
    if frontier is None or not candidates:
        return Drawing([[(" Nothing is waiting." if offset == 0 else " No more.", "dim")]], "Frontier")
    heading = f"{frontier.score_name.replace('value', 'score'):>7}   g value " + "true".rjust(
        true_width(session.problem, session.imagined)
    )
    lines = [spread([(" move, state", "dim")], [(heading + " ", "dim")], width)]
    clicks: dict[int, Click] = {}
    for candidate in candidates[: height - 1]:
        if node := candidate.node or candidate.parent:
            clicks[len(lines)] = partial(point_at, node)
        line = _row(session, candidate, width)
        lines.append(tinted(line, "cursor") if candidate.node is session.cursor else line)
    shown = f"{offset + 1}–{offset + len(lines) - 1}" + " ↓" * (len(candidates) == height)
    return Drawing(
        lines, f"Frontier · {frontier.caption}", shown if offset or len(candidates) == height else "", clicks
    )


def _row(session: Session, candidate: Candidate, width: int) -> Line:
    parent, move, node, score, status, _ = candidate
    is_root = node is not None and node.parent is None
    root_name = "now" if session.tree.executed else "start"
    label: Line = [
        (
            " " + (root_name if is_root else session.problem.show_move(move)).ljust(7),
            "dim" if node and node.fate_at(session.when) else "",
        )
    ]
    if status:
        label.append((f" {status}", _STATUS_INKS.get(status, "warn")))
    truth_width = true_width(session.problem, session.imagined)
    if node:
        state, depth, truth = node.state, node.depth, session.distance(node)
    elif parent and not session.problem.why_illegal(parent.state, move):
        state, depth = session.problem.apply(parent.state, move), parent.depth + 1
        truth = session.truth.distance(state, parent.state)
    else:
        return spread(label, [], width)
    label.append((" " + spelled(session.problem, state), "dim"))
    value = value_cells(node.value_at(session.when) if node else None, truth)
    return spread(
        label, [(f"{number(score, 7)}{depth:4}", ""), *value, true_cell(truth, truth_width), (" ", "")], width
    )
