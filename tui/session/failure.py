"""What went wrong in a part, kept so that the user can ask for the whole story."""

from typing import NamedTuple


class Failure(NamedTuple):
    message: str
    traceback: str
    """Empty unless the part raised an exception."""
