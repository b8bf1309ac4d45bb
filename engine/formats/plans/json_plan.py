"""Plans in JSON: a list of steps, alone or under a key such as "plan"."""

import json
import re
from typing import Any

from ...errors import InputError
from ..pddl.dialect import plain
from .phrases import PhraseReader
from .spellings import find_actions, find_moves
from .steps import Step, Vocabulary

_START = re.compile(r"\s*(?:\{(?!\s*\()|\[\s*(?:[\"{\]]|\[\s*\"))")
_PLAN_KEYS = ("plan", "steps", "actions", "moves", "solution", "answer", "finalplan", "finalanswer")
_NOTE_KEYS = ("reason", "reasoning", "explanation", "description", "comment", "note", "notes", "thought", "why")
_VERB_KEYS = ("action", "name", "op", "operator", "type")
_LIST_KEYS = ("args", "arguments", "params", "parameters", "objects", "blocks")
_NAME_KEYS = ("block", "object", "x", "from", "source", "y", "to", "on", "onto", "target", "destination")
"""In the order in which actions take their arguments."""
_NUMBER_KEYS = ("step", "index", "id", "number", "order", "time")
_PUNCTUATION = " \t\n,;."


def looks_like_json(text: str) -> bool:
    return _START.match(text) is not None


def read_json(text: str, vocabulary: Vocabulary, first_line: int = 1) -> list[Step]:
    try:
        plan = json.loads(text, object_pairs_hook=_without_repeats)
        while isinstance(plan, dict):
            plan = _plan_in(plan, vocabulary)
    except json.JSONDecodeError as error:
        raise InputError(f"line {first_line + error.lineno - 1}: this is not whole JSON: {error.msg}") from None
    except InputError:
        raise
    except RecursionError, ValueError:
        raise InputError("the JSON is nested too deeply, or has a number that is too long") from None
    items = [plan] if isinstance(plan, str) else plan
    _check_numbers(items)
    steps = []
    for number, item in enumerate(items, 1):
        read = _steps_of(item, vocabulary)
        if read is None:
            raise InputError(f'item {number} of the JSON plan is not a step such as "(stack a b)"')
        steps += read
    if len({step.is_move for step in steps}) > 1:
        raise InputError("the JSON plan mixes actions and moves")
    return steps


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    entries: dict[str, Any] = {}
    for key, value in pairs:
        if plain(key) in entries:
            raise InputError(f"the JSON has the key {key[:40]!r} twice")
        entries[plain(key)] = value
    return entries


def _plan_in(entries: dict[str, Any], vocabulary: Vocabulary) -> Any:
    keys = [key for key in _PLAN_KEYS if isinstance(entries.get(key), list | dict | str)]
    if not keys:
        raise InputError('the JSON has no list of steps under a key such as "plan"')
    for key, value in entries.items():
        if key == keys[0] or key in _NOTE_KEYS:
            continue
        has_steps = any(plain(word) in vocabulary.actions for word in re.findall(r"[\w-]+", json.dumps(value)))
        if key in keys or has_steps:
            raise InputError(f"the JSON has more than one list of steps: {keys[0]!r} and {key[:40]!r}")
    return entries[keys[0]]


def _check_numbers(items: list[Any]) -> None:
    """Steps that carry numbers or times must be listed in that order."""
    for key in _NUMBER_KEYS:
        written = [item[key] for item in items if isinstance(item, dict) and key in item]
        numbers = [number for number in written if isinstance(number, int | float)]
        if len(numbers) < len(written) or numbers != sorted(set(numbers)):
            raise InputError(f"the JSON steps are not in order of {key!r}, each with a number of its own")


def _steps_of(item: Any, vocabulary: Vocabulary) -> list[Step] | None:
    match item:
        case str():
            return _steps_in_text(item, vocabulary)
        case [str(block), str() | None as target] if block in vocabulary.blocks and block not in vocabulary.actions:
            is_table = target is None or (target == "table" and target not in vocabulary.blocks)
            return [Step((f"{block},{'_' if is_table else target}",), None, is_move=True)]
        case [str(), *_] if all(isinstance(word, str) and re.fullmatch(r"[\w-]+", word) for word in item):
            return [Step(tuple(item), None)]
        case dict():
            return _steps_in_object(item, vocabulary)
    return None


def _steps_in_text(text: str, vocabulary: Vocabulary) -> list[Step] | None:
    return _actions_in_text(text, vocabulary) or _step_in_words(text, vocabulary)


def _step_in_words(text: str, vocabulary: Vocabulary) -> list[Step] | None:
    text = text.strip(_PUNCTUATION)
    if not text:
        return []
    phrase = PhraseReader(vocabulary).read(text, 0, 0)
    if phrase is None or phrase.end < len(text):
        return None
    return [phrase.step._replace(line=None)]


def _actions_in_text(text: str, vocabulary: Vocabulary) -> list[Step] | None:
    found = list(find_actions(text, 0, vocabulary)) or list(find_moves(text, 0, vocabulary))
    position = 0
    for _, start, end in found:
        if text[position:start].strip(_PUNCTUATION):
            return None
        position = end
    if text[position:].strip(_PUNCTUATION):
        return None
    return [each.step._replace(line=None) for each in found]


def _steps_in_object(item: dict[str, Any], vocabulary: Vocabulary) -> list[Step] | None:
    verbs = [item[key] for key in _VERB_KEYS if key in item]
    lists = [item[key] for key in _LIST_KEYS if key in item]
    names = [item[key] for key in _NAME_KEYS if item.get(key) is not None]
    unknown = item.keys() - {*_VERB_KEYS, *_LIST_KEYS, *_NAME_KEYS, *_NUMBER_KEYS, *_NOTE_KEYS}
    if unknown or len(verbs) != 1 or not isinstance(verbs[0], str):
        return None
    verb = verbs[0]
    if not lists and not names:
        return _steps_in_text(verb, vocabulary) or None
    if len(lists) == 1 and isinstance(lists[0], list) and not names:
        return _steps_of([verb, *lists[0]], vocabulary)
    if lists:
        return None
    # A named place must suit the action: "stack … from a" is not "stack … on a".
    sources = {"from", "source"} & item.keys()
    targets = {"to", "onto", "destination"} & item.keys()
    match plain(verb):
        case "pickup" if names[1:] in ([], ["table"]) and not targets:
            return _steps_of([verb, names[0]], vocabulary)
        case "putdown" if names[1:] in ([], ["table"]) and not sources:
            return _steps_of([verb, names[0]], vocabulary)
        case "unstack" if len(names) == 2 and not targets:
            return _steps_of([verb, *names], vocabulary)
        case "stack" if len(names) == 2 and not sources:
            return _steps_of([verb, *names], vocabulary)
        case "move" if len(names) == 3:
            return _steps_of([verb, *names], vocabulary)
    return None
