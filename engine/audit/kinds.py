"""The kinds of file that can be audited, and how each is recognised by its content."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from ..formats.files import read_beginning
from .report import Report
lazy from . import answer_files, answers, searches, thoughts

_BYTES_EXAMINED = 2**16
# A trace that has lost its header is recognised too, so that its reader can say what is missing.
_TRACE = r'\s*\{(?:[^\n]*"blockstep_trace"|\s*"node"\s*:)|.*\n\{"blockstep_trace"'
_SAVED_RUN = r'\s*\{.*"blockstep"\s*:\s*"run"'
_THOUGHTS = r'\s*\[\s*\{.*"new_ys"\s*:'
_ANSWERS = r'.*(?<!\\)"(?:llm_raw_response|instances|instance_id)"\s*:'
_POSTHOC = r'\s*\{.*"(?:events|eventList|views)"\s*:|(?:.*\n)?(?:events|views):'


class Kind(NamedTuple):
    name: str
    """With its article, as in "a trace"."""
    recognises: Callable[[Path, str], bool]
    """Takes the path, and the text with which the file begins. A folder's text is empty."""
    audit: Callable[[Path], Report]
    """Raises InputError, with the file's name, if the file cannot be read."""


def _begins(pattern: str) -> Callable[[Path, str], bool]:
    return lambda path, beginning: re.match(pattern, beginning, re.DOTALL) is not None


# Each audit is wrapped in a lambda, so that its module loads only when it is needed.
SAVED_RUN = Kind("a saved run", _begins(_SAVED_RUN), lambda path: searches.audit_saved_run(path))
THOUGHTS_LOG = Kind("a Tree of Thoughts log", _begins(_THOUGHTS), lambda path: thoughts.audit_log(path))
ANSWERS = Kind("a file of answers", _begins(_ANSWERS), lambda path: answers.audit_results(path))
# The first that fits is taken.
KINDS = (
    Kind("a trace", _begins(_TRACE), lambda path: searches.audit_trace(path)),
    SAVED_RUN,
    THOUGHTS_LOG,
    ANSWERS,
    Kind("a Posthoc trace", _begins(_POSTHOC), lambda path: searches.audit_posthoc(path)),
)


def kind_of(path: Path) -> Kind:
    """Recognise a file or a folder, or raise InputError."""
    beginning = _beginning(path)
    for kind in KINDS:
        if kind.recognises(path, beginning):
            return kind
    if path.is_dir():
        raise InputError(f"{path}: a folder of plans needs --problem FILE")
    if not beginning.strip():
        raise InputError(f"{path}: the file is empty")
    *others, last = (kind.name for kind in KINDS)
    known = f"{', '.join(others)} or {last}" if others else last
    raise InputError(f"{path}: this is not {known}")


def holds_answers(path: Path) -> bool:
    """Tell a file of answers from a plan, or a folder of plans."""
    return ANSWERS.recognises(path, _beginning(path))


def audit_for_problem(path: Path, question: answer_files.Question, skipped: list[Path]) -> Report:
    """Audit the answers to one problem: a file of answers, a plan, or a folder of plans without the `skipped` files."""
    if holds_answers(path):
        return answers.audit_results(path, question)
    return answers.audit_plans(path, question, skipped)


def audit(path: Path, puzzle: str | None = None) -> Report:
    """Audit a file or a folder of any known kind. `puzzle` is the one that the user named for their saved runs."""
    kind = kind_of(path)
    if kind is SAVED_RUN:
        return searches.audit_saved_run(path, puzzle)
    if puzzle:
        raise InputError(f"{path}: --puzzle is only for a saved run, and this is {kind.name}")
    return kind.audit(path)


def _beginning(path: Path) -> str:
    try:
        if path.is_dir():
            return ""
        if path.exists() and not path.is_file():
            raise InputError(f"{path}: a pipe or a device can be read only once; save it as a file first")
        return read_beginning(path, _BYTES_EXAMINED)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}") from None
