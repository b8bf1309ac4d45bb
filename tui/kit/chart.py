"""A column chart in block characters."""

from collections.abc import Callable

lazy from .text import Line

_EIGHTHS = " ▁▂▃▄▅▆▇█"
_WIDEST = 5


def draw_columns(
    count: int, column: Callable[[int], tuple[float, str]], keep: int, width: int, height: int
) -> list[Line]:
    """Draw `count` columns, or an even sample that holds `keep`. `column` gives an index's height and ink."""
    axis = 6
    shown = max(1, min(count, width - axis))
    indices = [index * count // shown for index in range(shown)]
    indices[min(keep, count - 1) * shown // count] = min(keep, count - 1)
    columns = [column(index) for index in indices]
    thickness = max(1, min(_WIDEST, (width - axis) // shown))
    top = max(1.0, *(value for value, _ in columns))
    labels = {0: "0", height - 1: f"{top:.3g}"}
    lines = []
    for row in reversed(range(height)):
        line: Line = [(labels.get(row, "").rjust(axis - 1) + " ", "dim")]
        for value, ink in columns:
            glyph = _EIGHTHS[min(8, max(0, round(8 * (height * value / top - row))))]
            if row == 0 and glyph == " ":  # a zero is not a gap
                glyph, ink = "_", "faint"
            line.append(((glyph * max(1, thickness - 1)).ljust(thickness), ink))
        lines.append(line)
    return lines
