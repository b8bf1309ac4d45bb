"""A small MCTS for Blocksworld, with one bug. docs/debug-your-search.md finds it."""

import math

from blockstep.engine.traces.writer import TraceWriter

START, GOAL = "adc;b", "abcd"  # towers from the bottom up


def successors(state):
    towers = state.split(";")
    for source in towers:
        for target in [*towers, ""]:  # "" is the table
            if target != source and (target or len(source) > 1):
                after = [tower for tower in towers if tower not in (source, target)]
                after += [source[:-1], target + source[-1]]
                yield source[-1] + (target[-1:] or "_"), ";".join(sorted(filter(None, after)))


def value(state):
    """Guess the reward from how many blocks must still move. Those on the wrong block count half as much again."""
    placed = max(size for size in range(len(GOAL) + 1) if f";{GOAL[:size]}" in f";{state}")
    wrongly_stacked = len(GOAL) - len(state.split(";")) - max(placed - 1, 0)
    return 0.8 ** (len(GOAL) - placed + wrongly_stacked / 2)


class Node:
    def __init__(self, state, parent=None):
        self.state, self.parent, self.children = state, parent, []
        self.n, self.total = 0, 0.0

    def ucb(self):
        if self.n == 0:
            return math.inf
        return self.total / self.n + 0.02 * math.sqrt(math.log(self.parent.n) / self.n)


with TraceWriter("my_mcts.jsonl", puzzle="blocksworld", start=START, goal=GOAL) as trace:
    root = Node(START)
    trace.node(root, state=START)
    for _ in range(100):
        node = root
        while node.children:
            node = max(node.children, key=Node.ucb)
        if node.state != GOAL:
            for move, state in successors(node.state):
                node.children.append(Node(state, node))
                trace.node(node.children[-1], parent=node, move=move, state=state)
        reward = value(node.state)
        trace.node(node, value=reward)
        while node:
            node.n += 1
            node.total += reward
            trace.node(node, n=node.n, q=node.total / node.n)
            node, reward = node.parent, -0.9 * reward
        trace.step()
