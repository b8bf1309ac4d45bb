"""The errors that are shown to users as one line, without a traceback."""


class ShownError(Exception):
    """An error whose message is written for the user."""

    def __init__(self, message: str, traceback: str = "") -> None:
        super().__init__(message)
        self.traceback = traceback
        """If the user's own code raised the error: the whole traceback, to show on request."""


class InputError(ShownError, ValueError):
    """A problem, plan, setting or file that cannot be used. The message names the cause and the place."""


class UnsolvableError(InputError):
    """A well-formed goal that no state satisfies. The message names the blocks that make it so."""


class PartError(ShownError, RuntimeError):
    """A policy, value or world model that failed or gave an unusable answer. The message names the part."""


class PuzzleError(PartError, InputError):
    """A fault in a user's own puzzle. It ends a run as a failed part does, and anywhere else it is bad input."""


class Interrupted(Exception):  # noqa: N818 - a signal, not a fault
    """Work that had to stop, for a time limit or because its result is no longer wanted."""
