"""Finding the answer in what a model wrote. The rules are strict: what does not fit them is unreadable, not guessed."""

import re
from collections.abc import Mapping

from .messages import Sample

_LIST_MARK = re.compile(r"^(?:[-*•]|\d{1,3}[.)]) ")
_DECORATION = re.compile(r"\*\*|`|\$")
_NUMBER_OF_MOVES = re.compile(r"([0-9]{1,9}(?:\.[0-9]+)?)(?: moves?)?")


def answer_lines(sample: Sample, label: str) -> list[str]:
    """Give the lines after the last label, or all the lines if there is no label."""
    lines = _whole_lines(sample)
    labelled = _after_label(lines, label)
    return lines if labelled is None else labelled


def answer_line(sample: Sample, label: str) -> str:
    """Give the line after the last label, or else the last line of a finished reply. It is empty if there is none."""
    lines = _whole_lines(sample)
    labelled = _after_label(lines, label)
    if labelled is not None:
        return labelled[0] if labelled else ""
    return lines[-1] if lines and not sample.cut_off else ""


def read_estimate(line: str, verdicts: Mapping[str, float]) -> float | None:
    """Read one of the verdicts or, if there are none, a number of moves."""
    if verdicts:
        return verdicts.get(line.lower())
    found = _NUMBER_OF_MOVES.fullmatch(line.lower())
    return float(found[1]) if found else None


def _whole_lines(sample: Sample) -> list[str]:
    """Give the lines without the model's thinking, its markdown or a last line that was cut off."""
    text = sample.text.rpartition("</think>")[2].partition("<think>")[0]
    lines = text.split("\n")
    if sample.cut_off:
        lines.pop()  # "4 + 1" may be the start of "4 + 13"
    return [plain for line in lines if not line.startswith("```") and (plain := _plain(line))]


def _plain(line: str) -> str:
    line = " ".join(_DECORATION.sub("", line).split())
    return _LIST_MARK.sub("", line).removesuffix(".")


def _after_label(lines: list[str], label: str) -> list[str] | None:
    if not label:
        return None
    pattern = re.compile(rf"(?<!\w){re.escape(label)} ?: ?", re.IGNORECASE)
    for number in reversed(range(len(lines))):
        *before, rest = pattern.split(lines[number])
        if before:
            return [line for line in (rest, *lines[number + 1 :]) if line]
    return None
