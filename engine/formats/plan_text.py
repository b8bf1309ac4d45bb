"""Finding a plan's steps in text: a planner's output, a hand-typed list, or a language model's whole answer."""

import re
from collections.abc import Collection
from typing import NamedTuple

from .notation import fold
from .pddl.dialect import plain

_LEAD = re.compile(r"(?:[\s>*`\"'\[•+-]|(?:step|action)\s*|\d+(?:\.\d+)?\s*[.:)\]]|\d+\s+(?=\())*")
_GROUP = re.compile(r"\(([^()\n]*)\)")
_NEXT_GROUP = re.compile(r"[\s,`\"'*→>-]*\(([^()\n]*)\)")
_CALL = re.compile(r"([\w-]+)\s*\(([^()\n]*)\)")
_OPENS = re.compile(r"\s*(?:\[(?:query[ _])?plan\]|<plan>)")
_CLOSES = re.compile(r"\s*(?:\[(?:query[ _])?(?:plan[ _]end|end[ _]plan)\]|\[/plan\]|</plan>)")
_DECORATION = " \t`*.,\"']"


class Step(NamedTuple):
    words: tuple[str, ...]
    line: int
    unclosed: bool = False

    def __str__(self) -> str:
        return f"({' '.join(self.words)}"[:80] + ")" * (not self.unclosed)


def find_actions(
    text: str, actions: Collection[str], facts: Collection[str], names: Collection[str]
) -> tuple[list[Step], list[str]]:
    """The steps, and notices about what was passed over.

    Steps begin their lines; only if none does are those inside sentences used. Where code fences or [PLAN] marks
    set steps apart, the last such passage is the plan.
    """
    passages: list[list[Step]] = []
    loose: list[Step] = []
    inline: list[Step] = []
    inside = False
    for number, line in enumerate(fold(text).split("\n"), 1):
        if mark := _OPENS.match(line):
            inside, line = True, line[mark.end() :]
            passages.append([])
        elif _CLOSES.match(line):
            inside = False
        elif line.lstrip().startswith("```") and line.count("```") == 1:
            inside = not inside or bool(passages and not passages[-1])
            passages.append([])
        line = line.partition(";")[0] if not re.search(r"\)\s*;\s*\((?!.*cost)", line) else line.replace(";", " ")
        if not line.lstrip().startswith(("#", "//")):
            (passages[-1] if inside else loose).extend(_steps_opening(line, number, actions, facts, names))
            groups = (Step(_words(group), number) for group in _GROUP.findall(line))
            inline += [step for step in groups if step.words and plain(step.words[0]) in actions]
    listed = [steps for steps in (loose, *passages) if any(plain(step.words[0]) in actions for step in steps)]
    if not listed:
        return inline or loose or [step for steps in passages for step in steps], []
    steps = listed[-1]
    notice = f"The text has more than one list of steps; the one from line {steps[0].line} is taken as the plan."
    return steps, [notice] * (len(listed) > 1)


def _words(text: str) -> tuple[str, ...]:
    return tuple(text.replace(",", " ").split())


def _steps_opening(
    line: str, number: int, actions: Collection[str], facts: Collection[str], names: Collection[str]
) -> list[Step]:
    lead = _LEAD.match(line)
    rest = line[lead.end() if lead else 0 :]
    steps, position = [], 0
    while group := _NEXT_GROUP.match(rest, position):
        words, position = _words(group[1]), group.end()
        # An unknown verb among block names is a faulty step. Anything else in parentheses is a remark or a fact.
        is_remark = len(words) < 2 or plain(words[0]) in facts or not all(word in names for word in words[1:])
        if words and (plain(words[0]) in actions or not is_remark):
            steps.append(Step(words, number))
    if position:
        return steps
    if (call := _CALL.match(rest)) and plain(call[1]) in actions:
        return [Step((call[1], *_words(call[2])), number)]
    words = _words(rest.lstrip("(").rstrip(_DECORATION))
    if words and plain(words[0]) in actions:
        if rest.startswith("("):
            return [Step(words, number, unclosed=True)]
        if words[1:] and all(word in names for word in words[1:]):
            return [Step(words, number)]
    return []
