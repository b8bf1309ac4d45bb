"""Picks out of the glossary what a panel has printed."""

import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

from ....engine.search.scores import Listing
from ...kit.panel import Drawing
from ...kit.text import Line
from ...session.session import Session
from ...session.thoughts_session import ThoughtsSession
from ...session.trace_session import TraceSession
from .glossary import BLOCKSWORLD, GAME_OF_24, IMAGINED, OUR_SCORES, RUN, THOUGHTS, TRACE, Page, Term

_OWN_COLUMN = "A figure of your own search, under the name that it gave."


class Explained(NamedTuple):
    columns: list[Term]
    """In the panel's order."""
    unknown_columns: list[str]
    marks: list[Term]
    absent_marks: list[Term]
    """Those that the panel may print for this run, but does not now."""

    def sections(self) -> dict[str, list[tuple[str, str]]]:
        return {
            "Columns": _entries(self.columns) + [(name, _OWN_COLUMN) for name in self.unknown_columns],
            "Marks": _entries(self.marks),
            "Marks that may appear": _entries(self.absent_marks),
        }


def settings_of(session: Session, colouring: str) -> set[str]:
    """Give the words that a term's `only` may name."""
    settings = {"", colouring}
    if session.problem.kind in (BLOCKSWORLD, GAME_OF_24):
        settings.add(session.problem.kind)
    if isinstance(session, ThoughtsSession):
        settings.add(THOUGHTS)
    if session.imagined:
        settings.add(IMAGINED)
    if isinstance(session, TraceSession):
        return settings | {TRACE}
    if rule := session.tree.rule:
        settings.add(rule.name)
    if session.settings.info.file is None and not isinstance(session.timeline.frontier_at(session.when), Listing):
        settings.add(OUR_SCORES)
    return settings | {RUN}


def explain(page: Page, drawing: Drawing, settings: Collection[str]) -> Explained:
    rows = [_text(line) for line in drawing.lines]
    heading = rows[0] if page.columns and has_headings(drawing) else ""
    columns, unknown = _read_heading(heading, [term for term in page.columns if term.only in settings])

    # The dots in a title only part its phrases.
    printed = "\n".join([*rows, f"{drawing.title} {drawing.subtitle}".replace("·", "")])
    marks = [term for term in page.marks if term.only in settings]
    in_sight = [term for term in marks if any(form in printed for form in term.forms)]
    return Explained(columns, unknown, in_sight, [term for term in marks if term not in in_sight])


def has_headings(drawing: Drawing) -> bool:
    """Say whether a panel is showing a table. Every table's first column is the move."""
    return bool(drawing.lines) and _text(drawing.lines[0]).lstrip().startswith("move")


def _read_heading(heading: str, terms: Iterable[Term]) -> tuple[list[Term], list[str]]:
    """Give the terms in a row of headings, and the words that are left over."""
    by_form = {form: term for term in terms for form in term.forms}
    longest_first = sorted(by_form, key=len, reverse=True)
    names = re.findall("|".join([*(rf"{re.escape(form)}(?!\S)" for form in longest_first), r"\S+"]), heading)
    in_order = dict.fromkeys(by_form[name] for name in reversed(names) if name in by_form)  # a bar repeats a column
    return list(reversed(in_order)), [name for name in names if name not in by_form and "…" not in name]


def _entries(terms: Iterable[Term]) -> list[tuple[str, str]]:
    return [(term.example or term.name, term.meaning) for term in terms]


def _text(line: Line) -> str:
    return "".join(text for text, _ in line)
