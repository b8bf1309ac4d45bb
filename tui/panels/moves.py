"""The moves out of one node: the PUCT table for MCTS, the policy's priors for other searches, and the truth."""

import math
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice

from ...engine.debug.mistakes import has_no_proposal
from ...engine.puzzle.protocol import Move, Puzzle
from ...engine.search.puct import Puct
from ...engine.search.rule import Edge
from ...engine.search.tree import Node
from ...engine.wording import count
from ..kit.panel import Drawing, with_more
from ..kit.text import Line, fitted, spread, tinted, width_of
from ..session.session import Session
from .figures import number, optimal_mark, true_cell, true_width, value_cells
from .world import note

_EIGHTHS = " ▏▎▍▌▋▊▉"
_SUMMED_MOVES = 200
_PLAIN = ("Q", "U", "Q+U")
"""Terms that are never negative, so that bars can show them."""
Row = tuple[Move, Node | None, float | None, Edge | None]
"""A move, its child, its prior and its PUCT terms."""


def moves_title(session: Session) -> str:
    rule = session.tree.rule
    return rule.name if rule else "Policy" if "policy" in session.settings.roles else "Moves"


def draw_moves(session: Session, offset: int, width: int, height: int) -> Drawing:
    (node, chosen), rule = session.decision, session.tree.rule
    place = f"at depth {node.depth}, after {session.problem.show_move(node.move)}" if node.parent else "at the root"
    title = f"{moves_title(session)} · {place}"
    if node.expanded_at <= session.when and has_no_proposal(node):
        return note("The policy proposed no legal move. i shows what it wrote.", width, height, title=title)
    asked = node.expanded_at <= session.when and bool(node.priors)
    selected = session.selection_time if chosen else None
    is_past = bool(rule and selected is not None and rule.headings(node, selected))
    when = selected if is_past and selected is not None else session.when
    if rule and (headings := rule.headings(node, when)):
        if session.preview is not None and isinstance(rule, Puct):
            title = f"{rule.name} · PREVIEW with c {session.preview:g}; the search used {rule.c:g}"
            rule = replace(rule, c=session.preview)
        elif is_past:
            title += " · as it chose"
        assert node.priors is not None
        edges = islice(rule.edges(node, when), offset, offset + height - 1)
        rows: list[Row] = [(node.priors.move(edge.rank), edge.child, edge.prior, edge) for edge in edges]
    else:
        offset += max(0, chosen.rank + 3 - height) if chosen else 0
        headings, rows = None, _plain_rows(session.problem, node, asked, session.when, offset, height - 1)
    total = len(node.priors) if asked and node.priors else len(session.problem.moves(node.state))
    has_below = len(rows) == height - 1 and offset + len(rows) < total
    subtitle = with_more("", offset > 0, has_below)
    subtitle = " · ".join(filter(None, [subtitle, _summary(session, node, asked)]))  # first, so that it is never cut
    return Drawing(_table(session, node, chosen, rows, headings, width), title, subtitle)


def _plain_rows(problem: Puzzle, node: Node, asked: bool, when: int, offset: int, limit: int) -> list[Row]:
    legal, priors = problem.moves(node.state), node.priors if asked else None
    return [
        (
            legal[priors.order[rank] if priors else rank],
            node.child_by_rank(rank, when),
            priors.probabilities[rank] if priors else None,
            None,
        )
        for rank in range(len(priors or legal))[offset : offset + limit]
    ]


def _table(
    session: Session,
    node: Node,
    chosen: Node | None,
    rows: list[Row],
    headings: tuple[str, str, str] | None,
    width: int,
) -> list[Line]:
    if not rows:
        return [[(" No moves.", "dim")]]
    possible, cell = (
        session.distance(node) is not None,
        1 + max(5, *map(len, headings or ("",))) + (headings not in (None, _PLAIN)),
    )
    digits = session.tree.rule.decimals if session.tree.rule else 2
    cell += digits - 2
    has_value = "value" in session.settings.roles and not session.tree.rule
    truth_width = true_width(session.problem, session.imagined)
    terms = "    N" + "".join(name.rjust(cell) for name in headings) if headings else ""
    heading = "     P" + terms + " value " * has_value + "true".rjust(truth_width)
    move_width = 3 + max(7, *(width_of(session.problem.show_move(row[0])) for row in rows))
    mark_heading = " optimal" if width - move_width - len(heading) >= 16 else " ✓"
    bar_width = max(0, width - move_width - len(heading) - len(mark_heading))
    scale = max([edge.score for *_, edge in rows if edge and edge.u < math.inf], default=1.0) or 1.0
    legend: Line = (
        [("Q", "primary"), (" + ", "dim"), ("U", "secondary")] if headings == _PLAIN and bar_width > 5 else []
    )
    lines = [spread([("  move".ljust(move_width), "dim"), *legend], [(heading + mark_heading, "dim")], width)]
    for move, child, prior, edge in rows:
        is_chosen = chosen is not None and move == chosen.move
        truth = session.distance_after(node, move, child)
        figures: Line = [(number(prior, 6), "")]
        if edge:
            figures += [(f"{edge.visits:5}", ""), (number(edge.q, cell, digits), "primary" if edge.visits else "dim")]
            figures += [(number(edge.u, cell, digits), "secondary"), (number(edge.score, cell, digits), "bold")]
        if has_value:
            figures += value_cells(child.value_at(session.when) if child else None, truth)
        mark, ink = optimal_mark(possible and session.truth.is_optimal(node.state, move))
        figures += [true_cell(truth, truth_width), (mark.center(len(mark_heading)), ink)]
        ink_of_move = "bold" if is_chosen else "dim" if child and child.fate_at(session.when) else ""
        label = fitted(
            [("▶ " if is_chosen else "  ", "primary"), (session.problem.show_move(move), ink_of_move)], move_width
        )
        line = spread(label + list(_bar(prior, edge if headings == _PLAIN else None, scale, bar_width)), figures, width)
        lines.append(tinted(line, "cursor") if is_chosen else line)
    return lines


def _bar(prior: float | None, edge: Edge | None, scale: float, width: int) -> Iterable[tuple[str, str]]:
    if edge:
        solid, whole = round(width * edge.q / scale), round(width * min(1, edge.score / scale))
        return [("▇" * solid, "primary"), ("▃" * (whole - solid), "secondary")]
    full, eighths = divmod(round(8 * width * (prior or 0)), 8)
    return [("█" * full + _EIGHTHS[eighths].strip(), "primary")]


def _summary(session: Session, node: Node, asked: bool) -> str:
    priors = node.priors
    if not (asked and priors):
        return count(len(session.problem.moves(node.state)), "move")
    parts = [count(len(session.problem.moves(node.state)), "move"), f"legal mass {priors.legal_mass:.2f}"]
    if session.truth.complete and len(priors) <= _SUMMED_MOVES and session.distance(node):
        pairs = zip(priors.moves(), priors.probabilities, strict=True)
        parts.append(f"P on optimal {sum(p for move, p in pairs if session.truth.is_optimal(node.state, move)):.2f}")
    return " · ".join(parts)
