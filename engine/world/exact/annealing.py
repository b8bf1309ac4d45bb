"""Small feedback vertex sets by simulated annealing over topological orders (Galinier, Lemamou and Bouzidi 2013)."""

import math
import random
from collections.abc import Iterator
from itertools import count

from .digraph import Digraph, bit_set, members

_HOT, _COLD, _STAGES = 0.4, 0.1, 50
_BETWEEN_YIELDS = 100
"""Attempts. About half a millisecond, since a key may be waiting for the caller to stop."""


def anneal(graph: Digraph, sweeps: int, seed: int) -> Iterator[list[int]]:
    """Yield the best feedback set so far, again and again as it cools, so that the caller can stop at any time.

    The vertices outside the set stand in a line where every edge points forwards. A move puts one more vertex
    right after its predecessors or right before its successors, and evicts those that this leaves out of order.
    """
    rng = random.Random(seed)
    outside = list(graph.after)
    best, inside = outside.copy(), 0
    place: dict[int, float] = {}
    for stage in range(_STAGES):
        temperature = _HOT * (_COLD / _HOT) ** (stage / _STAGES)
        for attempt in range(sweeps * len(graph) // _STAGES):
            if attempt % _BETWEEN_YIELDS == 0:
                yield best
            index = rng.randrange(len(outside))
            vertex = outside[index]
            earlier, later = list(members(graph.before[vertex] & inside)), list(members(graph.after[vertex] & inside))
            if attempt & 1:
                spot = max(map(place.__getitem__, earlier), default=-1.0) + rng.random() * 1e-3
                evicted = [other for other in later if place[other] <= spot]
            else:
                spot = min(map(place.__getitem__, later), default=len(graph)) - rng.random() * 1e-3
                evicted = [other for other in earlier if place[other] >= spot]
            if len(evicted) <= 1 or rng.random() < math.exp((1 - len(evicted)) / temperature):
                outside[index : index + 1] = evicted
                inside ^= 1 << vertex | bit_set(evicted)
                place[vertex] = spot
                if len(outside) < len(best):
                    best = outside.copy()
        place = dict(zip(sorted(members(inside), key=place.__getitem__), count(), strict=False))
    yield best
