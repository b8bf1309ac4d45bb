"""How a model is trained. Importing this does not import torch."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Recipe:
    family: str
    role: str
    steps: int
    min_blocks: int
    max_blocks: int
    layers: int
    width: int
    learning_rate: float
    batch: int = 64
    seed: int = 0


SHIPPED = {
    (recipe.family, recipe.role): recipe
    for recipe in (
        Recipe("sequence", "policy", 8000, 3, 5, layers=2, width=64, learning_rate=0.004),
        Recipe("sequence", "value", 8000, 3, 5, layers=2, width=64, learning_rate=0.004),
        Recipe("sequence", "world", 3000, 3, 5, layers=2, width=64, learning_rate=0.004),
        Recipe("relational", "policy", 9000, 4, 30, layers=5, width=48, learning_rate=0.003),
        Recipe("relational", "value", 9000, 4, 30, layers=5, width=48, learning_rate=0.003),
        Recipe("relational", "world", 400, 2, 30, layers=1, width=24, learning_rate=0.01),
    )
}
"""The recipes of the shipped models."""
