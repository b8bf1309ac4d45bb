"""The experiment behind each of the lab's tables."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ...errors import Interrupted
from ...stopping import Stop
from ...studies.design import Cell, Figure, Row, Study, Table
from ..episode import TASKS, Episode, Setup

PROBLEMS = {"arithmetic": 300, "blocks": 100}
_CHUNKS = {"arithmetic": 100, "blocks": 10}
Key = tuple[Any, ...]


def column(figure: str, *key: Any) -> str:
    return " ".join(map(str, (figure, *key)))


@dataclass(frozen=True)
class Episodes:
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
            row[column("solved", *key)], row[column("coverage", *key)] = episode.solved, episode.covered
            row[column("calls", *key)] = sum(lane.calls for lane in episode.ballot.lanes)
        return row

    def measure(self, indices: range, stop: Stop) -> list[Row]:
        rows = []
        for index in indices:
            if stop():
                raise Interrupted
            rows.append(self.row(index))
        return rows

    def label(self, index: int) -> str:
        return f"problem {index + 1}"

    def reopen(self, index: int, fields: Mapping[str, Any], stop: Stop) -> Episode:
        """The earlier episodes are worked out again too, so that this one meets the same batches."""
        wanted = tuple(fields[name] for name in self.keyed_by)
        return next(episode for key, episode in self.episodes(index) if episode.pick and key == wanted)

    def cell(self, figures: Sequence[str], **fields: Any) -> Cell:
        key = [fields[name] for name in self.keyed_by]
        kinds = {
            "solved": Figure(column("solved", *key), "rate"),
            "coverage": Figure(column("coverage", *key), "rate"),
            "calls": Figure(column("calls", *key)),
            "gap_recovered": Figure(column("gain", *key), "share", column("gap", fields.get("rounds"))),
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
