"""Finding the plan in an answer that gives its steps in words.

Where the layout leaves a choice, every reading is kept. The answer gets a verdict only if they all agree.
"""

import re
from dataclasses import dataclass, field
from itertools import product
from math import prod
from typing import NamedTuple

from ..pddl.dialect import Place
from . import english
from .outline import Item, Row, items_of, only_rules_out_a_step
from .phrases import PhraseReader
from .steps import Step, WrittenPlan, refusal, unreadable_step

type Readings = list[list[Step]]
"""The ways to read a part of the answer, the likeliest first."""

_MOST_READINGS = 64
_MOST_LISTS = 1000
_DEEPEST = 8
_SECTION = re.compile(
    r"\b(?:plan|solution|answer|initial|current state|goal|verif\w+|analy\w+|understand\w*|attempt|option|approach)\b"
)
_PART_OF_A_PLAN = re.compile(r"\bsub-?goal|\bgoal \d|\b(?:achieve|complete|finish|reach) the\b")
_FAULTY = re.compile(
    r"\b(?:wrong|incorrect|mistake|error|oops|wait|scratch that|(?:not|n't) (?:work|right|correct|achieve)|instead"
    r"|(?:try|start) (?:again|over)|re-?(?:think|consider|vise|do|plan|start|evaluate)\w*|apolog\w+)\b"
)
_TAKES_BACK = re.compile(
    r"\b(?:oops|wait[,.!]|scratch that|skip this|(?:this|that)(?: step)?(?: i|')s (?:wrong|incorrect))"
)
_OFFERS_ANOTHER = re.compile(r"\b(?:alternative\w*|another|option|example|either|rejected|plan [a-c1-3])\b|^or\b")
_DISOWNS = re.compile(
    r"\b(?:(?:wrong|incorrect|invalid|rejected) (?:plan|sequence)|rejected|discarded|that does(?: not|n't) work):?$"
)
_RECANTS = re.compile(r"^actually\b.*\b(?:step \d|wrong)|\b(?:ignore|disregard) (?:the|that|this|my) (?:\w+ )?plan")
_THE_REST = re.compile(r"\b(?:rest|remaining|continu\w+|further|additional|more|next)\b")
_MAY_CORRECT = re.compile(r"step|oops|scratch|correction|meant|second thought|revers|repeat|undo|twice")


@dataclass(slots=True)
class _List:
    before: list[Row]
    """The rows without steps since the list before."""
    first: Row
    last: Row
    parts: list[tuple[Row, Readings]] = field(default_factory=list)
    out_of_order: Row | None = None

    @property
    def steps(self) -> list[Step]:
        return [*readings[0] for _, readings in self.parts]

    @property
    def is_prose(self) -> bool:
        return all(row.is_sentence and row.count is None for row, _ in self.parts)

    @property
    def is_marked(self) -> bool:
        return _opens_plan(self.first.mark)

    @property
    def introduction(self) -> str:
        """The last sentence before the first step, with the title above it."""
        rows = self.before[-1:]
        if len(self.before) > 1 and self.before[-2].is_title and self.before[-2].is_heading:
            rows = self.before[-2:]
        sentences = [re.split(r"[.!?] (?=\w)", row.text[-400:])[-1] for row in rows]
        opening, colon, _ = self.first.text[:200].partition(":")
        if colon and not self.first.style and not any(step.said[:8] in opening for step in self.first.steps[:1]):
            sentences.append(opening)
        return " ".join(sentences)

    def readings(self) -> Readings:
        return _joined([readings for _, readings in self.parts], self.first)


def _opens_plan(mark: str) -> bool:
    return mark not in ("", "```") and "end" not in mark and "/" not in mark


def _joined(parts: list[Readings], place: Row) -> Readings:
    if prod(len(readings) for readings in parts) > _MOST_READINGS:
        return [[unreadable_step(place.text, place.number)]]
    return [[*steps for steps in choice] for choice in product(*parts)]


