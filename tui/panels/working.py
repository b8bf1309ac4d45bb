"""A rule's formula with one step's numbers in it, and what the backup then changed."""

from collections.abc import Sequence

from ...engine.search.rule import ShowsWorking, Working
from ...engine.wording import printable
from ..kit.text import Line, fitted, length, width_of
from ..session.choice import Choice, Update
from .figures import number


def formula_line(choice: Choice, indent: int) -> Line:
    """Write the formula in symbols, in line with the working."""
    assert isinstance(choice.rule, ShowsWorking)
    label = ("  score".ljust(indent), "dim")
    return [label, *_terms(choice.rule.formula(choice.node, choice.when))]


def worked_lines(choice: Choice, indent: int) -> list[Line]:
    """Write the formula out for the chosen move and its rival. There are no lines if the rule shows no working."""
    rule = choice.rule
    if not isinstance(rule, ShowsWorking) or choice.rule is None:
        return []
    options = [option for option in choice.taken_and_rival() if option.edge]
    sums = [_terms(rule.working(choice.node, option.edge, choice.when)) for option in options if option.edge]
    widest = max(map(length, sums), default=0)
    lines = []
    for option, terms in zip(options, sums, strict=True):
        assert option.edge is not None
        ink = "bold" if choice.is_chosen(option) else ""
        name = fitted([("  " + printable(choice.session.problem.show_move(option.move)), ink)], indent)
        score = number(option.edge.score, 12, choice.rule.decimals).strip()
        lines.append([*name, *fitted(terms, widest), (" = ", "dim"), (score, ink)])
    return lines


def update_spans(update: Update, decimals: int) -> Line:
    """Write one node's change, as in `N 2→3, Q 0.42→0.51`."""
    before = "" if update.mean_before is None else f"{update.mean_before:.{decimals}f}"
    return [
        ("N ", "dim"),
        (f"{update.visits - 1:,}→{update.visits:,}", ""),
        (" Q ", "dim"),
        (f"{before or '·'}→{update.mean_after:.{decimals}f}", "primary"),
    ]


def backup_line(updates: Sequence[Update], decimals: int, indent: int, width: int) -> Line:
    """List the changes from the given node upwards, as many as fit."""
    line: Line = [("  backup".ljust(indent), "dim")]
    moves = [update for update in updates if update.node.parent]
    for shown, update in enumerate(moves):
        entry = [(printable(update.node.move_name) + " ", ""), *update_spans(update, decimals), ("  ", "")]
        rest = f"+{len(moves) - shown} above"
        is_last = shown == len(moves) - 1
        if shown and length(line) + length(entry) + (0 if is_last else width_of(rest)) > width:
            return [*line, (rest, "dim")]
        line += entry
    return line


def _terms(working: Working) -> Line:
    return [(working.q, "primary"), (f" {working.sign} ", "dim"), (working.u, "secondary")]
