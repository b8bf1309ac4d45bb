"""Reading what a language model wrote: a step such as `4 + 9 = 13 (left: 10 13 13)`, or a final answer."""

import ast
import re
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from ..errors import InputError
from ..game24.notation import plain_signs, read_number
from ..game24.rules import Numbers, Operation, exact, numbers_of, operation_of, result_of

_LONGEST_LINE = 1000
_NUMBER = r"-?[0-9]{1,30}(?:\.[0-9]{1,30})?(?:/[0-9]{1,30})?"
_OPERAND = rf"\(?({_NUMBER})\)?"
_OPERATION = re.compile(rf"{_OPERAND} ?([-+*/]) ?{_OPERAND} ?(?:[=≈(]|$)")
_LEFT = re.compile(r"left:((?:\([^()]*\)|[^()])*)")
_HEDGES = re.compile(r"~|\.\.\.|…|approx\.?(?= [0-9-])")
"""Marks that a number is rounded."""
_SIGNS: dict[type, str] = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/"}


class Step(NamedTuple):
    """One line, with its numbers as the model wrote them."""

    operation: tuple[str, str, str] | None
    """None if the line does not begin with one operation on two numbers."""
    left: Sequence[str] | None
    """None if it does not say which numbers are left."""


def read_step(line: str) -> Step:
    line = " ".join(_HEDGES.sub("", plain_signs(line[:_LONGEST_LINE])).split())
    operation = None
    if (found := _OPERATION.match(line)) and _is_number(found[1]) and _is_number(found[3]):
        operation = found[1], found[2], found[3]
    left = None
    if found := _LEFT.search(line):
        words = [word.strip("()") for word in found[1].replace(",", " ").split()]
        if words and all(map(_is_number, words)):
            left = words
    return Step(operation, left)


def move_in(state: Numbers, operation: tuple[str, str, str]) -> Operation:
    """Give the move that the model means in this state. It need not be legal."""
    left, sign, right = operation
    first, second = _meant([left, right], state)
    return operation_of(first, sign, second)


def state_near(expected: Numbers, written: Sequence[str]) -> Numbers:
    """Give the state that the model wrote. A rounded decimal stands for the expected number that it rounds."""
    return numbers_of(_meant(written, expected))


def is_answer(line: str) -> bool:
    return line.lstrip().lower().startswith("answer")


def read_answer(line: str, numbers: Numbers) -> list[Operation] | None:
    """Give the moves in the expression before the first `=`. None unless it is arithmetic on exactly these numbers.

    The expression is parsed, and never run.
    """
    expression = plain_signs(line[:_LONGEST_LINE]).lower().replace("answer:", "").partition("=")[0]
    if sorted(re.findall("[0-9]+", expression)) != sorted(numbers):
        return None
    moves: list[Operation] = []
    try:
        _evaluate(ast.parse(expression.strip(), mode="eval").body, moves)
    except SyntaxError, ValueError, ZeroDivisionError, RecursionError, MemoryError:
        return None
    return moves


def _evaluate(node: ast.expr, moves: list[Operation]) -> Fraction:
    match node:
        case ast.Constant(value) if type(value) is int:
            return Fraction(value)
        case ast.BinOp(left, sign, right) if type(sign) in _SIGNS:
            moves.append(operation_of(_evaluate(left, moves), _SIGNS[type(sign)], _evaluate(right, moves)))
            return result_of(moves[-1])
    raise ValueError("not arithmetic")


def _is_number(word: str) -> bool:
    with suppress(InputError):
        read_number(word)
        return True
    return False


def _meant(written: Sequence[str], available: Numbers) -> list[Fraction]:
    """Match each written number with one that is available, exactly or by rounding. The rest stand for themselves."""
    unused = [exact(number) for number in available]
    meant = []
    for word in written:
        value = read_number(word)
        if value not in unused:
            value = next((number for number in unused if _is_rounding(word, number)), value)
        if value in unused:
            unused.remove(value)
        meant.append(value)
    return meant


def _is_rounding(word: str, number: Fraction) -> bool:
    """Say whether a decimal is a fraction, rounded or cut off: 0.67 and 0.666 both stand for 2/3."""
    places = len(word.partition(".")[2])
    if not places or "/" in word or number.denominator == 1:
        return False
    scale: int = 10**places
    written = read_number(word) * scale
    return written == int(number * scale) or abs(written - number * scale) <= Fraction(1, 2)
