"""Model-predictive control: plan in the model, make only the first move for real, look, and plan again."""

from dataclasses import dataclass, replace

from ..formats.notation import show_move
from ..wording import count
from ..world.state import Move, State, apply_move
from .events import END_OF_STEP, Event, Phase, Started
from .task import Outcome, Reason, Search, Steps, Task


def mpc(task: Task, inner: Search) -> Steps[Outcome]:
    """The budget covers all the inner searches together, and the inner budget each one."""
    assert task.options.inner_budget is not None
    state, seen = task.start, {task.start}
    executed: tuple[Move, ...] = ()
    if task.is_goal(state):
        yield Started(root := task.tree.root(state))
        return Outcome.found(root)
    while True:
        last_expansion = min(task.last_expansion, task.tree.expansions + task.options.inner_budget)
        outcome = yield from inner(replace(task, start=state, last_expansion=last_expansion, executed=executed))
        if outcome.plan is None:
            return replace(
                outcome, detail=f"no plan was found after {count(len(executed), 'real move')}", attempted=None
            )

        expected = outcome.node.path()[1]
        state = apply_move(state, expected.move)
        executed += (expected.move,)
        yield Acted(expected, len(outcome.plan), state)
        yield END_OF_STEP

        if task.is_goal(state):
            return Outcome(Reason.GOAL, expected, executed)
        if state in seen:  # the inner search is deterministic, so it would go round again
            return Outcome(Reason.LOOP, expected, detail=f"real move {len(executed)} led back to an earlier state")
        if len(executed) >= task.max_depth:
            return Outcome(Reason.DEPTH, expected)
        if task.budget_spent:
            return Outcome(Reason.BUDGET, expected)
        seen.add(state)


@dataclass(slots=True)
class Acted(Event):
    planned: int
    observed: State
    phase = Phase.ACT
    chose_move = True

    def describe(self, when: int) -> str:
        result = "as predicted" if self.observed == self.node.state else "not what the model predicted"
        made = f"Found a plan of {count(self.planned, 'move')} and made its first, {show_move(self.node.move)}"
        return f"{made}, for real: the result is {result}."
