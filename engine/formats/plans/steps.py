"""A written step, and the names that a problem's plans may use."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from ...errors import InputError
from ...world.notation import Notation
from ..pddl.dialect import plain

_NAME_SHAPE = re.compile(r"[^\W\d]|[^\W\d]+[-_]?\d+")


class Step(NamedTuple):
    words: tuple[str, ...]
    """An action and its arguments, or one word for a move in the notation."""
    line: int | None
    """None for a step from JSON."""
    is_move: bool = False
    unclosed: bool = False

    @property
    def meaning(self) -> tuple[str, ...]:
        """The same for two spellings of one step."""
        return (plain(self.words[0]), *self.words[1:])

    def __str__(self) -> str:
        if self.is_move:
            return self.words[0][:40]
        opening = f"({' '.join(self.words)}"[:80]
        return opening if self.unclosed else f"{opening})"


@dataclass(frozen=True)
class Vocabulary:
    actions: Collection[str]
    facts: Collection[str]
    """Actions and facts are spelled without `-` and `_`."""
    blocks: Collection[str]
    names: Collection[str]
    """The blocks, the table and the arm."""
    notation: Notation

    def could_be_name(self, word: str) -> bool:
        """Whether the word is a name of this problem, or looks like one of another, as `z` and `b17` do."""
        return word in self.names or _NAME_SHAPE.fullmatch(word) is not None


def refusal(line: int, text: str, why: str) -> InputError:
    """The error for a part of a plan that cannot be read in exactly one way."""
    text = text.strip()
    shown = text if len(text) <= 50 else f"{text[:50]}…"
    return InputError(f"line {line}: {shown!r} {why}")
