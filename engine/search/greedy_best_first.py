"""Greedy best-first search: expand whichever state looks nearest to the goal, however long its path."""

from .best_first import search_by
from .queue import Queue
from .task import Outcome, Steps, Task


def greedy_best_first(task: Task) -> Steps[Outcome]:
    return search_by(task, Queue(depth_weight=0))
