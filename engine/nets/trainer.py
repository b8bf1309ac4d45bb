"""The training loop for every family. On the CPU, a recipe gives the same weights even if it is interrupted."""

import random
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from ..errors import InputError
from ..signals import postponing_stops
from . import checkpoint
from .card import Card
from .families import FAMILIES
from .quality import measure
from .recipe import Recipe
from .relational import training as relational
from .sequence import training as sequence
from .tensors import Tensors
from .weights import Shape, Sizes, Weights

_WARM_UP, _COOL_DOWN = 0.03, 0.6
_MOMENTS = ("exp_avg", "exp_avg_sq")
_LOSSES: dict[str, Callable[[Any, Recipe, random.Random], Tensor]] = {
    "sequence": sequence.batch_loss,
    "relational": relational.batch_loss,
}


def initial_weights(sizes: Sizes, seed: int) -> dict[str, Tensor]:
    generator, weights = torch.Generator().manual_seed(seed), {}
    for name, size in sizes.items():
        if len(size) == 1:
            weights[name] = torch.ones(size) if name.endswith("norm.weight") else torch.zeros(size)
        else:
            spread = (3 * size[1]) ** -0.5 if name.endswith(".weight") else 0.1  # the others are embeddings
            weights[name] = spread * torch.randn(size, generator=generator)
    return weights


def _plain(tensors: Mapping[str, Tensor]) -> Weights:
    return {name: tensor.numpy(force=True) for name, tensor in tensors.items()}


class Trainer:
    def __init__(self, recipe: Recipe, device: str = "cpu") -> None:
        torch.set_num_threads(1)
        self.recipe, self.family, self.shape = recipe, FAMILIES[recipe.family], Shape(recipe.layers, recipe.width)
        self.steps_done, self.cpu_seconds = 0, 0.0
        weights = initial_weights(self.family.weight_sizes(self.shape), recipe.seed)
        try:
            self.weights = {name: weight.to(device).requires_grad_() for name, weight in weights.items()}
        except (AssertionError, RuntimeError) as error:
            raise InputError(f"device {device!r} cannot be used: {str(error).splitlines()[0][:120]}") from None
        self.arrays = Tensors(device)
        self.optimizer = torch.optim.AdamW(self.weights.values(), betas=(0.9, 0.98), weight_decay=0.01, fused=True)

    def step(self) -> float:
        """Train on one batch, and return its loss. An interrupted step leaves the weights as they were."""
        began, recipe = time.process_time(), self.recipe
        rng = random.Random(f"training|{recipe.role}|{recipe.seed}|{self.steps_done}")
        net = self.family.network(self.shape, self.weights, self.arrays)  # afresh, as it derives tables from them
        loss = _LOSSES[recipe.family](net, recipe, rng)
        self.optimizer.zero_grad()
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(self.weights.values(), 1.0)
        progress = (self.steps_done + 0.5) / recipe.steps
        self.optimizer.param_groups[0]["lr"] = recipe.learning_rate * min(
            progress / _WARM_UP, 1, (1 - progress) / _COOL_DOWN
        )
        if not loss.isfinite():
            raise InputError(f"the loss became {loss.item()} at step {self.steps_done + 1}; try a lower learning rate")
        with postponing_stops():  # the weights and the count of steps must move together
            self.optimizer.step()
            self.steps_done += 1
            self.cpu_seconds += time.process_time() - began
        return loss.item()

    def guide(self) -> Any:
        """The model as it stands, ready for use."""
        return checkpoint.make_guide(self.recipe, _plain(self.weights))

    def quality(self, problems: int) -> dict[int, float]:
        """The role's measure on this many fresh problems of each size."""
        guide = self.guide()
        sizes = sorted({*self.family.measured_sizes, self.recipe.max_blocks})
        return {blocks: measure(self.recipe.role, guide, blocks, problems) for blocks in sizes}

    def save(self, path: Path, quality: dict[int, float], overwrite: bool) -> None:
        card = Card(
            self.recipe, self.steps_done, round(self.cpu_seconds, 1), {str(n): round(q, 4) for n, q in quality.items()}
        )
        checkpoint.save(path, card, _plain(self.weights), overwrite=overwrite)

    def suspend(self, path: Path) -> None:
        """Save the weights with the optimiser's state."""
        moments = {
            f"{moment}/{name}": self.optimizer.state[weight][moment]
            for name, weight in self.weights.items()
            for moment in _MOMENTS
        }
        checkpoint.save(
            path,
            Card(self.recipe, self.steps_done, self.cpu_seconds, {}),
            _plain(self.weights | moments),
            overwrite=True,
        )

    def resume(self, path: Path) -> None:
        card, tensors = checkpoint.load(path)
        if card.recipe != self.recipe:
            raise InputError(f"{path} is unfinished training with other settings; repeat them, or delete it")
        self.steps_done, self.cpu_seconds = card.steps_done, card.cpu_seconds
        for name, weight in self.weights.items():
            weight.detach().copy_(torch.tensor(tensors[name]))
            state = {moment: torch.tensor(tensors[f"{moment}/{name}"], device=weight.device) for moment in _MOMENTS}
            self.optimizer.state[weight] = state | {"step": torch.tensor(float(card.steps_done), device=weight.device)}
