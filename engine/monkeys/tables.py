"""The lab's three questions, as studies: coverage, selection, and pooling several systems."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from ..errors import Interrupted
from ..studies.design import Cell, Figure, Row, Study, Table, having
from ..studies.results import Results
from ..world.exact import Stop
from .bench import System
from .episode import TASKS, Episode, Setup
from .selection import METHODS, ORACLE

PROBLEMS = {"arithmetic": 300, "blocks": 100}
_CHUNKS = {"arithmetic": 100, "blocks": 10}
_KINDS = ("alike", "different")
Key = tuple[Any, ...]


def _column(figure: str, *key: Any) -> str:
    return " ".join(map(str, (figure, *key)))


@dataclass(frozen=True)
class _Episodes:
    """Every cell of a table is read off the same trajectories, so cells differ only in what they are meant to."""

    setup: Setup
    count: int
    keyed_by: tuple[str, ...]
    """The fields of a cell that pick out its episode."""

    @property
    def chunk_size(self) -> int:
        return _CHUNKS[self.setup.task]

    def episodes(self, index: int) -> Iterator[tuple[Key, Episode]]:
        raise NotImplementedError

    def row(self, index: int) -> Row:
        row: Row = {}
        for key, episode in self.episodes(index):
            row[_column("solved", *key)], row[_column("coverage", *key)] = episode.solved, episode.covered
            row[_column("calls", *key)] = sum(lane.calls for lane in episode.ballot.lanes)
        return row

    def measure(self, indices: range, stop: Stop) -> list[Row]:
        if stop():
            raise Interrupted
        return [self.row(index) for index in indices]

    def label(self, index: int) -> str:
        return f"problem {index + 1}"

    def reopen(self, index: int, fields: Mapping[str, Any], stop: Stop) -> Episode:
        """The earlier episodes are worked out again too, so that this one meets the same batches."""
        wanted = tuple(fields[name] for name in self.keyed_by)
        return next(episode for key, episode in self.episodes(index) if episode.pick and key == wanted)

    def cell(self, figures: Sequence[str], **fields: Any) -> Cell:
        key = [fields[name] for name in self.keyed_by]
        kinds = {
            "solved": Figure(_column("solved", *key), "rate"),
            "coverage": Figure(_column("coverage", *key), "rate"),
            "calls": Figure(_column("calls", *key)),
            "gap_recovered": Figure(_column("gain", *key), "share", _column("gap", fields.get("rounds"))),
        }
        about = {"task": self.setup.task, "simulated": self.setup.task == "arithmetic"}
        return Cell(about | fields, self, {name: kinds[name] for name in figures})

    def study(self, name: str, question: str, tables: Sequence[Table], conclude: Any) -> Study:
        return Study(
            name,
            f"{question} ({TASKS[self.setup.task]})",
            tables,
            conclude,
            is_light=self.setup.task == "arithmetic" and self.count < 5000,
        )


def _up_to(usual: Sequence[int], most: int) -> list[int]:
    return [*(each for each in usual if each < most), most]


@dataclass(frozen=True)
class _Coverage(_Episodes):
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
        for name, fixed, most in (
            ("rounds", "trajectories", setup.trajectories),
            ("trajectories", "rounds", setup.rounds),
        ):
            line = having(cells, **{fixed: most})
            steps = [
                results.versus(after, before, (str(after.fields[name]), str(before.fields[name])), "coverage")
                for before, after in pairwise(line)
            ]
            sentences += [f"More {name}, at {most} {fixed}: {'; '.join(steps)}."] * bool(steps)
        return sentences

    return experiment.study("coverage", "Parallel trajectories against serial rounds", tables, conclude)


@dataclass(frozen=True)
class _Selection(_Episodes):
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
                method: row[_column("solved", method, depth)] - row[_column("solved", "random", depth)]
                for method in METHODS
            }
            row |= {_column("gain", method, depth): gain for method, gain in gains.items()}
            row[_column("gap", depth)] = gains[ORACLE]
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
            f"Solved, picking among {setup.trajectories} candidates",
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
            sentences += [f"At L = {depth}, {'; '.join(claims)}."] * bool(claims)
        return sentences

    return experiment.study("selection", "Picking one candidate without the truth", tables, conclude)


@dataclass(frozen=True)
class _Barrel(_Episodes):
    @property
    def pools(self) -> list[str]:
        return ["A", "B", "C", f"pooled, {self.setup.trajectories}", f"pooled, {3 * self.setup.trajectories}"]

    def systems(self, kind: str) -> list[System]:
        warm = self.setup.temperature
        settings = (("A", warm, 3e10), ("B", warm + 0.3, 3e10), ("C", max(0, warm - 0.2), 2e10))
        return [
            System(name, temperature, family * (kind == "different"), size)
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
            best = max(alone, key=lambda cell: sum(results.column(cell, cell.figures["solved"].column)))
            rival = f"the best alone, {best.fields['candidates']}"
            claims = (
                results.versus(whole, best, ("the whole pool", rival)),
                results.versus(equal, best, ("a pool of equal count", "it")),
            )
            sentences.append(
                f"With systems that err {'alike' if kind == 'alike' else 'differently'}, {'; '.join(claims)}."
            )
        return sentences

    return experiment.study("barrel", "Pooling three systems' candidates", tables, conclude)
