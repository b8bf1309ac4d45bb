"""Finding the one plan in a text: a planner's output, a typed list, JSON, or a language model's whole answer."""

import re
from itertools import islice

from ...errors import InputError
from ...world.notation import fold
from ..pddl.dialect import plain
from ..wordings import wordings
from . import english
from .json_plan import looks_like_json, read_json
from .lines import Line, read_lines
from .lists import StepList, choose_plan, find_lists
from .order import check_numbers, in_order_of_time, is_timed
from .outline import Row, read_rows
from .phrases import PhraseReader
from .prose import ProseCheck
from .spellings import find_actions, find_moves
from .steps import NoPlanError, NoStepsError, Step, Vocabulary, WrittenPlan, refusal
from .worded import plan_in_words

MAX_LINES = 1_000_000
"""Not counting blank lines and those that start with `;`."""
MAX_WORDED = 1_000_000
"""The characters in a plan in words."""
_FINDERS = (find_actions, find_moves)
"""A plan is in one spelling: the first of these that finds a step in the text."""
_TYPOGRAPHY = str.maketrans("‐−‘’“”\r\f\v\u2028\u2029", "--''\"\"\n\n\n\n\n", "\u200b\u200c\u200d\u2060\ufeff\xad\x1a")
_LONG_COMMENTS = {"<think>": "</think>", "<thinking>": "</thinking>", "<!--": "-->", "/*": "*/"}
_LONG_COMMENT = re.compile(r"<think>|<thinking>|<!--|(?<!\S)/\*")
_WRAPPED = re.compile(r"\(\s*+([\w-]++)[\w \t-]*+\n[\w\s-]*+\)")
_MARKUP = re.compile(r"\\(?=[-_()\[\].*])|</?(?:li|ol|ul|p|b|code|pre|br)>|\x1b\[[\d;]*m")
"""Markdown's escapes, the HTML tags that it may hold, and a terminal's colours."""
_FILLED_LINE = re.compile(r"^[ \t]*+[^\s;].*", re.MULTILINE)


def read_plan(text: str, vocabulary: Vocabulary) -> WrittenPlan:
    """Raises InputError where the text cannot be read in full, or in only one way."""
    text = fold(text).replace("\r\n", "\n").translate(_TYPOGRAPHY)
    if looks_like_json(text):
        return WrittenPlan(read_json(text, vocabulary), [])
    text = _without_long_comments(_MARKUP.sub("", text))
    if text.count("\n") >= MAX_LINES and next(islice(_FILLED_LINE.finditer(text), MAX_LINES, None), None):
        raise InputError(f"the plan has more than the limit of {MAX_LINES:,} lines")
    phrases = PhraseReader(vocabulary)
    if vocabulary.is_english and len(text) <= MAX_WORDED:
        text = _before_another_problem(text)
        rows = read_rows(text, phrases)
        is_a_list_of_calls = any(row.style for row in rows) and not _count_in_brackets(rows)
        if (_count_in_words(rows) or is_a_list_of_calls) and (plan := _read_words(rows, phrases)):
            return plan
    try:
        return _read_actions(text, vocabulary)
    except InputError as error:
        if len(text) > MAX_WORDED:
            raise
        rows = read_rows(text, phrases)
        # A list of actions with a stray step in words stays refused.
        is_in_words = _count_in_words(rows) >= max(1, _count_in_brackets(rows))
        is_in_calls = vocabulary.is_english and not _count_in_brackets(rows) and '":' not in text
        if (is_in_words or is_in_calls) and (plan := _read_words(rows, phrases)):
            return plan
        if isinstance(error, NoPlanError) and any(_may_be_a_step(row, phrases) for row in rows):
            raise NoStepsError(str(error)) from None
        raise


def _count_in_words(rows: list[Row]) -> int:
    return sum(step.deed.is_in_words for row in rows for step in row.steps if step.deed)


def _count_in_brackets(rows: list[Row]) -> int:
    """How many steps are written as in PDDL. One such as `(feast a from b)` shows that none of them is."""
    bracketed = [step for row in rows for step in row.steps if step.said.startswith("(")]
    return 0 if _any_in_words(bracketed) else len(bracketed)


def _any_in_words(steps: list[Step]) -> bool:
    return any(step.deed and step.deed.is_in_words for step in steps)


def _may_be_a_step(row: Row, phrases: PhraseReader) -> bool:
    """Whether a row that names a block does more than describe a state."""
    if not phrases.names_a_block(row.text):
        return not row.text.isascii() or row.count is not None
    return bool(phrases.grammar.mention.search(row.text) or not english.STATES.search(row.text))


def _before_another_problem(text: str) -> str:
    """A model that continues its prompt may close its plan, and go on to make up the next problem."""
    answer, statement, _ = text.partition("[statement]")
    return answer if statement and "[plan end]" in answer and "[plan]" not in answer else text


def _read_words(rows: list[Row], phrases: PhraseReader) -> WrittenPlan | None:
    plan = plan_in_words(rows, phrases)
    if plan and phrases.used_names.intersection(wordings()["names"]["colours"]):
        plan.notices.append("Colours are read as in PlanBench: red is a, blue is b, orange is c, and so on.")
    return plan


def _read_actions(text: str, vocabulary: Vocabulary) -> WrittenPlan:
    text = _unwrap_steps(text, vocabulary)
    for find in _FINDERS:
        lines = read_lines(text, vocabulary, find)
        if plan := _plan_in(lines, vocabulary):
            return plan
        first_prose = next(line.number for line in lines if not line.comment and not line.is_empty_plan)
        lines.clear()
    raise NoPlanError(
        f"line {first_prose}: no plan was found: expected steps such as (unstack c a), "
        '"unstack c from a", or moves such as c_ ba'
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
    if "</think>" in text and "<think>" not in text:  # the chat template opened the thinking
        text = f"<think>{text}"
    kept = []
    position = 0
    while opening := _LONG_COMMENT.search(text, position):
        closing = _LONG_COMMENTS[opening[0]]
        end = text.find(closing, opening.end())
        if end < 0:
            error = refusal(text.count("\n", 0, opening.start()) + 1, opening[0], f"is never closed by {closing}")
            if "think" in closing and not text[: opening.start()].strip():  # the model never began its answer
                raise NoPlanError(str(error))
            raise error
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
