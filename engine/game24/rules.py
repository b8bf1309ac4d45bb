"""The rules of the Game of 24. A move joins two of the numbers that are left into one.

A number is kept as its text in lowest terms, such as "-3" or "8/3", so that it is exact and JSON can hold it.
"""

import operator
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from itertools import combinations

type Numbers = tuple[str, ...]
"""A state: the numbers that are left, lowest first."""
type Operation = tuple[str, str, str]
"""A move, such as ("13", "-", "9"). In a sum or a product, the lower number comes first."""

MOST_NUMBERS = 4
OPERATORS = frozendict({"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv})


@lru_cache(maxsize=2**14)
def exact(number: str) -> Fraction:
    return Fraction(number)


def numbers_of(values: Iterable[Fraction]) -> Numbers:
    """Give the state that holds these values."""
    return tuple(str(value) for value in sorted(values))


def operation_of(left: Fraction, sign: str, right: Fraction) -> Operation:
    """Give a move in its one form: 9 + 4 is the same move as 4 + 9."""
    if sign in "+*" and right < left:
        left, right = right, left
    return str(left), sign, str(right)


def result_of(move: Operation) -> Fraction:
    left, sign, right = move
    result: Fraction = OPERATORS[sign](exact(left), exact(right))
    return result


@lru_cache(maxsize=2**12)
def legal_moves(state: Numbers) -> tuple[Operation, ...]:
    """Give each different move once. Negative numbers and fractions are allowed, and division by zero is not."""
    moves = []
    for low, high in combinations(state, 2):
        moves += [(low, "+", high), (high, "-", low), (low, "-", high), (low, "*", high)]
        if low != "0":
            moves.append((high, "/", low))
        if high != "0":
            moves.append((low, "/", high))
    return tuple(dict.fromkeys(moves))


def apply_move(state: Numbers, move: Operation) -> Numbers:
    left, _, right = move
    rest = list(state)
    rest.remove(left)
    rest.remove(right)
    rest.append(str(result_of(move)))
    return tuple(sorted(rest, key=exact))


def why_illegal(state: Numbers, move: Operation) -> str | None:
    left, sign, right = move
    for number in (left, right):
        if number not in state:
            return f"there is no {number} left"
    if left == right and state.count(left) < 2:
        return f"only one {left} is left"
    if sign == "/" and right == "0":
        return "it divides by zero"
    return None


@lru_cache(maxsize=2**16)
def winning_moves(state: Numbers, target: str) -> tuple[Operation, ...] | None:
    """Give moves that leave only the target, or None if there are none. Every such plan has the same length."""
    if state == (target,):
        return ()
    for move in legal_moves(state):
        rest = winning_moves(apply_move(state, move), target)
        if rest is not None:
            return (move, *rest)
    return None
