"""The experiments that put a part's answers on sampled states beside the truth, one for each role."""

import math
import shlex
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, ClassVar

from ...errors import InputError, PartError
from ...puzzle.protocol import Move, Puzzle
from ...run.driver import Run
from ...run.puzzles import DEFAULT_KIND, READERS, typed_problem
from ...run.queries import estimate, predict, rank
from ...run.settings import Settings
from ...search.task import Options
from ...stopping import Stop, never
from ...wording import count
from ..design import Failure, Row, percent
from ..problems import Problems, true_distance
from ..questioning import Questioned
from .marking import CONFIDENCES, Marked, estimate_bins, mark_policy, mark_value, mark_world
from .samples import Sample, samples_of, states_of


@dataclass(frozen=True)
class Exam(ABC):
    """One part on one set of problems. A problem's row adds up its states' marks, and notes its worst state."""

    part: str
    problems: Problems
    seed: int
    role: ClassVar[str]

    @property
    @abstractmethod
    def columns(self) -> list[str]:
        """The names of all the marks."""

    @abstractmethod
    def mark(self, part: Any, problem: Puzzle, samples: Sequence[Sample], stop: Stop) -> list[Marked]:
        """Ask the part about all of a problem's states in one batch, and mark its answers."""

    @abstractmethod
    def fault(self, worst: Puzzle, row: Row) -> str:
        """Say what the part got wrong in a problem's worst state."""

    def showing(self, worst: Puzzle, row: Row) -> Settings:
        """Give the settings of a run whose first step shows that."""
        return self._usual_settings()

    @property
    def count(self) -> int:
        return self.problems.count

    @property
    def chunk_size(self) -> int:
        return max(1, min(50, 400 // self.problems.blocks))

    def label(self, index: int) -> str:
        return self.problems[index].name

    def measure(self, indices: range, stop: Stop) -> list[Row | Failure]:
        questioned = Questioned(self.role, self.part, self.seed, stop)
        rows: list[Row | Failure] = []
        for index in indices:
            try:
                with questioned.for_one_problem() as part:
                    rows.append(self._row(part, self.problems[index], stop))
            except PartError as error:
                rows.append(Failure(str(error), error.traceback))
        return rows

    def _row(self, part: Any, problem: Puzzle, stop: Stop) -> Row:
        row = dict.fromkeys([*self.columns, "worst"], 0.0)
        samples = samples_of(problem, self.seed, stop)
        for sample, marked in zip(samples, self.mark(part, problem, samples, stop), strict=True):
            for name, mark in marked.marks.items():
                row[name] += mark
            if marked.badness > row["worst"]:
                row |= {"worst": marked.badness, "place": sample.place, "truth": sample.distance}
                row |= {"said": marked.said, "move": marked.move}
        return row

    def _worst(self, index: int, row: Row) -> Puzzle:
        """Give the problem that starts at a problem's worst state."""
        problem = self.problems[index]
        state = states_of(problem, self.seed, never)[int(row["place"])]
        return problem.starting_at(state, f"worst state of {problem.name}")

    def describe(self, index: int, row: Row) -> str:
        """Say what was worst in a problem. It is empty if there was no fault."""
        return self.fault(self._worst(index, row), row) if row["worst"] else ""

    def command(self, index: int, row: Row) -> str:
        """Give the command that opens a problem's worst state. It is empty if the state cannot be typed."""
        worst = self._worst(index, row)
        settings = self.showing(worst, row)
        flags = _problem_flags(worst)
        if not flags:
            return ""
        flags |= {"search": settings.search, self.role: self.part}
        if settings.options.moves:
            flags["moves"] = settings.options.moves
        if self.seed:
            flags["seed"] = str(self.seed)
        words = ["blockstep"]
        for name, text in flags.items():
            words += [f"--{name}={text}"] if text.startswith("-") else [f"--{name}", text]
        return shlex.join(words)

    def reopen(self, index: int, fields: Mapping[str, Any], stop: Stop) -> Run:
        """Give a run that starts at the problem's worst state, or at its own start if it has none."""
        (row,) = self.measure(range(index, index + 1), stop)
        if isinstance(row, Failure) or not row["worst"]:
            return Run(self.problems[index], self._usual_settings())
        worst = self._worst(index, row)
        return Run(worst, self.showing(worst, row))

    def _usual_settings(self) -> Settings:
        search = "greedy" if self.role == "policy" else "astar"
        return Settings(search, seed=self.seed).with_part(self.role, self.part)


class ValueExam(Exam):
    role = "value"

    @property
    def bins(self) -> list[int]:
        return estimate_bins(self.problems.blocks)

    @property
    def columns(self) -> list[str]:
        binned = [f"{name}_{middle}" for name in ("scored", "bias_sum") for middle in self.bins]
        totals = ["pairs", "pairs_right", "states", "dead_ends_wrong", "scored", "error_sum", "bias_sum", "too_high"]
        return totals + binned

    def mark(self, part: Any, problem: Puzzle, samples: Sequence[Sample], stop: Stop) -> list[Marked]:
        asked = [(sample.problem, state) for sample in samples for state in (sample.problem.start, *sample.children)]
        answers = iter(estimate(part, asked))
        return [
            mark_value(sample, next(answers), [next(answers) for _ in sample.children], self.bins) for sample in samples
        ]

    def fault(self, worst: Puzzle, row: Row) -> str:
        said = "a dead end" if math.isinf(row["said"]) else f"{round(row['said'], 2):g}"
        if math.isinf(row["truth"]):
            return f"said {said} at a dead end"
        return f"said {said} where the truth is {row['truth']:g}"


class PolicyExam(Exam):
    role = "policy"

    @property
    def columns(self) -> list[str]:
        binned = [f"{name}_{middle}" for name in ("states", "top_right") for middle in CONFIDENCES]
        return ["pairs", "pairs_right", "states", "top_right", "mass_sum", *binned]

    def mark(self, part: Any, problem: Puzzle, samples: Sequence[Sample], stop: Stop) -> list[Marked]:
        answers = rank(part, [(sample.problem, sample.problem.start) for sample in samples])
        return [mark_policy(sample, priors) for sample, priors in zip(samples, answers, strict=True)]

    def fault(self, worst: Puzzle, row: Row) -> str:
        if row["move"] < 0:
            return "proposed no legal move"
        favourite = worst.show_move(_noted_move(worst, row))
        return f"gave the optimal moves {percent(row['said'])}, and ranked {favourite} first"


class WorldExam(Exam):
    role = "world"

    @property
    def columns(self) -> list[str]:
        return ["pairs", "pairs_right", "predictions", "predictions_right", "predictions_impossible"]

    def mark(self, part: Any, problem: Puzzle, samples: Sequence[Sample], stop: Stop) -> list[Marked]:
        asked = [(sample.problem, (sample.problem.start, move)) for sample in samples for move in sample.moves]
        answers = iter(predict(part, asked))
        marked = []
        for sample in samples:
            predicted = [next(answers) for _ in sample.moves]
            distances = dict(zip(sample.children, sample.distances, strict=True))
            for state in set(predicted) - distances.keys():
                distance = true_distance(problem, state, stop)
                distances[state] = math.inf if math.isnan(distance) else distance
            marked.append(mark_world(sample, predicted, [distances[state] for state in predicted]))
        return marked

    def fault(self, worst: Puzzle, row: Row) -> str:
        move = worst.show_move(_noted_move(worst, row))
        return f"was wrong about {row['said']:g} of {count(len(worst.moves(worst.start)), 'move')}, such as {move}"

    def showing(self, worst: Puzzle, row: Row) -> Settings:
        moves = worst.write_plan([_noted_move(worst, row)])
        return Settings("rollout", world=self.part, seed=self.seed, options=Options(moves=moves))


def _noted_move(worst: Puzzle, row: Row) -> Move:
    return worst.moves(worst.start)[int(row["move"])]


def _problem_flags(problem: Puzzle) -> dict[str, str]:
    """Give the flags that pose a problem. There are none if a user's own puzzle cannot read the state back."""
    start, goal = problem.written()
    if problem.kind == DEFAULT_KIND:
        return {"start": start, "goal": goal}
    if problem.kind in READERS:
        return {"puzzle": problem.kind, "start": start, "goal": goal}
    for text in (problem.show_state(problem.start), start):
        with suppress(InputError):
            if typed_problem(problem.kind, text).start == problem.start:
                return {"puzzle": problem.kind, "start": text}
    return {}
