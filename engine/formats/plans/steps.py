"""A written step, and the names that a problem's plans may use."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from ...errors import InputError
from ...world.notation import Notation
from ..pddl.actions import Spot
from ..pddl.dialect import plain

_NAME_SHAPE = re.compile(r"[^\W\d]|[^\W\d]+[-_]?\d+")


class NoStepsError(InputError):
    """A text in which no step could be read."""


class NoPlanError(NoStepsError):
    """A text in which nothing looks like a step."""


class Deed(NamedTuple):
    """What a step in words does."""

    block: str
    source: Spot | None
    """None if the words leave it open: the block comes from wherever it is."""
    target: Spot
    fault: str = ""
    """Why the step is illegal in any state."""
    doubt: str = ""
    """Why the step is legal only if it is read generously."""
    needs_a_support: bool = False
    """Whether the block must come off another block."""
    is_vague: bool = False
    """Whether it speaks of "a block", as a rule does."""
    is_in_words: bool = False
    """False for a spelling such as `stack(a, b)`."""


class Step(NamedTuple):
    words: tuple[str, ...]
    """An action and its arguments, or one word for a move in the notation."""
    line: int | None
    """None for a step from JSON."""
    is_move: bool = False
    unclosed: bool = False
    said: str = ""
    """The words of a step that is in words."""
    deed: Deed | None = None
    """What those words mean, if they could be read."""

    @property
    def meaning(self) -> tuple[str, ...]:
        """The same for two spellings of one step."""
        return (plain(self.words[0]), *self.words[1:])

    def __str__(self) -> str:
        if self.said:
            return repr(self.said[:80])
        if self.is_move:
            return self.words[0][:40]
        opening = f"({' '.join(self.words)}"[:80]
        return opening if self.unclosed else f"{opening})"


def unreadable_step(text: str, line: int) -> Step:
    """Words that stand where a step would. The plan gets a verdict only if it has failed before them."""
    return Step(("?",), line, said=text or "?")


class WrittenPlan(NamedTuple):
    steps: list[Step]
    """In the order in which they are taken."""
    notices: list[str]
    simultaneous: int | None = None
    """The index of the first step that starts at the same time as the one before it."""
    rivals: tuple[list[Step], ...] = ()
    """Other ways to read the text."""


@dataclass(frozen=True)
class Vocabulary:
    actions: Collection[str]
    facts: Collection[str]
    """Actions and facts are spelled without `-` and `_`."""
    blocks: Collection[str]
    names: Collection[str]
    """The blocks, the table and the arm."""
    notation: Notation
    roles: Mapping[str, str]
    """For each action of the arm, whether it is pick_up, unstack, put_down or stack."""
    other_names: Mapping[str, str]
    """Other spellings of the blocks' names, such as `object_a`."""
    is_english: bool
    """Whether the problem was stated in English."""

    def could_be_name(self, word: str) -> bool:
        """Whether the word is a name of this problem, or looks like one of another, as `z` and `b17` do."""
        return word in self.names or _NAME_SHAPE.fullmatch(word) is not None


def refusal(line: int, text: str, why: str) -> InputError:
    """The error for a part of a plan that cannot be read in exactly one way."""
    text = text.strip()
    shown = text if len(text) <= 50 else f"{text[:50]}…"
    return InputError(f"line {line}: {shown!r} {why}")
