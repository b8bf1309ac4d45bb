"""The kinds of block that a small picture tells apart, and its legends."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from ....engine.world.goal import Goal
from ....engine.world.state import Block, State
from ...kit.text import Line, centred, length
from .detours import Detours


class Kind(NamedTuple):
    rank: int
    """Where kinds share a cell in equal numbers, the highest rank shows."""
    colour: str
    """One of the theme's map colours."""
    fill: str
    """In colour it is invisible, and without colour it tells the kinds apart."""
    name: str


PLACED = Kind(0, "green", "█", "placed")
ONCE = Kind(1, "sky", "░", "once")
TWICE = Kind(2, "orange", "▓", "twice")
MISPLACED = Kind(1, "grey", "?", "must move")
SAME = Kind(0, "night", "░", "same")
DIFFERENT = Kind(1, "red", "≠", "wrong")
UNJUDGED = Kind(0, "grey", "▒", "not judged")
MOVED = "●"

type Kinds = Mapping[Block, Kind]


def by_moves_left(state: State, goal: Goal, detours: Detours | None) -> Kinds:
    """Sort a possible state's blocks by how often they have yet to move."""
    kinds: dict[Block, Kind] = {}
    for tower, placed in zip(state, goal.placed_heights(state), strict=True):
        kinds |= dict.fromkeys(tower[:placed], PLACED)
        kinds |= dict.fromkeys(tower[placed:], ONCE if detours else MISPLACED)
    if detours:
        kinds |= dict.fromkeys(detours.blocks, TWICE)
    return kinds


def by_difference(blocks: Collection[Block], wrong: Collection[Block]) -> Kinds:
    return dict.fromkeys(blocks, SAME) | dict.fromkeys(wrong, DIFFERENT)


def legend_of_moves(kinds: Kinds, detours: Detours | None, width: int, most_rows: int) -> list[Line]:
    if detours is None:
        return legend(kinds, (PLACED, MISPLACED), "how often: not known", width, most_rows)
    remark = "in one shortest plan" if detours.is_shortest else "not proven shortest"
    return legend(kinds, (PLACED, ONCE, TWICE), remark, width, most_rows)


def legend(kinds: Kinds, listed: Sequence[Kind], remark: str, width: int, most_rows: int) -> list[Line]:
    """Name the kinds, in the fullest words that fit. The remark takes a second row only if it must."""
    counts = Counter(kinds.values())
    verbs = {ONCE: "move once", TWICE: "move twice"}
    wordings = [
        _swatches({kind: f" {counts[kind]:,} {verbs.get(kind, kind.name)}" for kind in listed}, "  "),
        _swatches({kind: f" {counts[kind]:,} {kind.name}" for kind in listed}, "  "),
        _swatches({kind: kind.name for kind in listed}, " "),
    ]
    for wording in wordings:
        one_row = [*wording, (f" · {remark}", "dim")] if remark else wording
        if length(one_row) <= width:
            return [centred(one_row, width)]
        if most_rows > 1 and length(wording) <= width:
            return [centred(wording, width), centred([(remark, "dim")], width)]
    return [centred(wordings[-1], width), centred([(remark, "dim")], width)]


def _swatches(words: Mapping[Kind, str], gap: str) -> Line:
    line: Line = []
    for kind, text in words.items():
        part = "label" if kind is DIFFERENT else "fill"
        line += [(gap, ""), (kind.fill, f"{part}-{kind.colour}"), (text, "")]
    return line[1:]
