"""A network's weights as a plain mapping from names to arrays."""

from collections.abc import Mapping
from typing import NamedTuple

from .arrays import Array

Sizes = dict[str, tuple[int, ...]]
Weights = Mapping[str, Array]


class Shape(NamedTuple):
    layers: int
    width: int


def layered(per_layer: Sizes, layers: int) -> Sizes:
    return {f"{layer}.{name}": size for layer in range(layers) for name, size in per_layer.items()}
