"""Model-predictive control (García, Prett and Morari 1989).

Plan in the world model, make only the first move for real, look at the result, and plan again.
"""

from dataclasses import dataclass, replace

from ..puzzle.protocol import Move, State
from ..wording import count
from .events import END_OF_STEP, Event, Phase, Started
from .task import Outcome, Reason, Search, Steps, Task
from .tree import Node


def mpc(task: Task, inner: Search) -> Steps[Outcome]:
    """The budget covers all the inner searches together, and the inner budget each one."""
    assert task.options.inner_budget is not None
    state = task.start
    if task.is_goal(state):
        root = task.tree.root(state)
        yield Started(root)
        return Outcome.found(root)

    seen = {state}
    executed: tuple[Move, ...] = ()
    while True:
        last_expansion = min(task.last_expansion, task.tree.expansions + task.options.inner_budget)
        planned = yield from inner(replace(task, start=state, last_expansion=last_expansion, executed=executed))
        if planned.plan is None:
            detail = f"no plan was found after {count(len(executed), 'real move')}"
            return replace(planned, detail=detail, attempted=None)

        expected = planned.node.path()[1]
        state = task.puzzle.apply(state, expected.move)
        executed += (expected.move,)
        yield Acted(expected, planned.node, state)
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
    """A plan's first move was made for real. The event's node holds the state that the model predicted."""

    plan_end: Node
    observed: State
    phase = Phase.ACT
    chose_move = True

    def describe(self, when: int) -> str:
        made = f"Found a plan of {count(self.plan_end.depth, 'move')} and made its first, {self.node.move_name}"
        result = "as predicted" if self.observed == self.node.state else "not what the model predicted"
        return f"{made}, for real: the result is {result}."