def plan_in_words(rows: list[Row], phrases: PhraseReader) -> WrittenPlan | None:
    lists, after = _find_lists(rows, phrases)
    # A list in which no step names a block only repeats the rules.
    lists = [each for each in lists if not _states_rules(each)] or [
        each for each in lists if each.first.style or not each.is_prose
    ][-1:]
    if not lists:
        return None
    if len(lists) > _MOST_LISTS:
        raise refusal(lists[-1].first.number, lists[-1].first.text, f"follows over {_MOST_LISTS:,} lists of steps")
    chosen, readings = lists[0], lists[0].readings()
    notices = []
    for later in lists[1:]:
        new = _with_list(chosen, readings[: _MOST_READINGS + 1], later)
        if new is None:
            continue
        if not _begins_with(new[0], readings[0]):
            line = later.first.number
            notices = [f"The text has more than one list of steps; the one from line {line} is taken as the plan."]
        chosen, readings = later, new
    if len(readings) > _MOST_READINGS:
        raise refusal(chosen.first.number, chosen.first.text, 'begins one list of many; put "Final plan:" before one')
    if row := chosen.out_of_order:
        raise refusal(row.number, row.text, "is numbered out of order; keep one list, with rising numbers")
    if _DISOWNS.search(chosen.introduction):
        raise refusal(chosen.first.number, chosen.introduction, "comes before the steps, so they may not be the plan")
    later_rows = [*each.before for each in lists if each.first.number > chosen.last.number]
    _check_corrections(later_rows + after)
    _check_ending(after, phrases)
    return WrittenPlan(readings[0], notices, rivals=tuple(readings[1:]))


def _is_general(step: Step) -> bool:
    return step.deed is None or step.deed.is_vague or step.deed.block in ("x", "y")


def _states_rules(steps: _List) -> bool:
    return all(map(_is_general, steps.steps)) and any(step.deed for step in steps.steps)


def _check_corrections(rows: list[Row]) -> None:
    for row in rows:
        corrects = _MAY_CORRECT.search(row.text) and english.CORRECTS.search(row.text)
        if (corrects or _RECANTS.search(row.text)) and not english.OFFERS.match(row.text):
            raise refusal(row.number, row.text, "may change the plan; write the whole plan as it should be")


def _check_ending(rows: list[Row], phrases: PhraseReader) -> None:
    """Refuse words after the last list that may be more steps, or a last plan, and could not be read."""
    follows_final_title = is_explanation = False
    for row in rows:
        is_explanation = is_explanation or bool(english.EXPLAINS.search(row.text)) or row.text.startswith("first")
        may_be_a_step = not row.is_title and not _is_note(row, phrases) and phrases.names_a_block(row.text)
        goes_on = not is_explanation and re.match(r"(?:then|next|finally|lastly|after that)\b", row.text)
        if may_be_a_step and (goes_on or (follows_final_title and row.count is not None)):
            raise refusal(row.number, row.text, "may be a step, but cannot be read as one")
        follows_final_title = row.is_title and bool(english.FINAL.search(row.text)) and "summar" not in row.text


def _is_section(item: Item) -> bool:
    head = item.head
    if head.count is None or head.steps or not (item.body or ":" in head.text):
        return False
    return _SECTION.search(head.text[:60].partition(":")[0]) is not None and not _PART_OF_A_PLAN.search(head.text)


def _outer_items(rows: list[Row], depth: int = 0) -> list[Item]:
    """The items, with sections such as "2. The plan" opened up, so that the lists in them stay apart."""
    items = []
    for item in items_of(rows):
        head = item.head
        if depth < _DEEPEST and _is_section(item):
            head.style, head.count, head.is_heading = "", None, True
            items += [Item(head, []), *_outer_items(item.body, depth + 1)]
        else:
            items.append(item)
    return items


def _find_lists(rows: list[Row], phrases: PhraseReader) -> tuple[list[_List], list[Row]]:
    """The lists of steps, and the rows after the last."""
    lists: list[_List] = []
    gap: list[Row] = []
    is_cut_off = False  # by a mark such as [PLAN END], since the last step
    for item in _outer_items(rows):
        head = item.head
        readings = _read_item(item, phrases)
        is_cut_off = is_cut_off or head.mark not in ("", "```")
        goes_on = bool(lists) and not is_cut_off and _goes_on(lists[-1], gap, head)
        if goes_on and not gap and _spells_again(head, lists[-1].last):
            continue
        if not any(readings):
            is_in_list = goes_on and not (gap and head.count is None) and not _is_note(head, phrases)
            if not is_in_list:
                gap += [head, *item.body] if head.is_title else [head]
                continue
            readings = [[unreadable_step(head.text, head.number)]]
        if not goes_on:
            openings = _unread_openings(gap, head, phrases)
            first_line = openings[0][0].number if openings else head.number + 1
            lists.append(_List([row for row in gap if row.number < first_line], head, head, openings))
        elif head.count is not None and (lists[-1].last.count or 0) >= head.count > 1:
            lists[-1].out_of_order = lists[-1].out_of_order or head
        lists[-1].parts.append((head, readings))
        lists[-1].last = head
        gap, is_cut_off = [], False
    return lists, gap


def _spells_again(row: Row, before: Row) -> bool:
    """Whether a row only gives as an action the step that the line above gave in words, or the reverse."""
    if row.count is not None or row.follows_blank or len(row.steps) != 1 or len(before.steps) != 1:
        return False
    step, earlier = row.steps[0], before.steps[0]
    return step.said.endswith(")") != earlier.said.endswith(")") and _says_again(step, earlier)


