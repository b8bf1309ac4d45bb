"""Message passing along towers. A round reaches a whole tower, and costs time linear in the blocks."""

from typing import NamedTuple

import numpy as np

from ..arrays import Array, Arrays, on_one_thread
from ..weights import Shape, Sizes, Weights, layered
from .scene import FEATURES, LINKS, SWEEPS, Scenes

OUTPUTS = 5
_LINK_WIDTH, _PEAKS, _SUMS = 8, 12, 4
_TO_LINKS, _TO_TOWERS = LINKS * _LINK_WIDTH, SWEEPS * (_PEAKS + _SUMS)

Affine = tuple[Array, Array]


class Layer(NamedTuple):
    norm: Affine
    send: Affine
    up: Affine
    down: Affine


def weight_sizes(shape: Shape) -> Sizes:
    width, messages = shape.width, _TO_LINKS + _TO_TOWERS
    per_layer: Sizes = {
        "norm": (width,),
        "send": (messages, width),
        "up": (2 * width, width + messages),
        "down": (width, 2 * width),
    }
    ends: Sizes = {
        "read": (2 * width, FEATURES),
        "embed": (width, 2 * width),
        "final_norm": (width,),
        "head": (OUTPUTS, width),
    }
    return {
        f"{name}.{part}": part_size
        for name, size in (layered(per_layer, shape.layers) | ends).items()
        for part, part_size in (("weight", size), ("bias", size[:1]))
    }


def _linear(x: Array, layer: Affine) -> Array:
    y = x @ layer[0]
    y += layer[1]
    return y


class Network:
    def __init__(self, shape: Shape, weights: Weights, arrays: Arrays) -> None:
        def affine(name: str) -> Affine:
            weight = weights[f"{name}.weight"]
            return arrays.matrix(weight) if weight.ndim == 2 else weight, weights[f"{name}.bias"]

        self.arrays = arrays
        self.layers = [Layer(*(affine(f"{index}.{name}") for name in Layer._fields)) for index in range(shape.layers)]
        self.read, self.embed, self.final_norm, self.head = map(affine, ("read", "embed", "final_norm", "head"))

    @on_one_thread
    def __call__(self, scenes: Scenes) -> Array:
        """blocks × OUTPUTS. Each role gives the outputs its own meaning."""
        arrays, count = self.arrays, len(scenes.features)
        linked = arrays.array((scenes.links * LINKS + np.arange(LINKS)).ravel())
        sweeps, nothing = _Sweeps(scenes, arrays), arrays.array(np.zeros((1, _TO_LINKS), np.float32))
        x = _linear(arrays.relu(_linear(arrays.array(scenes.features), self.read)), self.embed)
        for layer in self.layers:
            normed = arrays.layer_norm(x, *layer.norm)
            sent = arrays.relu(_linear(normed, layer.send))
            to_links = arrays.xp.concatenate((sent[:, :_TO_LINKS], nothing)).reshape(-1, _LINK_WIDTH)
            from_links = arrays.rows(to_links, linked).reshape(count, -1)
            heard = arrays.xp.concatenate((normed, from_links, sweeps.pool(sent[:, _TO_LINKS:])), 1)
            x = x + _linear(arrays.relu(_linear(heard, layer.up)), layer.down)
        return _linear(arrays.layer_norm(x, *self.final_norm), self.head)


class _Sweeps:
    """For each block, the maximum and the sum of the messages of all the blocks below it, or above it, in a tower."""

    def __init__(self, scenes: Scenes, arrays: Arrays) -> None:
        sweeps = np.arange(SWEEPS)[:, None]
        tower = (scenes.tower + len(scenes.features) * sweeps).ravel()
        gather, first = (scenes.order * SWEEPS + sweeps).ravel(), tower.searchsorted(tower)
        # A block hears what had gathered one place before it; the first of a tower hears the padding's zeros.
        places, before = np.arange(len(tower)), np.empty_like(tower)
        before[gather] = np.where(places > first, places - 1, len(tower))
        self.arrays, self._nothing = arrays, arrays.array(np.zeros((1, _PEAKS + _SUMS), np.float32))
        self._tower, self._gather, self._first, self._before = map(arrays.array, (tower, gather, first, before))

    def pool(self, messages: Array) -> Array:
        arrays, xp = self.arrays, self.arrays.xp
        lined_up = arrays.rows(messages.reshape(-1, _PEAKS + _SUMS), self._gather)  # places × channels
        peaks, to_sum = arrays.running_max(lined_up[:, :_PEAKS].T, self._tower).T, lined_up[:, _PEAKS:]
        running = to_sum.cumsum(0, dtype=xp.float64)
        sums = xp.log1p(arrays.single(running - arrays.rows(running - to_sum, self._first)))
        pooled = xp.concatenate((xp.concatenate((peaks, sums), 1), self._nothing))
        return arrays.rows(pooled, self._before).reshape(len(messages), -1)
