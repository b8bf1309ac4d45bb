"""CSV in which text stays text."""

import csv
import io
from collections.abc import Iterable

_FORMULA_STARTS = ("=", "+", "-", "@")


def to_csv_text(rows: Iterable[Iterable[object]]) -> str:
    """Write rows as CSV. Text that a spreadsheet would take for a formula gets an apostrophe before it."""

    def plain(cell: object) -> object:
        return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(_FORMULA_STARTS) else cell

    text = io.StringIO()
    csv.writer(text).writerows(map(plain, row) for row in rows)
    return text.getvalue()
