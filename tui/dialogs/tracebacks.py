"""The whole traceback of each part that raised an exception."""

from collections.abc import Iterable

from ...engine.wording import printable
from ..kit.text import Line, paragraph
from ..session.failure import Failure
from .reader import Reader


class Tracebacks(Reader[None]):
    def __init__(self, failures: Iterable[Failure]) -> None:
        super().__init__()
        self.failures = [failure for failure in failures if failure.traceback]

    def text(self, width: int) -> tuple[str, list[Line]]:
        room = max(1, width - 2)
        lines: list[Line] = []
        for message, traceback in self.failures:
            lines += [*paragraph([(printable(message), "bad bold")], width), []]
            for row in map(printable, traceback.splitlines()):
                # Cut anywhere, not at spaces, because a long path has none.
                lines += [[(" " + row[start : start + room], "")] for start in range(0, len(row), room)]
            lines.append([])
        return "Traceback", lines[:-1] or paragraph([("There is no traceback to show.", "dim")], width)
