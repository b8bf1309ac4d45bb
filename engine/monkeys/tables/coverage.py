"""How often some candidate is right, for each count of trajectories and rounds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from ...studies.design import Study, Table, having
from ...studies.results import Results
from ..episode import Episode, Setup
from ..selection import ORACLE
from .episodes import Episodes, Key


def _up_to(usual: Sequence[int], most: int) -> list[int]:
    return [*(each for each in usual if each < most), most]


@dataclass(frozen=True)
class _Coverage(Episodes):
    @property
    def grid(self) -> list[tuple[int, int]]:
        rounds = _up_to((1, 2, 4, 8, 16, 32), self.setup.rounds)
        return [(width, depth) for width in _up_to((1, 2, 5, 10, 20, 50), self.setup.trajectories) for depth in rounds]

    def episodes(self, index: int) -> Iterator[tuple[Key, Episode]]:
        lanes = self.setup.explore(case := self.setup.case(index))
        for width, depth in self.grid:
            setup = replace(self.setup, trajectories=width, rounds=depth, method=ORACLE)
            yield (
                (width, depth),
                Episode(setup, index, case, setup.ballot(case, [lane.within(depth) for lane in lanes[:width]])),
            )


def coverage(setup: Setup, problems: int) -> Study:
    experiment = _Coverage(setup, problems, ("trajectories", "rounds"))
    cells = [
        experiment.cell(["coverage", "calls"], trajectories=width, rounds=depth) for width, depth in experiment.grid
    ]
    tables = [
        Table("Coverage: some candidate is right", cells, "trajectories", ["coverage"], "rounds", charted=True),
        Table("Model calls for each problem", cells, "trajectories", ["calls"], "rounds", charted=True),
    ]

    def conclude(results: Results) -> list[str]:
        sentences = []
        for name, fixed, one, most in (
            ("rounds", "trajectories", "trajectory", setup.trajectories),
            ("trajectories", "rounds", "round", setup.rounds),
        ):
            line = having(cells, **{fixed: most})
            steps = [
                results.versus(after, before, (str(after.fields[name]), str(before.fields[name])), "coverage")
                for before, after in pairwise(line)
            ]
            if steps:
                sentences.append(f"More {name}, at {most} {one if most == 1 else fixed}: {'; '.join(steps)}.")
        return sentences

    return experiment.study("coverage", "Parallel trajectories against serial rounds", tables, conclude)
