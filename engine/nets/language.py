"""A causal language model from Hugging Face as the policy or the world model."""

import copy
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import torch

from ..errors import InputError, Interrupted
from ..guides.protocols import Exchange, PolicyQuery, WorldQuery
from ..world.exact import Stop
from ..world.state import Move, State
from . import prompts

_MOVES_AT_ONCE = 16
"""Each move being scored holds its own copy of the prompt's keys and values."""


@lru_cache(maxsize=2)
def _load(name: str) -> tuple[Any, Any]:
    try:
        import transformers
    except ImportError:
        raise InputError("hf: models need the llm extra: in the project's folder, run pip install '.[llm]'") from None
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        # Neither a model's own code nor pickled weights are ever run.
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        model = transformers.AutoModelForCausalLM.from_pretrained(
            name, trust_remote_code=False, use_safetensors=True, dtype=torch.float32
        )
    except Exception as error:  # the hub and the model classes raise many kinds
        raise InputError(f"cannot load the language model {name}: {str(error).strip().splitlines()[0]}") from error
    return tokenizer, model


class _Prompted:
    """A model that has read the preamble."""

    def __init__(self, name: str, role: str, stop: Stop) -> None:
        self.tokenizer, self.model = _load(name)
        self.preamble, self.stop = prompts.preamble(role), stop
        self.exchanges: dict[tuple[State, Move | None], Exchange] = {}
        self._prefix = self.forward([self.tokenizer.encode(self.preamble)], None, 1).cache

    def encode(self, text: str) -> list[int]:
        return list(self.tokenizer.encode(text, add_special_tokens=False))

    @torch.inference_mode()
    def forward(self, rows: list[list[int]], cache: Any, keep: int) -> Any:
        if cache is not None and self.stop():
            raise Interrupted
        return self.model(torch.tensor(rows), cache=cache, use_cache=True, logits_to_keep=keep)

    def read(self, question: str) -> Any:
        return self.forward([self.encode(question)], copy.deepcopy(self._prefix), 1)


class LanguagePolicy(_Prompted):
    """A move's probability is that of its words, up to and including the end of the line."""

    def __call__(self, queries: Sequence[PolicyQuery]) -> list[list[float]]:
        return [self._score(state, problem.target, list(moves)) for problem, state, moves in queries]

    def _score(self, state: State, goal: State, moves: list[Move]) -> list[float]:
        question = prompts.policy_question(state, goal)
        read = self.read(question)
        first = read.logits[0, -1].log_softmax(-1)
        scores: list[float] = []
        for start in range(0, len(moves), _MOVES_AT_ONCE):
            answers = [self.encode(prompts.spell_move(move)) for move in moves[start : start + _MOVES_AT_ONCE]]
            longest, cache = max(map(len, answers)), copy.deepcopy(read.cache)
            cache.batch_repeat_interleave(len(answers))
            padded = [(answer + [0] * longest)[: longest - 1] for answer in answers]
            later = self.forward(padded, cache, longest - 1).logits.log_softmax(-1)
            for row, answer in zip(later, answers, strict=True):
                scores.append(float(first[answer[0]] + row[range(len(answer) - 1), answer[1:]].sum()))
        ranked = sorted(zip(scores, map(prompts.spell_move, moves), strict=True), reverse=True)
        raw = "".join(f"log P {score:7.2f} {words}" for score, words in ranked)
        self.exchanges[state, None] = Exchange(self.preamble, question, raw)
        return scores


class LanguageWorld(_Prompted):
    """The next state as the model writes it, taking the likeliest token each time."""

    def __call__(self, queries: Sequence[WorldQuery]) -> list[State]:
        return [self._predict(state, move) for _, state, move in queries]

    def _predict(self, state: State, move: Move) -> State:
        question = prompts.world_question(state, move)
        limit = len(self.encode(prompts.spell_state(state))) * 3 // 2 + 8
        output = self.read(question)
        tokens: list[int] = []
        while True:
            tokens.append(int(output.logits[0, -1].argmax()))
            written = str(self.tokenizer.decode(tokens, skip_special_tokens=True))
            if "\n" in written or len(tokens) == limit or tokens[-1] == self.tokenizer.eos_token_id:
                break
            output = self.forward([tokens[-1:]], output.cache, 1)
        self.exchanges[state, move] = Exchange(self.preamble, question, written)
        return prompts.read_state(written)


def language_guide(name: str, role: str, stop: Stop) -> LanguagePolicy | LanguageWorld:
    return (LanguagePolicy if role == "policy" else LanguageWorld)(name, role, stop)
