"""Watching a study fill in."""
