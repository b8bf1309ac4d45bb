"""Reading and writing the Game of 24's numbers, such as `4 9 10 13`, and its moves, such as `13-9` or `8/(1/3)`."""

import re
from fractions import Fraction

from ..errors import InputError
from .rules import Numbers, Operation, numbers_of, operation_of

_DIGITS = "[0-9]{1,200}"
_WHOLE_OR_DECIMAL = rf"-?{_DIGITS}(?:\.{_DIGITS})?"
_NUMBER = rf"{_WHOLE_OR_DECIMAL}(?:/{_DIGITS})?"
_BRACKETED = rf"\( ?{_NUMBER} ?\)"
_RESULT = rf"(?: ?= ?{_NUMBER})?(?: ?\(left:[^()]*\))?"
_END = r"(?:[ ,;]+|$)"
_MOVE_SHAPES = (
    # With spaces around the sign, a fraction needs no brackets: 8 / 1/3.
    re.compile(rf"({_NUMBER}|{_BRACKETED}) ([-+*/]) ({_NUMBER}|{_BRACKETED}){_RESULT}{_END}"),
    re.compile(rf"({_WHOLE_OR_DECIMAL}|{_BRACKETED}) ?([-+*/]) ?({_WHOLE_OR_DECIMAL}|{_BRACKETED}){_RESULT}{_END}"),
)
_PLAIN_SIGNS = str.maketrans("\N{MINUS SIGN}\N{EN DASH}\N{MULTIPLICATION SIGN}\N{DIVISION SIGN}", "--*/")


def plain_signs(text: str) -> str:
    """Replace typeset signs by those of the keyboard."""
    return text.translate(_PLAIN_SIGNS)


def read_number(text: str) -> Fraction:
    """Read a whole number, a decimal or a fraction, exactly."""
    text = plain_signs(text).strip("() ")
    top, _, bottom = text.partition("/")
    if not re.fullmatch(_NUMBER, text) or int(bottom or 1) == 0:
        raise InputError(f"{text[:20]!r} is not a number such as 9, -2 or 8/3")
    return Fraction(top) / int(bottom or 1)


def read_numbers(text: str) -> Numbers:
    """Read numbers that are parted by spaces or commas. They may be written as a list."""
    words = re.findall(r"""[^\s,'"()\[\]]+""", text)
    return numbers_of(map(read_number, words))


def read_moves(text: str) -> list[Operation]:
    """Read moves such as `13-9 10-4 4*6`. A result, as in `13 - 9 = 4`, is no part of the move."""
    text = " ".join(plain_signs(text).replace("x", "*").split())
    moves = []
    place = 0
    while place < len(text):
        found = _MOVE_SHAPES[0].match(text, place) or _MOVE_SHAPES[1].match(text, place)
        if not found:
            raise InputError(f"{text[place : place + 20]!r} does not begin with a move such as 13-9 or 8/(1/3)")
        left, sign, right = found.groups()
        moves.append(operation_of(read_number(left), sign, read_number(right)))
        place = found.end()
    return moves


def show_move(move: Operation) -> str:
    left, sign, right = move
    return f"{_operand(left)}{sign}{_operand(right)}"


def _operand(number: str) -> str:
    return number if number.isdecimal() else f"({number})"
