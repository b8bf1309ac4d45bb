"""Checkpoints: safetensors files with a model's recipe and measured quality in their metadata."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from torch import Tensor

from ..errors import InputError
from ..formats.files import write_atomically
from .card import FORMAT, KEY, Card, read_card
from .families import FAMILIES
from .weights import Shape


def save(path: Path, card: Card, tensors: Mapping[str, Tensor], *, overwrite: bool = False) -> None:
    if path.exists() and not overwrite:
        raise InputError(f"{path} already exists")
    metadata = {KEY: json.dumps({"format": FORMAT, **asdict(card)})}
    plain = {name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}
    write_atomically(path, safetensors.torch.save(plain, metadata))


def load(path: Path) -> tuple[Card, dict[str, Tensor]]:
    """The card and every tensor, after checking that the weights are the ones that the card describes."""
    card = read_card(path)
    tensors = safetensors.torch.load(path.read_bytes())
    recipe = card.recipe
    for name, size in FAMILIES[recipe.family].weight_sizes(Shape(recipe.layers, recipe.width)).items():
        weight = tensors.get(name)
        if weight is None or weight.shape != size or weight.dtype != torch.float32 or not weight.isfinite().all():
            raise InputError(f"{path} is damaged: weight {name} is missing, misshapen or not finite")
    return card, tensors


def load_guide(path: Path) -> Any:
    """The policy, value or world model in a checkpoint."""
    # Threads cost more than they save at this size, and their number would change the floats.
    torch.set_num_threads(1)
    card, weights = load(path)
    recipe, family = card.recipe, FAMILIES[card.recipe.family]
    return family.guides[recipe.role](family.network(Shape(recipe.layers, recipe.width), weights))
