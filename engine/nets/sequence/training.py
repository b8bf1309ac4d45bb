"""What the sequence models are trained on: an endless stream of small random problems."""

import random
from collections.abc import Callable
from typing import NamedTuple

from torch import Tensor
from torch.nn import functional as F

from ...world.exact import solve
from ...world.generate import random_problem
from ...world.sampling import random_state
from ...world.state import Block, LegalMoves, apply_move
from ..recipe import Recipe
from .alphabet import DIGITS, END, LETTERS, PAD, Prompt, Spelling
from .batch import PAD_ID, token_ids
from .transformer import Transformer


class Example(NamedTuple):
    prompt: Prompt
    answer: str
    notes: str = ""
    """What to say at each of the prompt's last characters before the `|`. It only speeds up learning."""


_SPELLING = Spelling(LETTERS)


def _letters(rng: random.Random, count: int) -> list[Block]:
    """Mostly the first letters, as in use, and later ones often enough that a larger problem has no unseen letter."""
    pools = range(count, len(LETTERS) + 1)
    (pool,) = rng.choices(pools, [1 / (1 + size - count) for size in pools])
    return rng.sample(LETTERS[:pool], count)


def _plan_example(rng: random.Random, blocks: list[Block]) -> Example:
    """The notes say how often each block moves. Without them, learning to compare two states takes far longer."""
    problem = random_problem(rng, blocks)
    # The solver breaks ties by the order of the towers. Shuffled, it teaches a prior spread over the optimal moves.
    plan = _SPELLING.plan(solve(tuple(rng.sample(problem.start, len(problem.start))), problem.goal).plan)
    prompt = _SPELLING.goal_prompt(problem.start, problem.goal.towers)
    notes = "".join(DIGITS[plan[::2].count(letter)] if letter in LETTERS else PAD for letter in prompt[1][:-1])
    return Example(prompt, plan + END, notes)


def _distance_example(rng: random.Random, blocks: list[Block]) -> Example:
    """The distance, then the plan. Only the digit is ever read, but it is learned better with the plan after it."""
    prompt, plan, notes = _plan_example(rng, blocks)
    return Example(prompt, DIGITS[min(len(plan) // 2, len(DIGITS) - 1)] + plan, notes)


def _move_example(rng: random.Random, blocks: list[Block]) -> Example:
    state = random_state(rng, blocks)
    move = rng.choice(LegalMoves(state))
    return Example(_SPELLING.move_prompt(state, move), _SPELLING.state(apply_move(state, move)) + END)


_EXAMPLES: dict[str, Callable[[random.Random, list[Block]], Example]] = {
    "policy": _plan_example,
    "value": _distance_example,
    "world": _move_example,
}


def batch_loss(net: Transformer, recipe: Recipe, rng: random.Random) -> Tensor:
    sizes = range(recipe.min_blocks, recipe.max_blocks + 1)
    # Larger problems are harder and far more varied, so they get more of each batch.
    counts = rng.choices(sizes, [size**3 for size in sizes], k=recipe.batch)
    prompts, tails, targets = [], [], []
    for count in counts:
        (opening, rest), answer, notes = _EXAMPLES[recipe.role](rng, _letters(rng, count))
        unscored = len(rest) - len(notes)
        prompts.append((opening, rest[:unscored]))
        tails.append(rest[unscored:] + answer[:-1])
        targets.append(notes + answer)
    logits = net.logits(prompts, tails)
    ids = net.arrays.array(token_ids([target.ljust(logits.shape[1], PAD) for target in targets]))
    return F.cross_entropy(logits.flatten(0, 1), ids.flatten(), ignore_index=PAD_ID)
