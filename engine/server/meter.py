"""Counting what one run asks of a server."""

from dataclasses import dataclass

from ..errors import PartError
from ..wording import count


class TokensSpent(PartError):  # noqa: N818 - a limit, not a fault
    """The run has used its token budget."""


@dataclass
class Meter:
    """One run's tokens and answers. Cached replies count too, so a run ends in the same place when it is repeated."""

    tokens: int = 0
    cached_tokens: int = 0
    """The part of `tokens` that came from the cache, and so cost nothing."""
    estimated: bool = False
    """Whether the server left some tokens uncounted, so that they were estimated from the length of the text."""
    answers: int = 0
    """The moves, values and states that the model gave or failed to give."""
    unreadable: int = 0
    illegal: int = 0
    outage: str = ""
    """What went wrong, if the fault would end any other run too."""

    def describe(self) -> str:
        """Give a sentence such as `1,200 tokens (800 from the cache). Of 9 answers, 2 unreadable and 1 illegal.`"""
        about = "About " if self.estimated else ""
        cached = f" ({self.cached_tokens:,} from the cache)" if self.cached_tokens else ""
        sentence = f"{about}{count(self.tokens, 'token')}{cached}."
        if not self.answers:
            return sentence
        faults = f"{self.unreadable:,} unreadable and {self.illegal:,} illegal"
        return f"{sentence} Of {count(self.answers, 'answer')}, {faults}."
