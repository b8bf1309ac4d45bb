"""Finding the timeline's marks in a long run that has just been opened, without reviewing all of it."""

from collections import deque

from ...engine.debug.review import Review

_UNSEEN, _SOUND, _MISTAKE = range(3)
_MOST_STRETCHES = 1000


class Scout:
    """A mark needs only one mistake in its stretch of events, so each stretch is read as far as its first."""

    def __init__(self, review: Review) -> None:
        self._review = review
        self._seen = bytearray()
        self._wanted: deque[tuple[int, int]] = deque(maxlen=_MOST_STRETCHES)

    @property
    def behind(self) -> bool:
        return bool(self._wanted)

    @property
    def has_found(self) -> bool:
        return _MISTAKE in self._seen

    def has_mistake(self, first: int, end: int) -> bool:
        """Say whether a mistake has been found among these events. If some are still unread, ask for them."""
        self._seen.extend(bytes(max(0, end - len(self._seen))))
        if self._seen.find(_MISTAKE, first, end) >= 0:
            return True
        unseen = self._seen.find(_UNSEEN, first, end)
        if unseen >= 0 and (unseen, end) not in self._wanted:
            self._wanted.append((unseen, end))
        return False

    def read_next(self) -> None:
        first, end = self._wanted.popleft()
        when = self._seen.find(_UNSEEN, first, end)
        if when < 0:
            return
        self._seen[when] = _MISTAKE if self._review.at(when) else _SOUND
        if self._seen[when] == _SOUND:
            self._wanted.append((when + 1, end))

    def forget(self, when: int) -> None:
        """Read this event again, because another has taken its place."""
        if when < len(self._seen):
            self._seen[when] = _UNSEEN
