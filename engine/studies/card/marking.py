"""Marking one answer of a value, a policy or a world model against the truth.

Each mark is a count or a sum, so that a problem's marks are those of its states added up.
"""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from ...guides.priors import Priors
from ...puzzle.distance import ENDLESS
from ...puzzle.protocol import State
from ..design import Row
from .samples import Sample

CONFIDENCES = (0.1, 0.3, 0.5, 0.7, 0.9)
"""The middles of the bins for a policy's calibration."""
_ESTIMATE_BINS = 6
_DECIMALS = 6
"""Beyond these, a difference is taken for rounding."""


class Marked(NamedTuple):
    marks: Row
    badness: float
    """For finding the worst cases. It is 0 for a faultless answer."""
    said: float
    """The part's number: the estimate, the prior on optimal moves, or the count of wrong predictions."""
    move: int = 0
    """The index of the move to look at, or -1 if the policy gave none."""


def ordering(scores: Sequence[float], distances: Sequence[float]) -> Row:
    """Count the pairs of siblings at different true distances, and those in which the nearer has the lower score.

    A tie counts half, so a part that says the same of every state gets 50%.
    """
    nearer: list[float] = []
    pairs = right = 0.0
    for _, group in groupby(sorted(zip(distances, scores, strict=True)), itemgetter(0)):
        farther = [score for _, score in group]
        for score in farther:
            pairs += len(nearer)
            right += (bisect_left(nearer, score) + bisect_right(nearer, score)) / 2
        nearer = sorted(nearer + farther)
    return {"pairs": pairs, "pairs_right": right}


def estimate_bins(size: int) -> list[int]:
    """Give the middles of the bins for a value's calibration. They span the distances in problems of this size."""
    step = math.ceil(size / 4)
    return [step * place for place in range(1, _ESTIMATE_BINS + 1)]


def _nearest(middles: Sequence[float], number: float) -> float:
    return min(middles, key=lambda middle: abs(middle - number))


def mark_value(sample: Sample, estimate: float, of_children: Sequence[float], bins: Sequence[int]) -> Marked:
    # A search knows a goal without asking the value, so a goal says nothing about the value.
    asked = [place for place, distance in enumerate(sample.distances) if distance > 0]
    marks = ordering([of_children[place] for place in asked], [sample.distances[place] for place in asked])
    is_dead, said_dead = math.isinf(sample.distance), math.isinf(estimate)
    marks |= {"states": 1, "dead_ends_wrong": is_dead != said_dead}
    if is_dead and said_dead:
        return Marked(marks, 0, estimate)
    if said_dead:  # the worst of all: a search would never go this way
        return Marked(marks, 2 * ENDLESS, estimate)
    if is_dead:
        return Marked(marks, max(1, ENDLESS - estimate), estimate)

    error = estimate - sample.distance
    middle = _nearest(bins, estimate)
    marks |= {"scored": 1, "error_sum": abs(error), "bias_sum": error, "too_high": round(error, _DECIMALS) > 0}
    marks |= {f"scored_{middle}": 1, f"bias_sum_{middle}": error}
    return Marked(marks, abs(error), estimate)


def mark_policy(sample: Sample, priors: Priors) -> Marked:
    if math.isinf(sample.distance):  # at a dead end, no move is better than another
        return Marked({}, 0, 0)
    probabilities = [0.0] * len(sample.moves)
    for index, probability in zip(priors.order, priors.probabilities, strict=True):
        probabilities[index] = probability
    optimal = {index for index, distance in enumerate(sample.distances) if distance < sample.distance}
    mass = math.fsum(probabilities[index] for index in optimal)

    # A policy is asked only which moves are best, so the order among wasteful ones is not marked.
    is_wasteful = [index not in optimal for index in range(len(sample.moves))]
    marks = ordering([-probability for probability in probabilities], is_wasteful)
    marks |= {"states": 1, "mass_sum": round(mass, _DECIMALS)}
    if not priors:  # a language model may propose no legal move
        return Marked(marks, 1, 0, move=-1)

    favourites = priors.order[: priors.tied_for_first()]
    top_right = len(optimal.intersection(favourites)) / len(favourites)
    middle = _nearest(CONFIDENCES, priors.probabilities[0])
    marks |= {"top_right": top_right, f"states_{middle}": 1, f"top_right_{middle}": top_right}
    if top_right == 1:
        return Marked(marks, 0, mass)
    wasteful = next(index for index in favourites if index not in optimal)
    return Marked(marks, 1 - mass, mass, wasteful)


def mark_world(sample: Sample, predicted: Sequence[State], distances: Sequence[float]) -> Marked:
    """`distances` are the true ones of the predicted states. An impossible state counts as a dead end."""
    wrong = [index for index, state in enumerate(predicted) if state != sample.children[index]]
    marks = ordering(distances, sample.distances)
    marks |= {"predictions": len(predicted), "predictions_right": len(predicted) - len(wrong)}
    marks["predictions_impossible"] = sum(not sample.problem.is_possible(state) for state in predicted)
    if not wrong:
        return Marked(marks, 0, 0)
    most_tempting = min(wrong, key=distances.__getitem__)
    return Marked(marks, len(wrong) / len(predicted), len(wrong), most_tempting)
