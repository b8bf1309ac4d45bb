"""The three transformers as a policy, a value and a world model."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import torch
from numpy.typing import NDArray

from ...guides.protocols import PolicyQuery, ValueQuery, WorldQuery
from ...world.problem import Problem
from ...world.state import LegalMoves, Move, State
from .alphabet import DIGITS, LETTERS, VOCABULARY, spelling
from .transformer import Transformer, make_batch

_ID = {character: index for index, character in enumerate(VOCABULARY)}
_DIGIT_IDS = slice(_ID[DIGITS[0]], _ID[DIGITS[-1]] + 1)
_DIGIT_VALUES = torch.arange(len(DIGITS), dtype=torch.float32)


def _goal_prompt(problem: Problem, state: State) -> str:
    return spelling(problem.blocks).goal_prompt(state, problem.target)


@lru_cache(maxsize=8192)
def _outline(towers: tuple[tuple[str, bool], ...]) -> tuple[str, NDArray[np.int64]]:
    """From each tower's top letter and whether it is stacked: the letters that can move, and where the two scores
    of each legal move are in a row of outputs."""
    moves = LegalMoves(tuple((top,) * (1 + stacked) for top, stacked in towers))
    second = [(1 + moves.tops.index(block)) * len(VOCABULARY) + _ID[target or "_"] for block, target in moves]
    return "".join(moves.tops), np.array([[_ID[block] for block, _ in moves], second])


@dataclass(frozen=True)
class SequencePolicy:
    """P(x to y) is the chance that the proposer's plan begins with x, then y."""

    net: Transformer

    @torch.inference_mode()
    def __call__(self, queries: Sequence[PolicyQuery]) -> list[NDArray[np.float32]]:
        prompts = [_goal_prompt(problem, state) for problem, state, _ in queries]
        outlines = [
            _outline(tuple([(tower[-1], len(tower) > 1) for tower in prompt.partition("?")[0].split(";")]))
            for prompt in prompts
        ]
        tops = [letters for letters, _ in outlines]
        scores = self.net.logits(make_batch(prompts, tops, alternatives=True), 1 + max(map(len, tops))).log_softmax(-1)
        rows = scores.numpy().reshape(len(queries), -1)
        return [row[places].sum(0) for row, (_, places) in zip(rows, outlines, strict=True)]

    def propose(self, queries: Sequence[ValueQuery]) -> list[list[Move]]:
        # An optimal plan moves no block more than twice, and a move is two characters.
        written = self.net.complete([_goal_prompt(*query) for query in queries], 4 * len(LETTERS))
        return [spelling(problem.blocks).read_plan(text) for (problem, _), text in zip(queries, written, strict=True)]


@dataclass(frozen=True)
class SequenceValue:
    """The expectation of the digit that the model would write, which orders states more finely than the digit."""

    net: Transformer

    @torch.inference_mode()
    def __call__(self, queries: Sequence[ValueQuery]) -> list[float]:
        logits = self.net.logits(make_batch([_goal_prompt(*query) for query in queries]), 1)
        return (logits[:, 0, _DIGIT_IDS].softmax(-1) @ _DIGIT_VALUES).tolist()


@dataclass(frozen=True)
class SequenceWorld:
    """The next state as the model writes it."""

    net: Transformer

    def __call__(self, queries: Sequence[WorldQuery]) -> list[State]:
        prompts = [spelling(problem.blocks).move_prompt(state, move) for problem, state, move in queries]
        written = self.net.complete(prompts, 2 * len(LETTERS))
        return [spelling(query[0].blocks).read_state(text) for query, text in zip(queries, written, strict=True)]


GUIDES = {"policy": SequencePolicy, "value": SequenceValue, "world": SequenceWorld}
