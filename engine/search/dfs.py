"""Tree of Thoughts' depth-first search (Yao et al. 2023): take the best child first, and prune what looks hopeless."""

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
    last = root = task.tree.root(task.start)
    yield Started(root, task.executed)
    yield from appraise(task, [root])
    limit = min(root.value + task.options.slack, task.max_depth)
    stack, shortest = Stack().push(root), {root.state: root}
    while True:
        node, stack = stack.pop()
        if node is None:
            return Outcome(Reason.EXHAUSTED, last)
        yield FrontierChanged(stack)
        if task.is_goal(node.state):
            return Outcome.found(node)
        if task.budget_spent:
            return Outcome(Reason.BUDGET, last)
        yield Entered(node, last.depth + 1 - node.depth if node.parent else 0)

        yield from expand(task, last := node, shortest)
        if node.children:
            yield from appraise(task, node.children)
            yield Evaluated(node, node.children)
        hopeless = []
        for child in sorted(node.children, key=lambda child: (child.value, child.rank), reverse=True):
            if child.depth + max(child.value, 0) <= limit or task.is_goal(child.state):
                stack = stack.push(child)
            elif child.fate is None:
                task.tree.close(child, Fate.PRUNED)
                hopeless.append(child)
        yield FrontierChanged(stack)
        yield CutOff(node, hopeless, limit)
        yield END_OF_STEP


@dataclass(frozen=True, slots=True)
class Stack:
    top: Node | None = None
    rest: Stack | None = None
    score_name = "g+val"
    caption = "the stack, top first"

    def push(self, node: Node) -> Stack:
        return Stack(node, self)

    def pop(self) -> tuple[Node | None, Stack]:
        while self.top and self.rest and self.top.fate:
            self = self.rest
        return self.top, self.rest or self

    def candidates(self, when: int) -> Iterator[Candidate]:
        while (node := self.top) and self.rest:
            if node.fate_at(when) is None:
                yield Candidate(node.parent, node.move, node, node.depth + node.value)
            self = self.rest


@dataclass(slots=True)
class Entered(Event):
    backtracked: int
    phase = Phase.SELECT
    chose_move = True

    def describe(self, when: int) -> str:
        went = f"Backtracked {count(self.backtracked, 'level')} to" if self.backtracked else "Went on to"
        return f"{went if self.node.parent else 'Began at'} {name_of(self.node)}, with value {self.node.value:.1f}."


@dataclass(slots=True)
class CutOff(Pruning):
    limit: float
    chose_move = False

    def describe(self, when: int) -> str:
        node = self.node
        pruned = f"pruned {len(self.pruned)} of {count(len(node.children), 'new state')}"
        return f"Expanded {name_of(node)}, and {pruned} for g + value above {self.limit:.1f}."
