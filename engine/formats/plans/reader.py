"""Finding the one plan in a text: a planner's output, a typed list, JSON, or a language model's whole answer."""

import re
from itertools import islice
from typing import NamedTuple

from ...errors import InputError
from ...world.notation import fold
from ..pddl.dialect import plain
from .json_plan import looks_like_json, read_json
from .lines import Line, read_lines
from .lists import StepList, choose_plan, find_lists
from .order import check_numbers, in_order_of_time, is_timed
from .prose import ProseCheck
from .spellings import find_actions, find_moves
from .steps import Step, Vocabulary, refusal

MAX_LINES = 1_000_000
"""Not counting blank lines and those that start with `;`."""
_FINDERS = (find_actions, find_moves)
"""A plan is in one spelling: the first of these that finds a step in the text."""
_TYPOGRAPHY = str.maketrans("‐−‘’“”\r\f\v\u2028\u2029", "--''\"\"\n\n\n\n\n", "\u200b\u200c\u200d\u2060\ufeff\xad\x1a")
_LONG_COMMENTS = {"<think>": "</think>", "<thinking>": "</thinking>", "<!--": "-->", "/*": "*/"}
_LONG_COMMENT = re.compile(r"<think>|<thinking>|<!--|(?<!\S)/\*")
_WRAPPED = re.compile(r"\(\s*+([\w-]++)[\w \t-]*+\n[\w\s-]*+\)")
_MARKUP = re.compile(r"\\(?=[-_()\[\].*])|</?(?:li|ol|ul|p|b|code|pre|br)>")
"""Markdown's escapes, and the HTML tags that it may hold."""
_FILLED_LINE = re.compile(r"^[ \t]*+[^\s;].*", re.MULTILINE)


class WrittenPlan(NamedTuple):
    steps: list[Step]
    """In the order in which they are taken."""
    notices: list[str]
    simultaneous: int | None = None
    """The index of the first step that starts at the same time as the one before it."""


def read_plan(text: str, vocabulary: Vocabulary) -> WrittenPlan:
    """Raises InputError where the text cannot be read in full, or in only one way."""
    text = fold(text).replace("\r\n", "\n").translate(_TYPOGRAPHY)
    if looks_like_json(text):
        return WrittenPlan(read_json(text, vocabulary), [])
    text = _MARKUP.sub("", text)
    text = _unwrap_steps(_without_long_comments(text), vocabulary)
    if next(islice(_FILLED_LINE.finditer(text), MAX_LINES, None), None):
        raise InputError(f"the plan has more than the limit of {MAX_LINES:,} lines")
    for find in _FINDERS:
        lines = read_lines(text, vocabulary, find)
        if plan := _plan_in(lines, vocabulary):
            return plan
        first_prose = next(line.number for line in lines if not line.comment and not line.is_empty_plan)
        lines.clear()
    raise InputError(
        f"line {first_prose}: no plan was found: expected actions such as (unstack c a), or moves such as c_ ba"
    )


def _plan_in(lines: list[Line], vocabulary: Vocabulary) -> WrittenPlan | None:
    """The plan, or None if the lines hold only prose."""
    if any(line.steps for line in lines):
        return _plan_among(find_lists(lines, vocabulary), vocabulary)
    if quoted := next((line for line in lines if line.quotes), None):
        raise refusal(quoted.number, quoted.text, "has steps only inside sentences; list them, one to a line")
    prose = [line.text for line in lines if not line.comment and not line.is_empty_plan]
    if prose in ([], ["()"]) or any("the empty plan solves it" in text for text in prose):  # as FF says
        return WrittenPlan([], [])
    return None


def _plan_among(lists: list[StepList], vocabulary: Vocabulary) -> WrittenPlan:
    plan, retellings, notices = choose_plan(lists)
    check = ProseCheck(plan, vocabulary)
    check.check_before(plan)
    for each in (plan, *retellings):
        check.check_inside(each)
        check.check_after(each)
    if is_timed(plan):
        steps, simultaneous = in_order_of_time(plan)
        return WrittenPlan(steps, notices, simultaneous)
    return WrittenPlan(plan.steps, notices + check_numbers(plan, follows_a_list=plan is not lists[0]))


def _without_long_comments(text: str) -> str:
    """The text without a model's thinking and comments of several lines. The lines keep their numbers."""
    kept = []
    position = 0
    while opening := _LONG_COMMENT.search(text, position):
        closing = _LONG_COMMENTS[opening[0]]
        end = text.find(closing, opening.end())
        if end < 0:
            raise refusal(text.count("\n", 0, opening.start()) + 1, opening[0], f"is never closed by {closing}")
        kept += [text[position : opening.start()], "\n" * text.count("\n", opening.start(), end)]
        position = end + len(closing)
    return "".join([*kept, text[position:]])


def _unwrap_steps(text: str, vocabulary: Vocabulary) -> str:
    """The text with each step that runs over several lines, as PDDL allows, on its first."""

    def unwrapped(group: re.Match[str]) -> str:
        if plain(group[1]) not in vocabulary.actions:
            return group[0]
        return group[0].replace("\n", " ") + "\n" * group[0].count("\n")

    return _WRAPPED.sub(unwrapped, text)
