"""How a model is trained. Importing this does not import numpy or torch."""

from dataclasses import dataclass, replace

from ..errors import InputError

SEQUENCE_BLOCKS = 12
"""The most blocks that a sequence model has letters for."""
FAMILY_NAMES = ("sequence", "relational")
HEADS = 4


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

    def __post_init__(self) -> None:
        if self.family not in FAMILY_NAMES or self.role not in ("policy", "value", "world"):
            raise InputError(f"there is no model of family {self.family!r} and role {self.role!r}")
        is_sequence = self.family == "sequence"
        most_blocks = SEQUENCE_BLOCKS if is_sequence else 200
        if not (2 <= self.min_blocks <= self.max_blocks <= most_blocks):
            raise InputError(f"{self.family} models train on a range of blocks within 2-{most_blocks}")
        for name, most in (("layers", 32), ("width", 1024), ("batch", 4096)):
            if not isinstance(size := getattr(self, name), int) or not 1 <= size <= most:
                raise InputError(f"{name} must be from 1 to {most}, not {size}")
        if is_sequence and self.width % HEADS:
            raise InputError(f"a sequence model's width must be a multiple of its {HEADS} heads")


SHIPPED = {
    (recipe.family, recipe.role): recipe
    for recipe in (
        Recipe("sequence", "policy", 8000, 3, 5, layers=2, width=64, learning_rate=0.0015),
        Recipe("sequence", "value", 8000, 3, 5, layers=2, width=64, learning_rate=0.0015),
        Recipe("sequence", "world", 5000, 3, 5, layers=2, width=64, learning_rate=0.0015, seed=1),
        Recipe("relational", "policy", 4000, 4, 30, layers=5, width=48, learning_rate=0.003),
        Recipe("relational", "value", 4000, 4, 30, layers=5, width=48, learning_rate=0.003),
        Recipe("relational", "world", 400, 2, 30, layers=1, width=24, learning_rate=0.01),
    )
}
"""The recipes of the shipped models."""

QUICK = {
    ("sequence", "policy"): replace(SHIPPED["sequence", "policy"], steps=3000, batch=32),
    ("sequence", "value"): replace(SHIPPED["sequence", "value"], steps=2000, batch=32),
    ("sequence", "world"): replace(SHIPPED["sequence", "world"], steps=3500, batch=32, seed=0),
    ("relational", "policy"): replace(SHIPPED["relational", "policy"], steps=400),
    ("relational", "value"): replace(SHIPPED["relational", "value"], steps=400),
    ("relational", "world"): replace(SHIPPED["relational", "world"], steps=200),
}
