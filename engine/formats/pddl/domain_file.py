"""Finding and reading the file that holds a problem's domain."""

import re
from functools import lru_cache
from pathlib import Path

from ...errors import InputError
from ..files import read_text
from .domain import Domain, read_domain
from .syntax import Form, check_no_strays, definitions, name_in, parse

_DOMAIN_FILES = ("domain.*", "*domain*.pddl")
_MOST_DOMAIN_FILES = 20


def load_domain(path: Path) -> Domain:
    try:
        return _domain_in(read_text(path))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def find_domain(problem: Path, name: str, notices: list[str]) -> Path | None:
    """The file that defines the domain, beside the problem or one folder up, where benchmark sets keep it."""
    passed_over = []
    for folder in (problem.parent, problem.absolute().parent.parent):
        for file in _candidates(folder, problem):
            reason = _why_not(file, name)
            if reason is None:
                return file
            if folder == problem.parent:
                passed_over.append(reason)
    if passed_over:
        notices.append(f"Read without a domain: {passed_over[0]}.")
    return None


def _candidates(folder: Path, problem: Path) -> list[Path]:
    """Files that are named like domains. One that is named after the problem, as `p01-domain.pddl` is, comes first."""
    files = dict.fromkeys([*sorted(folder.glob(pattern)) for pattern in _DOMAIN_FILES])

    def is_for_another(file: Path) -> bool:
        return file.stem.replace("domain", "").strip("-_.") != problem.stem.replace("problem", "").strip("-_.")

    others = [file for file in files if file.is_file() and file != problem]
    return sorted(others, key=is_for_another)[:_MOST_DOMAIN_FILES]


def _why_not(file: Path, name: str) -> str | None:
    """Why the file is not the named domain. A damaged file that says it is counts, so that its fault is reported."""
    text = ""
    try:
        text = read_text(file)
        found = name_in(_definition_in(text).forms[0])
    except InputError as error:
        says_so = re.search(rf"\(\s*domain\s+{re.escape(name)}\s*\)", text, re.IGNORECASE)
        if says_so or (not text and file.name.lower() == "domain.pddl"):
            return None
        return f"{file}: {error}"
    return None if found == name else f"{file.name} defines {found[:40]}, not {name[:40]}"


@lru_cache(maxsize=8)
def _parsed(text: str) -> Form:
    return parse(text)


def _definition_in(text: str) -> Form:
    found = definitions(_parsed(text), "domain")
    if not found:
        raise InputError("there is no (define (domain …) …)")
    return found[0]


@lru_cache(maxsize=8)
def _domain_in(text: str) -> Domain:
    """The same text gives the same object, so what is learned about a domain is kept for the next problem."""
    definition = _definition_in(text)
    check_no_strays(_parsed(text))
    return read_domain(definition)
