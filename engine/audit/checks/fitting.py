"""Finding the straight line on which most points lie exactly, up to their rounding."""

import random
from collections.abc import Sequence
from typing import Any, NamedTuple

_TRIES = 40
_POINTS_TRIED = 200
_LEAST_POINTS = 6
_LEAST_DISTINCT = 4
_WIDEST_ERROR = 0.1
"""As a share of the points' spread. A vaguer point would lie on almost any line."""


class Point(NamedTuple):
    x: float
    y: float
    error: float
    """How far from the true line rounding alone could put it."""
    source: Any


class Line(NamedTuple):
    slope: float
    offset: float

    def at(self, x: float) -> float:
        return self.slope * x + self.offset

    def holds(self, point: Point, leeway: float = 2) -> bool:
        return abs(point.y - self.at(point.x)) <= leeway * point.error


class Fit(NamedTuple):
    line: Line
    on: list[Point]
    off: list[Point]

    @property
    def share(self) -> float:
        return len(self.on) / (len(self.on) + len(self.off))


def fit_line(points: Sequence[Point]) -> Fit | None:
    """Try lines through pairs of points (RANSAC, Fischler and Bolles 1981). None if too few points agree."""
    if len(points) < _LEAST_POINTS:
        return None
    spread = max(point.x for point in points) - min(point.x for point in points)
    sharp = [point for point in points if point.error < _WIDEST_ERROR * spread]
    if len(sharp) < _LEAST_POINTS:
        return None

    rng = random.Random(0)
    tried = rng.sample(sharp, min(len(sharp), _POINTS_TRIED))
    best: list[Point] = []
    for _ in range(_TRIES):
        line = _least_squares(rng.sample(tried, 2))
        if line and len(agreeing := [point for point in tried if line.holds(point)]) > len(best):
            best = agreeing
    line = _least_squares(best)
    if line is None:
        return None
    on = [point for point in sharp if line.holds(point)]
    if len(on) < _LEAST_POINTS or _distinct(on) < _LEAST_DISTINCT:
        return None
    return Fit(line, on, [point for point in sharp if not line.holds(point)])


def _least_squares(points: Sequence[Point]) -> Line | None:
    """Give the best line, trusting the sharper points more. None if their x are too close to tell a slope."""
    if _distinct(points) < 2:
        return None
    sharpest = min(point.error for point in points)
    weighted = [((sharpest / point.error) ** 2, point.x, point.y) for point in points]
    total = sum(weight for weight, _, _ in weighted)
    mean_x = sum(weight * x for weight, x, _ in weighted) / total
    mean_y = sum(weight * y for weight, _, y in weighted) / total
    variance = sum(weight * (x - mean_x) * (x - mean_x) for weight, x, _ in weighted)
    if not variance > 0:
        return None
    slope = sum(weight * (x - mean_x) * (y - mean_y) for weight, x, y in weighted) / variance
    return Line(slope, mean_y - slope * mean_x)


def _distinct(points: Sequence[Point]) -> int:
    """Count the values of x that rounding cannot have made from each other."""
    distinct, last = 0, float("-inf")
    for point in sorted(points, key=lambda point: point.x):
        if point.x - last > point.error:
            distinct, last = distinct + 1, point.x
    return distinct
