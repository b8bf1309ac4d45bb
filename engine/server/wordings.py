"""How each puzzle's states and moves are put to a model, and read from one line of what it writes."""

import re
from itertools import pairwise
from typing import Any, Protocol

from ..errors import InputError
from ..game24 import notation
from ..game24.problem import Game24
from ..game24.rules import Numbers, Operation
from ..nets.prompts import spell_state
from ..world.notation import fold
from ..world.problem import Problem
from ..world.state import TABLE, Move, State, blocks_of, make_state

_BLOCK_MOVE = re.compile(
    r"(?:(?:move|put|place|stack) )?(?:block )?(?P<block>[\w-]+)"
    r"(?: from (?:the |block )?[\w-]+)?"
    r"(?: (?:to the top of|on top of|onto|to|on) | ?(?:→|->) ?)"
    r"(?P<article>the |block )?(?P<target>[\w-]+)"
)


class Wording(Protocol):
    """Each reader gives None for a line that it cannot read. What it does read need not be legal or possible."""

    def state(self, state: Any) -> str: ...

    def goal(self, problem: Any) -> str: ...

    def move(self, move: Any) -> str: ...

    def read_move(self, problem: Any, line: str) -> Any: ...

    def read_state(self, problem: Any, line: str) -> Any: ...

    def moves_left(self, state: Any) -> int:
        """Give the moves that the rules alone say are left. A value's verdict adds to them."""


class BlocksWording:
    def state(self, state: State) -> str:
        return spell_state(state)

    def goal(self, problem: Problem) -> str:
        """A goal that leaves some blocks open is a list of conditions, because towers would say more than it does."""
        goal = problem.goal
        if not problem.is_partial:
            return spell_state(goal.towers)
        conditions = []
        for tower in goal.towers:
            if tower[0] not in goal.floating:
                conditions.append(f"{tower[0]} is on the table")
            conditions += [f"{upper} is on {lower}" for lower, upper in pairwise(tower)]
            if tower[-1] in goal.clear:
                conditions.append(f"nothing is on {tower[-1]}")
        return f"any state in which {', '.join(conditions)}"

    def move(self, move: Move) -> str:
        block, target = move
        return f"{block} to {'the table' if target is TABLE else target}"

    def read_move(self, problem: Problem, line: str) -> Move | None:
        found = _BLOCK_MOVE.fullmatch(fold(line))
        if not found:
            return None
        block, article, target = found.groups()
        if target == "table" and (article == "the " or target not in problem.blocks):
            return block, TABLE
        if block in problem.blocks or target in problem.blocks:
            return block, target
        return None  # other words of the same shape, such as "time to think"

    def read_state(self, problem: Problem, line: str) -> State | None:
        """A state may lose, double or invent blocks. A line of mostly other words is a sentence, and not a state."""
        state = make_state(tower.split() for tower in fold(line).split("|"))
        words = blocks_of(state)
        known = [word for word in words if word in problem.blocks]
        are_names = all(word in problem.blocks or word.isalnum() for word in words)
        return state if are_names and 2 * len(known) > len(words) else None

    def moves_left(self, state: State) -> int:
        return 0


class Game24Wording:
    def state(self, state: Numbers) -> str:
        return " ".join(state)

    def goal(self, problem: Game24) -> str:
        return problem.goal

    def move(self, move: Operation) -> str:
        return " ".join(move)

    def read_move(self, problem: Game24, line: str) -> Operation | None:
        try:
            moves = notation.read_moves(line)
        except InputError:
            return None
        return moves[0] if len(moves) == 1 else None

    def read_state(self, problem: Game24, line: str) -> Numbers | None:
        try:
            return notation.read_numbers(line) or None
        except InputError:
            return None

    def moves_left(self, state: Numbers) -> int:
        return len(state) - 1


WORDINGS: frozendict[str, Wording] = frozendict({Problem.kind: BlocksWording(), Game24.kind: Game24Wording()})
