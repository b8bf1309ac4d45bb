"""Driving the app without a terminal, and saving what it shows."""
