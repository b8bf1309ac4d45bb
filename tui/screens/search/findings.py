"""The list of the audit's findings for a trace. Its result is the finding to go to."""

from typing import ClassVar

from textual.binding import BindingType

from ....engine.audit.report import Finding
from ....engine.wording import printable
from ...dialogs.reader import SCROLLING, Reader
from ...kit.text import Line, hanging, paragraph, tinted
from ...kit.view import key
from ...session.trace_session import Audited, TraceSession


class Findings(Reader[Finding]):
    BINDINGS: ClassVar[list[BindingType]] = [
        *SCROLLING,
        key("enter", "go", "go there", "Go to the first node that shows this finding", bar=True),
        key("escape,q,A", "cancel", "close", "Close", shown="esc", bar=True),
    ]

    def __init__(self, session: TraceSession) -> None:
        super().__init__()
        self.session = session
        self._first_rows: list[int] = []

    def text(self, width: int) -> tuple[str, list[Line]]:
        audited = self.session.audited
        if audited is None:
            return "Findings", [[(" Auditing…", "dim")]]
        lines: list[Line] = []
        self._first_rows = []
        for index, finding in enumerate(audited.findings):
            self._first_rows.append(len(lines))
            is_chosen = index == self._chosen(audited)
            place = f", {self.session.file.place} {finding.line:,}" if finding.line else ""
            words: Line = [(finding.check, "bad bold"), (f"{place}: ", "dim"), (printable(finding.message), "")]
            rows = hanging(("▶" if is_chosen else "", "primary"), 2, words, width)
            lines += [*(tinted(row, "cursor") if is_chosen else row for row in rows), []]
        if not audited.findings:
            lines += [[(" No fault was found in the search.", "good")], []]
        for remark in audited.remarks:
            lines += [*paragraph([(printable(remark), "dim")], width), []]
        return f"Findings · {len(audited.findings):,}", lines[:-1]

    def _chosen(self, audited: Audited) -> int:
        return min(self.session.chosen_finding, len(audited.findings) - 1)

    def action_scroll(self, rows: int) -> None:
        """Move from finding to finding, and past the last scroll on to the remarks."""
        audited = self.session.audited
        wanted = self._chosen(audited) + rows if audited else -1
        if audited and 0 <= wanted < len(self._first_rows):
            self.session.chosen_finding = wanted
            self.redraw()
            self._window.scroll_to(y=self._first_rows[wanted], animate=False, immediate=True)
        else:
            super().action_scroll(rows)

    def action_go(self) -> None:
        audited = self.session.audited
        self.dismiss(audited.findings[self._chosen(audited)] if audited and audited.findings else None)
