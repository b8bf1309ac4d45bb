"""The experiment that the search studies are made of: one setting, run on each of a set of problems."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from ..formats.notation import read_problem
from ..run.answers import Known
from ..run.driver import Run
from ..run.parts import NO_WATCHER
from ..run.pool import finish_together
from ..run.settings import Settings
from ..search.task import Reason
from ..stopping import Stop
from ..world.exact import distance
from ..world.generate import seeded_problem
from ..world.problem import Problem
from .design import Cell, Failure, Figure, Row, chunk_of

_POOL, _POOLED_WORK = 50, 400_000
OPTIMUM_BLOCKS = 150
"""Above this, proving the optimum could take longer than the study."""
FIGURES = {
    "solved": Figure("solved", "rate"),
    "optimal": Figure("optimal", "rate"),
    "length": Figure("moves", "ratio", "optimum"),
    "expansions": Figure("expansions"),
    "calls": Figure("calls"),
}


@dataclass(frozen=True)
class Generated:
    """The problems of `--random BLOCKS --seed SEED --count COUNT`."""

    blocks: int
    seed: int
    count: int

    def __getitem__(self, index: int) -> Problem:
        return seeded_problem(self.blocks, self.seed, index)


@dataclass(frozen=True)
class Listed:
    """Each problem's start, goal and name as text, which is cheap to hash and to send to a worker."""

    written: tuple[tuple[str, str, str], ...]
    blocks: int

    @classmethod
    def of(cls, problems: list[Problem]) -> Listed:
        return cls(tuple((*each.written(), each.name) for each in problems), max(len(each.blocks) for each in problems))

    @property
    def count(self) -> int:
        return len(self.written)

    def __getitem__(self, index: int) -> Problem:
        return read_problem(*self.written[index])


@dataclass(frozen=True)
class Trials:
    settings: Settings
    problems: Generated | Listed

    @property
    def count(self) -> int:
        return self.problems.count

    @cached_property
    def chunk_size(self) -> int:
        """Fewer runs share a pool when each may grow a large tree."""
        blocks = self.problems.blocks
        return max(1, min(_POOL, _POOLED_WORK // (blocks * (self.settings.options.budget or 40 * blocks))))

    def label(self, index: int) -> str:
        return self.problems[index].name

    def settings_for(self, problem: Problem) -> Settings:
        return self.settings

    def run(self, indices: range, stop: Stop) -> list[Run]:
        problems = [self.problems[index] for index in indices]
        runs = [Run(each, replace(self.settings_for(each), watch=NO_WATCHER), record=False) for each in problems]
        finish_together(runs, stop)
        return runs

    def measure(self, indices: range, stop: Stop) -> list[Row | Failure]:
        rows: list[Row | Failure] = []
        for run in self.run(indices, stop):
            result = run.finish()
            if result.reason is Reason.PART:
                rows.append(Failure(result.detail, result.traceback))
            else:
                rows.append(self.figures_of(run, stop))
            run.release()
        return rows

    def figures_of(self, run: Run, stop: Stop) -> Row:
        result, problem = run.finish(), run.problem
        optimum = math.nan
        if len(problem.blocks) <= OPTIMUM_BLOCKS:
            optimum = distance(problem.start, problem.goal, stop)
        calls = sum(result.calls.values())
        if run.answerer.simulated:
            calls -= result.calls["world"]
        moves = math.nan if result.plan is None else len(result.plan)
        return {
            "solved": result.solved,
            "claimed": result.claimed is not None,
            "optimal": math.nan if math.isnan(optimum) else moves == optimum,
            "moves": moves,
            "optimum": optimum,
            "expansions": result.expansions,
            "calls": calls,
        }

    def reopen(self, index: int, fields: Mapping[str, Any], stop: Stop) -> Run:
        """The chunk is replayed, and a recorded run is then given the outputs that this problem got in it."""
        chunk = chunk_of(self, index)
        pooled = self.run(chunk, stop)[index - chunk.start]
        run = Run(pooled.problem, self.settings_for(pooled.problem), earlier=Known(pooled.answerer.outputs))
        run.finish()
        return run


def parts_of(cells: list[Cell]) -> list[tuple[str, str]]:
    """The roles and names of the parts in use. Raises InputError if a cell's settings cannot run on its problems."""
    parts = set()
    for trials in (cell.experiment for cell in cells):
        assert isinstance(trials, Trials)
        settings = replace(trials.settings, watch=NO_WATCHER).resolved(
            seeded_problem(max(2, trials.problems.blocks), 0)
        )
        parts |= {(role, settings.part(role)) for role in settings.roles}
    return sorted(parts)
