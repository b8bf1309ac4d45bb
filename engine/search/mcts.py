"""Monte Carlo tree search as AlphaGo Zero does it (Silver et al. 2017): select by PUCT, expand, evaluate, back up.

Given a learned world, it plans in a world model, as RAP does (Hao et al. 2023).
"""

import math

from .events import Evaluated, FrontierChanged, Started
from .leaves import Leaves
from .puct import Puct
from .simulation import Descended, back_up, expand, reason_to_stop, select, simulation_limit
from .task import Outcome, Steps, Task, appraise
from .transpositions import PuctAmongOpen, Transpositions


def mcts(task: Task) -> Steps[Outcome]:
    table = Transpositions(task) if task.options.transpositions else None
    puct = PuctAmongOpen.of(task.options) if table else Puct.of(task.options)
    root = task.tree.root(task.start)
    yield FrontierChanged(Leaves(root, puct, revisits_closed=table is None))
    yield Started(root, task.executed, puct)
    if task.is_goal(root.state):
        return Outcome.found(root)

    leaf = root
    simulations = simulation_limit(task)
    while not (reason := reason_to_stop(task, root, simulations)):
        leaf = yield from select(task, root, puct)
        twin = table.twin_of(leaf) if table else None
        yield Descended(leaf, puct)
        if task.is_goal(leaf.state):
            return Outcome.found(leaf)
        if table and twin:
            yield from table.borrow(leaf, twin, puct.gamma)
            continue

        if leaf.fate is None:
            yield from expand(task, leaf)
            yield from appraise(task, [leaf])
            yield Evaluated(leaf, (leaf,))
        if table:
            table.close_exhausted(leaf)

        distance = math.inf if leaf.fate else leaf.value
        yield from back_up(task, leaf, distance, puct.gamma)
    return Outcome(reason, leaf)
