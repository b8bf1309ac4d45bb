"""Exit statuses, and the one line that bad input gets."""

import sys
from contextlib import suppress

from ...engine.wording import printable

OK, FAILED, BAD_INPUT = 0, 1, 2


def complain(message: str) -> None:
    """Print one line on standard error. If that cannot be written, the exit status must speak for it."""
    with suppress(OSError):
        print(f"blockstep: {printable(message)}", file=sys.stderr)
