"""The one reader and writer of problem files: PDDL, English, or the text notation."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..collector import rare_collections
from ..errors import InputError, UnsolvableError
from ..wording import UNREADABLE, check_readable
from ..world.problem import Problem
from . import notation
from .english_problem import is_statement, read_statement
from .files import is_json, read_text, write_atomically
from .pddl import problem as pddl_problem
from .pddl import write as pddl_write
from .pddl.dialect import Dialect
from .pddl.domain import read_domain
from .pddl.domain_file import find_domain, load_domain
from .pddl.syntax import Form, check_no_strays, definitions, name_in, parse

FORMAT = 1
_KEYS = ("format", "name", "start", "goal")
_ENTRY = re.compile(r"\s*(\w+)\s*[:=：](.*)")
_PDDL = re.compile(r"^\s*\(|\(\s*define\b", re.IGNORECASE)
_COMMENT_LINE = re.compile(r"^[ \t]*[#;].*", re.MULTILINE)


@dataclass(frozen=True)
class Source[Posed = Problem]:
    """A problem, and the PDDL dialect that it came in, if any."""

    problem: Posed
    dialect: Dialect | None = None
    files: tuple[Path, ...] = field(default=(), compare=False)
    """The files that it was read from: the problem's, and then the domain's, whether that was given or found."""
    is_english: bool = False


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
        content = _COMMENT_LINE.sub("", text).lstrip()
        if not _is_notation(content):
            if _PDDL.search(content):
                return _read_pddl(parse(text), path, domain)
            if is_statement(content):
                problem, dialect, impossible = read_statement(content, path.stem)
                if impossible:
                    raise UnsolvableError(impossible)
                return Source(problem, dialect, (path,), is_english=True)
        return Source(parse_problem(text, path.stem), files=(path,))


def _is_notation(content: str) -> bool:
    """Whether the text starts with a key. What follows tells nothing: a name may hold anything, even "(define"."""
    first_entry = _ENTRY.match(content)
    return first_entry is not None and first_entry[1].lower() in _KEYS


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
        if key == "name":
            check_readable(line, f"line {number}")
            entries[key] = _read_name(entry[2].strip())
        else:
            entries[key] = entry[2].partition("#")[0].strip().strip("'\"")
        if key == "format" and entries[key] != str(FORMAT):
            raise InputError(f"line {number}: format {entries[key][:20]!r}; this blockstep reads format {FORMAT}")
    for key in ("start", "goal"):
        if key not in entries:
            raise InputError(f"there is no '{key}:' line" if entries else "the file is empty")
    return replace(notation.read_problem(entries["start"], entries["goal"]), name=entries.get("name", name))


def format_problem(problem: Problem) -> str:
    """The text that `parse_problem` reads back as the same problem, with the same name."""
    start, goal = problem.written()
    lines = [f"format: {FORMAT}", f"start: {start}", f"goal: {goal}"]
    if problem.name:
        lines.insert(1, f"name: {_write_name(problem.name)}")
    return "\n".join(lines) + "\n"


def _write_name(name: str) -> str:
    """The name as it is or, if a plain line would change it, as a JSON string."""
    is_plain = name.isprintable() and UNREADABLE not in name and _read_name(name.strip()) == name
    return name if is_plain else json.dumps(name)


def _read_name(text: str) -> str:
    if text.startswith('"'):
        with suppress(json.JSONDecodeError):
            return str(json.loads(text))
    return text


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
    check_no_strays(top)
    notices: list[str] = []
    if not domain_path and not domains:
        domain_path = find_domain(path, name_in(problems[0].section(":domain")), notices)
    if domain_path:
        domain, files = load_domain(domain_path), [path, domain_path]
    elif domains:
        domain, files = read_domain(domains[0]), [path]
    else:
        domain, files = None, [path]
    problem, dialect = pddl_problem.read_problem(problems[0], domain)
    if notices:
        problem = replace(problem, notices=(*notices, *problem.notices))
    return Source(problem, dialect, tuple(files))
