"""Why a finished run went as it did. A part is blamed by rerunning with its exact version in its place."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import NamedTuple

from ..errors import Interrupted
from ..run.answers import Known
from ..run.driver import Run
from ..run.parts import EXACT
from ..run.queries import ASK
from ..run.result import Result
from ..run.settings import NO_WATCHER
from ..run.truth import Distance, Truth
from ..search.task import Reason
from ..search.tree import NEVER, Fate, Node
from ..wording import count, listed
from ..world.exact import Stop, never
from .departure import Departure, find_departure
from .mistakes import Kind, wrong_predictions
from .review import Review

SECONDS = 10.0
"""The time for each rerun, and for proving a large problem's distances."""
_NOTABLE_ERROR = 0.5


class Waste(NamedTuple):
    """Nodes, each counted under the first of impossible, revisit and dead end that applies."""

    nodes: int
    revisits: int
    dead_ends: int
    impossible: int

    def __str__(self) -> str:
        kinds = zip(("revisited a state", "were dead ends", "were impossible states"), self[1:], strict=True)
        shares = [f"{number:,} ({number / self.nodes:.0%}) {words}" for words, number in kinds]
        return f"Of {count(self.nodes, 'node')}, {listed(shares)}."


class Suspect(NamedTuple):
    role: str
    record: str
    """Its own errors in this run, in words."""
    erred: bool
    rerun: Result
    """The run with this part exact."""


@dataclass(frozen=True)
class Diagnosis:
    result: Result
    optimum: Distance
    departure: Departure | None
    waste: Waste
    suspects: Sequence[Suspect]
    blamed: Sequence[str]
    verdict: str

    def paragraphs(self) -> list[tuple[str, str]]:
        """Headings and their text."""
        path = self.departure.sentence if self.departure else "It found a shortest plan."
        return [
            ("Result", f"{self.result.summary()} The optimum is {self.optimum}."),
            ("Blame", self.verdict),
            ("Path", path),
            ("Work", str(self.waste)),
            *((each.role.title(), f"{each.record} Made exact: {_brief(each.rerun)}.") for each in self.suspects),
        ]


def diagnose(run: Run, stop: Stop = never, seconds: float = SECONDS) -> Diagnosis:
    """For a finished, recorded run. Raises Interrupted if `stop` turns true."""
    assert run.result is not None
    deadline = time.perf_counter() + min(seconds, SECONDS)
    truth = Truth(run.problem, lambda: stop() or time.perf_counter() > deadline)
    optimum, departure = truth.distance(run.problem.start), find_departure(run, truth)
    assert optimum is not None
    if departure is None:
        return Diagnosis(run.result, optimum, None, _waste(run), (), (), "Nothing: no plan is shorter.")
    review = Review(run, truth)
    while review.behind:
        if stop():
            raise Interrupted
        review.read_next()
    roles = [role for role in run.settings.roles if role in run.given or run.settings.part(role) != EXACT[role]]
    suspects = [Suspect(role, *_record(role, review), _rerun(run, [role], stop)) for role in roles]
    return Diagnosis(run.result, optimum, departure, _waste(run), suspects, *_blame(run, suspects, stop))


def _waste(run: Run) -> Waste:
    seen, revisits, dead_ends, impossible = set(), 0, 0, 0
    for node in run.tree.nodes:
        if not run.answerer.simulated and not run.problem.is_possible(node.state):
            impossible += 1
        elif node.state in seen:
            revisits += 1
        elif node.fate in (Fate.DEAD_END, Fate.TOO_DEEP) or (node.expanded_at != NEVER and _led_nowhere(run, node)):
            dead_ends += 1
        seen.add(node.state)
    return Waste(len(run.tree.nodes), revisits, dead_ends, impossible)


def _led_nowhere(run: Run, node: Node) -> bool:
    """Every move was tried or passed over, and none gave a state to go on from."""
    is_lazy = run.settings.planner in ("mcts", "uct") and len(node.children) < len(node.priors or ())
    return not is_lazy and all(child.fate for child in node.children)


def _failed(role: str, result: Result) -> bool:
    return result.reason is Reason.PART and result.detail.startswith(f"the {role} ")


