"""Checking that the prose in and around a list of steps neither hides a step nor changes one."""

import re
from collections.abc import Iterable

from ...errors import InputError
from ..pddl.dialect import plain
from . import english, shapes
from .english import Command, Motion
from .lines import Line, Quote
from .lists import StepList
from .steps import Step, Vocabulary, refusal

_NEAR = 20
"""How many lines or steps away from a sentence the step that it describes may be."""
_BEGINS_TO_RETELL = re.compile(r"\b(?:first|summary)\b")
_REFERS_TO = re.compile(r"\b(?:for|before|after|that|so|\w{3,}s)\b")


def _unreadable(line: Line) -> InputError:
    why = "may hold a step that cannot be read; write steps as (stack a b), and put ; before remarks"
    return refusal(line.number, line.text, why)


def _agrees(command: Command, step: Step) -> bool:
    """Whether a clause may be this step in words."""
    if step.is_move:
        return command.block is None or step.words[0].startswith(command.block)
    motions = {command.motion, english.motion_of(plain(step.words[0]))} - {Motion.ANY}
    return len(motions) < 2 and command.block in (None, *step.words[1:2])


def _all_agree(commands: Iterable[Command], steps: list[Step]) -> bool:
    return all(any(_agrees(command, step) for step in steps) for command in commands)


def _repeats_in_words(commands: list[Command], line: Line) -> bool:
    """Whether the clauses only say again what the line's steps say."""
    return not any(command.is_later for command in commands) and _all_agree(commands, line.steps[-_NEAR:])


def _steps_under(heading: Line, following: list[Line]) -> list[Step]:
    steps: list[Step] = []
    for line in following[:_NEAR]:
        is_an_item = line.label is not None or (line.is_bullet and heading.is_bullet)
        is_beside = is_an_item and line.indent <= heading.indent and not heading.label and not heading.is_title
        is_next_paragraph = bool(steps) and not line.steps and not line.comment and not heading.label
        if line.is_sibling_of(heading) or is_beside or is_next_paragraph:
            break
        steps += line.steps[:_NEAR]
    return steps


