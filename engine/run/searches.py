"""The table of searches. What sets a search apart is declared here, and nothing else tests a search's name."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass
from enum import Enum, auto
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..puzzle.exploration import why_unknown
from ..puzzle.protocol import Puzzle
from ..search.beam import beam
from ..search.best_first import astar, best_first, greedy_best_first
from ..search.dfs import dfs
from ..search.greedy import greedy
from ..search.gumbel import gumbel
from ..search.mcts import mcts
from ..search.mpc import mpc
from ..search.open_loop import open_loop
from ..search.rollout import exact, rollout
from ..search.task import Options, Outcome, Search, Steps, Task
from ..search.uct import uct


class PlanSource(Enum):
    """Where a search's moves come from."""

    SEARCH = auto()
    """It chooses among each state's moves, so the user can force one."""
    POLICY = auto()
    """The policy writes the whole plan."""
    GIVEN = auto()
    """The user or the exact solver gives the whole plan. It has no depth limit by default."""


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
    _: KW_ONLY
    replans: bool = False
    """Whether it makes real moves, and runs the `inner` search afresh after each."""
    can_be_inner: bool = True
    """Whether a search that replans can use it."""
    default_value: str | None = None
    """The value to use where none is named, in place of a learned one."""
    default_weight: float | None = None
    """The `weight` option, where the default should not follow the value and the size."""
    asks_for: Callable[[Options], tuple[str, ...]] | None = None
    """Gives those of `asks` that it really asks, where that depends on its options."""
    check: Callable[[Puzzle, Options], object] | None = None
    """Raises InputError if it cannot run on the problem with these options."""
    grows_lazily: bool = False
    """Whether it builds a child only when the move is chosen, so that a move without a child is still open."""
    plan_source: PlanSource = PlanSource.SEARCH
    proves_bounds: bool = False
    """Whether it reports a lower bound, and answers a time limit with its best plan so far."""
    file: Path | None = None
    """The user's file, if it is their search. `load_search` fills in this field and the next two."""
    own_options: Mapping[str, Any] = frozendict()
    """An `OptionInfo` for each option that it declares for itself."""
    own_defaults: Mapping[str, Any] = frozendict()

    def parts_asked(self, options: Options) -> tuple[str, ...]:
        return self.asks_for(options) if self.asks_for else self.asks


def inner_searches() -> list[str]:
    """Name the searches that can plan for one that replans. The table is read now, because users add to it."""
    return [name for name, info in SEARCHES.items() if info.can_be_inner and not info.replans]


def _mpc(task: Task) -> Steps[Outcome]:
    return mpc(task, SEARCHES[task.options.inner].run)


def _beam_asks_for(options: Options) -> tuple[str, ...]:
    return ("policy",) if options.by == "policy" else ("policy", "value")


def _check_solver(problem: Puzzle, options: Options) -> None:
    if problem.solver is None:
        raise InputError(f"the {problem.kind} puzzle has no exact solver")
    if reason := why_unknown(problem):
        raise InputError(f"the shortest plan is unknown for {problem.kind}: {reason}")


def _check_moves(problem: Puzzle, options: Options) -> None:
    if options.moves is None:
        _check_solver(problem, options)
    else:
        problem.read_plan(options.moves)


SEARCHES = {
    "mcts": SearchInfo(
        "MCTS",
        "Descend by Q + U, expand a leaf, back its value up. It can plan in a world model, as RAP does.",
        mcts,
        ("policy", "value"),
        ("c", "gamma", "budget", "max_depth", "simulations", "transpositions"),
        grows_lazily=True,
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
        plan_source=PlanSource.POLICY,
    ),
    "beam": SearchInfo(
        "Beam",
        "Expand a layer at a time, and keep only its best few states.",
        beam,
        ("policy", "value"),
        ("width", "by", "top", "budget", "max_depth"),
        self_limiting=True,
        asks_for=_beam_asks_for,
    ),
    "best-first": SearchInfo(
        "Best-first",
        "Expand the state with the least moves so far plus value. The policy breaks ties.",
        best_first,
        ("policy", "value"),
        ("weight", "top", "budget", "max_depth"),
    ),
    "astar": SearchInfo(
        "A*",
        "Best-first without a policy. Its plan is shortest if the value never overestimates.",
        astar,
        ("value",),
        ("budget", "max_depth"),
        default_value="misplaced",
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
        "Best-first that trusts the value w times over. Often quicker, and its plans may be longer.",
        best_first,
        ("policy", "value"),
        ("weight", "top", "budget", "max_depth"),
        default_weight=2.0,
    ),
    "greedy-best-first": SearchInfo(
        "Greedy best-first",
        "Expand the state with the least value, however long its path.",
        greedy_best_first,
        ("policy", "value"),
        ("top", "budget", "max_depth"),
    ),
    "uct": SearchInfo(
        "UCT",
        "Try every move once, then choose by UCB1. A rollout of the policy judges each leaf.",
        uct,
        ("policy", "value"),
        ("c", "gamma", "rollout", "budget", "max_depth", "simulations"),
        grows_lazily=True,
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
        replans=True,
    ),
    "rollout": SearchInfo(
        "Rollout",
        "Play fixed moves in the chosen world, to see a model's errors compound.",
        rollout,
        (),
        ("moves", "budget", "max_depth"),
        self_limiting=True,
        can_be_inner=False,
        check=_check_moves,
        plan_source=PlanSource.GIVEN,
    ),
    "exact": SearchInfo(
        "Exact",
        "The solver's shortest plan, found from the blocks' deadlocks instead of by search.",
        exact,
        (),
        ("budget", "max_depth"),
        self_limiting=True,
        can_be_inner=False,
        check=_check_solver,
        plan_source=PlanSource.GIVEN,
        proves_bounds=True,
    ),
}
