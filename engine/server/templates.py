"""Prompt templates: TOML files that hold text with `$state` and the like in it, and never code."""

import math
import string
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..formats.files import read_text
from ..formats.problem_file import naming
from ..wording import listed
from . import variables

_BLANKS = frozendict(policy=("state", "goal", "moves"), value=("state", "goal"), world=("state", "goal", "move"))
_COMMON_KEYS = ("system", "examples", "question", "label", "request")
_OWN_KEYS = frozendict(policy=("samples", "most_moves"), value=("samples", "verdicts"), world=())
_MOST_BYTES = 2**20


@dataclass(frozen=True)
class Template:
    opening: list[dict[str, str]]
    """The messages before every question: the instructions, and the worked examples."""
    question: str
    label: str
    """The words that the model writes before its answer, such as "Best move"."""
    samples: int
    most_moves: int
    """How many moves are read from one of a policy's samples."""
    verdicts: Mapping[str, float]
    """The words that a value may answer, each with the moves that it adds. Without any, it answers a number."""
    request: Mapping[str, Any]
    """The other fields of each request, such as the temperature."""

    def fill(self, **blanks: str) -> str:
        return string.Template(self.question).substitute(blanks)

    @property
    def preamble(self) -> str:
        return "\n\n".join(f"[{message['role']}]\n{message['content']}" for message in self.opening)


def default_paths() -> list[Path]:
    return sorted(Path(str(files(f"{__package__}.prompts"))).glob("*.toml"))


def load_templates(role: str) -> dict[str, Template]:
    """Give the role's template for each kind of puzzle: the user's own, or else the default."""
    paths = {path.name: path for path in default_paths()}
    if folder := variables.prompts_folder():
        paths |= _users_paths(folder, list(paths))
    ending = f"-{role}.toml"
    return {name.removesuffix(ending): _read(path, role) for name, path in paths.items() if name.endswith(ending)}


def _users_paths(folder: Path, known: list[str]) -> dict[str, Path]:
    paths = {path.name: path for path in folder.glob("[!.]*.toml") if path.is_file()}
    if not paths:
        raise InputError(f"{folder} is not a folder of templates; make one with: blockstep prompts FOLDER")
    if unknown := paths.keys() - known:  # a misspelt name would leave the default in use, unnoticed
        raise InputError(f"{paths[min(unknown)]} is not the name of a template; they are {listed(known)}")
    return paths


def _read(path: Path, role: str) -> Template:
    with naming(path):
        try:
            fields = tomllib.loads(read_text(path, _MOST_BYTES))
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise InputError(f"this is not TOML: {error}") from None
        _check(fields, {key: _KEYS[key] for key in (*_COMMON_KEYS, *_OWN_KEYS[role])}, f"a {role}'s template")
        _check(fields.get("request", {}), _REQUEST_KEYS, "[request]")
        return Template(
            opening=_opening(fields),
            question=_question(fields.get("question", ""), role),
            label=fields.get("label", "").strip().removesuffix(":"),
            samples=fields.get("samples", 1),
            most_moves=fields.get("most_moves", 1),
            verdicts={word.lower(): float(moves) for word, moves in fields.get("verdicts", {}).items()},
            request={"max_tokens": 512, **fields.get("request", {})},
        )


def _opening(fields: Mapping[str, Any]) -> list[dict[str, str]]:
    messages = []
    if system := fields.get("system", "").strip():
        messages.append({"role": "system", "content": system})
    for example in fields.get("examples", []):
        messages.append({"role": "user", "content": example["question"].strip()})
        messages.append({"role": "assistant", "content": example["answer"].strip()})
    return messages


def _question(text: str, role: str) -> str:
    question = string.Template(text.strip())
    if not question.is_valid():
        raise InputError("the question has a $ that begins no name; write $$ for a dollar sign")
    names = question.get_identifiers()
    if unknown := [name for name in names if name not in _BLANKS[role]]:
        known = listed([f"${name}" for name in _BLANKS[role]])
        raise InputError(f"the question has ${unknown[0][:40]}, but a {role}'s can have only {known}")
    for needed in ("state", "move"):
        if needed in _BLANKS[role] and needed not in names:
            raise InputError(f"the question must have ${needed} in it")
    return question.template


type _Rule = tuple[str, Callable[[Any], bool]]
"""What a key's value must be, and the test of that."""


def _check(fields: Mapping[str, Any], rules: Mapping[str, _Rule], where: str) -> None:
    for key, value in fields.items():
        if key not in rules:
            raise InputError(f"{where} has no key {key[:40]!r}; its keys are {listed(list(rules), len(rules))}")
        wanted, is_right = rules[key]
        if not is_right(value):
            raise InputError(f"{key} must be {wanted}")


def _is_text(value: Any) -> bool:
    return isinstance(value, str)


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) < 10**9


def _is_example(value: Any) -> bool:
    return isinstance(value, dict) and value.keys() == {"question", "answer"} and all(map(_is_text, value.values()))


def _are_verdicts(value: Any) -> bool:
    return isinstance(value, dict) and all(_is_number(moves) or moves == math.inf for moves in value.values())


def _list_of(is_right: Callable[[Any], bool]) -> Callable[[Any], bool]:
    return lambda value: isinstance(value, list) and all(map(is_right, value))


def _count_up_to(most: int) -> _Rule:
    return f"a whole number from 1 to {most:,}", lambda value: type(value) is int and 1 <= value <= most


_TEXT: _Rule = ("text in quotes", _is_text)
_NUMBER: _Rule = ("a number", _is_number)
_KEYS: Mapping[str, _Rule] = frozendict(
    system=_TEXT,
    examples=("tables that each have a question and an answer, and nothing else", _list_of(_is_example)),
    question=_TEXT,
    label=_TEXT,
    request=("a table", lambda value: isinstance(value, dict)),
    samples=_count_up_to(100),
    most_moves=_count_up_to(1000),
    verdicts=("a table of words, each with a number of moves", _are_verdicts),
)
_REQUEST_KEYS: Mapping[str, _Rule] = frozendict(
    max_tokens=_count_up_to(10**6),
    temperature=_NUMBER,
    top_p=_NUMBER,
    frequency_penalty=_NUMBER,
    presence_penalty=_NUMBER,
    stop=("a list of texts", _list_of(_is_text)),
    reasoning_effort=_TEXT,
)
