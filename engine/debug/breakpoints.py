"""Conditions to run until. They are parsed into comparisons, and never evaluated as code."""

import math
import operator
import re
from collections.abc import Callable
from typing import NamedTuple

from ..errors import InputError
from ..formats.notation import read_problem, write_problem
from ..search.events import Phase, Started
from ..search.tree import Node
from ..world.problem import Problem
from ..world.state import State
from .mistakes import Kind
from .review import Review

SYNTAX = (
    "step 40, depth 5, state ac;b, mistake (or mistake policy, value, prune or world), replan, end, "
    "or comparisons such as: value < true - 2 and depth > 3. Fields: depth, value, true, error, p, rank, n, q."
)
_LONGEST = 10_000
_RELATIONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "!=": operator.ne}
_RELATIONS |= {"=": operator.eq, "==": operator.eq, "≤": operator.le, "≥": operator.ge, "≠": operator.ne}
_RELATION = re.compile("|".join(sorted(_RELATIONS, key=len, reverse=True)))
_TERM = re.compile(r"\s*([+-]?)\s*([a-z]+|\d+\.?\d*|\.\d+)\s*")


class Hit(NamedTuple):
    node: Node
    sentence: str
    """Empty where the step's own sentence and cursor say it all."""


Breakpoint = Callable[[Review, int], Hit | None]
"""Tests the event at a time."""
Figure = Callable[[Review, Node, int], float]
"""NaN where a node does not have it yet."""


def _value(review: Review, node: Node, when: int) -> float:
    return node.value if node.valued_at <= when else math.nan


def _true(review: Review, node: Node, when: int) -> float:
    distance = review.truth.distance(node.state)
    return math.inf if distance is None else math.nan if distance.exact is None else distance.exact


def _q(review: Review, node: Node, when: int) -> float:
    visits, total = node.statistics_at(when)
    return total / visits if visits else math.nan


_FIELDS: dict[str, Figure] = {
    "depth": lambda _, node, __: node.depth,
    "value": _value,
    "true": _true,
    "error": lambda *about: abs(_value(*about) - _true(*about)),
    "p": lambda _, node, __: node.prior if node.parent and node.parent.priors else math.nan,
    "rank": lambda _, node, __: node.rank + 1 if node.parent else math.nan,
    "n": lambda _, node, when: node.statistics_at(when)[0],
    "q": _q,
}
_FIELDS |= {"g": _FIELDS["depth"], "h": _value, "prior": _FIELDS["p"], "visits": _FIELDS["n"]}


def parse_breakpoint(text: str, problem: Problem) -> Breakpoint:
    if len(text) > _LONGEST:
        raise InputError(f"a condition has at most {_LONGEST:,} characters")
    text = " ".join(text.lower().split())
    word, _, rest = text.partition(" ")
    if word == "state":
        matches = state_pattern(rest, problem)
        return _on_nodes(lambda _, node, __: matches(node.state), f"Reached state {rest}.")
    if word == "mistake":
        return _mistake(rest)
    if word == "step" and re.fullmatch(r"\d{1,12}", number := rest.lstrip(">= ")):
        return _step(int(number) + (rest.startswith(">") and "=" not in rest))
    if text in ("replan", "end"):
        return _replan if text == "replan" else _end
    comparison = f"depth >= {rest}" if word == "depth" and rest.isdecimal() else text
    clauses = [[_comparison(part) for part in clause.split(" and ")] for clause in comparison.split(" or ")]
    return _on_nodes(
        lambda *about: any(all(test(*about) for test in clause) for clause in clauses), f"Here {comparison}."
    )


def state_pattern(text: str, problem: Problem) -> Callable[[State], bool]:
    """A whole state, or part of one, written like a goal."""
    if not text.strip():
        raise InputError("give a state, such as ac;b, or part of one, such as *ab")
    try:
        return read_problem(write_problem(problem)[0], text).is_goal
    except InputError as error:
        raise InputError(str(error).replace("the goal", "that state").replace("the start", "the problem")) from None


def _comparison(text: str) -> Callable[[Review, Node, int], bool]:
    relations = _RELATION.findall(text)
    if len(relations) != 1:
        raise InputError(f"{text[:40]!r} is not a condition; a comparison has one of <, <=, =, !=, >= and >")
    (left, right), holds = map(_sum, _RELATION.split(text)), _RELATIONS[relations[0]]

    def test(review: Review, node: Node, when: int) -> bool:
        sides = left(review, node, when), right(review, node, when)
        return not any(map(math.isnan, sides)) and bool(holds(*sides))

    return test


def _sum(text: str) -> Figure:
    constant, fields, position = 0.0, [], 0
    while position < len(text) or not position:
        term = _TERM.match(text, position)
        if term is None or (position and not term[1]):
            raise InputError(f"expected fields and numbers joined by + or -, not {text.strip()[:40]!r}")
        sign, position = -1 if term[1] == "-" else 1, term.end()
        if term[2] in _FIELDS:
            fields.append((sign, _FIELDS[term[2]]))
        elif term[2].isalpha():
            raise InputError(f"a node has no field named {term[2][:20]!r}; it has {', '.join(_FIELDS)}")
        else:
            constant += sign * float(term[2])
    return lambda review, node, when: constant + sum(sign * field(review, node, when) for sign, field in fields)


def _on_nodes(test: Callable[[Review, Node, int], bool], sentence: str) -> Breakpoint:
    def check(review: Review, when: int) -> Hit | None:
        nodes = (*review.run.timeline.events[when].touched(when), *review.run.tree.born_at(when))
        return next((Hit(node, sentence) for node in nodes if test(review, node, when)), None)

    return check


def _mistake(kind: str) -> Breakpoint:
    if kind and kind not in list(Kind):
        raise InputError(f"there is no mistake of kind {kind[:20]!r}; the kinds are {', '.join(Kind)}")

    def check(review: Review, when: int) -> Hit | None:
        may_have = when >= review.read or review.between(when, when + 1)
        found = [each for each in review.at(when) if kind in ("", each.kind)] if may_have else []
        return Hit(found[0].node, "! " + " ".join(each.sentence for each in found)) if found else None

    return check


def _step(number: int) -> Breakpoint:
    def check(review: Review, when: int) -> Hit | None:
        timeline = review.run.timeline
        return Hit(timeline.events[when].node, "") if timeline.step_at(when) >= number else None

    return check


def _replan(review: Review, when: int) -> Hit | None:
    event = review.run.timeline.events[when]
    return Hit(event.node, "") if isinstance(event, Started) and event.executed else None


def _end(review: Review, when: int) -> Hit | None:
    event = review.run.timeline.events[when]
    return Hit(event.node, "") if event.phase is Phase.END else None


ANY_MISTAKE = _mistake("")
