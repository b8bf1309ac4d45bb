"""Trace the MCTS of llm-reasoners: pip install --no-deps llm-reasoners, and pip install tqdm transformers"""

from reasoners.algorithm import MCTS

from blockstep.engine.api import read_problem
from blockstep.engine.traces.writer import TraceWriter

problem = read_problem("ac;bd", "abcd")


class Blocks:
    """Both the world model and the search's configuration. Yours would ask a language model."""

    is_terminal, get_actions = staticmethod(problem.is_goal), staticmethod(problem.moves)

    def init_state(self):
        return problem.start

    def step(self, state, move):
        return problem.apply(state, move), {}

    def fast_reward(self, state, move):
        return -problem.goal.misplaced(problem.apply(state, move)) / 4, {}

    reward = fast_reward


# The tracing begins here.
def fields(node):
    visits = len(node.cum_rewards)
    return {"move": node.action, "state": node.state, "n": visits, "q": node.Q if visits else None}


class TracedMCTS(MCTS):
    def iterate(self, root):
        path = super().iterate(root)
        trace.tree(root, lambda node: node.children, fields)
        return path


with TraceWriter("llm_reasoners.jsonl", puzzle="blocksworld", start="ac;bd", goal="abcd") as trace:
    TracedMCTS(n_iters=40, depth_limit=6)(Blocks(), Blocks())
