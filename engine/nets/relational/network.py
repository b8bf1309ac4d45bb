"""Message passing along towers. A round reaches a whole tower, and costs time linear in the blocks."""

from collections.abc import Mapping
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional as F

from ..weights import Affine, Shape, Sizes, affine, affine_sizes
from .scene import FEATURES, LINKS, SWEEPS, Scenes

OUTPUTS = 5
_LINK_WIDTH, _PEAKS, _SUMS = 8, 12, 4
_TOWER_GAP = 1e4
"""Added once for each tower, so that a running maximum starts afresh at each. Messages are far smaller."""


class Layer(NamedTuple):
    norm: Affine
    send: Affine
    up: Affine
    down: Affine


def weight_sizes(shape: Shape) -> Sizes:
    width, messages = shape.width, LINKS * _LINK_WIDTH + SWEEPS * (_PEAKS + _SUMS)
    per_layer = {
        "norm": (width,),
        "send": (messages, width),
        "up": (2 * width, width + messages),
        "down": (width, 2 * width),
    }
    ends = {
        "read": (2 * width, FEATURES),
        "embed": (width, 2 * width),
        "final_norm": (width,),
        "head": (OUTPUTS, width),
    }
    return affine_sizes(per_layer, shape.layers, ends)


class Network:
    def __init__(self, shape: Shape, weights: Mapping[str, Tensor]) -> None:
        self.shape, self.weights = shape, weights
        self.layers = [
            Layer(*(affine(weights, f"{index}.{name}") for name in Layer._fields)) for index in range(shape.layers)
        ]
        self.read, self.embed, self.final_norm, self.head = (
            affine(weights, name) for name in ("read", "embed", "final_norm", "head")
        )

    def __call__(self, scenes: Scenes) -> Tensor:
        """blocks × OUTPUTS. Each role gives the outputs its own meaning."""
        count, width, device = len(scenes.features), self.shape.width, scenes.features.device
        linked = (scenes.links * LINKS + torch.arange(LINKS, device=device)).flatten()
        sweeps = _Sweeps(scenes)
        x = F.linear(F.linear(scenes.features, *self.read).relu_(), *self.embed)
        for layer in self.layers:
            normed = torch.layer_norm(x, (width,), *layer.norm)
            to_links, to_towers = (
                F.linear(normed, *layer.send).relu_().split([LINKS * _LINK_WIDTH, SWEEPS * (_PEAKS + _SUMS)], 1)
            )
            from_links = F.pad(to_links, (0, 0, 0, 1)).view(-1, _LINK_WIDTH).index_select(0, linked).view(count, -1)
            heard = torch.cat((normed, from_links, sweeps.pool(to_towers)), 1)
            x = x + F.linear(F.linear(heard, *layer.up).relu_(), *layer.down)
        return F.linear(torch.layer_norm(x, (width,), *self.final_norm), *self.head)


class _Sweeps:
    """For each block, the maximum and the sum of the messages of all the blocks below it, or above it, in a tower."""

    def __init__(self, scenes: Scenes) -> None:
        sweeps, count = scenes.order.shape
        device = scenes.order.device
        tower = (scenes.tower + count * torch.arange(sweeps, device=device)[:, None]).flatten()
        self._gather = (scenes.order * sweeps + torch.arange(sweeps, device=device)[:, None]).flatten()
        self._floor = tower.double() * _TOWER_GAP
        self._first = torch.searchsorted(tower, tower)
        # A block hears what had gathered one place before it; the first of a tower hears the padding's zeros.
        places = torch.arange(len(tower), device=device)
        self._before = torch.empty_like(places).index_copy_(
            0, self._gather, torch.where(places > self._first, places - 1, len(tower))
        )

    def pool(self, messages: Tensor) -> Tensor:
        lined_up = (
            messages.reshape(-1, _PEAKS + _SUMS).index_select(0, self._gather).T.contiguous()
        )  # channels × places
        to_max, to_sum = lined_up.split([_PEAKS, _SUMS])
        peaks = to_max.gather(1, (to_max.detach() + self._floor).cummax(1).indices)
        running = to_sum.cumsum(1, dtype=torch.float64)
        sums = (running - (running - to_sum).index_select(1, self._first)).float().log1p()
        pooled = F.pad(torch.cat((peaks, sums)).T, (0, 0, 0, 1))
        return pooled.index_select(0, self._before).view(len(messages), -1)
