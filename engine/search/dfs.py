"""Tree of Thoughts' depth-first search (Yao et al. 2023, algorithm 2).

It goes into the best-valued child first, prunes the children that look hopeless, and backtracks when none is left.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from ..wording import count
from .best_first import expand
from .events import END_OF_STEP, Evaluated, Event, FrontierChanged, Phase, Pruning, Started, name_of
from .frontier import Candidate
from .task import Outcome, Reason, Steps, Task, appraise
from .tree import Fate, Node


def dfs(task: Task) -> Steps[Outcome]:
    """A state is hopeless if moves so far plus its value exceed the start's value by more than the slack."""
    root = task.tree.root(task.start)
    yield Started(root, task.executed)
    yield from appraise(task, [root])
    limit = min(root.value + task.options.slack, task.max_depth)
    return (yield from search_within(task, root, limit))


def search_within(task: Task, root: Node, limit: float) -> Steps[Outcome]:
    """Search below the root, through the states whose g + value is at most `limit`."""
    stack = Stack().push(root)
    shortest = {root.state: root}
    last_expanded = root
    while True:
        node, stack = stack.pop()
        if node is None:
            return Outcome(Reason.EXHAUSTED, last_expanded)
        yield FrontierChanged(stack)
        if task.is_goal(node.state):
            return Outcome.found(node)
        if task.budget_spent:
            return Outcome(Reason.BUDGET, last_expanded)
        backtracked = last_expanded.depth + 1 - node.depth if node.parent else 0
        yield Entered(node, backtracked)

        yield from expand(task, node, shortest)
        last_expanded = node
        if node.children:
            yield from appraise(task, node.children)
            yield Evaluated(node, node.children)

        hopeless = []
        # The best child goes on the stack last, so that it comes off first.
        for child in sorted(node.children, key=lambda child: (child.value, child.rank), reverse=True):
            if child.fate:
                continue
            if child.depth + max(child.value, 0) > limit and not task.is_goal(child.state):
                task.tree.close(child, Fate.PRUNED)
                hopeless.append(child)
            elif task.is_too_deep(child):
                task.tree.close(child, Fate.TOO_DEEP)
            else:
                stack = stack.push(child)
        yield FrontierChanged(stack)
        yield CutOff(node, hopeless, limit)
        yield END_OF_STEP


@dataclass(frozen=True, slots=True)
class Stack:
    """A stack as a linked list. Pushing and popping give a new stack, so the old ones stay readable."""

    top: Node | None = None
    rest: Stack | None = None
    score_name = "g+val"
    caption = "the stack, top first"

    def push(self, node: Node) -> Stack:
        return Stack(node, self)

    def pop(self) -> tuple[Node | None, Stack]:
        """Give the first node that is still open, and the stack below it."""
        stack = self
        while stack.top and stack.rest:
            if stack.top.fate is None:
                return stack.top, stack.rest
            stack = stack.rest
        return None, stack

    def candidates(self, when: int) -> Iterator[Candidate]:
        stack = self
        while stack.top and stack.rest:
            node = stack.top
            if node.fate_at(when) is None:
                yield Candidate(node.parent, node.move, node, node.depth + node.value)
            stack = stack.rest


@dataclass(slots=True)
class Entered(Event):
    """The node was taken from the top of the stack."""

    backtracked: int
    """How many levels the search went back up to reach it."""
    phase = Phase.SELECT
    chose_move = True

    def describe(self, when: int) -> str:
        if self.node.parent is None:
            went = "Began at"
        elif self.backtracked:
            went = f"Backtracked {count(self.backtracked, 'level')} to"
        else:
            went = "Went on to"
        return f"{went} {name_of(self.node)}, with value {self.node.value:.1f}."


@dataclass(slots=True)
class CutOff(Pruning):
    """The node's hopeless children were pruned."""

    limit: float
    chose_move = False

    def describe(self, when: int) -> str:
        pruned = f"pruned {len(self.pruned)} of {count(len(self.node.children), 'new node')}"
        return f"Expanded {name_of(self.node)}, and {pruned} for g + value above {self.limit:.1f}."
