"""Monte Carlo tree search as AlphaGo Zero does it (Silver et al. 2017): select by PUCT, expand, evaluate, back up.

Given a learned world, it plans in a world model, as RAP does (Hao et al. 2023).
"""

import math

from .events import Evaluated, FrontierChanged, Started
from .puct import Puct, UntriedEdges
from .simulation import Descended, back_up, expand, reason_to_stop, select, simulation_limit
from .task import Outcome, Steps, Task, appraise


def mcts(task: Task) -> Steps[Outcome]:
    puct = Puct.of(task.options)
    root = task.tree.root(task.start)
    yield FrontierChanged(UntriedEdges(root, puct))
    yield Started(root, task.executed, puct)
    if task.is_goal(root.state):
        return Outcome.found(root)

    leaf = root
    simulations = simulation_limit(task)
    while not (reason := reason_to_stop(task, root, simulations)):
        leaf = yield from select(task, root, puct)
        yield Descended(leaf, puct)
        if task.is_goal(leaf.state):
            return Outcome.found(leaf)

        if leaf.fate is None:
            yield from expand(task, leaf)
            yield from appraise(task, [leaf])
            yield Evaluated(leaf, (leaf,))

        distance = math.inf if leaf.fate else leaf.value
        yield from back_up(task, leaf, distance, puct.gamma)
    return Outcome(reason, leaf)
