"""A CodeMonkeys episode laid out as steps, each with the sentence that explains it."""

from enum import IntEnum
from typing import NamedTuple

from ..engine.monkeys.episode import Episode
from ..engine.monkeys.selection import ORACLE
from ..engine.wording import count, listed


class Stage(IntEnum):
    PROBLEM, TESTS, ROUND, GRID, VOTES, FINALISTS, TRIAL, PICK = range(8)


class Moment(NamedTuple):
    stage: Stage
    number: int
    """The round, the rows of the grid or the selector's tests so far."""
    sentence: str


_WHY = {
    "random": "at random",
    "vote": "for having the most votes",
    "vote+selector": "by the selector",
    "selection-loop": "by the selector and its tests",
    ORACLE: "by the oracle, which sees the truth and takes a right one if there is any",
}


def moments_of(episode: Episode) -> list[Moment]:
    """Slow, because it runs the tests and the selector."""
    ballot, bench, method = episode.ballot, episode.case.bench, episode.setup.method
    lanes, pick = ballot.lanes, episode.pick
    moments = [
        Moment(Stage.PROBLEM, 0, "Press space. The truth is hidden from every step; r shows it to you."),
        Moment(Stage.TESTS, 0, "Each trajectory first writes a test. The model can get that wrong too."),
        Moment(Stage.ROUND, 1, "Round 1: each writes a candidate."),
    ]
    for number in range(2, 1 + max(len(lane.drafts) for lane in lanes)):
        going = sum(len(lane.drafts) >= number for lane in lanes)
        moments.append(
            Moment(Stage.ROUND, number, f"Round {number}: {going} of {len(lanes)} failed their own test, and revised.")
        )
    for number, row in enumerate(ballot.passes, 1):
        moments.append(
            Moment(Stage.GRID, number, f"Candidate {number} passes {sum(row)} of {count(len(row), 'test')}.")
        )
    leader = ballot.ranking[0]
    distinct = count(len({draft.answer for draft in ballot.candidates}), "distinct candidate")
    moments.append(
        Moment(
            Stage.VOTES,
            0,
            f"Of {distinct}, number {leader + 1} leads with {count(sum(ballot.passes[leader]), 'vote')}.",
        )
    )
    if method in ("vote+selector", "selection-loop"):
        finalists = listed([str(index + 1) for index in ballot.finalists])
        top = "The top three, duplicates and all" if ballot.duplicates else "The best distinct candidates"
        moments.append(Moment(Stage.FINALISTS, 0, f"{top} go to a stronger model: {finalists}."))
    for number, trial in enumerate(pick.trials, 1):
        passing = listed([str(index + 1) for index, passed in trial.passed.items() if passed]) or "none"
        moments.append(
            Moment(
                Stage.TRIAL,
                number,
                f"The selector writes the test {bench.show_test(trial.test)}. Passed by: {passing}.",
            )
        )
    if pick.index is None:
        return [
            *moments,
            Moment(Stage.PICK, 0, f"The selector ignores them all, and answers {bench.show_draft(pick.draft)}."),
        ]
    return [
        *moments,
        Moment(Stage.PICK, 0, f"Candidate {pick.index + 1}, {bench.show_draft(pick.draft)}, is picked {_WHY[method]}."),
    ]
