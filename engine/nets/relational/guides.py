"""The relational networks as a policy, a value and a world model."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from ...guides.protocols import PolicyQuery, ValueQuery, WorldQuery
from ...world.state import Move, State, blocks_of, make_state
from .network import Network
from .scene import ABOVE_NOW, BELOW_IN_GOAL, BELOW_NOW, Scenes, make_scenes

TO_TABLE, TO_GOAL_SUPPORT, TO_OTHER, FIRST_MOVE, SECOND_MOVE = range(5)
"""The policy's and value's outputs for a block: its moves' scores, and the log-odds that it moves once and twice."""


def expected_moves(outputs: Tensor, scenes: Scenes, count: int) -> Tensor:
    """Each scene's distance, as the sum of its blocks' expected moves."""
    moves = outputs[:, FIRST_MOVE:].sigmoid().sum(1)
    return moves.new_zeros(count).index_add_(0, scenes.scene, moves)


def move_scenes(transitions: Sequence[tuple[State, Move]]) -> tuple[Scenes, Tensor]:
    """The states with each move's block and target marked, and the supports that each block may be given:
    none, the blocks now below and above it, and the two marked ones."""
    marks, marked, first = [], [], 0
    for state, move in transitions:
        blocks = blocks_of(state)
        pair = [-1 if name is None else first + blocks.index(name) for name in move]
        marks += [(block, flag) for flag, block in enumerate(pair) if block >= 0]
        marked.append(pair)
        first += len(blocks)
    scenes = make_scenes([(state, state) for state, _ in transitions], marks)
    named = torch.tensor(marked)[scenes.scene] % (first + 1)
    return scenes, torch.cat((torch.full((first, 1), first), scenes.links[:, [BELOW_NOW, ABOVE_NOW]], named), 1)


@dataclass(frozen=True)
class RelationalPolicy:
    """A softmax over the legal moves, so its legal mass is always 1. It has no opinion on an impossible state."""

    net: Network

    @torch.inference_mode()
    def __call__(self, queries: Sequence[PolicyQuery]) -> list[NDArray[np.float64]]:
        possible = [problem.is_possible(state) for problem, state, _ in queries]
        pairs = [(state, problem.target) for (problem, state, _), ok in zip(queries, possible, strict=True) if ok]
        if pairs:
            scenes = make_scenes(pairs)
            outputs, goal_support = self.net(scenes).double().numpy(), scenes.links[:, BELOW_IN_GOAL].numpy()
        answers, first = [], 0
        for (_, state, moves), ok in zip(queries, possible, strict=True):
            if not ok:
                answers.append(np.full(len(moves), -math.log(len(moves))))
                continue
            heights = np.array([len(tower) for tower in state])
            tops = first + heights.cumsum() - 1
            first = int(tops[-1]) + 1
            own = outputs[tops]
            onto = np.where(goal_support[tops, None] == tops, own[:, [TO_GOAL_SUPPORT]], own[:, [TO_OTHER]])
            legal = np.column_stack((heights > 1, tops[:, None] != tops))
            scores = np.column_stack((own[:, TO_TABLE], onto))[legal]
            scores -= scores.max()
            answers.append(scores - math.log(np.exp(scores).sum()))
        return answers


@dataclass(frozen=True)
class RelationalValue:
    net: Network

    @torch.inference_mode()
    def __call__(self, queries: Sequence[ValueQuery]) -> list[float]:
        possible = [problem.is_possible(state) for problem, state in queries]
        pairs = [(state, problem.target) for (problem, state), ok in zip(queries, possible, strict=True) if ok]
        if not pairs:
            return [math.inf] * len(queries)
        scenes = make_scenes(pairs)
        values = iter(expected_moves(self.net(scenes), scenes, len(pairs)).tolist())
        return [next(values) if ok else math.inf for ok in possible]


@dataclass(frozen=True)
class RelationalWorld:
    """Each block picks its next support by itself, so a wrong prediction can double blocks or lose them."""

    net: Network

    @torch.inference_mode()
    def __call__(self, queries: Sequence[WorldQuery]) -> list[State]:
        # A state that already has a doubled block cannot be described to the network, and is left as it is.
        readable = [len(set(blocks := blocks_of(state))) == len(blocks) for _, state, _ in queries]
        transitions = [(state, move) for (_, state, move), ok in zip(queries, readable, strict=True) if ok]
        if not transitions:
            return [state for _, state, _ in queries]
        scenes, candidates = move_scenes(transitions)
        below = candidates.gather(1, self.net(scenes).argmax(1, keepdim=True)).flatten().tolist()
        names = [block for state, _ in transitions for block in blocks_of(state)]
        towers: list[list[list[str]]] = [[] for _ in transitions]
        scene = scenes.scene.tolist()
        for top in set(range(len(names))).difference(below):
            column = {top: None}
            block = below[top]
            while block < len(names) and block not in column:
                column[block] = None
                block = below[block]
            towers[scene[top]].append([names[block] for block in reversed(column)])
        predictions = map(make_state, towers)
        return [next(predictions) if ok else state for (_, state, _), ok in zip(queries, readable, strict=True)]


GUIDES = {"policy": RelationalPolicy, "value": RelationalValue, "world": RelationalWorld}
