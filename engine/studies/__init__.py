"""Sweeps over many problems: one file for each question, and what they share."""
