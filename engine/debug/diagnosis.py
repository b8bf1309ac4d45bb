"""Why a finished run went as it did. It is rerun with its parts made exact, and with its options raised.

Every sentence of the verdict rests on a rerun that finished. Where one did not, the verdict says so.
"""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

from ..errors import Interrupted
from ..puzzle.distance import DEAD_END, UNKNOWN, Distance
from ..run.driver import Run
from ..run.parts import EXACT
from ..run.result import Result
from ..run.truth import Truth
from ..search.task import Reason
from ..stopping import Stop, after, never
from ..wording import count, listed
from .departure import Departure, find_departure
from .records import Record, Waste, has_failed, record_of, waste_of
from .reruns import Reruns
from .review import Review
from .widening import Widening, describe_widenings, try_widening

_SECONDS_TO_REVIEW = 10.0
"""The most time for proving a large problem's distances. Counting the mistakes gets as long again."""


class Suspect(NamedTuple):
    """A part that is not exact."""

    role: str
    record: Record
    rerun: Result | None
    """The run with this part exact, or None if that did not finish."""


class Blame(NamedTuple):
    roles: Sequence[str]
    verdict: str


@dataclass(frozen=True)
class Diagnosis:
    result: Result
    optimum: Distance
    departure: Departure | None
    """None if no run could do better."""
    waste: Waste
    blamed: Sequence[str]
    verdict: str
    suspects: Sequence[Suspect] = ()
    widenings: Sequence[Widening] = ()

    def paragraphs(self) -> list[tuple[str, str]]:
        """Give the report's headings, each with its text."""
        paragraphs = [("Result", f"{self.result.summary()} {_about_optimum(self.optimum)}"), ("Blame", self.verdict)]
        if self.departure:
            paragraphs.append(("Path", self.departure.sentence))
        elif self.result.solved:
            paragraphs.append(("Path", "It found a shortest plan."))
        paragraphs.append(("Work", str(self.waste)))
        for suspect in self.suspects:
            paragraphs.append((suspect.role.title(), f"{suspect.record.sentence} Made exact: {_brief(suspect.rerun)}."))
        if self.widenings:
            paragraphs.append(("Options", describe_widenings(list(self.widenings))))
        return paragraphs


def diagnose(run: Run, stop: Stop = never, seconds: float = math.inf) -> Diagnosis:
    """Diagnose a finished, recorded run, in about `seconds` at most. Raises Interrupted if `stop` turns true."""
    assert run.result is not None
    reruns = Reruns(run, stop, deadline=time.perf_counter() + seconds)
    seconds_to_review = min(_SECONDS_TO_REVIEW, seconds / 4)
    truth = Truth(run.problem, after(seconds_to_review, stop))
    out_of_reading_time = after(2 * seconds_to_review)

    departure = find_departure(run, truth)
    if departure is None:
        verdict = "Nothing: no plan is shorter." if run.result.solved else "Nothing: no plan exists."
        optimum = truth.optimum
        if run.result.plan is not None:  # the search's own proof may have got further than the truth's
            optimum = Distance(len(run.result.plan), len(run.result.plan))
        return Diagnosis(run.result, optimum, None, waste_of(run), (), verdict)

    if run.is_replay:
        return Diagnosis(run.result, truth.optimum, departure, waste_of(run), (), run.replay_verdict)

    review = Review(run, truth)
    while review.behind and not out_of_reading_time():
        if stop():
            raise Interrupted
        review.read_next()

    inexact = [role for role in run.settings.roles if role in run.given or run.settings.part(role) != EXACT[role]]
    suspects = [Suspect(role, record_of(role, review), reruns.with_exact([role])) for role in inexact]
    if failed := [role for role in inexact if has_failed(role, run)]:
        blame, widenings = Blame(failed, f"The {failed[0]}: it failed, which ended the run."), []
    else:
        widenings = try_widening(reruns)
        blame = _blame(reruns, suspects, widenings, counted_all=not review.behind)
    if not blame.roles and run.result.plan is not None and len(run.result.plan) <= truth.optimum.high:
        improved = any(each.helped for each in widenings)
        blame = blame if improved else Blame([], "Unknown: the plan may be a shortest one, but that is not proven.")
    return Diagnosis(run.result, truth.optimum, departure, waste_of(run), *blame, suspects, widenings)


