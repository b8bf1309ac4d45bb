"""A causal language model from Hugging Face as the policy or the world model.

A text is always tokenised whole, because a tokenizer may join the characters on the two sides of any seam.
"""

import copy
from collections.abc import Sequence
from itertools import batched
from typing import Any, NamedTuple

import torch
lazy from transformers.cache_utils import DynamicLayer, LinearAttentionCacheLayerMixin

from ..errors import Interrupted
from ..guides.protocols import Exchange, Exchanges, PolicyQuery, WorldQuery
from ..stopping import Stop
from ..world.state import Move, State
from . import pretrained, prompts

_MOVES_AT_ONCE = 16
"""Each move being scored holds its own copy of the prompt's keys and values."""

type Tokens = list[int]


class _Reading(NamedTuple):
    """Some tokens, and the keys and values that the model keeps after reading them."""

    tokens: Tokens
    cache: Any


_NOTHING_READ = _Reading([], None)


def _shared_length(rows: Sequence[Tokens]) -> int:
    """How many tokens at the start are the same in every row."""
    for length, column in enumerate(zip(*rows, strict=False)):
        if len(set(column)) > 1:
            return length
    return min(map(len, rows))


def _can_repeat(cache: Any) -> bool:
    """Whether a cache can be copied along the batch. A recurrent layer's cannot."""
    layers = getattr(cache, "layers", [])
    if any(isinstance(layer, LinearAttentionCacheLayerMixin) for layer in layers):
        return False
    return bool(layers) and all(isinstance(layer, DynamicLayer) for layer in layers)


class _Prompted:
    """A model that has read the preamble."""

    def __init__(self, name: str, role: str, stop: Stop) -> None:
        self.tokenizer, self.model = pretrained.load(name, pretrained.chosen_placement())
        self.preamble, self.stop = prompts.preamble(role), stop
        self.exchanges: Exchanges = {}
        self._opening = self._opening_marks()
        shared = self.tokens_of("")[: _shared_length([self.tokens_of(""), self.tokens_of(prompts.QUESTION_START)])]
        cache = getattr(self._run([shared], None, 1), "cache", None)
        self._uses_cache = _can_repeat(cache)
        self.after_preamble = _Reading(shared, cache) if self._uses_cache else _NOTHING_READ

    def _opening_marks(self) -> Tokens:
        """The special tokens that the tokenizer puts before a text. Those after it would end the text."""
        marked, plain = self.tokenizer.encode(self.preamble), self.encode(self.preamble)
        return list(marked[: marked.index(plain[0])])

    def encode(self, text: str) -> Tokens:
        return list(self.tokenizer.encode(text, add_special_tokens=False))

    def tokens_of(self, text: str) -> Tokens:
        """The tokens of the preamble followed by this text."""
        return self._opening + self.encode(self.preamble + text)

    @torch.inference_mode()
    def _run(self, rows: list[Tokens], cache: Any, keep: int) -> Any:
        inputs = torch.tensor(rows, device=self.model.device)
        return self.model(inputs, cache=cache, use_cache=True, logits_to_keep=keep)

    def forward(self, rows: list[Tokens], earlier: _Reading, keep: int) -> tuple[torch.Tensor, _Reading]:
        """The log-probabilities after each row's last `keep` tokens, and the reading that the first row leaves.

        The rows have one length. If they all go on from `earlier`, its tokens are not read again.
        """
        if self.stop():
            raise Interrupted
        skipped = len(earlier.tokens)
        if skipped > len(rows[0]) - keep or any(row[:skipped] != earlier.tokens for row in rows):
            earlier, skipped = _NOTHING_READ, 0
        cache = copy.deepcopy(earlier.cache)  # the model adds to the cache that it is given
        if cache is not None and len(rows) > 1:
            cache.batch_repeat_interleave(len(rows))
        output = self._run([row[skipped:] for row in rows], cache, keep)
        reading = _Reading(rows[0], output.cache) if self._uses_cache else _NOTHING_READ
        return output.logits[:, -keep:].float().log_softmax(-1), reading


class LanguagePolicy(_Prompted):
    """A move's probability is that of its words, up to and including the end of the line."""

    def __call__(self, queries: Sequence[PolicyQuery]) -> list[list[float]]:
        return [self._score(state, problem.target, list(moves)) for problem, state, moves in queries]

    def _score(self, state: State, goal: State, moves: list[Move]) -> list[float]:
        question = prompts.policy_question(state, goal)
        answers = [prompts.spell_move(move) for move in moves]
        prompt = self.tokens_of(question)
        texts = [self.tokens_of(question + answer) for answer in answers]
        given = _shared_length([prompt, *texts])
        after_prompt, reading = self.forward([prompt[:given]], self.after_preamble, 1)

        scores: list[float] = []
        for batch in batched(texts, _MOVES_AT_ONCE, strict=False):
            # Padding comes last, so no token that is scored can see it.
            length = max(given + 1, *(len(text) - 1 for text in batch))
            rows = [(text + [0] * length)[:length] for text in batch]
            later, _ = self.forward(rows, reading, length - given)
            for text, row in zip(batch, later, strict=True):
                first, *rest = text[given:]
                scores.append(float(after_prompt[0, 0, first] + row[range(len(rest)), rest].sum()))

        ranked = sorted(zip(scores, answers, strict=True), reverse=True)
        raw = "".join(f"log P {score:7.2f} {words}" for score, words in ranked)
        self.exchanges[state, None] = Exchange(self.preamble, question, raw)
        return scores


class LanguageWorld(_Prompted):
    """The next state as the model writes it, taking the likeliest token each time."""

    def __call__(self, queries: Sequence[WorldQuery]) -> list[State]:
        return [self._predict(state, move) for _, state, move in queries]

    def _predict(self, state: State, move: Move) -> State:
        question = prompts.world_question(state, move)
        prompt, reading = self.tokens_of(question), self.after_preamble
        limit = len(self.encode(prompts.spell_state(state))) * 3 // 2 + 8
        answer: Tokens = []
        while True:
            scores, reading = self.forward([prompt + answer], reading, 1)
            answer.append(int(scores[0, 0].argmax()))
            written = str(self.tokenizer.decode(answer, skip_special_tokens=True))
            if "\n" in written or len(answer) == limit or answer[-1] == self.tokenizer.eos_token_id:
                break
        self.exchanges[state, move] = Exchange(self.preamble, question, written)
        return prompts.read_state(written)


def language_guide(name: str, role: str, stop: Stop) -> LanguagePolicy | LanguageWorld:
    if role == "policy":
        return LanguagePolicy(name, role, stop)
    return LanguageWorld(name, role, stop)
