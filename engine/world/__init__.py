"""States, moves, goals, random problems, the exact solver and plan validation."""
