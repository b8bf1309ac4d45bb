"""The audit of a Tree of Thoughts log: why each failed search was lost, and what the searches cost."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ..thoughts.log import LoggedSearch, read_log
from ..thoughts.losses import Cause, Loss, find_loss
from ..wording import listed
from .report import Item, Report, Table

type Judged = Sequence[tuple[LoggedSearch, Loss | None]]


def audit_log(path: Path) -> Report:
    judged = [(search, find_loss(search)) for search in read_log(path)]
    items = [_item(path, search, loss) for search, loss in judged]
    losses = [(search, loss) for search, loss in judged if loss]

    summary: list[str | Table] = [_solved(judged), *_cost(judged), *_wrong_states(judged)]
    if losses:
        summary.append(_by_cause_and_step([loss for _, loss in losses]))
        rows = [(str(search.index), search.game.name, loss.step, loss.cause, loss.sentence) for search, loss in losses]
        summary.append(Table("Each lost search", ("idx", "numbers", "step", "cause", "what happened"), rows))
    return Report(items, summary, passed=not losses, notices=list(_disagreements(judged)))


def _item(path: Path, search: LoggedSearch, loss: Loss | None) -> Item:
    more: dict[str, Any] = {"problem": search.game.name, "step": None, "detail": None, "cost": None}
    if search.usage:
        more["cost"] = round(search.usage.dollars, 6)
    if loss is None:
        return Item(str(path), search.index, True, more=more)
    more |= {"step": loss.step, "detail": loss.sentence}
    return Item(str(path), search.index, False, str(loss.cause), more=more)


def _solved(judged: Judged) -> str:
    solved = [search for search, loss in judged if loss is None]
    first = sum(search.solution is search.answers[0] for search in solved)
    return (
        f"Tree of Thoughts on the Game of 24: {len(solved):,} of {len(judged):,} searches ended with a right answer."
        f" In {first:,} it was ranked first."
    )


def _cost(judged: Judged) -> Iterator[str]:
    usages = [(search.usage, loss) for search, loss in judged if search.usage]
    if len(usages) < len(judged):
        yield "The log does not give the cost of every search."
        return
    prompt = sum(usage.prompt_tokens for usage, _ in usages)
    completion = sum(usage.completion_tokens for usage, _ in usages)
    dollars = sum(usage.dollars for usage, _ in usages)
    yield f"By the log's count, they cost ${dollars:,.2f}, for {prompt:,} prompt and {completion:,} completion tokens."
    lost = [usage.dollars for usage, loss in usages if loss]
    if solved := len(usages) - len(lost):
        yield f"That is ${dollars / solved:,.2f} for each one solved. The lost searches took ${sum(lost):,.2f}."


def _wrong_states(judged: Judged) -> Iterator[str]:
    """Count only the legal moves from rightly written states, so that no mistake is counted twice."""
    moves = [
        thought
        for search, _ in judged
        for step in search.steps
        for thought in step
        if thought.true and thought.parent and thought.parent.written == thought.parent.true
    ]
    if moves:
        wrong = sum(thought.written != thought.true for thought in moves)
        yield f"After {wrong:,} of {len(moves):,} legal moves from a right state, `left:` was wrong or missing."


def _by_cause_and_step(losses: Sequence[Loss]) -> Table:
    counts = Counter((loss.cause, loss.step) for loss in losses)
    steps = range(1, max(loss.step for loss in losses) + 1)
    causes = [cause for cause in Cause if cause is not Cause.UNFINISHED or any(counts[cause, step] for step in steps)]
    rows: list[list[str | int]] = []
    for cause in causes:
        by_step = [counts[cause, step] for step in steps]
        rows.append([cause, *by_step, sum(by_step)])
    rows.append(["all", *(sum(counts[cause, step] for cause in causes) for step in steps), len(losses)])
    return Table("Where the searches were lost", ("cause", *(f"step {step}" for step in steps), "all"), rows)


def _disagreements(judged: Judged) -> Iterator[str]:
    differing = [str(search.index) for search, loss in judged if search.logged_as_solved not in (None, loss is None)]
    if differing:
        yield f"the log's own verdict differs from the simulator's for {listed(differing)}"