def _blame(reruns: Reruns, suspects: Sequence[Suspect], widenings: Sequence[Widening], counted_all: bool) -> Blame:
    """Name the simplest change that helps.

    An exact part can make up for another's faults, so a part that helps is blamed outright only if it also erred.
    """
    cure = "finds a shorter plan" if reruns.original.solved else "solves the problem"
    helpful = [each.role for each in suspects if reruns.helps(each.rerun)]
    erred = [each.role for each in suspects if each.record.erred]

    if guilty := [role for role in helpful if role in erred]:
        return Blame(guilty, f"The {listed(guilty)}: with {_any_of(guilty)} made exact, the same search {cure}.")

    tried: _Tried = {(each.role,): each.rerun for each in suspects}
    if together := _helpful_group(reruns, erred, tried):
        return _blame_together(together, tried, cure)

    if helpful:
        if not counted_all:
            return Blame(helpful, f"The {listed(helpful)}: with {_any_of(helpful)} made exact, the same search {cure}.")
        verdict = f"Too little guidance: the {listed(helpful)} made no mistake that could be proven"
        verdict += f", but with {_any_of(helpful)} made exact, the same search {cure}."
        if erred:
            verdict += f" The {listed(erred)} erred too."
        return Blame([*helpful, *erred], verdict)

    if together := _helpful_group(reruns, [each.role for each in suspects], tried):
        return _blame_together(together, tried, cure)

    if roomier := [each.setting for each in widenings if each.helped]:
        return Blame([], f"The search and its options: with {' or '.join(roomier)}, it {cure}.")
    if reruns.original.reason is Reason.TIME:
        return Blame([], "Unknown: the run reached its time limit, and no rerun did better in the time that it had.")
    if None in tried.values():
        return Blame([], "Unknown: no rerun that finished did better, and not all of them finished.")
    culprit = "The search and its options and edits" if reruns.run.edits else "The search and its options"
    if not suspects:
        return Blame([], f"{culprit}: it uses no part that is not exact.")
    return Blame([], f"{culprit}: it does no better with every part exact.")


type _Tried = dict[tuple[str, ...], Result | None]
"""The reruns so far, by the roles that were made exact."""


def _helpful_group(reruns: Reruns, roles: Sequence[str], tried: _Tried) -> tuple[str, ...] | None:
    """Find the smallest group of two or more of these parts that helps when they are all made exact."""
    for size in range(2, len(roles) + 1):
        for group in combinations(roles, size):
            if group not in tried:
                tried[group] = reruns.with_exact(group)
            if reruns.helps(tried[group]):
                return group
    return None


def _blame_together(group: tuple[str, ...], tried: _Tried, cure: str) -> Blame:
    both = "both" if len(group) == 2 else "all three"
    verdict = f"The {listed(group)} together: with {both} made exact, the same search {cure}."
    if all(tried[(role,)] is not None for role in group):
        verdict += " None of them is enough by itself."
    return Blame(list(group), verdict)


def _any_of(roles: Sequence[str]) -> str:
    return {1: "it", 2: "either"}.get(len(roles), "any one of them")


def _about_optimum(optimum: Distance) -> str:
    if optimum == DEAD_END:
        return "No plan exists."
    if optimum == UNKNOWN:
        return "The optimum is unknown."
    return f"The optimum is {optimum}."


def _brief(result: Result | None) -> str:
    if result is None:
        return "the rerun did not finish"
    outcome = f"not solved ({result.reason})" if result.plan is None else f"solved in {count(len(result.plan), 'move')}"
    return f"{outcome} after {count(result.expansions, 'expansion')}"
