"""Typing a problem of a puzzle that has no editor."""

from functools import partial

from ...engine.errors import InputError
from ...engine.game24.problem import Game24, read_game
from ...engine.puzzle.protocol import Puzzle
from ...engine.run.own_puzzle import OwnPuzzle
from .prompt import Prompt


def prompt_for(problem: Puzzle) -> Prompt[Puzzle] | None:
    """Give the dialog that takes another problem of the same puzzle, if there is one."""
    if isinstance(problem, Game24):
        fields = {"numbers": problem.show_state(problem.start), "goal": problem.goal}
        hint = "Up to four numbers, such as 3 3 8 8. A number may be a fraction, such as 8/3."
        return Prompt(fields, hint, read_game)
    if isinstance(problem, OwnPuzzle):
        return Prompt({"start": ""}, "A state, as --start takes it.", partial(_started_at, problem))
    return None


def _started_at(problem: OwnPuzzle, text: str) -> Puzzle:
    start = problem.read_state(text)
    if not problem.is_possible(start):
        raise InputError("the puzzle says that this state is impossible")
    problem.moves(start)  # a state of the wrong shape is refused here, with the puzzle's own error
    return problem.starting_at(start, text)
