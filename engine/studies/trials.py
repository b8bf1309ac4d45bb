"""The experiment that the search studies are made of: one setting, run on each of a set of problems."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

from ..errors import PartError
from ..puzzle.protocol import Puzzle
from ..run.answers import Known
from ..run.driver import Run
from ..run.parts import NO_WATCHER
from ..run.pool import finish_together
from ..run.puzzles import DEFAULT_KIND
from ..run.settings import Settings
from ..search.task import Reason
from ..stopping import Stop
from .design import Failure, Figure, Row, chunk_of
from .problems import OPTIMUM_BLOCKS, Generated, Listed, true_distance

_POOL, _POOLED_WORK = 50, 400_000
REASONS = tuple(Reason)
"""A row holds only numbers, so its `reason` is a place in this list."""
FIGURES = frozendict(
    solved=Figure("solved", "rate"),
    optimal=Figure("optimal", "rate"),
    length=Figure("moves", "ratio", "optimum"),
    expansions=Figure("expansions"),
    calls=Figure("calls"),
    tokens=Figure("tokens"),
)
# Every cell needs the same optima. A user's own puzzle is not kept, because it holds all its states.
_kept_distance: Callable[..., float] = lru_cache(maxsize=1024)(true_distance)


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
        size = self.problems.blocks
        budget = self.settings.options.budget or 40 * size
        return max(1, min(_POOL, _POOLED_WORK // (size * budget)))

    def label(self, index: int) -> str:
        return self.problems[index].name

    def settings_for(self, problem: Puzzle) -> Settings:
        return self.settings

    def run(self, indices: range, stop: Stop) -> list[Run]:
        problems = [self.problems[index] for index in indices]
        runs = [Run(each, replace(self.settings_for(each), watch=NO_WATCHER), record=False) for each in problems]
        finish_together(runs, stop)
        return runs

    def measure(self, indices: range, stop: Stop) -> list[Row | Failure]:
        rows = []
        for run in self.run(indices, stop):
            rows.append(self.row_of(run, stop))
            run.release()
        return rows

    def row_of(self, run: Run, stop: Stop) -> Row | Failure:
        result = run.finish()
        if result.reason is Reason.PART:
            return Failure(result.detail, result.traceback)
        try:
            return self.figures_of(run, stop)
        except PartError as error:  # some figures ask the part about more states
            return Failure(str(error), error.traceback)

    def figures_of(self, run: Run, stop: Stop) -> Row:
        result = run.finish()
        optimum = self._optimum(run.problem, stop)
        calls = sum(result.calls.values())
        if not result.imagined:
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
            "tokens": result.tokens,
            "reason": REASONS.index(result.reason),
        }

    def knows_truth(self, problem: Puzzle) -> bool:
        """Say whether the true distances in a problem can be had in good time."""
        is_too_large = problem.kind == DEFAULT_KIND and problem.size > OPTIMUM_BLOCKS
        return self.problems.has_truth and not is_too_large

    def _optimum(self, problem: Puzzle, stop: Stop) -> float:
        """Give the length of a shortest plan. It is NaN if that is unknown, or if there is no plan."""
        if not self.knows_truth(problem):
            return math.nan
        find = _kept_distance if problem.kind == DEFAULT_KIND else true_distance
        moves = find(problem, problem.start, stop)
        return moves if math.isfinite(moves) else math.nan

    def reopen(self, index: int, fields: Mapping[str, Any], stop: Stop) -> Run:
        """The chunk is replayed, and a recorded run is then given the outputs that this problem got in it."""
        chunk = chunk_of(self, index)
        pooled = self.run(chunk, stop)[index - chunk.start]
        run = Run(pooled.problem, self.settings_for(pooled.problem), earlier=Known(pooled.answerer.outputs))
        run.finish()
        return run
