"""The table of model families."""

from collections.abc import Callable, Mapping
from random import Random
from typing import Any, NamedTuple

from torch import Tensor

from .recipe import Recipe
from .relational import guides as relational_guides
from .relational import network
from .relational import training as relational_training
from .sequence import guides as sequence_guides
from .sequence import training as sequence_training
from .sequence import transformer
from .weights import Shape, Sizes


class Family(NamedTuple):
    weight_sizes: Callable[[Shape], Sizes]
    network: Callable[[Shape, Mapping[str, Tensor]], Any]
    guides: Mapping[str, Callable[[Any], Any]]
    batch_loss: Callable[[Any, Recipe, Random], Tensor]
    measured_sizes: tuple[int, ...]


FAMILIES = {
    "sequence": Family(
        transformer.weight_sizes,
        transformer.Transformer,
        sequence_guides.GUIDES,
        sequence_training.batch_loss,
        (3, 4, 5, 6, 7, 8, 12),
    ),
    "relational": Family(
        network.weight_sizes,
        network.Network,
        relational_guides.GUIDES,
        relational_training.batch_loss,
        (5, 8, 12, 26, 50, 100),
    ),
}
