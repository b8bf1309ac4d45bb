"""Candidates pooled from three systems, against each system alone."""

from collections.abc import Iterator
from dataclasses import dataclass

from ...studies.design import Study, Table, having
from ...studies.results import Results
from ..bench import System
from ..episode import Episode, Setup
from .episodes import Episodes, Key

_KINDS = ("alike", "different")


@dataclass(frozen=True)
class _Barrel(Episodes):
    @property
    def pools(self) -> list[str]:
        return ["A", "B", "C", f"pooled, {self.setup.trajectories}", f"pooled, {3 * self.setup.trajectories}"]

    def systems(self, kind: str) -> list[System]:
        warm = self.setup.temperature
        settings = (("A", warm, 3e10), ("B", warm + 0.3, 3e10), ("C", max(0, warm - 0.2), 2e10))
        return [
            System(name, temperature, family if kind == "different" else 0, size)
            for family, (name, temperature, size) in enumerate(settings)
        ]

    def episodes(self, index: int) -> Iterator[tuple[Key, Episode]]:
        setup, case = self.setup, self.setup.case(index)
        for kind in _KINDS:
            each = [setup.explore(case, system) for system in self.systems(kind)]
            mixed = [lane for lanes in zip(*each, strict=True) for lane in lanes]
            for pool, lanes in zip(self.pools, [*each, mixed[: setup.trajectories], mixed], strict=True):
                yield (kind, pool), Episode(setup, index, case, setup.ballot(case, lanes))


def barrel(setup: Setup, problems: int) -> Study:
    experiment = _Barrel(setup, problems, ("systems", "candidates"))
    cells = [
        experiment.cell(["solved", "coverage", "calls"], systems=kind, candidates=pool, method=setup.method)
        for kind in _KINDS
        for pool in experiment.pools
    ]
    tables = [
        Table(
            f"Solved by {setup.method}, with systems that err…",
            cells,
            "candidates",
            ["solved"],
            "systems",
            charted=True,
        ),
        Table("Coverage, with systems that err…", cells, "candidates", ["coverage"], "systems", charted=True),
    ]

    def conclude(results: Results) -> list[str]:
        sentences = []
        for kind in _KINDS:
            *alone, equal, whole = having(cells, systems=kind)
            solved = {cell: sum(results.column(cell, cell.figures["solved"].column)) for cell in alone}
            best, *tied = [cell for cell in alone if solved[cell] == max(solved.values())]
            rival = f"{'one of the best' if tied else 'the best'} alone, {best.fields['candidates']}"
            claims = (
                results.versus(whole, best, ("the whole pool", rival)),
                results.versus(equal, best, ("a pool of equal count", "it")),
            )
            sentences.append(
                f"With systems that err {'alike' if kind == 'alike' else 'differently'}, {'; '.join(claims)}."
            )
        if setup.trajectories < 3:
            drawn_on = "A" if setup.trajectories == 1 else "A and B"
            sentences.append(f"The pool of equal count is too small for all three systems, and holds only {drawn_on}.")
        return sentences

    return experiment.study("barrel", "Pooling three systems' candidates", tables, conclude)
