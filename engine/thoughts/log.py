"""Reading a Tree of Thoughts log into trees of candidates, each beside what the simulator makes of it."""

import json
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import InputError
from ..formats.files import read_text
from ..formats.problem_file import naming
from ..game24.problem import Game24, read_game
from ..game24.rules import Numbers, Operation
from ..puzzle.validate import validate
from . import lines

MAX_LOG_BYTES = 256 * 2**20
MOST_STEPS = 100
_VOTES = (("sure", 20), ("likely", 1), ("impossible", 0.001))
"""What each vote adds to a candidate's value, in Tree of Thoughts' own code."""


@dataclass(eq=False, repr=False)
class Thought:
    """A candidate: its parent's lines, and one more. The root has no line."""

    line: str
    parent: Thought | None
    value: float
    """The sum of the votes. Higher is better."""
    kept: bool
    move: Operation | None = None
    """None if the line is an answer, or is not one operation."""
    written: Numbers | None = None
    """The numbers that the model said were left. None if it did not say."""
    true: Numbers | None = None
    """The numbers that are really left. None after an illegal move."""
    answer: Sequence[Operation] | None = None
    """The moves of its final answer, if it is one and the simulator verifies it."""
    children: list[Thought] = field(default_factory=list)

    @property
    def is_answer(self) -> bool:
        return lines.is_answer(self.line)

    @property
    def votes(self) -> str:
        """The votes that add up to the value, such as "1 sure, 2 likely". Empty if none do."""
        rest = self.value
        words = []
        for name, worth in _VOTES:
            if (times := math.floor(rest / worth + 1e-6)) > 0:
                words.append(f"{times} {name}")
                rest -= times * worth
        return ", ".join(words) if abs(rest) < 1e-6 else ""

    def upwards(self) -> Iterator[Thought]:
        thought: Thought | None = self
        while thought:
            yield thought
            thought = thought.parent


class Usage(NamedTuple):
    prompt_tokens: int
    completion_tokens: int
    dollars: float


@dataclass(frozen=True)
class LoggedSearch:
    index: int | str
    """The log's `idx`."""
    game: Game24
    root: Thought
    steps: Sequence[Sequence[Thought]]
    """Each step's candidates, in the order in which they were proposed."""
    usage: Usage | None
    """What this search alone used."""
    logged_as_solved: bool | None

    @property
    def answers(self) -> list[Thought]:
        """The candidates that the search ended with, best first."""
        final = [thought for step in self.steps[-1:] for thought in step if thought.kept]
        return sorted(final, key=lambda thought: -thought.value)

    @property
    def solution(self) -> Thought | None:
        """The best final candidate whose answer the simulator verifies."""
        return next((thought for thought in self.answers if thought.answer is not None), None)


def read_log(path: Path) -> list[LoggedSearch]:
    """Read the JSON list that Tree of Thoughts' `run.py` writes."""
    with naming(path):
        try:
            records = json.loads(read_text(path, MAX_LOG_BYTES))
        except InputError:
            raise
        except (ValueError, RecursionError) as error:
            raise InputError(f"the log is damaged or cut short: {error}") from None
        if not isinstance(records, list) or not records:
            raise InputError("a Tree of Thoughts log is a list of searches")

        searches = []
        so_far: Usage | None = Usage(0, 0, 0.0)
        for number, record in enumerate(records, 1):
            try:
                total = _usage(record)
                searches.append(_read_search(record, number, _difference(total, so_far)))
            except InputError as error:
                raise InputError(f"search {number:,} of the log: {error}") from None
            so_far = total
        return searches


