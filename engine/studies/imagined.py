"""The experiments that hold a world model up to the simulator: random walks, and searches inside the model."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..debug.mistakes import wrong_predictions
from ..puzzle.protocol import Puzzle
from ..puzzle.walking import random_walk
from ..run.driver import Run
from ..run.settings import Settings
from ..search.task import Options
from ..stopping import Stop
from .design import Cell, Figure, Row
from .grid import Grid
from .problems import Problems
from .trials import FIGURES, Trials

LENGTHS = (1, 2, 4, 8, 16)
_RIGHT = frozendict(right=Figure("right", "rate"))
_CLAIMS = frozendict(
    solved=FIGURES["solved"],
    claimed=Figure("claimed", "rate"),
    wrong_predictions=Figure("wrong", "share", "predictions"),
    wrong_in_plans=Figure("wrong_steps", "share", "steps"),
)
_TOP = frozendict({"best-first": 3})


@dataclass(frozen=True)
class Rollouts(Trials):
    """Random legal moves, played in the model alone. A longer walk begins with the moves of a shorter one."""

    length: int

    def settings_for(self, problem: Puzzle) -> Settings:
        moves, _ = random_walk(problem, random.Random(f"walk|{problem.name}"), self.length)
        return replace(self.settings, options=Options(max_depth=self.length, moves=problem.write_plan(moves)))

    def figures_of(self, run: Run, stop: Stop) -> Row:
        moves, end = random_walk(run.problem, random.Random(f"walk|{run.problem.name}"), self.length)
        if len(moves) < self.length:  # the puzzle ran out of moves
            return {"right": math.nan}
        last = run.tree.nodes[-1]
        return {"right": last.depth == self.length and last.state == end}


@dataclass(frozen=True)
class Imagined(Trials):
    """A search inside a world model."""

    def figures_of(self, run: Run, stop: Stop) -> Row:
        wrong, asked = wrong_predictions(run)
        return super().figures_of(run, stop) | {"predictions": asked, "wrong": wrong} | _steps_claimed(run)


def _steps_claimed(run: Run) -> Row:
    """Count the predictions that the claimed plan rests on, and the wrong ones. A search that replans claims none."""
    problem, predictions = run.problem, run.answerer.outputs["world"]
    plan = () if run.settings.info.replans else run.finish().claimed or ()
    state = problem.start
    steps = wrong = 0
    for move in plan:
        if (state, move) not in predictions or not problem.is_possible(state):
            break
        predicted = predictions[state, move]
        steps += 1
        wrong += predicted != problem.apply(state, move)
        state = predicted
    return {"steps": steps, "wrong_steps": wrong}


def walking(grid: Grid, world: str, problems: Problems, length: int, /, **fields: object) -> Cell:
    """Give the cell that asks whether the world is still right after some random moves."""
    rollouts = Rollouts(Settings("rollout", world=world, seed=grid.base.seed), problems, length)
    return Cell({**fields, problems.field: problems.heading, "moves": length}, rollouts, _RIGHT)


def planning(
    grid: Grid, world: str, problems: Problems, search: str, budget: int, /, *, replans: bool, **fields: object
) -> Sequence[Cell]:
    """Give the cells of a search inside the world, planning once or with MPC. The budget is for one plan."""
    defaults = {"world": world, "policy": grid.learned, "top": _TOP.get(search)}
    if grid.is_blocksworld:
        defaults["value"] = "misplaced"
    if replans:
        defaults |= {"search": "mpc", "inner": search, "inner_budget": budget}
    else:
        defaults |= {"search": search, "budget": budget}

    cells = []
    for variant in grid.without("search", "world", "budget").variants(**defaults):
        label = variant.label(search)
        own = {
            "search": label,
            "loop": "mpc" if replans else "open",
            problems.field: problems.heading,
            "plan": f"{label}, {'MPC' if replans else 'once'}",
        }
        cells.append(variant.cell(problems, fields | own, _CLAIMS | FIGURES, Imagined))
    return cells
