"""The moves out of one node: the PUCT table for MCTS, the policy's priors for other searches, and the truth."""

from collections.abc import Iterable
from itertools import islice

from ...engine.formats.notation import show_move
from ...engine.search.puct import Edge, Puct
from ...engine.search.tree import Node
from ...engine.wording import count
from ...engine.world.state import LegalMoves, Move
from ..ink import Line, fitted, spread, tinted, width_of
from ..session import Session
from .figures import number, optimal_mark, true_cell, true_width, value_cells
from .panel import Drawing

_EIGHTHS = " ▏▎▍▌▋▊▉"
_SUMMED_MOVES = 200
Row = tuple[Move, Node | None, float | None, Edge | None]
"""A move, its child, its prior and its PUCT terms."""


def draw_moves(session: Session, offset: int, width: int, height: int) -> Drawing:
    node, chosen = session.decision
    puct = session.tree.puct
    kind = "PUCT" if puct else "Policy" if "policy" in session.settings.roles else "Moves"
    title = f"{kind} · at {f'depth {node.depth}, after {show_move(node.move)}' if node.parent else 'the root'}"
    asked = node.expanded_at <= session.when and bool(node.priors)
    if puct and asked and node.valued_at <= session.when:
        selected = session.selection_time
        is_past = chosen is not None and selected is not None
        title += " · as it chose" if is_past else ""
        rows = _puct_rows(
            puct, node, selected if is_past and selected is not None else session.when, offset, height - 1
        )
    else:
        offset += max(0, chosen.rank + 3 - height) if chosen else 0
        rows = _plain_rows(node, asked, session.when, offset, height - 1)
    lines = _table(session, node, chosen, rows, width)
    return Drawing(lines, title, _summary(session, node, asked))


def _puct_rows(puct: Puct, node: Node, when: int, offset: int, limit: int) -> list[Row]:
    assert node.priors is not None
    edges = islice(puct.edges(node, when), offset, offset + limit)
    return [(node.priors.move(edge.rank), edge.child, edge.prior, edge) for edge in edges]


def _plain_rows(node: Node, asked: bool, when: int, offset: int, limit: int) -> list[Row]:
    legal, priors = LegalMoves(node.state), node.priors if asked else None
    return [
        (
            legal[priors.order[rank] if priors else rank],
            node.child_by_rank(rank, when),
            priors.probabilities[rank] if priors else None,
            None,
        )
        for rank in range(len(priors or legal))[offset : offset + limit]
    ]


def _table(session: Session, node: Node, chosen: Node | None, rows: list[Row], width: int) -> list[Line]:
    if not rows:
        return [[(" No moves.", "dim")]]
    is_puct, possible = rows[0][3] is not None, session.distance(node) is not None
    has_value = "value" in session.settings.roles and not session.tree.puct
    truth_width = true_width(session.problem, session.imagined)
    heading = "     P" + "    N     Q     U   Q+U" * is_puct + " value " * has_value + "true".rjust(truth_width)
    move_width = 3 + max(7, *(width_of(show_move(row[0])) for row in rows))
    mark_heading = " optimal" if width - move_width - len(heading) >= 16 else " ✓"
    bar_width = max(0, width - move_width - len(heading) - len(mark_heading))
    scale = max([edge.score for *_, edge in rows if edge], default=1.0) or 1.0
    legend: Line = [("Q", "primary"), (" + ", "dim"), ("U", "secondary")] if is_puct and bar_width > 5 else []
    lines = [spread([("  move".ljust(move_width), "dim"), *legend], [(heading + mark_heading, "dim")], width)]
    for move, child, prior, edge in rows:
        is_chosen = chosen is not None and move == chosen.move
        truth = session.distance_after(node, move, child)
        figures: Line = [(number(prior, 6), "")]
        if edge:
            figures += [(f"{edge.visits:5}", ""), (number(edge.q, 6), "primary" if edge.visits else "dim")]
            figures += [(number(edge.u, 6), "secondary"), (number(edge.score, 6), "bold")]
        if has_value:
            figures += value_cells(child.value_at(session.when) if child else None, truth)
        mark, ink = optimal_mark(possible and session.truth.is_optimal(node.state, move))
        figures += [true_cell(truth, truth_width), (mark.center(len(mark_heading)), ink)]
        label = fitted([("▶ " if is_chosen else "  ", "primary"), (show_move(move), "bold" * is_chosen)], move_width)
        line = spread(label + list(_bar(prior, edge, scale, bar_width)), figures, width)
        lines.append(tinted(line, "cursor") if is_chosen else line)
    return lines


def _bar(prior: float | None, edge: Edge | None, scale: float, width: int) -> Iterable[tuple[str, str]]:
    if edge:
        solid, whole = round(width * edge.q / scale), round(width * edge.score / scale)
        return [("▇" * solid, "primary"), ("▃" * (whole - solid), "secondary")]
    full, eighths = divmod(round(8 * width * (prior or 0)), 8)
    return [("█" * full + _EIGHTHS[eighths].strip(), "primary")]


def _summary(session: Session, node: Node, asked: bool) -> str:
    priors = node.priors
    if not (asked and priors):
        return count(len(LegalMoves(node.state)), "move")
    parts = [count(len(LegalMoves(node.state)), "move"), f"legal mass {priors.legal_mass:.2f}"]
    if session.truth.instant and len(priors) <= _SUMMED_MOVES and session.distance(node):
        pairs = zip(priors.moves(), priors.probabilities, strict=True)
        parts.append(f"P on optimal {sum(p for move, p in pairs if session.truth.is_optimal(node.state, move)):.2f}")
    return " · ".join(parts)
