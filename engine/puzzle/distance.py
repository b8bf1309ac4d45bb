"""What is known of a state's true distance from the goal."""

import math
from typing import NamedTuple

ENDLESS = 10**9
"""The distance from a state that cannot reach the goal. It is a whole number, so that bounds compare as usual."""


class Distance(NamedTuple):
    """The true number of moves to the goal is from `low` to `high`."""

    low: int
    high: int

    @property
    def exact(self) -> int | None:
        """The number of moves, if the bounds meet and the goal can be reached."""
        return self.low if self.low == self.high < ENDLESS else None

    @property
    def is_settled(self) -> bool:
        """Whether nothing more can be learned: the distance is exact, or the state is a dead end."""
        return self.low == self.high

    def error_of(self, estimate: float) -> float:
        """Give how far an estimate lies outside the bounds. Its real error is at least this."""
        if self == DEAD_END:
            return 0.0 if estimate == math.inf else math.inf
        too_high = estimate - self.high if self.high < ENDLESS else 0.0
        return max(self.low - estimate, too_high, 0.0)

    def __str__(self) -> str:
        if self == DEAD_END:
            return "∞"
        if self == UNKNOWN:
            return "?"
        if self.high == ENDLESS:
            return f"≥{self.low}"
        return str(self.low) if self.is_settled else f"{self.low}–{self.high}"


UNKNOWN = Distance(0, ENDLESS)
DEAD_END = Distance(ENDLESS, ENDLESS)
