"""Reading a trace's header, states and moves, in the forms that a program would naturally write."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from ..errors import InputError
from ..run.puzzles import READERS, kind_named
from .record import Header, Label

FORMAT = 1
_NUMBER = re.compile(r"-?[\d./]+")
_PYTHON_TO_JSON = str.maketrans("()'", '[]"')


def read_header(fields: Any) -> Header:
    if not isinstance(fields, dict) or "blockstep_trace" not in fields:
        raise InputError('a trace begins with a header, such as {"blockstep_trace": 1}')
    if (version := fields["blockstep_trace"]) != FORMAT:
        raise InputError(f"the trace has format {brief(version)}; this blockstep reads format {FORMAT}")
    values = _choice(fields, "values", ("reward", "distance"))
    world = _choice(fields, "world", ("simulator", "model"))
    puzzle, name = label(fields.get("puzzle") or ""), label(fields.get("name") or "")

    problem = None
    if kind := kind_named(puzzle):  # only a look-up: a file's own words never load code
        if fields.get("start") is None:
            raise InputError(f'the header names the puzzle {puzzle}, so it needs a "start"')
        goal = "" if fields.get("goal") is None else _state_text(fields["goal"])
        problem = READERS[kind](_state_text(fields["start"]), goal, name)
    return Header(problem, puzzle, name, values, world == "model", fields)


def _choice(fields: dict[str, Any], key: str, choices: tuple[str, str]) -> str | None:
    if fields.get(key) is None:
        return None
    chosen = label(fields[key]).lower()
    if chosen not in choices:
        raise InputError(f'"{key}" is {brief(fields[key])}, but must be "{choices[0]}" or "{choices[1]}"')
    return chosen


def brief(data: Any) -> str:
    """Quote a piece of the file in a message."""
    text = json.dumps(data, ensure_ascii=False, default=str)
    return text if len(text) <= 40 else f"{text[:40]}…"


def label(data: Any) -> Label:
    return Label(data if isinstance(data, str) else json.dumps(data, ensure_ascii=False))


class Spelling:
    """Reads the states and moves of one trace. Each text is read only once."""

    def __init__(self, header: Header) -> None:
        self._header = header
        self._states: dict[str, Any] = {}
        self._moves: dict[str, Any] = {}

    def state(self, data: Any) -> Any:
        key = data if type(data) is str else repr(data)
        state = self._states.get(key)
        if state is None:
            state = self._states[key] = self._read("state", data)
        return state

    def move(self, data: Any) -> Any:
        key = data if type(data) is str else repr(data)
        move = self._moves.get(key)
        if move is None:
            move = self._moves[key] = self._read("move", data)
        return move

    def _read(self, what: str, data: Any) -> Any:
        problem = self._header.problem
        if problem is None:
            return label(data)
        try:
            if what == "state":
                return _text_or_data(problem.read_state, _state_text(data), problem.state_from, data)
            return _text_or_data(problem.read_move, _move_text(data), problem.move_from, data)
        except InputError as error:
            if self._header.world_is_model:
                return label(data)
            raise InputError(f"{brief(data)} is not a {what} of {problem.kind} ({error})") from None


def _text_or_data(read_text: Callable[[str], Any], text: str, read_data: Callable[[Any], Any], data: Any) -> Any:
    try:
        return read_text(text)
    except InputError:
        if isinstance(data, str):
            raise
        return read_data(data)  # the form that the puzzle has in a saved run


def _state_text(data: Any) -> str:
    """Spell a state that may be a list of towers or of numbers, or such a list as Python prints it."""
    if isinstance(data, str):
        if not data.startswith(("[", "(")):
            return data
        with suppress(ValueError):
            data = json.loads(data.translate(_PYTHON_TO_JSON).replace(",]", "]"))
    if not isinstance(data, list):
        return label(data)
    if all(isinstance(part, list) for part in data):
        towers = [[label(name) for name in tower] for tower in data]
        if all(len(name) == 1 for tower in towers for name in tower):
            return ";".join(map("".join, towers))
        return ";".join(map(",".join, towers)) + ","  # only a comma says that names are words
    are_towers = all(isinstance(part, str) and not _NUMBER.fullmatch(part) for part in data)
    separator = ";" if are_towers else " "
    return separator.join(map(label, data))


def _move_text(data: Any) -> str:
    if isinstance(data, list):
        return ",".join("_" if part is None else label(part) for part in data)
    return label(data)
