"""The table of searches."""

from dataclasses import dataclass

from ..search.beam import beam
from ..search.best_first import astar, best_first
from ..search.greedy import greedy
from ..search.mcts import mcts
from ..search.mpc import mpc
from ..search.open_loop import open_loop
from ..search.rollout import exact, rollout
from ..search.task import Outcome, Search, Steps, Task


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
        self_limiting=True,
    ),
}