def _unread_openings(gap: list[Row], first: Row, phrases: PhraseReader) -> list[tuple[Row, Readings]]:
    """The earlier items of a list whose first step that could be read is not its first."""
    earlier = []
    for row in reversed(gap):
        is_numbered_before = (first.count or 0) > 1 and row.style == first.style and row.count is not None
        touches = row is gap[-1] and not (first.follows_blank or first.mark or row.is_title)
        if not is_numbered_before and not (touches and row.style == first.style):
            break
        if not _is_note(row, phrases, is_opening=True):
            earlier.append((row, [[unreadable_step(row.text, row.number)]]))
        if row.count == 1:
            break
    return earlier[::-1]


def _is_note(row: Row, phrases: PhraseReader, is_opening: bool = False) -> bool:
    """Whether a row among the steps is surely none of them."""
    text = row.text
    if row.is_note or english.ENDS.match(text) or only_rules_out_a_step(row, phrases):
        return True
    if phrases.grammar.verb.match(text) and not re.match(r"stack \d|stacks?\b ?(?::|is|of|now)", text):
        return False
    if english.STATES.search(text) or re.search(r"\b(?:goal|already|no action|nothing|remain|leave|keep)\b", text):
        return True
    if row.style:
        return is_opening and not phrases.names_a_block(text)
    is_terse = len(text.split()) <= 14 and not english.HAS_A_SUBJECT.match(text) and not row.is_title
    return not (phrases.names_a_block(text) and (is_terse or english.CONTINUES.match(text)))


def _goes_on(current: _List, gap: list[Row], row: Row) -> bool:
    """Whether a row belongs to the list before it."""
    last = current.last
    if row.count is not None and last.count is not None and row.style == last.style:
        is_all_ones = row.count == last.count == 1 and not gap
        return row.count > last.count or is_all_ones or (row.count > 1 and not gap)
    if row.style != last.style or row.mark or row.is_sentence != last.is_sentence:
        is_paragraphs = not row.style and not last.style and not row.mark
        if not (is_paragraphs and (not row.follows_blank or english.CONTINUES.match(row.text))):
            return False
    if re.match(r"first\b", row.text) or (":" in row.text and english.FINAL.search(row.text.partition(":")[0])):
        return False
    if not row.steps and row.follows_blank and not row.style:
        return bool(english.CONTINUES.match(row.text))
    return not any(
        each.is_title or each.mark or _FAULTY.search(each.text) or _OFFERS_ANOTHER.search(each.text)
        for each in gap[-8:]
        if not each.is_note
    )


def _read_item(item: Item, phrases: PhraseReader, depth: int = 0) -> Readings:
    head = item.head
    if head.is_note and not (head.text.startswith(("explanation", "reasoning")) and not head.style and not depth):
        return [[]]
    parts = []
    if depth < _DEEPEST and any(row.steps for row in item.body):
        inner_items = items_of(item.body)
        styles = {(inner.head.style, inner.head.indent) for inner in inner_items if inner.head.steps}
        for inner in inner_items:
            row = inner.head
            if head.steps and row.is_sentence:
                continue
            part = _read_item(inner, phrases, depth + 1)
            is_among_steps = not head.steps and (row.style, row.indent) in styles
            if is_among_steps and not any(part) and phrases.names_a_block(row.text) and not _is_note(row, phrases):
                part = [[unreadable_step(row.text, row.number)]]
            parts.append(part)
    inner_readings = _joined(parts, head)
    readings = _with_inner([head.steps], [head.glosses])
    readings = _with_inner(readings, inner_readings)
    is_withdrawn = head.is_withdrawn or any(_TAKES_BACK.search(row.text) for row in item.body if not row.is_note)
    if is_withdrawn and any(readings):
        return [*readings, []]
    return readings


def _with_inner(outer: Readings, inner: Readings) -> Readings:
    """The readings of a row's own steps, together with those in its remarks or under it."""
    if not any(inner):
        return outer
    if not any(outer):
        return inner
    own, under = outer[0], inner[0]
    if all(any(_says_again(step, each) for each in own[:20]) for step in under):
        return outer
    is_spelled_out = all(any(_says_again(step, each) for each in under[:20]) for step in own)
    if is_spelled_out:
        return inner
    return [*outer, own + under, *inner]


