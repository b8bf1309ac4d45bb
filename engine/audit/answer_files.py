"""Reading answers to grade: a PlanBench result file, JSON lines with its fields, or a folder of plans."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import InputError, UnsolvableError
from ..formats.english_problem import is_statement, read_statement
from ..formats.files import read_text
from ..formats.pddl.domain import read_domain
from ..formats.pddl.problem import read_problem
from ..formats.pddl.syntax import definitions, parse
from ..formats.problem_file import Source, load_problem, naming

MAX_RESULT_BYTES = 256 * 2**20


class Question(NamedTuple):
    source: Source | None
    """None for a PDDL problem that has no plan. An English one has its start, and an empty goal."""
    impossible: str | None = None
    """Why no plan exists."""


class Entry(NamedTuple):
    """One answer as its file has it."""

    name: str | int
    text: str = ""
    question: Question | None = None
    fault: str | None = None
    """Why the answer or its problem cannot be read."""
    published: bool | None = None
    """The verdict that came with it, which is only ever compared with ours."""
    is_unanswered: bool = False
    """Whether the model was never asked, as in a run that stopped early. Such a record counts in no rate."""


def load_question(path: Path, domain: Path | None = None) -> Question:
    try:
        return Question(load_problem(path, domain))
    except UnsolvableError as error:
        return Question(None, str(error))


def read_plans(path: Path, question: Question, skipped: list[Path]) -> Iterator[Entry]:
    """A file's plan, or the plans in a folder and those below it. Hidden files and `skipped` are left out."""
    if not path.is_dir():
        yield _plan_entry(path, path.name, question)
        return
    left_out = {each.resolve() for each in skipped}
    for file in sorted(path.rglob("*")):
        name = file.relative_to(path)
        is_hidden = any(part.startswith((".", "__MACOSX")) for part in name.parts)
        if file.is_file() and not is_hidden and file.resolve() not in left_out:
            yield _plan_entry(file, name.as_posix(), question)


def _plan_entry(file: Path, name: str, question: Question) -> Entry:
    try:
        return Entry(name, read_text(file), question)
    except InputError as error:
        return Entry(name, question=question, fault=str(error))


def read_results(path: Path, question: Question | None = None) -> Iterator[Entry]:
    """`question` is the problem of the records that have no query."""
    with naming(path):
        records = _records(read_text(path, MAX_RESULT_BYTES))
    for number, record in enumerate(records, 1):
        if isinstance(record, dict):
            yield _entry(record, number, question)
        elif isinstance(record, InputError):
            yield Entry(f"#{number}", fault=str(record))
        else:
            yield Entry(f"#{number}", fault="this is not a JSON object")


def _records(text: str) -> list[Any]:
    whole = _parsed(text, 1)
    if isinstance(whole, dict):
        whole = whole.get("instances", [whole])
    if isinstance(whole, list):
        return whole
    if not isinstance(whole, InputError):
        raise InputError('"instances" is not a list')
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    records = [_parsed(line, number) for number, line in lines]
    if not any(isinstance(record, dict) and "llm_raw_response" in record for record in records):
        raise whole
    return records


def _parsed(text: str, first_line: int) -> Any:
    """The JSON value, or the error that says why there is none."""
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        return InputError(f"line {first_line + error.lineno - 1}: this is not whole JSON: {error.msg}")
    except RecursionError, ValueError:
        return InputError(f"line {first_line}: the JSON is nested too deeply, or has a number that is too long")


def _entry(record: dict[str, Any], number: int, question: Question | None) -> Entry:
    name = record.get("instance_id")
    if isinstance(name, float) and name.is_integer():  # as a data frame writes it
        name = int(name)
    if not isinstance(name, str | int):
        name = f"#{number}"
    published = record.get("llm_correct", record.get("correct"))
    if not isinstance(published, bool):
        published = None
    query, text = record.get("query"), record.get("llm_raw_response")
    try:
        if isinstance(query, str):
            question = _question_in(query, str(name))
        elif question is None:
            raise InputError("it has no query")
    except InputError as error:
        return Entry(name, text if isinstance(text, str) else "", None, f"the problem: {error}", published)
    if not isinstance(text, str):
        return Entry(name, "", question, "it has no text under llm_raw_response", published, is_unanswered=True)
    return Entry(name, text, question, None, published)


def _question_in(query: str, name: str) -> Question:
    problem_text = None if is_statement(query) else _last_definition(query, "problem")
    if problem_text is None:
        problem, dialect, impossible = read_statement(query, name)
        return Question(Source(problem, dialect, is_english=True), impossible)
    domain = None
    if domain_text := _last_definition(query, "domain"):
        domain = read_domain(definitions(parse(domain_text), "domain")[0])
    try:
        return Question(Source(*read_problem(definitions(parse(problem_text), "problem")[0], domain)))
    except UnsolvableError as error:
        return Question(None, str(error))


def _last_definition(query: str, kind: str) -> str | None:
    """The PDDL of the last problem or domain in a prompt."""
    starts = [found.start() for found in re.finditer(rf"(?i)\(\s*define\s*\(\s*{kind}\s", query)]
    if not starts:
        return None
    text = re.sub(r";.*", "", query[starts[-1] :])
    depth = 0
    for bracket in re.finditer(r"[()]", text):
        depth += 1 if bracket[0] == "(" else -1
        if depth == 0:
            return text[: bracket.end()]
    raise InputError(f"the PDDL {kind} is never closed")
