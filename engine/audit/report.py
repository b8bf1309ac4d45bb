"""What an audit gives: plain data, which the command prints and the app can show.

Its text may come from the audited file. Whoever shows it must keep it plain, with `wording.printable`.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple


class Finding(NamedTuple):
    """A fault in a search itself."""

    check: str
    node: str | int | float | None
    """The first node that shows it, under the name that the file gives it."""
    message: str
    """One or two sentences, with the figures."""
    line: int | None = None
    """The line of a trace at which it first shows."""


@dataclass(frozen=True)
class Item:
    """One search, or one answer."""

    file: str
    item: str | int
    solved: bool | None
    """True only if the simulator verifies it. None if no verdict can be given, and then `reason` says why."""
    cause: str | None = None
    """Why it was not solved."""
    reason: str | None = None
    findings: Sequence[Finding] = ()
    more: Mapping[str, Any] = frozendict()
    """Further JSON fields, particular to the kind of file."""

    def fields(self) -> dict[str, Any]:
        """Give the item's line of `audit --json`."""
        return {
            "file": self.file,
            "item": self.item,
            "solved": self.solved,
            "cause": self.cause,
            "reason": self.reason,
            "findings": [{"check": each.check, "node": each.node, "message": each.message} for each in self.findings],
            **self.more,
        }


class Table(NamedTuple):
    title: str
    headings: Sequence[str]
    rows: Sequence[Sequence[str | int]]
    """The first column holds labels. The others are aligned to the right if they hold figures."""


type Summary = Sequence[str | Table]
"""Sentences and tables, in reading order."""


@dataclass(frozen=True)
class Report:
    """The audit of one file or folder."""

    items: Sequence[Item]
    summary: Summary
    passed: bool
    """Whether nothing was found wrong, which is exit status 0."""
    notices: Sequence[str] = ()
    """What the reader had to interpret or leave out. They are shown with `--json` too, on standard error."""
