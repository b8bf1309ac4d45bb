"""Trace the MCTS of TreeQuest: pip install treequest"""

import random

import treequest

from blockstep.engine.api import read_problem
from blockstep.engine.traces.writer import TraceWriter

problem = read_problem("ac;bd", "abcd")
rng = random.Random(0)


def generate(state):
    """Give a new state and its score. Yours would ask a language model."""
    state = state or problem.start
    after = problem.apply(state, rng.choice(problem.moves(state)))
    return after, 0.8 ** problem.goal.misplaced(after)


# The tracing begins here. TreeQuest keeps no moves, so blockstep works them out from the states.
def fields(node):
    visits, total = search.visit_counts[node.expand_idx], search.value_sums[node.expand_idx]
    return {"state": node.state, "value": node.score if node.parent else None, "n": visits, "q": total / visits}


algorithm = treequest.StandardMCTS(samples_per_action=4, exploration_weight=0.3)
search = algorithm.init_tree()
with TraceWriter("treequest.jsonl", puzzle="blocksworld", start="ac;bd", goal="abcd") as trace:
    for _ in range(200):
        search = algorithm.step(search, {"move": generate}, inplace=True)
        trace.tree(search.tree.root, lambda node: node.children, fields)
        if any(score == 1 for _, score in algorithm.get_state_score_pairs(search)):
            break  # TreeQuest knows no terminal states, and would go on through the goal
