"""What a language model is shown, and how what it writes is read back."""

import random
from functools import cache

from ..guides.protocols import Unreadable
from ..world.exact import solve
from ..world.generate import random_problem
from ..world.state import LegalMoves, Move, State, apply_move, make_state

QUESTION_START = "\nState:"
_SHOTS = 8
_RULES = (
    "Blocks stand in towers on a table. A state lists each tower from bottom to top, with | between towers. "
    "Only a top block can move, onto another top block or onto the table.\n"
)


def spell_state(state: State) -> str:
    return " | ".join(" ".join(tower) for tower in state)


def spell_move(move: Move) -> str:
    return f" {move[0]} to {move[1] or 'table'}\n"


def policy_question(state: State, goal: State) -> str:
    return f"{QUESTION_START} {spell_state(state)}\nGoal: {spell_state(goal)}\nBest move:"


def world_question(state: State, move: Move) -> str:
    return f"{QUESTION_START} {spell_state(state)}\nMove:{spell_move(move)}Next state:"


def read_state(written: str) -> State:
    """The towers on the first line, whichever blocks they hold."""
    line = written.partition("\n")[0]
    towers = make_state(tower.split() for tower in line.split("|"))
    return towers if towers and line.isprintable() else Unreadable(written)


@cache
def preamble(role: str) -> str:
    """The rules and a few worked examples. It is the same for every query, so its keys and values are kept."""
    rng, text = random.Random(f"examples|{role}"), _RULES
    for shot in range(_SHOTS):
        problem = random_problem(rng, 3 + shot % 3)
        if role == "policy":
            best = solve(problem.start, problem.goal).plan[0]
            text += policy_question(problem.start, problem.target) + spell_move(best)
        else:
            move = rng.choice(LegalMoves(problem.start))
            text += f"{world_question(problem.start, move)} {spell_state(apply_move(problem.start, move))}\n"
    return text
