"""Checking a plan in the simulator."""

from ..puzzle.validate import Verdict, validate

__all__ = ["Verdict", "validate"]
