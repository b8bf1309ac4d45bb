"""Grouping a text's steps into lists, and choosing the list that is the plan."""

import re
from dataclasses import dataclass, field

from ...errors import InputError
from . import english
from .lines import Line
from .steps import Step, Vocabulary


@dataclass(slots=True)
class StepList:
    before: list[Line]
    """The lines since the list before."""
    lines: list[Line] = field(default_factory=list)
    """From the first step to the last, with the prose between them."""
    after: list[Line] = field(default_factory=list)
    """The lines up to the next list."""
    steps: list[Step] = field(default_factory=list)
    numbers: dict[tuple[object, ...], tuple[int, ...]] = field(default_factory=dict)
    """The latest number in each style, from the outermost style inwards."""

    @property
    def introduction(self) -> str:
        """The last sentence before the first step."""
        nearest = [line.prose or line.comment for line in (*self.before[-4:], self.lines[0])]
        worded = [words for words in nearest if re.search(r"[^\W\d]", words)]
        if not worded:
            return ""
        return re.split(r"[.!?]\s+(?=\w)", worded[-1][-400:])[-1]

    @property
    def heading(self) -> Line | None:
        """The numbered line just above the first step, if there is one."""
        return next((line for line in reversed(self.before[-3:]) if line.label), None)

    def add(self, lines: list[Line]) -> None:
        for line in lines:
            self.lines.append(line)
            self.steps += line.steps
            self.count(line)

    def count(self, line: Line) -> None:
        if line.label is None:
            return
        if line.label.style in self.numbers:
            while next(reversed(self.numbers)) != line.label.style:
                self.numbers.popitem()  # the inner numbers may start again under a new outer one
        self.numbers[line.label.style] = line.label.number


def find_lists(lines: list[Line], vocabulary: Vocabulary) -> list[StepList]:
    lists: list[StepList] = []
    gap: list[Line] = []
    for line in lines:
        if not line.steps and not line.is_empty_plan:
            gap.append(line)
            continue
        if lists and not _starts_a_list(lists[-1], gap, line, vocabulary):
            lists[-1].add([*gap, line])
        else:
            if lists:
                lists[-1].after = gap
            lists.append(StepList(gap))
            if heading := lists[-1].heading:
                lists[-1].count(heading)
            lists[-1].add([line])
        gap = []
    if lists:
        lists[-1].after = gap
    return lists


def _starts_a_list(current: StepList, gap: list[Line], line: Line, vocabulary: Vocabulary) -> bool:
    previous = current.lines[-1]
    prose = [each for each in gap if not each.comment]
    is_elsewhere = line.passage != previous.passage
    if is_elsewhere and (line.is_marked or previous.is_marked or line.is_empty_plan or previous.is_empty_plan):
        return True
    if line.time is None and line.counts_on_from(previous):
        return False
    if any(english.COMMENT_DIVIDES.match(each.comment) for each in gap):
        return True
    if line.time is not None and previous.time is not None:
        return is_elsewhere or any(each.prose.endswith(":") or _starts_anew(each) for each in prose)
    if any(map(_starts_anew, (*prose, line))):
        return True
    if label := next((each.label for each in (*prose, line) if each.label), None):
        if latest := current.numbers.get(label.style):
            is_all_ones = label.number == latest and not prose and not is_elsewhere and len(label.style) > 1
            return label.number <= min(latest, (1, 1)) and not is_all_ones
        is_apart = bool(prose) or line.follows_blank
        if is_apart and label.number <= (1, 1) and not current.numbers:
            return True
        if is_apart and previous.label and line.indent <= previous.indent and label.number <= previous.label.number:
            return True
    return _prose_divides(previous, prose, line, vocabulary)


def _starts_anew(line: Line) -> bool:
    if line.steps and line.label:
        return False
    is_explanation = line.is_title and english.EXPLAINS.search(line.prose) and not line.indent and not line.is_bullet
    return bool(is_explanation or english.STARTS_ANEW.search(line.prose) or english.FINAL.search(line.prose))


