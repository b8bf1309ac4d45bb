"""What goes to a server, and what comes back."""

from typing import Any, NamedTuple

type Request = dict[str, Any]
"""The body of a chat completion. Its `n` is the number of samples wanted."""


class Sample(NamedTuple):
    """One text that the model wrote."""

    text: str
    cut_off: bool = False
    """Whether it reached the limit on its length before the model had finished."""


class Reply(NamedTuple):
    """The samples for one request, and the tokens that they and their prompts took."""

    samples: list[Sample]
    tokens: int
    estimated: bool = False


class ServerError(Exception):
    """A request that failed. The message follows "the server", and never holds the key."""


class OutageError(ServerError):
    """A failure that any other request would meet too."""


def prompt_bytes(request: Request) -> int:
    return sum(len(message["content"].encode()) for message in request["messages"])
