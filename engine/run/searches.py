"""The table of searches."""

from dataclasses import dataclass

from ..search.beam import beam
from ..search.best_first import astar, best_first
from ..search.dfs import dfs
from ..search.greedy import greedy
from ..search.greedy_best_first import greedy_best_first
from ..search.gumbel import gumbel
from ..search.mcts import mcts
from ..search.mpc import mpc
from ..search.open_loop import open_loop
from ..search.rollout import exact, rollout
from ..search.task import Outcome, Search, Steps, Task
from ..search.uct import uct
from ..search.weighted import weighted


@dataclass(frozen=True)
class SearchInfo:
    title: str
    summary: str
    run: Search
    asks: tuple[str, ...]
    """The parts that it may ask, besides the world."""
    options: tuple[str, ...]
    self_limiting: bool = False
    """Whether its depth alone bounds its work, so that it needs no budget by default."""
    proves_bounds: bool = False


def _mpc(task: Task) -> Steps[Outcome]:
    return mpc(task, SEARCHES[task.options.inner].run)


SEARCHES = {
    "mcts": SearchInfo(
        "MCTS",
        "Descend by Q + U, expand a leaf, back its value up. In a learned world, this is RAP.",
        mcts,
        ("policy", "value"),
        ("c", "gamma", "budget", "max_depth", "simulations"),
    ),
    "greedy": SearchInfo(
        "Greedy",
        "Make the policy's favourite move, look at the result, repeat. It never backtracks.",
        greedy,
        ("policy",),
        ("memory", "budget", "max_depth"),
        self_limiting=True,
    ),
    "open-loop": SearchInfo(
        "Open loop",
        "The policy writes a whole plan without seeing the states on the way.",
        open_loop,
        ("policy",),
        ("budget", "max_depth"),
        self_limiting=True,
    ),
    "beam": SearchInfo(
        "Beam",
        "Expand a layer at a time, and keep only its best few states.",
        beam,
        ("policy", "value"),
        ("width", "by", "top", "budget", "max_depth"),
        self_limiting=True,
    ),
    "best-first": SearchInfo(
        "Best-first",
        "Expand the state with the least moves so far plus value. The policy breaks ties.",
        best_first,
        ("policy", "value"),
        ("weight", "top", "budget"),
    ),
    "astar": SearchInfo(
        "A*",
        "Best-first without a policy. Its plan is shortest if the value never overestimates.",
        astar,
        ("value",),
        ("budget",),
    ),
    "dfs": SearchInfo(
        "DFS",
        "Tree of Thoughts: go into the best-valued child, prune hopeless ones, and backtrack.",
        dfs,
        ("policy", "value"),
        ("slack", "top", "budget", "max_depth"),
    ),
    "weighted": SearchInfo(
        "Weighted",
        "Best-first that trusts the value w times over. Quicker, and its plans may be longer.",
        weighted,
        ("policy", "value"),
        ("weight", "top", "budget"),
    ),
    "greedy-best-first": SearchInfo(
        "Greedy best-first",
        "Expand the state with the least value, however long its path.",
        greedy_best_first,
        ("policy", "value"),
        ("top", "budget"),
    ),
    "uct": SearchInfo(
        "UCT",
        "Try every move once, then choose by UCB1. A rollout of the policy judges each leaf.",
        uct,
        ("policy", "value"),
        ("c", "gamma", "rollout", "budget", "max_depth", "simulations"),
    ),
    "gumbel": SearchInfo(
        "Gumbel",
        "Sample a few moves at the root, halve them round by round, make the last one left.",
        gumbel,
        ("policy", "value"),
        ("sampled", "per_move", "gamma", "top", "budget", "max_depth"),
    ),
    "mpc": SearchInfo(
        "MPC",
        "Plan in the world model, make one move for real, look, and plan again.",
        _mpc,
        (),
        ("inner", "inner_budget", "budget", "max_depth"),
        self_limiting=True,
    ),
    "rollout": SearchInfo(
        "Rollout",
        "Play fixed moves in the chosen world, to see a model's errors compound.",
        rollout,
        (),
        ("moves", "budget"),
        self_limiting=True,
    ),
    "exact": SearchInfo(
        "Exact",
        "The solver's shortest plan, found from the blocks' deadlocks instead of by search.",
        exact,
        (),
        ("budget",),
        proves_bounds=True,
        self_limiting=True,
    ),
}
