"""A column chart in block characters."""

from collections.abc import Callable

lazy from .text import Line

_EIGHTHS = " ▁▂▃▄▅▆▇█"
_WIDEST = 5


def draw_columns(
    count: int, column: Callable[[int], tuple[float, str]], keep: int, width: int, height: int
) -> list[Line]:
    """`column` gives an index's height and ink. With more than fit, they are sampled evenly, always showing `keep`."""
    axis = 6
    shown = max(1, min(count, width - axis))
    indices = [index * count // shown for index in range(shown)]
    indices[min(keep, count - 1) * shown // count] = min(keep, count - 1)
    columns = [column(index) for index in indices]
    thickness = max(1, min(_WIDEST, (width - axis) // shown))
    top = max(1.0, *(value for value, _ in columns))
    lines = []
    for row in reversed(range(height)):
        label = f"{top:.3g}" if row == height - 1 else "0" if row == 0 else ""
        line: Line = [(label.rjust(axis - 1) + " ", "dim")]
        for value, ink in columns:
            glyph = _EIGHTHS[min(8, max(0, round(8 * (height * value / top - row))))]
            glyph, ink = ("_", "faint") if row == 0 and glyph == " " else (glyph, ink)  # a zero is not a gap
            line.append(((glyph * max(1, thickness - 1)).ljust(thickness), ink))
        lines.append(line)
    return lines
