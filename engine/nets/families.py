"""The table of model families."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from .arrays import Arrays
from .relational import guides as relational_guides
from .relational import network
from .sequence import guides as sequence_guides
from .sequence import transformer
from .weights import Shape, Sizes, Weights


class Family(NamedTuple):
    weight_sizes: Callable[[Shape], Sizes]
    network: Callable[[Shape, Weights, Arrays], Any]
    guides: Mapping[str, Callable[[Any], Any]]
    measured_sizes: tuple[int, ...]


FAMILIES = {
    "sequence": Family(
        transformer.weight_sizes,
        transformer.Transformer,
        sequence_guides.GUIDES,
        (3, 4, 5, 6, 7, 8, 12),
    ),
    "relational": Family(
        network.weight_sizes,
        network.Network,
        relational_guides.GUIDES,
        (5, 8, 12, 26, 50, 100),
    ),
}
