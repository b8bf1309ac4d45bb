"""Sampling from the sequence models. A draw depends on its own seed and prompt, and not on its batch."""

import zlib
from collections.abc import Sequence

import numpy as np
import torch

from ...world.problem import Problem
from ...world.state import Block, Move, Plan, State
from .alphabet import END, PAD, VOCABULARY, Spelling, spelling
from .transformer import Transformer, make_batch, token_ids


def _sample(net: Transformer, draws: Sequence[tuple[str, int, float]], limit: int) -> list[str]:
    """For each prompt, seed and temperature."""
    noise = [
        temperature * np.random.default_rng([seed, zlib.crc32(prompt.encode())]).gumbel(size=(limit, len(VOCABULARY)))
        for prompt, seed, temperature in draws
    ]
    return net.complete([prompt for prompt, _, _ in draws], limit, np.array(noise, np.float32))


def _sorted(letters: Spelling, state: State) -> State:
    """The models know towers in the order of their letters."""
    return tuple(sorted(state, key=lambda tower: letters.state((tower,))))


def _goal_prompt(letters: Spelling, problem: Problem) -> str:
    return letters.goal_prompt(_sorted(letters, problem.start), _sorted(letters, problem.target))


def sample_plans(
    net: Transformer, problem: Problem, blocks: tuple[Block, ...], draws: Sequence[tuple[Plan, int]], temperature: float
) -> list[list[Move]]:
    """For each opening and seed, a plan that begins with the opening. `blocks` are in the order of their letters."""
    letters, most = spelling(blocks), 2 * len(blocks)
    prompts = [(_goal_prompt(letters, problem) + letters.plan(opening), seed, temperature) for opening, seed in draws]
    written = _sample(net, prompts, 2 * most)
    return [[*opening, *letters.read_plan(text)][:most] for (opening, _), text in zip(draws, written, strict=True)]


def sample_states(
    net: Transformer, blocks: tuple[Block, ...], draws: Sequence[tuple[State, Move, int, float]]
) -> list[State]:
    """For each state, move, seed and temperature."""
    letters = spelling(blocks)
    prompts = [(letters.move_prompt(_sorted(letters, state), move), seed, heat) for state, move, seed, heat in draws]
    return [letters.read_state(text) for text in _sample(net, prompts, 2 * len(blocks) + 2)]


@torch.inference_mode()
def plan_likelihoods(
    net: Transformer, problem: Problem, blocks: tuple[Block, ...], plans: Sequence[Plan]
) -> list[float]:
    """The log-probability that the proposer writes each plan, and then stops."""
    letters = spelling(blocks)
    answers = [letters.plan(plan) + END for plan in plans]
    longest = max(map(len, answers))
    batch = make_batch([_goal_prompt(letters, problem)] * len(plans), [answer[:-1] for answer in answers])
    ids = token_ids([answer.ljust(longest, PAD) for answer in answers])
    scores = net.logits(batch, longest).log_softmax(-1).gather(2, ids[:, :, None])[:, :, 0]
    return scores.masked_fill(ids == VOCABULARY.index(PAD), 0).sum(1).tolist()