class ProseCheck:
    """Each check raises InputError, with the line's number, at prose that may be a part of the plan."""

    def __init__(self, plan: StepList, vocabulary: Vocabulary) -> None:
        self._plan = plan.steps
        self._meanings = {step.meaning for step in plan.steps}
        self._vocabulary = vocabulary
        # If the steps follow a word such as "Action:", so does one that cannot be read.
        self._keys = {line.prose for line in plan.lines if line.steps and re.fullmatch(r"\w+:", line.prose)}

    def check_before(self, steps: StepList) -> None:
        """Reasoning may come before a plan, but its first steps in words may not."""
        first = steps.lines[0]
        if first.is_marked and not any(line.is_marked for line in steps.before):
            return
        introduction = steps.introduction
        if english.DISOWNS.search(introduction):
            raise refusal(first.number, introduction, "comes before the steps, so they may not be the plan")
        prose = [line for line in steps.before if not line.comment]
        if not prose:
            return
        if english.CONTINUES.match(introduction) and not english.NAMES_A_PLAN.search(introduction):
            for line in prose[-2:]:
                if (line.quotes or self._commands(line)) and not self._heads(line, steps.lines):
                    raise _unreadable(line)
        self._check_earlier_items(prose, first, steps.heading)
        last = prose[-1]
        commands = self._commands(last)
        if commands and last.prose.endswith(".") and _all_agree(commands[:1], first.steps[:1]):
            return
        quoted = [quote.step.meaning for quote in last.quotes[:1]]
        is_another_start = not _all_agree(commands[:1], first.steps[:1]) or not self._meanings.issuperset(quoted)
        if english.BEGINS.match(last.prose) and is_another_start and not english.DENIES.search(last.text):
            raise _unreadable(last)
        touches = not first.follows_blank and last.passage == first.passage and not last.is_title
        is_stray = touches and shapes.is_stray(last, first, self._vocabulary)
        if (is_stray or self._is_lone_step(last)) and not self._heads(last, steps.lines):
            raise _unreadable(last)

    def _check_earlier_items(self, prose: list[Line], first: Line, heading: Line | None) -> None:
        """Refuse earlier items of the plan's own numbering, which have no step that could be read."""
        is_in_item = False
        for line in prose:
            if first.label and first.counts_on_from(line) and (first.label.number > (1, 1) or line is prose[-1]):
                raise _unreadable(line)
            if heading and heading.is_sibling_of(line):
                is_in_item = heading.counts_on_from(line)
                is_untitled = not shapes.has_words(line.prose)
                if is_in_item and (is_untitled or self._commands(line)):
                    raise _unreadable(line)
            if is_in_item and self._is_lone_step(line):
                raise _unreadable(line)

    def check_inside(self, steps: StepList) -> None:
        previous = steps.lines[0]
        for index, line in enumerate(steps.lines):
            self._check_mentions(line)
            if line.steps:
                self._check_step_line(line)
                previous = line
            elif not line.comment and not line.is_empty_plan:
                self._check_line_between(line, previous, steps.lines[index + 1 : index + _NEAR])

    def _check_step_line(self, line: Line) -> None:
        if line.prose:
            commands = list(english.commands_in(line.prose, self._vocabulary))
            is_run = len(line.steps) > 1
            has_odd_group = shapes.has_odd_group(line.prose, self._vocabulary) and (is_run or not commands)
            is_one_more = is_run and commands and re.search(r"(?:[,;→]|->|then)\W*$", line.prose[-20:])
            if has_odd_group or is_one_more or not _all_agree(commands, line.steps[:_NEAR]):
                raise _unreadable(line)
        for remark in line.remarks:
            if english.RETRACTS.search(remark) or remark.strip(" `*,") == "or":
                raise refusal(line.number, line.text, "may take a step back or repeat it; list only the steps to take")
            if commands := list(english.commands_in(remark, self._vocabulary)):
                is_harmless = shapes.is_set_off(remark, len(line.steps)) and _repeats_in_words(commands, line)
            else:
                is_harmless = shapes.is_harmless_remark(remark, len(line.steps), self._vocabulary)
            if not is_harmless:
                raise _unreadable(line)

    def _check_line_between(self, line: Line, previous: Line, following: list[Line]) -> None:
        if self._heads(line, following) or self._is_gloss(line, previous):
            return
        is_item = line.label is not None and (line.indent <= previous.indent or line.is_sibling_of(previous))
        is_stray = shapes.is_stray(line, previous, self._vocabulary, is_between=True)
        if is_item or is_stray or self._commands(line) or self._is_lone_step(line):
            raise _unreadable(line)

    def check_after(self, steps: StepList) -> None:
        """What follows a plan may explain it, in the plan's own order, but may not add to it."""
        last = steps.lines[-1]
        is_attached = True
        is_explanation = False
        retold = 0
        for line in steps.after:
            if line.comment:
                continue
            self._check_mentions(line)
            is_attached = is_attached and not line.follows_blank and line.passage == last.passage
            if english.EXPLAINS.search(line.prose) or _BEGINS_TO_RETELL.search(line.prose):
                is_explanation, is_attached = True, False
            elif line.is_title and english.FINAL.search(line.prose):
                is_explanation = False
            if is_attached and self._is_gloss(line, last):
                continue
            commands = self._commands(line)
            if commands and is_explanation:
                retold = self._retell(line, commands, retold)
            elif commands or self._is_lone_step(line) or (not is_explanation and self._is_next_item(line, steps)):
                raise _unreadable(line)
            goes_on = english.CONTINUES.match(line.prose) and not shapes.is_note(line.prose, self._vocabulary)
            if goes_on and not (is_explanation or line.is_title or english.NAMES_A_PLAN.search(line.prose)):
                raise _unreadable(line)
            if is_attached and shapes.is_stray(line, last, self._vocabulary):
                raise _unreadable(line)

    def _retell(self, line: Line, commands: list[Command], position: int) -> int:
        """The place in the plan that an explanation reaches with these clauses."""
        for command in commands:
            while position < len(self._plan) and not _agrees(command, self._plan[position]):
                position += 1
            if position == len(self._plan):
                raise _unreadable(line)
        return position

    def _is_next_item(self, line: Line, steps: StepList) -> bool:
        if line.label is None or line.label.style not in steps.numbers or english.ENDS.match(line.prose):
            return False
        latest = steps.numbers[line.label.style]
        is_next = line.label.number > latest or (line.label.number == latest and not line.follows_blank)
        is_new_section = line.is_title and shapes.has_words(line.prose) and not line.is_sibling_of(steps.lines[-1])
        return is_next and not is_new_section

    def _check_mentions(self, line: Line) -> None:
        for words in filter(None, (line.prose, *line.remarks)):
            # "Remove it from a" is a clause about a block, which the other checks judge.
            is_correction = english.CORRECTS.search(words) and not english.OFFERS.match(words)
            if is_correction and not any(english.commands_in(words, self._vocabulary)):
                raise refusal(line.number, line.text, "may change the plan; write the whole plan as it should be")
        for quote in line.quotes:
            if not self._is_only_quoted(quote, line):
                raise refusal(
                    line.number, str(quote.step), "is in a sentence, and may or may not be a step of the plan"
                )

    def _is_only_quoted(self, quote: Quote, line: Line) -> bool:
        """Whether a sentence denies a step, or talks about one of the plan's steps without adding it."""
        step, before, after = quote
        if english.DENIES.search(before) and not english.ADDS.search(before.rpartition(",")[2]):
            return True
        is_subject = english.DESCRIBES.match(after) is not None
        if english.ADDS.search(before) and not is_subject:
            return False
        if is_subject and english.DENIES.search(re.split(r"[.;!?]", after)[0]):
            return True
        if line.steps and not _REFERS_TO.search(before):
            return False
        return step.meaning in self._meanings and not step.unclosed

    def _heads(self, line: Line, following: list[Line]) -> bool:
        """Whether the line is a heading or a sentence for the steps just below it."""
        commands = self._commands(line)
        is_heading = line.label or line.is_title or (commands and line.prose.endswith("."))
        if not is_heading or line.quotes:
            return False
        steps = _steps_under(line, following)
        return bool(steps) and _all_agree(commands, steps)

    def _is_gloss(self, line: Line, previous: Line) -> bool:
        """Whether the line hangs below a step and says the same in words."""
        hangs = line.indent > previous.indent or (line.is_bullet and not previous.is_bullet)
        if not hangs or line.is_sibling_of(previous):
            return False
        commands = self._commands(line)
        return bool(commands) and _repeats_in_words(commands, previous)

    def _is_lone_step(self, line: Line) -> bool:
        key, colon, value = line.prose.partition(":")
        return (key + colon in self._keys and shapes.has_words(value)) or shapes.is_lone_step(line, self._vocabulary)

    def _commands(self, line: Line) -> list[Command]:
        return [*english.commands_in(words, self._vocabulary) for words in (line.prose, *line.remarks)]
