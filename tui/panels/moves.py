"""The moves out of one node: the PUCT table for MCTS, the policy's priors for other searches, and the truth."""

import math
from collections.abc import Sequence
from itertools import islice

from ...engine.debug.mistakes import has_no_proposal
from ...engine.search.puct import Puct
from ...engine.search.rule import ShowsWorking
from ...engine.wording import count, printable
from ..kit.panel import Drawing, with_more
from ..kit.text import Line, fitted, spread, tinted, width_of
from ..session.choice import Choice, Option, updates_in_step
from ..session.session import Session
from ..session.thoughts_session import ThoughtsSession
from ..session.trace_session import TraceSession
from .figures import number, optimal_mark, true_cell, true_width, value_cells
from .thoughts import thoughts_moves
from .trace import trace_moves
from .working import backup_line, formula_line, worked_lines
from .world import note

_EIGHTHS = " ▏▎▍▌▋▊▉"
_PLAIN = ("Q", "U", "Q+U")
"""Terms that are never negative, so that bars can show them."""
_NEGLIGIBLE = 0.005
"""A prior below this is written 0.00."""
_LEAST_TABLE = 4
"""The rows that the table keeps before the working gets any: its heading, two moves and the fold."""
_LEAST_BAR = 8


def moves_title(session: Session) -> str:
    if isinstance(session, ThoughtsSession):
        return "Proposed"
    if rule := session.tree.rule:
        return rule.name
    return "Policy" if "policy" in session.settings.roles else "Moves"


def draw_moves(session: Session, offset: int, width: int, height: int) -> Drawing:
    """At `offset` 0 the unlikely moves are folded into one row. From 1 on, every move is listed in turn."""
    if isinstance(session, ThoughtsSession):
        return thoughts_moves(session, offset, width, height)
    if isinstance(session, TraceSession):
        return trace_moves(session, offset, width, height)
    choice = Choice.at(session, *session.decision)
    if choice.node.expanded_at <= session.when and has_no_proposal(choice.node):
        return note("The policy proposed no legal move. i shows what it wrote.", width, height, title=_title(choice))
    if choice.option_count == 0:
        return Drawing([[(" No moves.", "dim")]], _title(choice))
    if offset:
        options = list(islice(choice.options(), offset - 1, offset + height - 2))
        table = _Table(choice, options, width)
        has_below = len(options) == height - 1 and offset - 1 + len(options) < choice.option_count
        subtitle = f"{with_more('', offset > 1, has_below)} · {_summary(choice)}".removeprefix(" · ")
        return Drawing(table.lines(), _title(choice), subtitle)

    working_rows = min(_working_wanted(choice), max(0, height - _LEAST_TABLE))
    options = _worth_showing(choice, height - 1 - working_rows)
    table = _Table(choice, options, width)
    lines = table.lines()
    if folded := choice.option_count - len(options):
        lines.append(_fold(choice, options, folded))
    working = _working(choice, table.move_width, width, working_rows)
    if working:
        lines += [[]] * (height - len(lines) - len(working))
    return Drawing(lines + working, _title(choice), _summary(choice))


def _title(choice: Choice) -> str:
    session, node, used = choice.session, choice.node, choice.session.tree.rule
    if isinstance(choice.rule, Puct) and isinstance(used, Puct) and session.preview is not None:
        return f"{used.name} · PREVIEW with c {session.preview:g}; the search used {used.c:g}"
    place = f"at depth {node.depth}, after {node.move_name}" if node.parent else "at the root"
    title = f"{moves_title(session)} · {place}"
    return f"{title} · as it chose" if choice.is_past else title


def _summary(choice: Choice) -> str:
    parts = [count(choice.legal_count, "move")]
    if priors := choice.priors:
        parts.append(f"legal mass {priors.legal_mass:.2f}")
        if choice.judges_every_move and choice.session.distance(choice.node):
            pairs = zip(priors.moves(), priors.probabilities, strict=True)
            parts.append(f"P on optimal {sum(prior for move, prior in pairs if move in choice.optimal_moves):.2f}")
    return " · ".join(parts)


def _worth_showing(choice: Choice, rows: int) -> list[Option]:
    """Choose the moves for this many rows, in the table's order. If any is left out, the last row is for the fold.

    The chosen move comes first, then one optimal move, the leaders and the other optimal moves. A move that the search
    has all but ignored is left out even if there is room.
    """
    must_find = {*choice.optimal_moves, *([choice.chosen.move] if choice.chosen else [])}
    if choice.priors:
        must_find.update(islice(choice.priors.moves(), 1))  # the policy's favourite, even if it is closed
    listed: list[Option] = []
    for place, option in enumerate(choice.options()):
        if place >= rows and not must_find:
            break
        if place < rows or option.move in must_find:
            listed.append(option)
            must_find.discard(option.move)

    chosen = [option for option in listed if choice.is_chosen(option)]
    optimal = [option for option in listed if option.move in choice.optimal_moves]
    notable = [option for option in listed if not _is_ignored(option)]
    by_importance = list({option.rank: option for option in chosen + optimal[:1] + listed[:2] + optimal + notable})
    if len(by_importance) + 1 >= choice.option_count <= rows:
        return listed  # a fold of one move would save nothing
    kept = set(by_importance[: max(1, rows - 1)])
    return [option for option in listed if option.rank in kept]


def _is_ignored(option: Option) -> bool:
    has_figures = option.child is not None and (option.edge is None or option.edge.visits > 0)
    return option.prior is not None and option.prior < _NEGLIGIBLE and not has_figures


