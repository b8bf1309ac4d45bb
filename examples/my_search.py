"""A search of your own. Try: blockstep --search examples/my_search.py:climb --option trust=2"""

import math

from blockstep.engine.api import (
    END_OF_STEP,
    Chose,
    Evaluated,
    Outcome,
    Reason,
    ScoreTable,
    Started,
    appraise,
    expand,
    frontier,
)


def climb(task, trust=0.5):
    """Hill climbing: go to the child with the least value plus the policy's surprise."""
    table = ScoreTable("Climb", "value", "surprise", "cost", highest_first=False)
    node = task.tree.root(task.start)
    yield Started(node, task.executed, rule=table)
    reached = {node.state: node}
    while not task.is_goal(node.state):
        if task.budget_spent:
            return Outcome(Reason.BUDGET, node)
        if task.is_too_deep(node):
            return Outcome(Reason.DEPTH, node)
        yield from expand(task, node, reached)
        if not node.children:
            return Outcome(Reason.EXHAUSTED, node)
        yield from appraise(task, node.children)
        yield Evaluated(node, node.children)

        terms = {child: (child.value, -trust * math.log(child.prior + 1e-9)) for child in node.children}
        costs = {child: value + surprise for child, (value, surprise) in terms.items()}
        table.note(task, terms)
        yield frontier("cost", costs)
        node = min(costs, key=costs.get)
        yield Chose(node, f"its cost, {costs[node]:.2f}, is the lowest")
        yield END_OF_STEP
    return Outcome.found(node)
