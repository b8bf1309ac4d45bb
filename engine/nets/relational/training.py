"""What the relational models are trained on. The solver supplies the labels, never the inputs."""

import random
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from ...world.exact import Solution, distance, solve
from ...world.generate import block_names
from ...world.goal import Goal
from ...world.sampling import random_state
from ...world.state import TABLE, Block, LegalMoves, State, apply_move, blocks_of, make_state, supports
from ..recipe import Recipe
from .guides import FIRST_MOVE, TO_OTHER, expected_moves, move_scenes
from .network import Network
from .scene import make_scenes

_STUCK_SHARE = 0.8
"""How many of the policy's examples have no block that can go to its final place. Only there is the choice hard."""


def batch_loss(net: Network, recipe: Recipe, rng: random.Random) -> Tensor:
    sizes = [rng.randint(recipe.min_blocks, recipe.max_blocks) for _ in range(recipe.batch)]
    if recipe.role == "world":
        return _world_loss(net, rng, sizes)
    examples = [_example(rng, size, stuck=recipe.role == "policy" and rng.random() < _STUCK_SHARE) for size in sizes]
    scenes = make_scenes([(example.state, example.goal.towers) for example in examples])
    outputs, scene = net(scenes), net.arrays.array(scenes.scene)
    moves = [[block in each.misplaced, block in each.detours] for each in examples for block in blocks_of(each.state)]
    per_block = F.binary_cross_entropy_with_logits(outputs[:, FIRST_MOVE:], outputs.new_tensor(moves))
    if recipe.role == "policy":
        return _policy_loss(outputs, scene, examples) + per_block
    truths = outputs.new_tensor([example.upper_bound for example in examples])
    distances = torch.zeros_like(truths).index_add_(0, scene, expected_moves(outputs, net.arrays))
    return 0.3 * F.smooth_l1_loss(distances, truths, beta=0.3) + per_block


def _varied_state(rng: random.Random, blocks: list[Block]) -> State:
    """Uniform, or with any number of towers: real problems run from one tower to all blocks on the table."""
    if rng.random() < 0.75:
        return random_state(rng, blocks)
    order = rng.sample(blocks, len(blocks))
    cuts = rng.sample(range(1, len(blocks)), int(len(blocks) * rng.random() ** 2))
    return make_state(order[low:high] for low, high in pairwise([0, *sorted(cuts), len(blocks)]))


def _example(rng: random.Random, size: int, stuck: bool) -> Solution:
    """A state that a search might meet: part of the way along a shortest plan, and now and then a few moves off it."""
    blocks = block_names(size)
    while True:
        state, goal = _varied_state(rng, blocks), Goal(_varied_state(rng, blocks))
        plan = solve(state, goal).plan
        done = int(len(plan) * rng.random() ** 3)
        for move in plan[:done]:
            state = apply_move(state, move)
        if stuck:
            for move in plan[done:]:
                if goal.misplaced(following := apply_move(state, move)) == goal.misplaced(state):
                    break
                state = following
        else:
            for _ in range(rng.choice((0, 0, 1, 2))):
                state = apply_move(state, rng.choice(LegalMoves(state)))
        if (solution := solve(state, goal)).misplaced:
            return solution


def _policy_loss(outputs: Tensor, scene: Tensor, examples: list[Solution]) -> Tensor:
    """Minus the log of the probability on optimal moves, whichever of them it falls on."""
    rows, counts, optimal, first = [], [], [], 0
    for example in examples:
        state, goal = example.state, example.goal
        tops = {tower[-1] for tower in state}
        for tower in state:
            block, first = tower[-1], first + len(tower)
            home = goal.support[block]
            to_table = len(tower) > 1 and block in example.misplaced
            to_table = to_table and (
                block in example.detours or distance(apply_move(state, (block, TABLE)), goal) < example.upper_bound
            )
            rows.append(first - 1)
            counts.append([len(tower) > 1, home in tops, len(tops) - 1 - (home in tops)])
            optimal.append([to_table, home in tops and home not in example.misplaced, False])
    weights = outputs[rows, : TO_OTHER + 1].double().exp() * outputs.new_tensor(counts)
    both = torch.stack((weights.sum(1), (weights * outputs.new_tensor(optimal)).sum(1)), 1)
    totals = both.new_zeros(len(examples), 2).index_add_(0, scene[rows], both).log()
    return (totals[:, 0] - totals[:, 1]).mean().float()


def _world_loss(net: Network, rng: random.Random, sizes: list[int]) -> Tensor:
    states = [_varied_state(rng, block_names(size)) for size in sizes]
    transitions = [(state, rng.choice(LegalMoves(state))) for state in states]
    scenes, candidates = move_scenes(transitions)
    truths: list[int] = []
    for state, move in transitions:
        index: dict[Block | None, int] = {block: number for number, block in enumerate(blocks_of(state), len(truths))}
        after = supports(apply_move(state, move))
        truths += [index.get(after[block], len(candidates)) for block in blocks_of(state)]
    right = net.arrays.array(candidates == np.array(truths)[:, None])
    scores: Tensor = net(scenes).log_softmax(1)
    return -scores.masked_fill(~right, -torch.inf).logsumexp(1).mean()
