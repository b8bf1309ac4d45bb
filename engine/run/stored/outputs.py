"""What the parts were asked and what they answered. A branch, a diagnosis and going on all draw on these."""

from collections.abc import Iterator, Mapping
from typing import Any

from ..answers import KINDS, Outputs
from .columns import DAMAGE, Columns, damaged, pack_real, pack_whole
from .nodes import TreeReader, TreeWriter
from .records import RecordWriter


def write_outputs(outputs: Outputs, tree: TreeWriter, records: RecordWriter) -> dict[str, dict[str, str]]:
    written = {}
    for kind, answers in outputs.items():
        states = [state for state, _ in answers] if kind == "world" else answers
        columns = written[kind] = {"state": pack_whole(map(tree.state_number, states))}
        match kind:
            case "policy":
                columns["answer"] = pack_whole(map(tree.priors_number, answers.values()))
            case "value":
                columns["answer"] = pack_real(answers.values())
            case "world":
                columns["move"] = pack_whole(tree.move_number(move) for _, move in answers)
                columns["answer"] = pack_whole(map(tree.state_number, answers.values()))
            case _:
                columns["answer"] = pack_whole(map(records.share, answers.values()))
    return written


class StoredOutputs(Mapping[str, dict[Any, Any]]):
    """Reads each kind of output when it is first needed, because that works out nearly every state."""

    def __init__(self, stored: Mapping[str, Any], tree: TreeReader) -> None:
        self._stored = stored
        self._tree = tree
        self._read: Outputs = {}

    def __len__(self) -> int:
        return len(KINDS)

    def __iter__(self) -> Iterator[str]:
        return iter(KINDS)

    def __getitem__(self, kind: str) -> dict[Any, Any]:
        if kind in KINDS and kind not in self._read:
            try:
                self._read[kind] = self._answers(kind, Columns(self._stored[kind]))
            except DAMAGE as error:
                raise damaged(error) from None
        return self._read[kind]

    def clear(self) -> None:
        self._read.clear()

    def _answers(self, kind: str, columns: Columns) -> dict[Any, Any]:
        tree = self._tree
        questions: Iterator[Any] = map(tree.state, columns.whole("state"))
        answers: Iterator[Any]
        match kind:
            case "policy":
                answers = (tree.priors[number] for number in columns.whole("answer"))
            case "value":
                answers = iter(columns.real("answer"))
            case "world":
                questions = zip(questions, (tree.moves[number] for number in columns.whole("move")), strict=True)
                answers = map(tree.state, columns.whole("answer"))
            case _:
                answers = (tree.records.shared[index] for index in columns.whole("answer"))
        return dict(zip(questions, answers, strict=True))
