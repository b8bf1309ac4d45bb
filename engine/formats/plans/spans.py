"""Finding the words of each step in the text as it was written."""

import re

from ...world.notation import fold
from .steps import Step

type Span = tuple[int, int]
"""The start and the end of a slice of the text."""

_LINE = re.compile(r"([^\r\n\f\v\u2028\u2029]*)(?:\r\n|[\r\n\f\v\u2028\u2029]|\Z)")
_WORD = re.compile(r"[^\W_]+")
_MOST_SKIPPED = 200


def find_spans(text: str, steps: list[Step]) -> list[Span | None]:
    """Each step's words or, where they cannot be told apart, its line. A step from JSON has no span."""
    lines = [line.span(1) for line in _LINE.finditer(text)]
    spans: list[Span | None] = []
    reached: dict[int, int] = {}
    for step in steps:
        if step.line is None or step.line > len(lines):
            spans.append(None)
            continue
        start, end = lines[step.line - 1]
        span = _find_words(text, reached.get(step.line, start), end, _WORD.findall(step.said or " ".join(step.words)))
        if span:
            reached[step.line] = span[1]
        spans.append(span or (start, end))
    return spans


def _find_words(text: str, start: int, end: int, words: list[str]) -> Span | None:
    found: list[re.Match[str]] = []
    for word in _WORD.finditer(text, start, end):
        found.append(word)
        if [fold(each[0]) for each in found[-len(words) :]] == words:
            return found[-len(words)].start(), word.end()
        if len(found) > _MOST_SKIPPED:
            break
    return None
