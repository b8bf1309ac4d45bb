"""The report on a finished run."""

from typing import ClassVar

from textual.binding import BindingType

from ....engine.debug.departure import Departure
from ....engine.debug.diagnosis import Diagnosis, diagnose
from ....engine.errors import Interrupted
from ....engine.wording import printable
from ...dialogs.reader import SCROLLING, Reader
from ...kit.text import Line, hanging
from ...kit.view import key
from ...session.player import THREAD_SLICE
from ...session.session import Session

_HEADING_WIDTH = 7


class DiagnosisScreen(Reader[Departure]):
    BINDINGS: ClassVar[list[BindingType]] = [
        *SCROLLING,
        key("enter", "go", "go there", "Go to where it left the last optimal path", bar=True),
        key("escape,q,d", "cancel", "close", "Close", shown="esc", bar=True),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self._left = session, False

    def on_mount(self) -> None:
        if self.session.diagnosis is None:
            self.shell.jobs.in_thread(self._diagnose, self._show)

    def on_unmount(self) -> None:
        self._left = True

    def _diagnose(self) -> Diagnosis:
        while self.session.run.result is None:
            if self._left:
                raise Interrupted
            self.session.run_ahead(THREAD_SLICE)
        return diagnose(self.session.run, lambda: self._left)

    def _show(self, diagnosis: Diagnosis) -> None:
        self.session.diagnosis = diagnosis
        self.redraw()

    def text(self, width: int) -> tuple[str, list[Line]]:
        if (diagnosis := self.session.diagnosis) is None:
            return "Diagnosis", [[(" Running to the end, then again with each part made exact…", "dim")]]
        lines: list[Line] = []
        for heading, text in diagnosis.paragraphs():
            is_blamed = heading.lower() in diagnosis.blamed
            ink = "warn bold" if heading == "Blame" and diagnosis.departure else ""
            label = (heading, "bad bold" if is_blamed else "primary bold")
            lines += [*hanging(label, _HEADING_WIDTH, [(printable(text), ink)], width), []]
        return "Diagnosis", lines[:-1]

    def action_go(self) -> None:
        if self.session.diagnosis:
            self.dismiss(self.session.diagnosis.departure)
