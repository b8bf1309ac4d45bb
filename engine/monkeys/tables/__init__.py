"""The lab's three questions, as studies."""

from .barrel import barrel
from .coverage import coverage
from .episodes import PROBLEMS
from .selection import selection

__all__ = ["PROBLEMS", "barrel", "coverage", "selection"]
