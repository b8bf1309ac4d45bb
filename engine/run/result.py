"""How a run ended. A search claims a plan; only the simulator can say that the problem is solved."""

from dataclasses import dataclass

from ..puzzle.protocol import Plan, Puzzle
from ..puzzle.validate import validate
from ..search.events import Event, Phase
from ..search.task import Outcome, Reason
from ..wording import count
from .answers import Answerer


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
    imagined: bool = False
    """Whether the search planned in a world model."""
    tokens: int = 0
    """The tokens in the run's prompts to a language-model server and in the replies, cached ones included."""

    @property
    def solved(self) -> bool:
        return self.reason is Reason.GOAL

    @property
    def plan(self) -> Plan | None:
        """The plan, if the simulator verified it."""
        return self.claimed if self.solved else None

    @property
    def proven(self) -> bool:
        """Whether the search itself proved that no plan is shorter."""
        return self.plan is not None and len(self.plan) == self.lower_bound

    def summary(self) -> str:
        work = count(self.expansions, "expansion")
        if self.plan is not None:
            return f"Solved in {count(len(self.plan), 'move')} after {work}, verified in the simulator."
        if self.claimed is not None:
            fails = "works only in the model" if self.imagined else "fails in the simulator"
            return f"The plan of {count(len(self.claimed), 'move')} {fails}: {self.detail}."
        if self.detail:
            return f"Not solved after {work}: {self.reason} ({self.detail})."
        return f"Not solved after {work}: {self.reason}."


def judge(outcome: Outcome, answerer: Answerer, expansions: int, seconds: float, tokens: int = 0) -> Result:
    """Turn a search's outcome into a result, checking any plan that it claims."""
    reason, detail = outcome.reason, outcome.detail
    if outcome.plan is not None and (fault := _why_it_fails(answerer.problem, outcome.plan)):
        reason, detail = Reason.REFUTED, fault
    if reason is Reason.EXHAUSTED and not detail:
        detail = _states_without_proposals(answerer)
    return Result(
        reason,
        detail,
        claimed=outcome.plan,
        expansions=expansions,
        calls=dict(answerer.calls),
        seconds=seconds,
        lower_bound=outcome.lower_bound,
        attempted=outcome.plan or outcome.attempted,
        traceback=outcome.traceback,
        imagined=not answerer.simulated,
        tokens=tokens,
    )


def _states_without_proposals(answerer: Answerer) -> str:
    """Say in how many states the policy proposed none of the legal moves. It is empty if there were none."""
    states = sum(priors.proposes_nothing for priors in answerer.outputs["policy"].values())
    return f"the policy proposed no legal move in {count(states, 'state')}" if states else ""


def _why_it_fails(problem: Puzzle, plan: Plan) -> str | None:
    verdict = validate(problem, plan)
    if verdict.step is None:
        return None
    if verdict.step > len(plan):
        return verdict.reason
    return f"move {verdict.step}, {problem.show_move(plan[verdict.step - 1])}, is illegal: {verdict.reason}"


@dataclass(slots=True)
class Finished(Event):
    """The run ended at this node."""

    result: Result
    phase = Phase.END
    chose_move = True

    def describe(self, when: int) -> str:
        return self.result.summary()