def _prose_divides(previous: Line, prose: list[Line], line: Line, vocabulary: Vocabulary) -> bool:
    """Whether two runs of steps that no numbers join are separate lists."""
    openings = [each.prose for each in (*prose[-1:], line) if each.prose]
    if openings and english.CONTINUES.match(openings[-1]):
        return False
    if line.passage != previous.passage or re.match(r"first\b", line.prose):
        return True
    if line.is_sentence and not previous.is_sentence and (prose or line.follows_blank):
        return True
    if line.follows_blank and previous.label and not line.label and line.indent <= previous.indent:
        return True
    if line.prose.endswith(":") and not line.prose.startswith("action") and not _names_a_block(line, vocabulary):
        return True
    for each in prose:
        is_apart = each.follows_blank or each.is_title or re.fullmatch(r"[-=*_ ]+", each.text)
        is_about_blocks = _names_a_block(each, vocabulary) and (
            english.STATES.search(each.prose) or any(english.commands_in(each.prose, vocabulary))
        )
        if is_apart and each.indent <= previous.indent and not is_about_blocks:
            return True
    return False


def _names_a_block(line: Line, vocabulary: Vocabulary) -> bool:
    return any(word in vocabulary.blocks for word in re.findall(r"[\w-]+", line.prose))


def choose_plan(lists: list[StepList]) -> tuple[StepList, list[StepList], list[str]]:
    """The plan, the later lists that only retell it, and notices about the lists that were passed over."""
    index = 0
    meanings = _meanings(lists[0])
    known = set(meanings)
    for later in range(1, len(lists)):
        if not _retells(lists[later], meanings, known):
            index, meanings = later, _meanings(lists[later])
            known = set(meanings)
    plan, earlier = lists[index], lists[:index]
    first_line = plan.lines[0].number
    if earlier and not _replaces(plan, earlier):
        raise InputError(
            f"lines {earlier[-1].lines[0].number} and {first_line}: there is more than one list of steps; "
            'keep one, or put "Final plan:" before the last'
        )
    notices = []
    if any(_meanings(each) != meanings[: len(each.steps)] for each in earlier):
        notices.append(
            f"The text has more than one list of steps; the one from line {first_line} is taken as the plan."
        )
    return plan, lists[index + 1 :], notices


def _meanings(steps: StepList) -> list[tuple[str, ...]]:
    return [step.meaning for step in steps.steps]


def _retells(later: StepList, plan: list[tuple[str, ...]], known: set[tuple[str, ...]]) -> bool:
    """Whether a later list repeats the plan or explains some of its steps."""
    words = later.introduction
    if later.lines[0].is_marked or english.FINAL.search(words) or any(step.unclosed for step in later.steps):
        return False
    if _meanings(later) == plan:
        return True
    says_it_ends = any(re.match(r"\W*(?:finishes|completes|ends)", remark) for remark in later.lines[-1].remarks)
    if says_it_ends and _meanings(later)[-1:] != plan[-1:]:
        return False
    is_explanation = english.EXPLAINS.search(words) or any(line.is_sentence for line in later.lines)
    is_part = len(later.steps) < len(plan) and known.issuperset(_meanings(later))
    return bool(is_explanation) and is_part and not english.UNSURE.search(words)


def _replaces(last: StepList, earlier: list[StepList]) -> bool:
    """Whether the text says that its last list is the plan."""
    words = last.introduction
    if last.lines[0].is_marked:
        return True
    if english.RIVAL.search(words):
        return False
    if english.FINAL.search(words):
        return True
    if english.UNSURE.search(words) or english.CONTINUES.match(words) or english.EXPLAINS.search(words):
        return False
    if _meanings(last) == [step.meaning for each in earlier for step in each.steps]:
        return True
    if any(english.FINAL.search(each.introduction) or each.lines[0].is_marked for each in earlier):
        return False
    were_sentences = all(line.prose or line.is_sentence for each in earlier for line in each.lines if line.steps)
    return bool(english.NAMES_A_PLAN.search(words)) or (were_sentences and bool(last.lines[0].passage))
