"""A small causal transformer over characters."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from ..recipe import HEADS
from ..weights import Affine, Shape, Sizes, affine, affine_sizes
from .alphabet import END, PAD, VOCABULARY

CONTEXT = 128
_TO_IDS = bytes.maketrans(VOCABULARY.encode(), bytes(range(len(VOCABULARY))))
_TO_TEXT = bytes.maketrans(bytes(range(len(VOCABULARY))), VOCABULARY.encode())
_HIDDEN = np.float32("-inf")


def weight_sizes(shape: Shape) -> Sizes:
    width, letters = shape.width, len(VOCABULARY)
    per_layer = {
        "attention_norm": (width,),
        "query": (width, width),
        "key_value": (2 * width, width),
        "mix": (width, width),
        "mlp_norm": (width,),
        "up": (4 * width, width),
        "down": (width, 4 * width),
    }
    ends = {"final_norm": (width,), "head": (letters, width)}
    return {"token": (letters, width), "position": (CONTEXT, width)} | affine_sizes(per_layer, shape.layers, ends)


Cache = list[tuple[Tensor, Tensor]]
"""Each layer's keys and values so far."""


class Layer(NamedTuple):
    attention_norm: Affine
    query: Affine
    key_value: Affine
    mix: Affine
    mlp_norm: Affine
    up: Affine
    down: Affine


class Batch(NamedTuple):
    ids: Tensor  # rows × columns
    positions: Tensor  # rows × columns
    mask: Tensor  # rows × 1 × columns × columns seen; 0 where a column may look, else -inf

    def to(self, device: torch.device) -> "Batch":
        return Batch(*(tensor.to(device) for tensor in self))


def token_ids(rows: Sequence[str]) -> Tensor:
    """Texts of equal length as a matrix."""
    ids = np.frombuffer("".join(rows).encode().translate(_TO_IDS), np.uint8)
    return torch.from_numpy(ids.astype(np.int64).reshape(len(rows), -1))


def make_batch(prompts: Sequence[str], tails: Sequence[str] = (), *, alternatives: bool = False) -> Batch:
    """Pad prompts on the left and tails on the right, so that the outputs worth reading are the last columns.

    With `alternatives`, each character of a tail follows the prompt directly and sees none of the others, so one
    row answers for all of them.
    """
    tails = tails or [""] * len(prompts)
    before, after = max(map(len, prompts)), max(map(len, tails))
    rows = [prompt.rjust(before, PAD) + tail.ljust(after, PAD) for prompt, tail in zip(prompts, tails, strict=True)]
    columns = np.arange(before + after)
    order = np.minimum(columns, before) if alternatives else columns
    positions = order - np.array([[before - len(prompt)] for prompt in prompts])
    visible = (order < order[:, None]) & (positions >= 0)[:, None, None, :] | (columns == columns[:, None])
    mask = np.where(visible, np.float32(0), _HIDDEN)
    return Batch(token_ids(rows), torch.from_numpy(np.maximum(positions, 0)), torch.from_numpy(mask))


class Transformer:
    def __init__(self, shape: Shape, weights: Mapping[str, Tensor]) -> None:
        self.shape, self.weights = shape, weights
        self.layers = [
            Layer(*(affine(weights, f"{index}.{name}") for name in Layer._fields)) for index in range(shape.layers)
        ]
        self.final_norm, self.head = affine(weights, "final_norm"), affine(weights, "head")

    def logits(self, batch: Batch, read: int, cache: Cache | None = None) -> Tensor:
        """Scores for the next character after each of the last `read` columns: rows × read × vocabulary."""
        ids, positions, mask = batch
        rows, heads, width = len(ids), HEADS, self.shape.width
        x = F.embedding(ids, self.weights["token"]) + F.embedding(positions, self.weights["position"])
        for index, layer in enumerate(self.layers):
            normed = torch.layer_norm(x, (width,), *layer.attention_norm)
            split = F.linear(normed, *layer.key_value).view(rows, -1, 2, heads, width // heads)
            keys, values = split.permute(2, 0, 3, 1, 4).unbind()  # rows × heads × columns × head width
            if cache is not None:
                if index < len(cache):
                    keys, values = torch.cat((cache[index][0], keys), 2), torch.cat((cache[index][1], values), 2)
                cache[index : index + 1] = [(keys, values)]
            if layer is self.layers[-1] and read < ids.shape[1]:  # no later layer needs the other columns
                x, normed, mask = x[:, -read:], normed[:, -read:], mask[:, :, -read:]
            queries = F.linear(normed, *layer.query).view(rows, -1, heads, width // heads).transpose(1, 2)
            attended = F.scaled_dot_product_attention(queries, keys, values, mask)
            x = x + F.linear(attended.transpose(1, 2).flatten(2), *layer.mix)
            hidden = F.linear(torch.layer_norm(x, (width,), *layer.mlp_norm), *layer.up)
            x = x + F.linear(hidden.relu_(), *layer.down)
        return F.linear(torch.layer_norm(x, (width,), *self.final_norm), *self.head)

    @torch.inference_mode()
    def complete(self, prompts: Sequence[str], limit: int) -> list[str]:
        """Greedy continuations of at most `limit` characters, each up to and including its end mark."""
        batch = make_batch(prompts)
        columns = batch.ids.shape[1]
        limit = min(limit, CONTEXT - columns)
        mask = F.pad(batch.mask[:, :, -1:], (0, limit))
        cache: Cache = []
        written = np.zeros((len(prompts), limit), np.uint8)
        ended = np.zeros(len(prompts), bool)
        for step in range(limit):
            ids = self.logits(batch, 1, cache).argmax(-1)
            written[:, step] = ids.numpy()[:, 0]
            ended |= written[:, step] == VOCABULARY.index(END)
            if ended.all():
                break
            batch = Batch(ids, batch.positions[:, -1:] + 1, mask[..., : columns + step + 1])
        texts = (row.tobytes().translate(_TO_TEXT).decode().partition(END) for row in written)
        return [text + end for text, end, _ in texts]