def _read_search(record: Any, number: int, usage: Usage | None) -> LoggedSearch:
    steps = _list_of(dict, record, "steps")
    if not 1 <= len(steps) <= MOST_STEPS:
        raise InputError(f"it must have 1 to {MOST_STEPS} steps, and has {len(steps):,}")
    index = record["idx"] if type(record.get("idx")) in (int, str) else number
    numbers = steps[0].get("x")
    try:
        game = read_game(str(numbers))
    except InputError:
        raise InputError(f"its problem, {str(numbers)[:40]!r}, is not one of the Game of 24") from None

    root = Thought("", None, 0.0, kept=True, written=game.start, true=game.start)
    kept = {"": root}
    layers = []
    for place, step in enumerate(steps, 1):
        try:
            layer, kept = _read_step(game, step, kept)
        except InputError as error:
            raise InputError(f"step {place}: {error}") from None
        layers.append(layer)
    return LoggedSearch(index, game, root, layers, usage, _logged_verdict(record))


def _read_step(game: Game24, step: Any, parents: dict[str, Thought]) -> tuple[list[Thought], dict[str, Thought]]:
    """Give the step's candidates, and those that were kept by their whole text."""
    texts = _list_of(str, step, "new_ys")
    values = _list_of(int | float, step, "values")
    if len(values) != len(texts) or not all(abs(value) < 1e12 for value in values):
        raise InputError('"values" must hold one number for each of "new_ys"')

    layer = []
    for text, value in zip(texts, values, strict=True):
        earlier, line_break, line = text.removesuffix("\n").rpartition("\n")
        parent = parents.get(earlier + line_break)
        if parent is None:
            raise InputError(f"the candidate {text[:60]!r} does not add one line to a candidate that was kept")
        thought = Thought(line, parent, float(value), kept=False)
        _simulate(game, thought, parent)
        parent.children.append(thought)
        layer.append(thought)

    # A text may be proposed twice. Its second copy is valued at 0, so the first is the one that was kept.
    wanted = Counter(_list_of(str, step, "select_new_ys"))
    kept: dict[str, Thought] = {}
    for text, thought in zip(texts, layer, strict=True):
        if wanted[text]:
            wanted[text] -= 1
            thought.kept = True
            kept.setdefault(text, thought)
    if strangers := [text for text in wanted if text not in kept]:
        raise InputError(f"{strangers[0][:60]!r} was kept, but is not among the candidates")
    return layer, kept


def _simulate(game: Game24, thought: Thought, parent: Thought) -> None:
    """Fill in what the line says, and what really follows from it."""
    if thought.is_answer:
        plan = lines.read_answer(thought.line, game.start)
        if plan is not None and validate(game, plan).valid:
            thought.answer = plan
        return

    step = lines.read_step(thought.line)
    if step.operation:
        thought.move = lines.move_in(parent.true or parent.written or (), step.operation)
        if parent.true and not game.why_illegal(parent.true, thought.move):
            thought.true = game.apply(parent.true, thought.move)
    if step.left:
        thought.written = lines.state_near(thought.true or (), step.left)


def _list_of(kind: Any, record: Any, key: str) -> list[Any]:
    found = record.get(key) if isinstance(record, dict) else None
    if not isinstance(found, list) or not all(isinstance(each, kind) for each in found):
        raise InputError(f'"{key}" is missing, or is not the list that Tree of Thoughts writes')
    return found


def _logged_verdict(record: Any) -> bool | None:
    try:
        return any(info["r"] == 1 for info in record["infos"])
    except KeyError, TypeError:
        return None


def _usage(record: Any) -> Usage | None:
    try:
        usage = record["usage_so_far"]
        total = Usage(int(usage["prompt_tokens"]), int(usage["completion_tokens"]), float(usage["cost"]))
    except KeyError, TypeError, ValueError, OverflowError:
        return None
    return total if all(0 <= figure < 1e18 for figure in total) else None


def _difference(total: Usage | None, before: Usage | None) -> Usage | None:
    """The log's figures are running totals. One that falls marks the start of another run."""
    if total is None or before is None:
        return None
    if total.prompt_tokens < before.prompt_tokens:
        return total
    return Usage(
        total.prompt_tokens - before.prompt_tokens,
        total.completion_tokens - before.completion_tokens,
        total.dollars - before.dollars,
    )
