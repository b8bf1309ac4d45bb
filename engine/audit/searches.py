"""The audit of one search."""

from pathlib import Path

from ..run.saved import load_run
from .report import Item, Report


def audit_saved_run(path: Path) -> Report:
    run = load_run(path).run
    name = run.problem.name or path.name
    if run.result is None:
        return Report([Item(str(path), name, False, "unfinished")], ["The run has not ended."], passed=True)
    cause = None if run.result.solved else str(run.result.reason)
    return Report([Item(str(path), name, run.result.solved, cause)], [run.result.summary()], passed=True)
