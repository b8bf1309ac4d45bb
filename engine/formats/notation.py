"""Reading a whole problem from its start and its goal, written in the notation."""

from collections import Counter

from ..errors import InputError
from ..world.notation import ANYWHERE, Notation, fold
from ..world.problem import Problem
from ..world.state import blocks_of


def read_problem(start: str, goal: str, name: str = "") -> Problem:
    notation = Notation(words="," in fold(start + goal))
    state = notation.read_state(start, "the start")
    blocks = blocks_of(state)
    if not notation.words and len(set(blocks)) < len(blocks):
        ((doubled, _),) = Counter(blocks).most_common(1)
        raise InputError(f"the start has block {doubled} more than once; if names are words, put commas between them")
    if not goal.strip():
        raise InputError(f"the goal is empty; write {ANYWHERE} for a goal that asks for nothing")
    return Problem(state, notation.read_goal(goal, set(blocks)), name)
