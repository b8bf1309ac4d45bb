"""Lines and points on a pair of axes. Each series has a symbol as well as a colour."""

import math
from bisect import bisect_right
from collections.abc import Callable, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Literal, NamedTuple

from .text import Line, Span, spread

Point = tuple[float, float]
LOOKS = (
    ("●", "primary"),
    ("■", "warn"),
    ("▲", "good"),
    ("◆", "secondary"),
    ("▼", "bad"),
    ("○", "accent"),
    ("□", "dim"),
)
_AXIS, _FEW_POINTS = 7, 12


class Series(NamedTuple):
    name: str
    points: Sequence[Point]
    """In order of x, unless they are dots."""
    glyph: str
    """Marks the points. A line may do without one."""
    ink: str
    style: Literal["dots", "steps", "line"] = "line"


def _short(figure: float) -> str:
    if abs(figure) < 1000:
        return f"{figure:.3g}"
    if abs(figure) < 1e6:
        return f"{figure / 1000:.3g}k"
    return f"{figure:.0e}"


def _stride(span: float, parts: int) -> float:
    """The least of 1, 2 and 5 times a power of ten that covers the span in this many parts."""
    power: float = 10 ** math.floor(math.log10(span / parts))
    return next(factor * power for factor in (1, 2, 5, 10) if factor * power * parts >= span * (1 - 1e-9))


def draw_plot(
    series: Sequence[Series],
    width: int,
    height: int,
    x_name: str,
    *,
    y_range: Point | None = None,
    show_y: Callable[[float], str] = _short,
    whole_numbers: bool = False,
    x_range: Point | None = None,
) -> list[Line]:
    """Draw the series under a row of legend. Later ones are drawn over earlier ones.

    With `whole_numbers`, y counts something: the axis marks no fractions, and gives each count equal rows if it can.
    """
    xs, ys = ([point[axis] for each in series for point in each.points] or [0.0] for axis in (0, 1))
    columns, rows = max(2, width - _AXIS - 1), max(2, height - 2)
    left, right = x_range or (min(xs), max(xs))
    low, high = y_range or (min(0, *ys), max(ys))
    if right <= left:
        right = left + 1
    if high <= low:
        high = low + 1
    stride = _stride(high - low, max(1, min(5, rows // 3)))
    marks = range(math.floor(low / stride + 1e-9), math.ceil(high / stride - 1e-9) + 1)
    if whole_numbers:
        if rows_each := (rows - 1) // (high - low):
            stride, high = 1, low + (rows - 1) / rows_each
        else:
            stride = max(1, _stride(high - low, rows // 2 + 1))
        marks = range(math.ceil(low / stride), math.floor(high / stride) + 1)
    else:
        low, high = marks[0] * stride, marks[-1] * stride
    grid: list[list[Span]] = [[(" ", "")] * columns for _ in range(rows)]

    level_inks: dict[tuple[int, int], list[str]] = {}

    def column_of(x: float) -> int:
        return round((columns - 1) * (x - left) / (right - left))

    def row_of(y: float) -> int:
        return round((rows - 1) * min(1, max(0, (high - y) / (high - low))))

    for each in filter(itemgetter(1), series):
        marked = each.points if each.style == "dots" or len(each.points) <= _FEW_POINTS else each.points[-1:]
        if each.style != "dots":
            span = range(column_of(each.points[0][0]), column_of(each.points[-1][0]) + 1)
            places = [column_of(x) for x, _ in each.points]
            _join(grid, span, [row_of(_height_at(each, places, column)) for column in span], each.ink, level_inks)
        for x, y in marked if each.glyph else ():
            grid[row_of(y)][column_of(x)] = (each.glyph, each.ink)

    legend: Line = [
        span for each in series if each.name for span in ((f" {each.glyph}", each.ink), (f" {each.name} ", "dim"))
    ]
    ticks = {row_of(mark * stride): mark * stride for mark in marks}
    lines = [legend]
    for row, cells in enumerate(grid):
        label = f"{show_y(ticks[row])} ┤" if row in ticks else "│"
        merged = [("".join(text for text, _ in run), ink) for ink, run in groupby(cells, itemgetter(1))]
        lines.append([(label.rjust(_AXIS), "dim"), *merged])
    middle = x_name.center(max(0, columns - 2 * len(_short(right))))
    return [*lines, spread([(" " * _AXIS + _short(left) + middle, "dim")], [(_short(right) + " ", "dim")], width)]


def _height_at(series: Series, places: Sequence[int], column: int) -> float:
    index = bisect_right(places, column) - 1
    y = series.points[index][1]
    if series.style == "steps" or index + 1 == len(places):
        return y
    return y + (series.points[index + 1][1] - y) * (column - places[index]) / (places[index + 1] - places[index])


def _join(
    grid: list[list[Span]], columns: range, rows: Sequence[int], ink: str, level_inks: dict[tuple[int, int], list[str]]
) -> None:
    """Draw a line. Lines that run level through the same cells take turns, so that none is hidden."""
    for column, before, row in zip(columns, [*rows[:1], *rows], rows, strict=False):
        for between in range(min(before, row), max(before, row)):
            grid[between][column] = ("│", ink)
        if row == before:
            inks = level_inks.setdefault((row, column), [])
            inks.append(ink)
            grid[row][column] = ("─", inks[column % len(inks)])
        elif row > before:
            grid[before][column], grid[row][column] = ("╮", ink), ("╰", ink)
        else:
            grid[before][column], grid[row][column] = ("╯", ink), ("╭", ink)


def evenly(count: int, most: int) -> range:
    """Give at most `most` indices, spread evenly over a sequence and ending at its last."""
    stride = max(1, math.ceil(count / most))
    return range((count - 1) % stride, count, stride)
