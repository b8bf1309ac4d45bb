"""The Python API: build a problem, run or step a search, and read its events. See docs/extending.md."""

from .errors import InputError, UnsolvableError
from .formats.notation import read_problem
from .formats.problem_file import load_problem
from .guides.custom import policy_from, value_from, world_from
from .puzzle.validate import validate
from .run.driver import Run
from .run.result import Result
from .run.settings import Settings
from .search.events import Event, Phase
from .search.task import Options, Reason
from .search.tree import Node
from .world.exact import distance, solve
from .world.generate import seeded_problem
from .world.problem import Problem
from .world.state import LegalMoves, apply_move

__all__ = [
    "Event",
    "InputError",
    "LegalMoves",
    "Node",
    "Options",
    "Phase",
    "Problem",
    "Reason",
    "Result",
    "Run",
    "Settings",
    "UnsolvableError",
    "apply_move",
    "distance",
    "load_problem",
    "policy_from",
    "read_problem",
    "seeded_problem",
    "solve",
    "validate",
    "value_from",
    "world_from",
]