def _fold(choice: Choice, shown: Sequence[Option], folded: int) -> Line:
    line: Line = [(f"  + {count(folded, 'more move')}", "dim")]
    if choice.priors:
        rest = sum(choice.priors.probabilities) - sum(option.prior or 0 for option in shown)
        line.append((f", with P {max(0.0, rest):.2f} in all", "dim"))
    if optimal := len(choice.optimal_moves - {option.move for option in shown}):
        line.append((f" · {optimal} optimal", "good"))
    return [*line, (" · ", "dim"), ("2", "primary"), (" then ", "dim"), ("↓", "primary"), (" lists them", "dim")]


def _working_wanted(choice: Choice) -> int:
    """Count the rows under the table: the formula, two moves worked out, and the backup."""
    return 4 if isinstance(choice.rule, ShowsWorking) else 0


def _working(choice: Choice, indent: int, width: int, rows: int) -> list[Line]:
    """With few rows, the worked lines come first, then the formula, and then the backup."""
    worked = worked_lines(choice, indent)
    if not worked or choice.rule is None:
        return []
    lines = worked[:rows]
    if len(lines) < rows:
        lines.insert(0, formula_line(choice, indent))
    updates = updates_in_step(choice.session) if choice.is_past and choice.chosen else []
    from_chosen = [update for update in updates if choice.chosen and update.node.depth <= choice.chosen.depth]
    if len(lines) < rows:
        is_on_path = bool(from_chosen) and from_chosen[0].node is choice.chosen
        lines.append(backup_line(from_chosen, choice.rule.decimals, indent, width) if is_on_path else [])
    return [tinted(fitted(line, width), "bar") for line in lines]


class _Table:
    """The heading and the rows, with columns as wide as these moves and this rule need."""

    def __init__(self, choice: Choice, options: Sequence[Option], width: int) -> None:
        session = choice.session
        self.choice = choice
        self.options = options
        self.width = width
        self.headings = choice.headings
        self.decimals = choice.rule.decimals if choice.rule else 2
        self.has_value = "value" in session.settings.roles and not session.tree.rule
        self.truth_width = true_width(session.problem, session.imagined)
        self.names = [printable(session.problem.show_move(option.move)) for option in options]
        self.move_width = min(3 + max([7, *map(width_of, self.names)]), max(10, width // 2))

        self.cell_width = max([5, *map(len, self.headings or ())]) + self.decimals - 1
        if self.headings not in (None, _PLAIN):
            self.cell_width += 1  # for a minus sign
        self.figures_heading = self._figures_heading()
        spare = width - self.move_width - len(self.figures_heading)
        self.mark_heading = " optimal" if spare >= len(" optimal") + _LEAST_BAR else " ✓"
        self.bar_width = max(0, spare - len(self.mark_heading))
        scores = [option.edge.score for option in options if option.edge and option.edge.u < math.inf]
        self.top_score = max(scores, default=1.0) or 1.0

    def lines(self) -> list[Line]:
        left: Line = [("  move".ljust(self.move_width), "dim")]
        if self.headings == _PLAIN and self.bar_width > len("Q + U"):
            left += [("Q", "primary"), (" + ", "dim"), ("U", "secondary")]
        heading = spread(left, [(self.figures_heading + self.mark_heading, "dim")], self.width)
        return [heading, *map(self._row, self.options, self.names, strict=True)]

    def _figures_heading(self) -> str:
        heading = "     P"
        if self.headings:
            heading += "    N" + "".join(name.rjust(self.cell_width) for name in self.headings)
        if self.has_value:
            heading += " value "
        return heading + "true".rjust(self.truth_width)

    def _row(self, option: Option, name: str) -> Line:
        choice, session, child, edge = self.choice, self.choice.session, option.child, option.edge
        truth = session.distance_after(choice.node, option.move, child)
        figures: Line = [(number(option.prior, 6), "")]
        if edge:
            figures += [
                (f"{edge.visits:5}", ""),
                (number(edge.q, self.cell_width, self.decimals), "primary" if edge.visits else "dim"),
                (number(edge.u, self.cell_width, self.decimals), "secondary"),
                (number(edge.score, self.cell_width, self.decimals), "bold"),
            ]
        if self.has_value:
            figures += value_cells(child.value_at(session.when) if child else None, truth)
        mark, mark_ink = optimal_mark(option.move in choice.optimal_moves or choice.is_optimal(option.move))
        figures += [true_cell(truth, self.truth_width), (mark.center(len(self.mark_heading)), mark_ink)]

        if choice.is_chosen(option):
            label = fitted([("▶ ", "primary"), (name, "bold")], self.move_width)
            return tinted(spread(label + self._bar(option), figures, self.width), "cursor")
        is_closed = child is not None and child.fate_at(session.when) is not None
        label = fitted([("  " + name, "dim" if is_closed else "")], self.move_width)
        return spread(label + self._bar(option), figures, self.width)

    def _bar(self, option: Option) -> Line:
        """Draw Q and U end to end where the rule has them, and else the prior."""
        if option.edge and self.headings == _PLAIN:
            whole = round(self.bar_width * min(1, max(0, option.edge.score / self.top_score)))
            solid = min(whole, max(0, round(self.bar_width * option.edge.q / self.top_score)))
            return [("▇" * solid, "primary"), ("▃" * (whole - solid), "secondary")]
        full, eighths = divmod(round(8 * self.bar_width * (option.prior or 0)), 8)
        return [("█" * full + _EIGHTHS[eighths].strip(), "primary")]
