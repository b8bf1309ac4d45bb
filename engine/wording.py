"""Small helpers for sentences."""

from collections.abc import Sequence

from .errors import InputError

UNREADABLE = "\N{REPLACEMENT CHARACTER}"
"""Stands in a file's text for a byte that could not be read."""


def count(number: int, noun: str) -> str:
    """The number with its noun: `1 move`, `1,200 moves`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(names: Sequence[str], most: int = 6) -> str:
    """`a`, `a and b`, `a, b and c`, or the first few and how many more."""
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1:,} more"]
    if len(names) < 2:
        return "".join(names)
    return f"{', '.join(names[:-1])} and {names[-1]}"


def printable(text: str) -> str:
    """Text from outside, with line breaks and terminal controls shown as escapes instead of obeyed."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def check_readable(text: str, where: str) -> None:
    """Refuse text in which a byte could not be read. Call this where `;` or `#` does not begin a comment."""
    if UNREADABLE in text or "\0" in text:
        raise InputError(f"{where} has a byte that is not UTF-8, or UTF-16 with its mark; save the file as UTF-8")
