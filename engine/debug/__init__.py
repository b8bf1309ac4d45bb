"""Holding a run up to the truth: its mistakes, breakpoints and diagnosis."""
