"""How a run ended. A search claims a plan; only the simulator can say that the problem is solved."""

from dataclasses import dataclass

from ..formats.notation import show_move
from ..search.events import Event, Phase
from ..search.task import Outcome, Reason
from ..wording import count
from ..world.problem import Problem
from ..world.state import Plan
from ..world.validate import validate


@dataclass(frozen=True)
class Result:
    reason: Reason
    detail: str
    claimed: Plan | None
    expansions: int
    calls: dict[str, int]
    seconds: float
    """The search and its parts, without imports or loading."""
    lower_bound: int | None = None
    attempted: Plan | None = None
    """The claimed plan, or one that the search tried and saw fail."""
    traceback: str = ""
    """The whole traceback, if a part raised an exception."""

    @property
    def solved(self) -> bool:
        return self.reason is Reason.GOAL

    @property
    def plan(self) -> Plan | None:
        """The plan, if the simulator verified it."""
        return self.claimed if self.solved else None

    @property
    def proven(self) -> bool:
        return self.plan is not None and len(self.plan) == self.lower_bound

    def summary(self) -> str:
        work = count(self.expansions, "expansion")
        if self.plan is not None:
            return f"Solved in {count(len(self.plan), 'move')} after {work}, verified in the simulator."
        if self.claimed is not None:
            return f"The plan of {count(len(self.claimed), 'move')} works only in the model: {self.detail}."
        return f"Not solved after {work}: {self.reason}{f' ({self.detail})' if self.detail else ''}."


def judge(problem: Problem, outcome: Outcome, expansions: int, calls: dict[str, int], seconds: float) -> Result:
    reason, detail = outcome.reason, outcome.detail
    if outcome.plan is not None and not (verdict := validate(problem, outcome.plan)).valid:
        assert verdict.step is not None
        reason, detail = Reason.REFUTED, verdict.reason
        if verdict.step <= len(outcome.plan):
            detail = f"move {verdict.step}, {show_move(outcome.plan[verdict.step - 1])}, is illegal: {detail}"
    attempted = outcome.plan or outcome.attempted
    return Result(
        reason,
        detail,
        outcome.plan,
        expansions,
        dict(calls),
        seconds,
        outcome.lower_bound,
        attempted,
        outcome.traceback,
    )


@dataclass(slots=True)
class Finished(Event):
    result: Result
    phase = Phase.END
    chose_move = True

    def describe(self, when: int) -> str:
        return self.result.summary()
