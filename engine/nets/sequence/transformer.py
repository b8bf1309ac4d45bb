"""A small causal transformer over characters."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional as F

from ..recipe import HEADS
from ..weights import Affine, Shape, Sizes, affine, affine_sizes
from .alphabet import END, PAD, VOCABULARY

CONTEXT = 128
_TO_IDS = bytes.maketrans(VOCABULARY.encode(), bytes(range(len(VOCABULARY))))
_TO_TEXT = bytes.maketrans(bytes(range(len(VOCABULARY))), VOCABULARY.encode())
_HIDDEN = np.float32("-inf")
_END_ID = VOCABULARY.index(END)
_MANY_ROWS = 16
_CONVOLVED_ROWS = 128
"""Only full batches, because oneDNN compiles and keeps a kernel for every shape that it meets."""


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


class Cache:
    """Each layer's keys and values so far, in room set aside for all that will follow."""

    def __init__(self, shape: Shape, rows: int, columns: int) -> None:
        self.kept = torch.empty(shape.layers, 2, rows, HEADS, columns, shape.width // HEADS)

    def extend(self, layer: int, new: Tensor, seen: int) -> Tensor:
        kept = self.kept[layer].narrow(3, 0, seen)
        kept.narrow(3, seen - new.shape[3], new.shape[3]).copy_(new)
        return kept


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
    positions, mask = _layouts(before, after, alternatives)
    lengths = np.array([len(prompt) for prompt in prompts])
    return Batch(token_ids(rows), torch.from_numpy(positions[lengths]), torch.from_numpy(mask[lengths]))


@lru_cache(maxsize=256)
def _layouts(before: int, after: int, alternatives: bool) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
    """A row's positions and mask, for each length of prompt."""
    columns = np.arange(before + after)
    order = np.minimum(columns, before) if alternatives else columns
    positions = order - (before - np.arange(before + 1))[:, None]
    visible = (order < order[:, None]) & (positions >= 0)[:, None, None, :] | (columns == columns[:, None])
    return np.maximum(positions, 0), np.where(visible, np.float32(0), _HIDDEN)


def _linear(x: Tensor, layer: Affine) -> Tensor:
    """On a large batch, as a 1×1 convolution: torch gives that to oneDNN, which on AMD processors is twice as fast."""
    rows, columns, _ = x.shape
    if rows % _CONVOLVED_ROWS or columns == 1 or layer[0].requires_grad:
        return F.linear(x, *layer)
    return F.conv2d(x.contiguous().unsqueeze(2).permute(0, 3, 1, 2), layer[0][:, :, None, None], layer[1]).squeeze(3).mT


class Transformer:
    def __init__(self, shape: Shape, weights: Mapping[str, Tensor]) -> None:
        self.shape, self.weights = shape, weights
        self.layers = [
            Layer(*(affine(weights, f"{index}.{name}") for name in Layer._fields)) for index in range(shape.layers)
        ]
        self.final_norm, self.head = affine(weights, "final_norm"), affine(weights, "head")
        self._openings: Tensor | None = None
        if not weights["token"].requires_grad:  # fixed weights open every character at every position the same way
            ids, positions = torch.meshgrid(torch.arange(len(VOCABULARY)), torch.arange(CONTEXT), indexing="xy")
            self._openings = torch.cat([*self._open(ids, positions)], 2).flatten(0, 1)

    def _open(self, ids: Tensor, positions: Tensor) -> Sequence[Tensor]:
        """The embeddings, and the first layer's queries and its keys and values."""
        width, first = self.shape.width, self.layers[0]
        if self._openings is not None:
            return torch.embedding(self._openings, torch.add(ids, positions, alpha=len(VOCABULARY))).split_with_sizes(
                (width, width, 2 * width), 2
            )
        x = F.embedding(ids, self.weights["token"]) + F.embedding(positions, self.weights["position"])
        normed = torch.layer_norm(x, (width,), *first.attention_norm)
        key_values = F.linear(normed, *first.key_value)
        return x, F.linear(normed, *first.query), key_values

    def logits(self, batch: Batch, read: int, cache: Cache | None = None) -> Tensor:
        """Scores for the next character after each of the last `read` columns: rows × read × vocabulary."""
        ids, positions, mask = batch
        (rows, columns), width = ids.shape, self.shape.width
        x, queries, key_values = self._open(ids, positions)
        for index, layer in enumerate(self.layers):
            if index:
                queries = torch.layer_norm(x, (width,), *layer.attention_norm)
                key_values = _linear(queries, layer.key_value)
            if layer is self.layers[-1] and read < columns:  # no later layer needs the other columns
                x, queries, mask = x[:, -read:], queries[:, -read:], mask[:, :, -read:]
            if index:
                queries = _linear(queries, layer.query)
            both = key_values.view(rows, columns, 2, HEADS, -1).permute(2, 0, 3, 1, 4)  # 2 × rows × heads × columns × …
            keys, values = (cache.extend(index, both, mask.shape[3]) if cache else both).unbind()
            attended = F.scaled_dot_product_attention(
                queries.view(rows, -1, HEADS, width // HEADS).transpose(1, 2), keys, values, mask
            )
            x = _linear(attended.transpose(1, 2).flatten(2), layer.mix).add_(x)
            hidden = _linear(torch.layer_norm(x, (width,), *layer.mlp_norm), layer.up)
            x = _linear(hidden.relu_(), layer.down).add_(x)
        return F.linear(torch.layer_norm(x, (width,), *self.final_norm), *self.head)

    @torch.inference_mode()
    def complete(self, prompts: Sequence[str], limit: int, noise: NDArray[np.float32] | None = None) -> list[str]:
        """Continuations of at most `limit` characters, each up to and including its end mark.

        Each character is the likeliest once `noise` (rows × limit × vocabulary) is added to the scores. Gumbel noise
        times a temperature makes that a sample at the temperature.
        """
        batch = make_batch(prompts)
        columns = batch.ids.shape[1]
        limit = min(limit, CONTEXT - columns)
        mask, positions = F.pad(batch.mask[:, :, -1:], (0, limit)), batch.positions[:, -1:]
        cache = Cache(self.shape, len(prompts), columns + limit)
        written = np.zeros((len(prompts), limit), np.uint8)
        rows, going = np.arange(len(prompts)), np.ones(len(prompts), bool)
        for step in range(limit):
            scores = self.logits(batch, 1, cache).numpy()[:, 0]
            written[rows, step] = ids = (scores if noise is None else scores + noise[rows, step]).argmax(1)
            going &= ids != _END_ID
            if not (left := np.count_nonzero(going)):
                break
            if 2 * left <= len(rows) and len(rows) > _MANY_ROWS:  # a few long answers should not carry the whole batch
                still = torch.from_numpy(np.flatnonzero(going))
                cache.kept, mask, positions = cache.kept[:, :, still], mask[still], positions[still]
                rows, ids, going = rows[going], ids[going], going[going]
            positions = positions + 1
            batch = Batch(torch.from_numpy(ids[:, None]), positions, mask.narrow(3, 0, columns + step + 1))
        texts = (row.tobytes().translate(_TO_TEXT).decode().partition(END) for row in written)
        return [text + end for text, end, _ in texts]
