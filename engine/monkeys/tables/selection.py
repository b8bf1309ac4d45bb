"""How well each method picks a candidate."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ...studies.design import Row, Study, Table, having
from ...studies.results import Results
from ...wording import count
from ..episode import Episode, Setup
from ..selection import METHODS, ORACLE
from .episodes import Episodes, Key, column


@dataclass(frozen=True)
class _Selection(Episodes):
    depths: tuple[int, ...]

    def episodes(self, index: int) -> Iterator[tuple[Key, Episode]]:
        lanes = self.setup.explore(case := self.setup.case(index))
        for depth in self.depths:
            ballot = self.setup.ballot(case, [lane.within(depth) for lane in lanes])
            for method in METHODS:
                yield (method, depth), Episode(replace(self.setup, rounds=depth, method=method), index, case, ballot)

    def row(self, index: int) -> Row:
        row = super().row(index)
        for depth in self.depths:
            gains = {
                method: row[column("solved", method, depth)] - row[column("solved", "random", depth)]
                for method in METHODS
            }
            row |= {column("gain", method, depth): gain for method, gain in gains.items()}
            row[column("gap", depth)] = gains[ORACLE]
        return row


def selection(setup: Setup, problems: int, depths: Sequence[int], methods: Sequence[str] = METHODS) -> Study:
    experiment = _Selection(replace(setup, rounds=max(depths)), problems, ("method", "rounds"), tuple(depths))
    cells = [
        experiment.cell(["solved", "gap_recovered"], method=method, trajectories=setup.trajectories, rounds=depth)
        for depth in depths
        for method in methods
    ]
    tables = [
        Table(
            f"Solved, picking among {count(setup.trajectories, 'candidate')}",
            cells,
            "method",
            ["solved"],
            "rounds",
            charted=True,
        ),
        Table("Share of the gap from random to oracle that is recovered", cells, "method", ["gap_recovered"], "rounds"),
    ]

    def conclude(results: Results) -> list[str]:
        pairs = [
            ("vote", "random"),
            ("vote+selector", "vote"),
            ("selection-loop", "vote+selector"),
            ("vote+selector", "selector-alone"),
        ]
        sentences = []
        for depth in depths:
            named = {cell.fields["method"]: cell for cell in having(cells, rounds=depth)}
            claims = [
                results.versus(named[one], named[other], (one, other))
                for one, other in pairs
                if {one, other} <= named.keys()
            ]
            if claims:
                sentences.append(f"At L = {depth}, {'; '.join(claims)}.")
        return sentences

    return experiment.study("selection", "Picking one candidate without the truth", tables, conclude)
