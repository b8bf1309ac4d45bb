"""The one reader and writer of problem files: PDDL, or the text notation."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from ..collector import rare_collections
from ..errors import InputError, UnsolvableError
from ..world.problem import Problem
from . import notation
from .files import is_json, read_text, write_atomically
from .pddl import problem as pddl_problem
from .pddl import write as pddl_write
from .pddl.dialect import Dialect
from .pddl.domain import Domain, read_domain
from .pddl.syntax import Form, definitions, name_in, parse

FORMAT = 1
_KEYS = ("format", "name", "start", "goal")
_ENTRY = re.compile(r"\s*(\w+)\s*[:=：](.*)")
_PDDL = re.compile(r"^\s*\(|\(\s*define\b", re.IGNORECASE)
_DOMAIN_FILES = ("domain.*", "*domain*.pddl")
_MOST_DOMAIN_FILES = 20


@dataclass(frozen=True)
class Source:
    """A problem, and the PDDL dialect that it came in, if any."""

    problem: Problem
    dialect: Dialect | None = None


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Put the file's name before any complaint about it. An impossible goal is a result, not a complaint."""
    try:
        yield
    except UnsolvableError:
        raise
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


@rare_collections()
def load_problem(path: Path, domain: Path | None = None) -> Source:
    with naming(path):
        if is_json(path):
            raise InputError("this is JSON, not a problem; if it is a saved run, open it with blockstep FILE")
        text = read_text(path)
        if _PDDL.search(re.sub(r"(?m)^[ \t]*[#;].*", "", text)):
            return _read_pddl(parse(text), path, domain)
        return Source(parse_problem(text, path.stem))


def parse_problem(text: str, name: str = "") -> Problem:
    """Lines of `key: value`; `#` starts a comment."""
    entries: dict[str, str] = {}
    for number, line in enumerate(text.split("\n"), 1):
        if not line.partition("#")[0].strip():
            continue
        entry = _ENTRY.fullmatch(line)
        key = entry[1].lower() if entry else ""
        if entry is None or key not in _KEYS:
            raise InputError(f"line {number}: expected 'start: …' or 'goal: …' or PDDL, not {line.strip()[:40]!r}")
        if key in entries:
            raise InputError(f"line {number}: a second {key}")
        entries[key] = entry[2].strip() if key == "name" else entry[2].partition("#")[0].strip().strip("'\"")
        if key == "format" and entries[key] != str(FORMAT):
            raise InputError(f"line {number}: format {entries[key][:20]!r}; this blockstep reads format {FORMAT}")
    for key in ("start", "goal"):
        if key not in entries:
            raise InputError(f"there is no '{key}:' line" if entries else "the file is empty")
    return notation.read_problem(entries["start"], entries["goal"], entries.get("name", name))


def format_problem(problem: Problem) -> str:
    start, goal = notation.write_problem(problem)
    return f"format: {FORMAT}\nstart: {start}\ngoal: {goal}\n"


def save_problem(path: Path, problem: Problem) -> None:
    """As PDDL if the name ends in .pddl, else in the notation."""
    is_pddl = path.suffix.lower() == ".pddl"
    write_atomically(path, pddl_write.write_problem(problem) if is_pddl else format_problem(problem))


def _read_pddl(top: Form, path: Path, domain_path: Path | None) -> Source:
    problems, domains = definitions(top, "problem"), definitions(top, "domain")
    if not problems:
        if domains:
            raise domains[0].error("this is a domain, not a problem; give a problem file, and this one with --domain")
        raise InputError("there is no (define (problem …) …)")
    if len(problems) > 1:
        raise problems[1].error("a second problem; put each in a file of its own")
    for stray in top.forms:
        if stray.head not in ("define", "in-package"):
            raise stray.error(f"({stray.head[:40]} …) is outside the problem; there may be a ) too many before it")
    notices: list[str] = []
    if domain_path:
        domain: Domain | None = _load_domain(domain_path)
    elif domains:
        domain = read_domain(domains[0])
    else:
        domain = _find_domain(path, name_in(problems[0].section(":domain")), notices)
    problem, dialect = pddl_problem.read_problem(problems[0], domain)
    return Source(replace(problem, notices=(*notices, *problem.notices)) if notices else problem, dialect)


def _domain_in(path: Path) -> Form:
    with naming(path):
        if found := definitions(parse(read_text(path)), "domain"):
            return found[0]
        raise InputError("there is no (define (domain …) …)")


def _load_domain(path: Path) -> Domain:
    definition = _domain_in(path)
    with naming(path):
        return read_domain(definition)


def _find_domain(problem: Path, name: str, notices: list[str]) -> Domain | None:
    """The domain of that name beside the problem, or one folder up, where benchmark sets keep it."""
    skipped = []
    for folder in (problem.parent, problem.absolute().parent.parent):
        files = [file for pattern in _DOMAIN_FILES for file in sorted(folder.glob(pattern)) if file.is_file()]
        for file in list(dict.fromkeys(files))[:_MOST_DOMAIN_FILES]:
            try:
                found = name_in((definition := _domain_in(file)).forms[0])
            except InputError as error:
                skipped += [str(error)] * (folder == problem.parent and file != problem)
                continue
            if found == name:
                with naming(file):
                    return read_domain(definition)
            skipped += [f"{file.name} defines {found[:40]}, not {name[:40]}"] * (folder == problem.parent)
    notices += [f"Read without a domain: {why}." for why in skipped[:1]]
    return None