def _says_again(step: Step, other: Step) -> bool:
    """Whether the first step may be the second in other words."""
    said, deed = step.deed, other.deed
    if said is None or deed is None:
        return said is None and deed is not None
    if said.is_vague:
        return True
    if said.block != deed.block or said.target != deed.target:
        return False
    if deed.source is None and deed.target is not Place.ARM:  # a whole move says less than the arm's steps
        return said.source is None
    return said.source in (None, deed.source) or deed.source is None or deed.source is Place.ARM


def _begins_with(steps: list[Step], start: list[Step]) -> bool:
    return len(steps) >= len(start) and all(map(_says_again, start, steps, strict=False))


def _is_part_of(part: list[Step], whole: list[Step]) -> bool:
    remaining = iter(whole)
    return all(any(_says_again(step, each) for each in remaining) for step in part)


def _is_sketch(steps: list[Step]) -> bool:
    """Whether the list speaks of whole moves, or only of where blocks go."""
    return all(step.deed is None or step.deed.target is not Place.ARM for step in steps) or any(
        step.deed and step.deed.source is None and step.deed.target is not Place.ARM for step in steps
    )


def _alternates(steps: list[Step]) -> bool:
    """Whether the arm lifts and puts down in turn, as it does in a whole plan."""
    lifts = [step.deed is not None and step.deed.target is Place.ARM for step in steps]
    return all(lifts[::2]) and not any(lifts[1::2])


def _with_list(current: _List, readings: Readings, later: _List) -> Readings | None:
    """The readings of the plan once a later list is taken in, or None if that list only retells it."""
    plan, steps, new = readings[0], later.steps, later.readings()
    if any(len(steps) == len(reading) and _begins_with(reading, steps) for reading in readings):
        is_plainer = len(new) <= len(readings) and not _is_sketch(steps) and not any(map(_is_general, steps))
        return new if is_plainer else None
    signs = _signs_before(later)
    first_count = later.first.count or 0
    if first_count > 1:  # the list goes back to one of the earlier steps, or goes on from them
        if _is_part_of(steps, plan) and not signs.corrects:
            return None
        kept = [*each[0] for row, each in current.parts if (row.count or 0) < first_count]
        return [*(kept + reading for reading in new), plan + steps, *readings]
    if later.is_marked:
        return new
    if _retells(later, signs, plan):
        return None
    if _replaces(later, signs, current):
        return new
    if signs.goes_on and not (signs.corrects or signs.offers_another or later.is_prose):
        return _joined([readings, new], later.first)
    return [*new, *readings, plan + steps]


class _Signs(NamedTuple):
    """What the words before a list say about it."""

    offers_another: bool
    is_final: bool
    corrects: bool
    explains: bool
    goes_on: bool
    names_a_plan: bool


def _signs_before(later: _List) -> _Signs:
    words = later.introduction
    between = " ".join(row.text[-400:] for row in later.before[-6:] if not row.is_note)
    offers_another = bool(_OFFERS_ANOTHER.search(words)) and not re.search(r"\b(?:final|correct\w*)\b", words)
    explains = bool(english.EXPLAINS.search(words))
    is_the_rest = bool(_THE_REST.search(words))
    names_a_plan = bool(english.NAMES_A_PLAN.search(words)) and not english.UNSURE.search(words)
    begins_like_more = english.CONTINUES.match(words) or english.CONTINUES.match(later.first.text)
    return _Signs(
        offers_another=offers_another,
        is_final=bool(english.FINAL.search(words)) and not offers_another,
        corrects=bool(_FAULTY.search(between)) and not offers_another,
        explains=explains or "summar" in words,
        goes_on=(is_the_rest or (bool(begins_like_more) and not names_a_plan)) and not explains,
        names_a_plan=names_a_plan and not offers_another and not is_the_rest,
    )


def _retells(later: _List, signs: _Signs, plan: list[Step]) -> bool:
    """Whether a later list only explains the plan, or some of its steps."""
    steps = later.steps
    if not (signs.explains or later.is_prose) or signs.corrects or signs.goes_on:
        return False
    if _is_sketch(steps) and not _is_sketch(plan):
        return True
    is_restated = signs.is_final and signs.names_a_plan and not later.is_prose and _alternates(steps)
    return _is_part_of(steps, plan) and not is_restated


def _replaces(later: _List, signs: _Signs, current: _List) -> bool:
    """Whether the text puts a later list in the place of the one before it."""
    if later.is_prose or signs.offers_another:
        return False
    if signs.is_final:
        return True
    if signs.goes_on:
        return False
    if signs.corrects and (signs.names_a_plan or _begins_with(later.steps, current.steps[:1])):
        return True
    if current.is_marked or english.FINAL.search(current.introduction):
        return False
    is_filled_in = not _alternates(current.steps) and _is_part_of(current.steps, later.steps)
    return signs.names_a_plan or current.is_prose or _is_sketch(current.steps) or is_filled_in
