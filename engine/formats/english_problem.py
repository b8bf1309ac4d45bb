"""Problems stated in English, as PlanBench's prompts state them. The last statement is the one asked."""

import re
from collections import defaultdict
from dataclasses import replace
from functools import cache, lru_cache
from typing import NamedTuple

from ..errors import InputError, UnsolvableError
from ..world.goal import Goal
from ..world.notation import check_name, fold
from ..world.problem import Problem
from ..world.state import TABLE, Block, State
from .pddl.dialect import Dialect, arm_schemas
from .wordings import either, phrase, wordings

type Facts = dict[str, list[tuple[Block, ...]]]
"""The blocks of each fact, by the fact's kind."""

_BETWEEN_FACTS = re.compile(r"[,.;]|\band\b")
_END_OF_GOAL = re.compile(r"\n\s*\n|\bmy plan\b|\bwhat is\b|\[")
_BLANK_MARKUP = str.maketrans("*`", "  ")


class Statement(NamedTuple):
    problem: Problem
    dialect: Dialect
    impossible: str | None
    """Why no plan exists. The problem's goal is then empty."""


def is_statement(text: str) -> bool:
    return _marker("start").search(text.lower().replace("*", "")) is not None


def read_statement(text: str, name: str = "") -> Statement:
    """Raises InputError unless every part of the last statement is a known fact."""
    start_text, goal_text = _last_statement(fold(text).translate(_BLANK_MARKUP))
    wording = _wording_of(start_text)
    start_facts, goal_facts = _read_facts(start_text, wording), _read_facts(goal_text, wording)
    start, held = _start(start_facts)
    if not any(goal_facts.values()):
        raise InputError("the last statement has an empty goal")
    if goal_facts["holding"]:
        raise InputError("a goal that holds a block can be read only from PDDL")
    names = wordings()["wordings"][wording]["actions"]
    pick_up, put_down, stack, unstack = arm_schemas(names["pick_up"], names["put_down"])
    schemas = (pick_up, put_down, replace(stack, name=names["stack"]), replace(unstack, name=names["unstack"]))
    dialect = Dialect(schemas, from_domain=True, held_at_start=held, arm_ends_empty=bool(goal_facts["arm_empty"]))
    if unknown := {*blocks for facts in goal_facts.values() for blocks in facts} - {*tower for tower in start}:
        raise InputError(f"the goal names block {min(unknown)}, which is not in the start")
    try:
        goal = Goal.from_conditions(_supports(goal_facts), [block for (block,) in goal_facts["clear"]])
    except UnsolvableError as error:
        return Statement(Problem(start, Goal(()), name), dialect, str(error))
    return Statement(Problem(start, goal, name), dialect, None)


@cache
def _marker(part: str) -> re.Pattern[str]:
    """The words that begin the start or the goal, wherever the lines are wrapped."""
    return re.compile(either(wordings()["statement"][part]).replace(" ", r"\s+") + r"[\s,.:]*")


def _last_statement(text: str) -> tuple[str, str]:
    *earlier, statement = _marker("start").split(text)
    if not earlier:
        raise InputError('there is no statement that begins "As initial conditions I have that"')
    if other := phrase("statement", "other_tasks").search(statement):
        raise InputError(f"the statement says {other[0]!r}, so it asks for something other than a plan from the start")
    parts = _marker("goal").split(statement)
    if len(parts) != 2:
        raise InputError('the last statement needs one goal, after "My goal is to have that"')
    goal, *rest = _END_OF_GOAL.split(parts[1], maxsplit=1)
    next_clause = _BETWEEN_FACTS.split("".join(rest).lstrip().removeprefix("and "), maxsplit=1)[0]
    if any(_read_fact(_tidy(next_clause), wording) for wording in wordings()["wordings"]):
        raise InputError("a blank line divides the goal; keep its facts together")
    return parts[0], goal


def _tidy(clause: str) -> str:
    return " ".join(clause.split()).removeprefix("- ")


def _clauses(text: str) -> list[str]:
    return [tidied for clause in _BETWEEN_FACTS.split(text) if (tidied := _tidy(clause))]


def _wording_of(start_text: str) -> str:
    for first in _clauses(start_text)[:1]:
        for wording in wordings()["wordings"]:
            if _read_fact(first, wording):
                return str(wording)
        raise _unknown_fact(first)
    raise InputError("the start has no blocks")


def _unknown_fact(clause: str) -> InputError:
    return InputError(f"{clause[:60]!r} is not a fact of Blocksworld, such as 'the red block is on the table'")


@cache
def _fact_patterns(wording: str) -> list[tuple[str, re.Pattern[str]]]:
    noun = either(wordings()["names"]["nouns"])
    name = rf"(?:the )?(?:{noun} )?([\w-]+)(?: {noun})?"
    patterns = []
    for kind, templates in wordings()["wordings"][wording]["facts"].items():
        patterns += [(kind, re.compile(each.replace("X", name).replace("Y", name))) for each in templates]
    return patterns


@lru_cache(maxsize=4096)
def _read_fact(clause: str, wording: str) -> tuple[str, tuple[Block, ...]] | None:
    for kind, pattern in _fact_patterns(wording):
        if fact := pattern.fullmatch(clause):
            return kind, tuple(check_name(name, "the statement") for name in fact.groups())
    return None


def _read_facts(text: str, wording: str) -> Facts:
    facts: Facts = defaultdict(list)
    for clause in _clauses(text):
        fact = _read_fact(clause, wording)
        if fact is None:
            raise _unknown_fact(clause)
        facts[fact[0]].append(fact[1])
    return facts


def _supports(facts: Facts) -> list[tuple[Block, Block | None]]:
    on_blocks = [(block, support) for block, support in facts["on"]]
    return [*on_blocks, *((block, TABLE) for (block,) in facts["on_table"] + facts["holding"])]


def _start(facts: Facts) -> tuple[State, Block | None]:
    """The towers, with a held block on the table, and that block."""
    held = [block for (block,) in facts["holding"]]
    if len(held) + bool(facts["arm_empty"]) > 1:
        raise InputError("the start says more than one thing about the hand")
    try:
        placed = Goal.from_conditions(_supports(facts), [*held, *(block for (block,) in facts["clear"])])
    except UnsolvableError as error:
        raise InputError(str(error).replace("the goal", "the start").replace(" wants ", " calls ")) from None
    if placed.floating:
        raise InputError(f"the start does not say where {min(placed.floating)} is")
    return placed.towers, next(iter(held), None)
