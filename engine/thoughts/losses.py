"""Why a logged search failed: the first step after which no kept candidate was good, and what happened there.

A candidate is good if its moves are legal, its true state can still reach 24, and it wrote each state rightly.
"""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from ..game24.problem import Game24
from ..wording import count
from .log import LoggedSearch, Thought


class Cause(StrEnum):
    NEVER_PROPOSED = "never proposed"
    WRONG_STATE = "wrong state"
    PRUNED = "pruned"
    WRONG_ANSWER = "wrong answer"
    UNFINISHED = "unfinished"


class Loss(NamedTuple):
    cause: Cause
    step: int
    """Counted from 1."""
    sentence: str
    thought: Thought | None = None
    """The candidate that shows it."""


def can_still_win(game: Game24, thought: Thought) -> bool:
    """Say whether its moves are legal, and its true state can reach the goal."""
    return thought.true is not None and game.can_reach_goal(thought.true)


def is_good(game: Game24, thought: Thought) -> bool:
    if thought.is_answer:
        return thought.answer is not None
    return can_still_win(game, thought) and _first_wrong_state(thought) is None


def find_loss(search: LoggedSearch) -> Loss | None:
    """Give None if the search was solved."""
    if search.solution:
        return None
    game = search.game
    best_kept = search.root
    for step, candidates in enumerate(search.steps, 1):
        good = [thought for thought in candidates if is_good(game, thought)]
        if kept := [thought for thought in good if thought.kept]:
            best_kept = kept[0]
        elif good:
            return _pruned(step, good, candidates)
        elif best_kept.true == game.target or best_kept.is_answer:
            return _wrong_answer(game, step, candidates)
        else:
            return _no_good_candidate(game, step, candidates)
    return Loss(Cause.UNFINISHED, len(search.steps), "The log ends while a good candidate is still kept.", best_kept)


def _pruned(step: int, good: Sequence[Thought], candidates: Sequence[Thought]) -> Loss:
    best = max(good, key=lambda thought: thought.value)
    sentence = f"`{best.line}` was good, and was dropped with the value {best.value:g}"
    if kept := [thought.value for thought in candidates if thought.kept]:
        is_tie = min(kept) == best.value
        sentence += ", in a tie with one that was kept" if is_tie else f"; the last kept had {min(kept):g}"
    return Loss(Cause.PRUNED, step, f"{sentence}.", best)


def _wrong_answer(game: Game24, step: int, candidates: Sequence[Thought]) -> Loss:
    after_goal = [thought for thought in candidates if thought.parent and is_good(game, thought.parent)]
    if not after_goal:
        return Loss(Cause.WRONG_ANSWER, step, "The steps reached 24, but no answer followed.")
    return Loss(
        Cause.WRONG_ANSWER, step, f"The steps reached 24, but the answer was `{after_goal[0].line}`.", after_goal[0]
    )


def _no_good_candidate(game: Game24, step: int, candidates: Sequence[Thought]) -> Loss:
    if not game.can_reach_goal(game.start):
        return Loss(Cause.NEVER_PROPOSED, step, "These numbers cannot make 24.")
    hopeful = [thought for thought in candidates if can_still_win(game, thought)]
    if not hopeful:
        sentence = f"Of {count(len(candidates), 'candidate')}, none was a legal move to a state that can reach 24."
        return Loss(Cause.NEVER_PROPOSED, step, sentence)

    # One that has only now gone wrong shows best why this step was the last chance.
    shown = next((thought for thought in hopeful if _first_wrong_state(thought) is thought), hopeful[0])
    wrong = _first_wrong_state(shown)
    assert wrong is not None
    assert wrong.true is not None
    sentence = f"`{wrong.line}` really leaves {game.show_state(wrong.true)}."
    if wrong is not shown:
        sentence += f" No right state led to `{shown.line}`, or to any other move that could still win."
    return Loss(Cause.WRONG_STATE, step, sentence, wrong)


def _first_wrong_state(thought: Thought) -> Thought | None:
    wrong = [each for each in thought.upwards() if each.written != each.true]
    return wrong[-1] if wrong else None
