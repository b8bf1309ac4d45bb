"""A model on the server at OPENAI_BASE_URL, in each role, on a few small problems of each puzzle."""

import os
import sys
from argparse import ArgumentParser

from common import heading, row

from blockstep.engine.api import Options, Run, Settings, seeded_problem
from blockstep.engine.debug.mistakes import wrong_predictions
from blockstep.engine.game24.problem import seeded_game

SEED = 2027


def setups(part: str) -> dict[str, Settings]:
    return {
        "Policy and value, in a beam of 2": Settings("beam", part, part, options=Options(width=2, budget=3)),
        "Value, in dfs, with the exact policy": Settings("dfs", "exact", part, options=Options(top=2, budget=3)),
        "World, with the exact policy": Settings("greedy", "exact", world=part, options=Options(budget=4)),
    }


def measure(model: str, problems: int) -> None:
    puzzles = {
        "3 blocks": [seeded_problem(3, SEED, index) for index in range(problems)],
        "Game of 24": [seeded_game(SEED, index) for index in range(problems)],
    }
    heading("Puzzle", "The model is the", "Solved", "Answers", "Unreadable", "Illegal", "Wrong states", "Tokens")
    for puzzle, chosen in puzzles.items():
        for name, settings in setups(f"openai:{model}").items():
            runs = [Run(problem, settings) for problem in chosen]
            results = [run.finish() for run in runs]
            for result in results:
                print(result.summary(), file=sys.stderr)
            wrong, predictions = map(sum, zip(*map(wrong_predictions, runs), strict=True))
            row(
                puzzle,
                name,
                f"{sum(result.solved for result in results)} of {problems}",
                sum(run.meter.answers for run in runs),
                sum(run.meter.unreadable for run in runs),
                sum(run.meter.illegal for run in runs),
                f"{wrong} of {predictions}" if predictions else "",
                f"{sum(result.tokens for result in results):,}",
            )


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("model", help="its name on the server")
    parser.add_argument("--problems", type=int, default=2)
    given = parser.parse_args()
    if not os.environ.get("OPENAI_BASE_URL"):
        parser.error("set OPENAI_BASE_URL")
    measure(given.model, given.problems)
