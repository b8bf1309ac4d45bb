"""Open-loop proposal: the policy writes a whole plan at once, and the plan is then played as written."""

from .events import Started
from .greedy import follow_policy
from .requests import AskProposal
from .rollout import play
from .task import Outcome, Steps, Task


def open_loop(task: Task) -> Steps[Outcome]:
    root = task.tree.root(task.start)
    yield Started(root, task.executed)
    if task.is_goal(root.state):
        return Outcome.found(root)

    (plan,) = yield AskProposal([root.state])
    if plan is None:
        # This policy only scores single moves, so its plan is its favourite move, again and again.
        return (yield from follow_policy(task, root, memory=False))
    return (yield from play(task, root, plan, "The policy wrote"))
