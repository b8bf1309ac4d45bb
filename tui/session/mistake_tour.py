"""The order in which n visits a run's mistakes: first those that cost it a shortest plan, then the others."""

from ...engine.debug.breakpoints import ANY_MISTAKE, Hit
from ...engine.debug.consequences import Decisive, decisive_mistakes
from ...engine.debug.review import Review
from ...engine.errors import Interrupted
from ...engine.stopping import Stop


class MistakeTour:
    def __init__(self, review: Review, decisive: list[Decisive] | None = None) -> None:
        """The `decisive` mistakes are worked out from the run, unless they are given."""
        self._review = review
        self._decisive = decisive
        self._place: int | None = None
        """The mistake last visited. None before the first and after the last."""

    def advance(self, direction: int, stop: Stop) -> tuple[int, Hit] | None:
        """Go to the next mistake or the one before, and give its time. None past either end; then it starts over.

        The run must have finished. This may be slow, and raises Interrupted if `stop` turns true.
        """
        if self._decisive is None:
            self._decisive = decisive_mistakes(self._review.run, self._review.truth, stop)
        decisive = self._decisive
        events = len(self._review.run.timeline.events)

        # Number the places along one line: the decisive mistakes below zero, then the events from zero up.
        outside = -len(decisive) - 1 if direction > 0 else events
        here = outside if self._place is None else self._place
        while -len(decisive) <= (here := here + direction) < events:
            if stop():
                raise Interrupted
            found = _describe_decisive(decisive, len(decisive) + here) if here < 0 else self._others_at(here, decisive)
            if found:
                self._place = here
                return found
        self._place = None
        return None

    def _others_at(self, when: int, decisive: list[Decisive]) -> tuple[int, Hit] | None:
        if not ANY_MISTAKE(self._review, when):
            return None
        others = [mistake for mistake in self._review.at(when) if Decisive(when, mistake) not in decisive]
        if not others:
            return None
        sentences = " ".join(mistake.sentence for mistake in others)
        return when, Hit(others[0].node, f"! Not known to have changed the result: {sentences}")


def _describe_decisive(decisive: list[Decisive], index: int) -> tuple[int, Hit]:
    when, mistake = decisive[index]
    return when, Hit(mistake.node, f"! This affected the result ({index + 1} of {len(decisive)}): {mistake.sentence}")
