"""The Python API: build a problem, run or step a search, and read its events. See docs/extending.md."""

from .errors import InputError, UnsolvableError
from .formats.notation import read_problem
from .formats.problem_file import load_problem
from .game24.problem import read_game
from .guides.custom import batched, policy_from, value_from, world_from
from .puzzle.validate import validate
from .run.driver import Run
from .run.own_puzzle import load_puzzle
from .run.own_search import Option, load_search
from .run.result import Result
from .run.searches import SearchInfo
from .run.settings import Settings
from .search.best_first import expand
from .search.events import END_OF_STEP, Evaluated, Event, Phase, Started
from .search.scores import Chose, ScoreTable, frontier
from .search.task import Options, Outcome, Reason, appraise
from .search.tree import Node
from .world.exact import distance, solve
from .world.generate import seeded_problem
from .world.problem import Problem
from .world.state import LegalMoves, apply_move

__all__ = [
    "END_OF_STEP",
    "Chose",
    "Evaluated",
    "Event",
    "InputError",
    "LegalMoves",
    "Node",
    "Option",
    "Options",
    "Outcome",
    "Phase",
    "Problem",
    "Reason",
    "Result",
    "Run",
    "ScoreTable",
    "SearchInfo",
    "Settings",
    "Started",
    "UnsolvableError",
    "apply_move",
    "appraise",
    "batched",
    "distance",
    "expand",
    "frontier",
    "load_problem",
    "load_puzzle",
    "load_search",
    "policy_from",
    "read_game",
    "read_problem",
    "seeded_problem",
    "solve",
    "validate",
    "value_from",
    "world_from",
]
