"""Which of a trace's updates each event holds."""

from bisect import bisect_right

from ..record import Update


class Schedule:
    """An event holds updates that follow one another, so a list of boundaries is all that is kept."""

    def __init__(self, updates: list[Update]) -> None:
        self.updates = updates
        self.bounds = [0]
        """The event at time t holds the updates from `bounds[t]` up to `bounds[t + 1]`."""

    def played_by(self, when: int) -> int:
        """Give how many updates have been played at this time."""
        bounds = self.bounds
        return bounds[when + 1] if when + 1 < len(bounds) else bounds[-1]

    def time_of(self, number: int) -> int:
        """Give the time of the event that holds the update with this number."""
        return bisect_right(self.bounds, number) - 1

    def updates_at(self, when: int) -> list[Update]:
        return self.updates[self.bounds[when] : self.bounds[when + 1]]