def _record(role: str, review: Review) -> tuple[str, bool]:
    run, problem = review.run, review.run.problem
    assert run.result is not None
    if _failed(role, run.result):
        return "It failed, which ended the run.", True
    if role == "policy":
        wrong = review.counts[Kind.POLICY]
        is_illegal = run.result.reason is Reason.ILLEGAL and run.answerer.simulated
        judged = sum(run.answerer.simulated or problem.is_possible(node.state) for node in run.tree.expanded)
        sentence = f"It favoured a non-optimal move in {wrong:,} of {count(judged, 'expansion')}"
        sentence += " of possible states" * (judged < run.tree.expansions)
        return sentence + ", and wrote an illegal one" * is_illegal + ".", bool(wrong) or is_illegal
    if role == "value":
        known = [(value, review.truth.distance(state)) for state, value in run.answerer.outputs["value"].items()]
        errors = [max(true.low - value, value - true.high, 0) for value, true in known if true]
        error, wrong = fmean(errors or [0]), review.counts[Kind.VALUE]
        sentence = f"Its mean error was {error:.2f}, and it put the wrong sibling first {count(wrong, 'time')}."
        return sentence, bool(wrong) or error >= _NOTABLE_ERROR
    wrong, asked = wrong_predictions(run)
    after = len(run.answerer.outputs["world"]) - asked
    rest = f" Another {after:,} began from states that were already impossible." * bool(after)
    return f"It got {wrong:,} of {count(asked, 'distinct prediction')} wrong.{rest}", bool(wrong)


def _rerun(run: Run, exact: Sequence[str], stop: Stop) -> Result:
    settings = replace(run.settings, watch=NO_WATCHER)
    for role in exact:
        settings = settings.with_part(role, EXACT[role])
    kept = {kind: run.answerer.outputs[kind] for kind, (role, _) in ASK.items() if role not in exact}
    parts = {role: part for role, part in run.given.items() if role not in exact}
    rerun = Run(
        run.problem, settings, parts=parts, time_limit=SECONDS, record=False, earlier=Known(kept), edits=run.edits
    )
    for _ in rerun:
        if stop():
            raise Interrupted
    return rerun.finish()


def _blame(run: Run, suspects: Sequence[Suspect], stop: Stop) -> tuple[list[str], str]:
    """An exact part can make up for another's faults, so one that helps is blamed only if it also erred."""
    assert run.result is not None
    original = run.result
    cure = "finds a shorter plan" if original.solved else "solves the problem"

    def helps(result: Result) -> bool:
        return result.plan is not None and (original.plan is None or len(result.plan) < len(original.plan))

    if failed := [each.role for each in suspects if _failed(each.role, original)]:
        return failed, f"The {failed[0]}: it failed, which ended the run."
    helpful = [each for each in suspects if helps(each.rerun)]
    if guilty := [each.role for each in helpful if each.erred]:
        either = "it" if len(guilty) == 1 else "either" if len(guilty) == 2 else "any one of them"
        return guilty, f"The {listed(guilty)}: with {either} made exact, the same search {cure}."
    erred = [each.role for each in suspects if each.erred]
    if len(erred) > 1 and helps(_rerun(run, erred, stop)):
        return erred, f"The {listed(erred)} together: the search {cure} only when they are all made exact."
    if roles := [each.role for each in helpful]:
        weak = f"Too little guidance: the {listed(roles)} made no outright mistake, but made exact it {cure}."
        return roles + erred, weak + f" The {listed(erred)} erred too, though mending that is not enough." * bool(erred)
    unfinished = [each.rerun for each in suspects if each.rerun.reason in (Reason.TIME, Reason.PART)]
    if unfinished:
        return [], f"Unknown: a rerun did not finish ({unfinished[0].detail or unfinished[0].reason})."
    roles = [each.role for each in suspects]
    if len(roles) > 1 and helps(_rerun(run, roles, stop)):
        return roles, f"The {listed(roles)} together: the search {cure} only when they are all made exact."
    return [], f"The search and its options{' and edits' * bool(run.edits)}: it does no better with every part exact."


def _brief(result: Result) -> str:
    outcome = f"not solved ({result.reason})" if result.plan is None else f"solved in {count(len(result.plan), 'move')}"
    return f"{outcome} after {count(result.expansions, 'expansion')}"
