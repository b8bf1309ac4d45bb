"""Sampling from the sequence models. A draw depends on its own seed and prompt, and not on its batch."""

import zlib
from collections.abc import Sequence

import numpy as np

from ...world.problem import Problem
from ...world.state import Block, Move, Plan, State
from ..arrays import log_softmax
from .alphabet import END, PAD, VOCABULARY, Prompt, Spelling, spelling
from .batch import PAD_ID, token_ids
from .transformer import Transformer


def _sample(net: Transformer, draws: Sequence[tuple[Prompt, int, float]], limit: int) -> list[str]:
    """For each prompt, seed and temperature."""
    size = limit, len(VOCABULARY)
    noise = [
        temperature * np.random.default_rng([seed, zlib.crc32("".join(prompt).encode())]).gumbel(size=size)
        for prompt, seed, temperature in draws
    ]
    return net.complete([prompt for prompt, _, _ in draws], limit, np.array(noise, np.float32))


def _sorted(letters: Spelling, state: State) -> State:
    """The models know towers in the order of their letters."""
    return tuple(sorted(state, key=lambda tower: letters.state((tower,))))


def _goal_prompt(letters: Spelling, problem: Problem) -> Prompt:
    return letters.goal_prompt(_sorted(letters, problem.start), _sorted(letters, problem.target))


def sample_plans(
    net: Transformer, problem: Problem, blocks: tuple[Block, ...], draws: Sequence[tuple[Plan, int]], temperature: float
) -> list[list[Move]]:
    """For each beginning of a plan and seed, a whole plan. `blocks` are in the order of their letters."""
    letters, most = spelling(blocks), 2 * len(blocks)
    goal, start = _goal_prompt(letters, problem)
    prompts = [((goal, start + letters.plan(begun)), seed, temperature) for begun, seed in draws]
    written = _sample(net, prompts, 2 * most)
    return [[*begun, *letters.read_plan(text)][:most] for (begun, _), text in zip(draws, written, strict=True)]


def sample_states(
    net: Transformer, blocks: tuple[Block, ...], draws: Sequence[tuple[State, Move, int, float]]
) -> list[State]:
    """For each state, move, seed and temperature."""
    letters = spelling(blocks)
    prompts = [(letters.move_prompt(_sorted(letters, state), move), seed, heat) for state, move, seed, heat in draws]
    return [letters.read_state(text) for text in _sample(net, prompts, 2 * len(blocks) + 2)]


def plan_likelihoods(
    net: Transformer, problem: Problem, blocks: tuple[Block, ...], plans: Sequence[Plan]
) -> list[float]:
    """The log-probability that the proposer writes each plan, and then stops."""
    letters = spelling(blocks)
    answers = [letters.plan(plan) + END for plan in plans]
    longest = max(map(len, answers))
    logits = net.logits([_goal_prompt(letters, problem)] * len(plans), [answer[:-1] for answer in answers])
    ids = token_ids([answer.ljust(longest, PAD) for answer in answers])
    scores = np.take_along_axis(log_softmax(logits), ids[:, :, None], 2)[:, :, 0]
    return [*map(float, scores.sum(1, where=ids != PAD_ID))]
