"""The migration for run files of rules 1: the searches as they behaved then.

Opening a file of format 1, or going on from any file, replays its search, which must take the steps that it took then.
Under rules 1, most searches ignored the depth limit. Gumbel search did not look for a goal among its new nodes,
rounded up when halving, did not keep to its count of simulations, and stretched any spread of Q to the whole range.
"""

import math
import random
from dataclasses import replace

from ..search.dfs import search_within
from ..search.events import Started
from ..search.greedy import follow_policy
from ..search.gumbel import keep_best, out_of_moves, sample_moves, simulate
from ..search.gumbel_rule import Gumbel
from ..search.mpc import mpc
from ..search.requests import AskProposal
from ..search.rollout import play
from ..search.task import NO_DEPTH_LIMIT, Outcome, Search, Steps, Task, appraise
from .searches import SEARCHES

_IGNORED_DEPTH = ("best-first", "astar", "weighted", "greedy-best-first", "rollout", "exact")


def search_named(name: str) -> Search:
    if name in _IGNORED_DEPTH:
        return lambda task: SEARCHES[name].run(_at_any_depth(task))
    changed = {"dfs": _dfs, "open-loop": _open_loop, "gumbel": _gumbel, "mpc": _mpc}
    return changed.get(name, SEARCHES[name].run)


def _at_any_depth(task: Task) -> Task:
    return replace(task, max_depth=NO_DEPTH_LIMIT)


def _mpc(task: Task) -> Steps[Outcome]:
    return mpc(task, search_named(task.options.inner))


def _dfs(task: Task) -> Steps[Outcome]:
    """The depth limit only capped g + value, so a state with a value of 0 could go past it."""
    root = task.tree.root(task.start)
    yield Started(root, task.executed)
    yield from appraise(task, [root])
    limit = min(root.value + task.options.slack, task.max_depth)
    return (yield from search_within(_at_any_depth(task), root, limit))


def _open_loop(task: Task) -> Steps[Outcome]:
    """A plan that the policy wrote was played at any length."""
    root = task.tree.root(task.start)
    yield Started(root, task.executed)
    if task.is_goal(root.state):
        return Outcome.found(root)
    (plan,) = yield AskProposal([root.state])
    if plan is None:
        return (yield from follow_policy(task, root, memory=False))
    return (yield from play(_at_any_depth(task), root, plan, "The policy wrote"))


class GumbelWithoutFloor(Gumbel):
    def spread(self, low: float, high: float) -> float:
        return (high - low) or 1


def _gumbel(task: Task) -> Steps[Outcome]:
    assert task.options.gamma is not None
    rule = GumbelWithoutFloor(task.options.gamma)
    rng = random.Random(f"gumbel|{task.seed}")
    root = task.tree.root(task.start)
    yield Started(root, task.executed, rule)
    while not task.is_goal(root.state):
        if root.priors is None and (ending := (yield from simulate(task, rule, root, [root]))):
            return ending
        live = yield from sample_moves(task, rule, root, rng)
        rounds = math.ceil(math.log2(max(len(live), 1)))
        while len(live) > 1:
            visits_each = max(1, task.options.per_move // (rounds * len(live)))
            turns = live * visits_each
            for done in range(len(turns)):
                if ending := (yield from simulate(task, rule, root, turns[done : done + len(live)])):
                    return ending
            live = yield from keep_best(task, rule, root, (len(live) + 1) // 2)
        if not live:
            return out_of_moves(task, root)
        root = live[0]
    return Outcome.found(root)
