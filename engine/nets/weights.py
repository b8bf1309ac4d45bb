"""A network's weights as a plain mapping. At these sizes, calling through `nn.Module` costs as much as the sums."""

from collections.abc import Mapping
from typing import NamedTuple

import torch
from torch import Tensor

Sizes = dict[str, tuple[int, ...]]
Affine = tuple[Tensor, Tensor]


class Shape(NamedTuple):
    layers: int
    width: int


def affine(weights: Mapping[str, Tensor], name: str) -> Affine:
    return weights[f"{name}.weight"], weights[f"{name}.bias"]


def affine_sizes(per_layer: Mapping[str, tuple[int, ...]], layers: int, ends: Mapping[str, tuple[int, ...]]) -> Sizes:
    """A weight of the given size and a bias for each name."""
    named = {f"{layer}.{name}": size for layer in range(layers) for name, size in per_layer.items()} | dict(ends)
    return {
        f"{name}.{part}": part_size
        for name, size in named.items()
        for part, part_size in (("weight", size), ("bias", size[:1]))
    }


def initial_weights(sizes: Sizes, seed: int) -> dict[str, Tensor]:
    generator, weights = torch.Generator().manual_seed(seed), {}
    for name, size in sizes.items():
        if len(size) == 1:
            weights[name] = torch.ones(size) if name.endswith("norm.weight") else torch.zeros(size)
        else:
            spread = (3 * size[1]) ** -0.5 if name.endswith(".weight") else 0.1  # the others are embeddings
            weights[name] = spread * torch.randn(size, generator=generator)
    return weights
