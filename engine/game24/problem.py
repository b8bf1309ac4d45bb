"""One problem of the Game of 24, as a `Puzzle`."""

import random
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import combinations_with_replacement
from typing import Any, ClassVar, cast

from ..errors import InputError
from ..puzzle.distance import DEAD_END, ENDLESS, Distance
from ..puzzle.protocol import Plan
from ..puzzle.solving import NO_PLAN, Found
from ..puzzle.walking import random_walk
from ..stopping import Stop
from ..wording import count, listed
from . import notation, rules
from .rules import MOST_NUMBERS, Numbers, Operation

_LONGEST_START = 100
"""In characters. Each move can double the length of a number."""
_CARDS = range(1, 14)


@dataclass(frozen=True)
class Game24:
    start: Numbers
    goal: str = "24"
    name: str = ""
    kind: ClassVar[str] = "24"
    size: ClassVar[int] = MOST_NUMBERS
    notices: ClassVar[tuple[str, ...]] = ()

    @property
    def target(self) -> Numbers:
        return (self.goal,)

    @property
    def solver(self) -> _Solver:
        return _Solver(self.goal)

    def starting_at(self, state: Numbers, name: str) -> Game24:
        return replace(self, start=state, name=name)

    def random_state(self, rng: random.Random) -> Numbers:
        """Make some random moves from the start, leaving at least two numbers if it has them."""
        _, state = random_walk(self, rng, rng.randrange(max(1, len(self.start) - 1)))
        return cast(Numbers, state)

    def can_reach_goal(self, state: Numbers) -> bool:
        return rules.winning_moves(state, self.goal) is not None

    # The rules

    def is_goal(self, state: Numbers) -> bool:
        return state == self.target

    def is_possible(self, state: Numbers) -> bool:
        return 1 <= len(state) <= MOST_NUMBERS

    def moves(self, state: Numbers) -> tuple[Operation, ...]:
        return rules.legal_moves(state)

    def apply(self, state: Numbers, move: Operation) -> Numbers:
        return rules.apply_move(state, move)

    def why_illegal(self, state: Numbers, move: Operation) -> str | None:
        return rules.why_illegal(state, move)

    def why_not_goal(self, state: Numbers) -> str | None:
        if self.is_goal(state):
            return None
        if len(state) == 1:
            return f"the last number is {state[0]}, not {self.goal}"
        return f"{count(len(state), 'number')} are left"

    # Spelling

    def show_move(self, move: Operation) -> str:
        return notation.show_move(move)

    def show_state(self, state: Numbers) -> str:
        return " ".join(state)

    def show_difference(self, predicted: Numbers, real: Numbers) -> str:
        extra = listed(list((Counter(predicted) - Counter(real)).elements()))
        missing = listed(list((Counter(real) - Counter(predicted)).elements()))
        if extra and missing:
            return f"wrote {extra} in place of {missing}"
        return f"wrote an extra {extra}" if extra else f"lost {missing}"

    def fingerprint(self, state: Numbers) -> str:
        return f"{self.show_state(state)}|{self.goal}"

    def written(self) -> tuple[str, str]:
        return self.show_state(self.start), self.goal

    def write_plan(self, plan: Plan) -> str:
        return " ".join(map(self.show_move, plan))

    def read_plan(self, text: str) -> list[Operation]:
        return notation.read_moves(text)

    def read_state(self, text: str) -> Numbers:
        return notation.read_numbers(text)

    def read_move(self, text: str) -> Operation:
        moves = notation.read_moves(text)
        if len(moves) != 1:
            raise InputError(f"{text[:40]!r} is not one move, such as 13-9")
        return moves[0]

    def read_pattern(self, text: str) -> Callable[[Numbers], bool]:
        """Give the test for states that hold at least these numbers."""
        wanted = Counter(notation.read_numbers(text))
        if not wanted:
            raise InputError("give some numbers, such as 4 6")
        return lambda state: wanted <= Counter(state)

    def state_from(self, data: Any) -> Numbers:
        try:
            if isinstance(data, list | tuple):
                return rules.numbers_of(notation.read_number(str(number)) for number in data)
            return notation.read_numbers(str(data))
        except InputError:
            raise InputError(f"{repr(data)[:60]}, which is not a list of numbers") from None

    def move_from(self, data: Any) -> Operation:
        match data:
            case [left, "+" | "-" | "*" | "/" as sign, right]:
                return rules.operation_of(notation.read_number(str(left)), sign, notation.read_number(str(right)))
        raise InputError(f"{repr(data)[:60]}, which is not a move")


@dataclass(frozen=True)
class _Solver:
    """Tries every move. Four numbers lead to only a few thousand states."""

    goal: str
    instant: ClassVar[bool] = True

    def solutions(self, state: Numbers, stop: Stop) -> Iterator[Found]:
        plan = rules.winning_moves(state, self.goal)
        yield NO_PLAN if plan is None else Found(list(plan), len(plan), len(plan))

    def bounds(self, state: Numbers) -> Distance:
        plan = rules.winning_moves(state, self.goal)
        return DEAD_END if plan is None else Distance(len(plan), len(plan))

    def change(self, state: Numbers, child: Numbers) -> tuple[int, int]:
        return -1, ENDLESS


def read_game(start: str, goal: str = "24", name: str = "") -> Game24:
    """Read a problem such as `4 9 10 13`. An empty goal means 24."""
    if len(start) > _LONGEST_START:
        raise InputError(f"the numbers may take at most {_LONGEST_START} characters")
    numbers = notation.read_numbers(start)
    if not 1 <= len(numbers) <= MOST_NUMBERS:
        raise InputError(f"the Game of 24 takes up to four numbers, such as '4 9 10 13', and this has {len(numbers)}")
    target = notation.read_number(goal.strip() or "24")
    return Game24(numbers, str(target), name or " ".join(numbers))


def seeded_game(seed: int, index: int = 0) -> Game24:
    """Draw one of the 1,362 hands of four numbers from 1 to 13 that can make 24. Each is equally likely."""
    rng = random.Random(f"24|{seed}|{index}")
    hands = list(combinations_with_replacement(_CARDS, MOST_NUMBERS))
    while True:
        game = read_game(" ".join(map(str, rng.choice(hands))))
        if game.can_reach_goal(game.start):
            return game
