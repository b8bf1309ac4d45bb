"""Weighted best-first search (Pohl 1970): order by g + w·value.

If the value never overestimates, the plan is at most w times as long as a shortest one.
"""

from .best_first import search_by
from .queue import Queue
from .task import Outcome, Steps, Task

WEIGHT = 2.0


def weighted(task: Task) -> Steps[Outcome]:
    assert task.options.weight is not None
    return search_by(task, Queue(value_weight=task.options.weight))
