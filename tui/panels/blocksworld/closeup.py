"""A few blocks of one tower, with their names, to stand beside a miniature."""

from collections.abc import Sequence

from ....engine.world.state import Block, Tower
from ...kit.text import Line, centred, clipped, fitted, width_of
from .kinds import DIFFERENT, UNJUDGED, Kinds

VACATED = "╌"


def tower_of(block: Block | None, towers: Sequence[Tower]) -> Tower:
    """Give the tower that holds the block, or an empty one."""
    return next((tower for tower in towers if block in tower), ())


def draw_closeup(
    tower: Tower, focus: Block | None, kinds: Kinds, width: int, height: int, *, has_left: bool = False
) -> list[Line]:
    """Draw the part of the tower around the focus, and count the blocks above and below that are left out.

    With `has_left`, the focus is drawn as the gap that it left. The last line is the table, or the count below.
    """
    rows = height - 1
    if rows < 1 or focus is None or focus not in tower:
        return [fitted([], width)] * max(0, height)
    level = tower.index(focus)
    floor = max(0, min(level - (rows - 1) // 2, len(tower) - rows))

    lines = []
    for shown in range(floor, floor + rows):
        if shown >= len(tower):
            lines.append(fitted([], width))
        elif shown == level and has_left:
            lines.append([(VACATED * width, "dim")])
        else:
            lines.append(_block(tower[shown], shown, shown == level, kinds, width))
    top = floor + rows - 1
    if len(tower) > top + 1:
        lines[-1] = _marked_top(lines[-1], len(tower) - top, top == level, width)
    foot = centred([(f"↓{floor}", "warn bold")], width) if floor else [("▔" * width, "dim")]
    return [*reversed(lines), foot]


def _marked_top(line: Line, left_out: int, is_focus: bool, width: int) -> Line:
    """Put the count of the blocks above in place of the top row. The focus stays, with an arrow."""
    if is_focus:
        return [*line[:-1], ("↑", "warn bold")]
    return centred([(f"↑{left_out}", "warn bold")], width)


def _block(block: Block, level: int, is_focus: bool, kinds: Kinds, width: int) -> Line:
    kind = kinds.get(block, UNJUDGED)
    tone = f"{kind.colour}-alt" if level % 2 else kind.colour
    name = clipped(block, width - 2)
    spare = width - 2 - width_of(name)
    face = " " * (spare // 2) + name + " " * (spare - spare // 2)
    if kind is DIFFERENT:
        return [("►", "bad bold"), (face, f"label-{tone} bold"), ("◄", "bad bold")]
    edge = (kind.fill, f"fill-{tone}")
    return [edge, (face, "pointer" if is_focus else f"label-{tone}"), edge]
