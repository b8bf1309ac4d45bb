"""A tiny second puzzle, to show that nothing general leans on Blocksworld: count up to a target by +1, +3 and ×2.

It differs in every way that it can. A state is a bare number, and the start is a falsy 0. Moves cannot be undone, and
past the target every state is a dead end.
"""

from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

from blockstep.engine.errors import InputError
from blockstep.engine.puzzle.distance import ENDLESS, UNKNOWN

STEPS = {"+1": lambda number: number + 1, "+3": lambda number: number + 3, "×2": lambda number: 2 * number}


class Found(NamedTuple):
    plan: list
    lower_bound: int
    upper_bound: int


@dataclass(frozen=True)
class Counting:
    start: int = 0
    target: int = 11
    name: str = "counting"
    has_solver: bool = True
    kind = "counting"
    notices = ()
    size = 4

    @classmethod
    def read(cls, start, goal, name):
        return cls(int(start), int(goal), name)

    @property
    def solver(self):
        return CountingSolver(self) if self.has_solver else None

    def starting_at(self, state, name):
        return replace(self, start=state, name=name)

    def random_state(self, rng):
        return rng.randint(0, self.target + 2)

    def is_goal(self, state):
        return state == self.target

    def is_possible(self, state):
        return isinstance(state, int) and state >= 0

    def moves(self, state):
        return [move for move in STEPS if self.why_illegal(state, move) is None]

    def apply(self, state, move):
        return STEPS[move](state)

    def why_illegal(self, state, move):
        if state > self.target:
            return "it is past the target"
        return "doubling 0 does nothing" if (state, move) == (0, "×2") else None

    def why_not_goal(self, state):
        return None if self.is_goal(state) else f"{state} is not {self.target}"

    def show_move(self, move):
        return move

    def show_state(self, state):
        return str(state)

    def show_difference(self, predicted, real):
        return f"said {predicted}, not {real}"

    def fingerprint(self, state):
        return f"{state}|{self.target}"

    def written(self):
        return str(self.start), str(self.target)

    def write_plan(self, plan):
        return " ".join(plan)

    def read_plan(self, text):
        return [self.move_from(word) for word in text.split()]

    def read_state(self, text):
        return self.state_from(int(text) if text.isdecimal() else text)

    def read_move(self, text):
        return self.move_from(text)

    def read_pattern(self, text):
        if not text.isdecimal():
            raise InputError("give a number")
        return lambda state: state == int(text)

    def state_from(self, data):
        if not isinstance(data, int):
            raise InputError(f"{data!r}, which is not a number")
        return data

    def move_from(self, data):
        if data not in STEPS:
            raise InputError(f"{data!r}, which is not a move")
        return data


@dataclass(frozen=True)
class CountingSolver:
    puzzle: Counting
    instant = True

    def solutions(self, state, stop):
        plan = shortest_plan(self.puzzle, state)
        yield Found([], ENDLESS, ENDLESS) if plan is None else Found(list(plan), len(plan), len(plan))

    def bounds(self, state):
        return UNKNOWN

    def change(self, state, child):
        return -1, ENDLESS


@cache
def shortest_plan(puzzle, state):
    if puzzle.is_goal(state):
        return ()
    rests = {move: shortest_plan(puzzle, puzzle.apply(state, move)) for move in puzzle.moves(state)}
    return min(((move, *rest) for move, rest in rests.items() if rest is not None), key=len, default=None)
