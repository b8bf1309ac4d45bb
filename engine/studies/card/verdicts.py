"""The end of a report card: paired comparisons in words, and the worst cases."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from ...wording import count, printable
from ..design import Case, Cell, having
from ..grid import capitalised
from ..paired import difference
from ..problems import Problems
from ..results import Results
from .exams import Exam
from .subjects import Subject

_CASES, _MOST_LOOKED_AT = 3, 100


@dataclass(frozen=True)
class Verdicts:
    subject: Subject
    judged: Sequence[str]
    baselines: Sequence[str]
    sets: Sequence[Problems]
    truth: Sequence[Cell]
    searched: Sequence[Cell]

    def sentences(self, results: Results) -> list[str]:
        """Compare the first part with each other one that was named, or else with the first baseline."""
        first, *others = self.judged
        sentences = [
            self._comparison(results, problems, first, other)
            for other in others or self.baselines[:1]
            for problems in self.sets
        ]
        return [*sentences, *self._about_dead_ends(results)]

    def _comparison(self, results: Results, problems: Problems, first: str, second: str) -> str:
        (one,), (other,) = (problems.among(self.truth, part=part) for part in (first, second))
        claims = [_against(results, one, other, figure, words) for figure, words in self.subject.compared.items()]
        rivals = problems.among(self.searched, part=second)
        for own, rival in zip(problems.among(self.searched, part=first), rivals, strict=True):
            claims.append(f"in {own.fields['search']}, {results.versus(own, rival, ('it', second))}")
        return f"{capitalised(problems.where)}, {first} beside {second}: {'; '.join(claims)}."

    def _about_dead_ends(self, results: Results) -> list[str]:
        """Say how many states a value's mean error leaves out."""
        sentences = []
        for part in self.judged:
            cells = [cell for cell in having(self.truth, part=part) if "dead_ends_wrong" in cell.figures]
            wrong = round(sum(sum(results.column(cell, "dead_ends_wrong")) for cell in cells))
            states = round(sum(sum(results.column(cell, "states")) for cell in cells))
            if wrong:
                sentences.append(
                    f"In {wrong:,} of {count(states, 'state')}, {part} missed a dead end or saw one where there is"
                    " none. Those states have no error in moves, so the mean error and the calibration leave them out."
                )
        return sentences

    def worst_cases(self, results: Results) -> list[Case]:
        return [*self._worst_of(results, part) for part in self.judged]

    def _worst_of(self, results: Results, part: str) -> list[Case]:
        """Give the worst states of a part over all sizes. Among equals, the smallest problems come first."""
        faults = [
            (badness, cell, index)
            for cell in having(self.truth, part=part)
            for index, badness in enumerate(results.column(cell, "worst"))
            if badness > 0
        ]
        faults.sort(key=lambda fault: -fault[0])
        cases: dict[str, Case] = {}
        for _, cell, index in faults[:_MOST_LOOKED_AT]:
            exam, row = cell.experiment, results.row(cell, index)
            assert isinstance(exam, Exam)
            words = f"In a state of {exam.label(index)}, {part} {exam.describe(index, row)}."
            command = exam.command(index, row)
            cases.setdefault(command or words, Case(printable(words), printable(command)))  # problems may share a state
            if len(cases) == _CASES:
                break
        return list(cases.values())


def _against(results: Results, one: Cell, other: Cell, figure: str, words: str) -> str:
    """Compare a figure of two parts. A difference is claimed only if its interval leaves out 0."""
    both = f"{results.shown(one, figure)} against {results.shown(other, figure)}"
    gap = difference(results, (one, figure), (other, figure))
    if gap is None or math.isnan(gap.low):
        return f"its {words} is {both}"
    if gap.low <= 0 <= gap.high:
        return f"its {words} cannot be told apart ({both})"
    show = one.figures[figure].show
    size, margin = show(abs(gap.value)), show(gap.high - gap.value)
    if one.figures[figure].kind == "share":
        size, margin = size.removesuffix("%"), margin.replace("%", " points")
    return f"its {words} is {'higher' if gap.value > 0 else 'lower'} by {size} ±{margin} ({both})"
