"""Language models as the policy and the world model."""

import pytest
from support import SUSSMAN

from blockstep.engine.api import LegalMoves
from blockstep.engine.guides.protocols import Unreadable
from blockstep.engine.nets import prompts
from blockstep.engine.run.parts import Context, look_up
from blockstep.engine.world.exact import never


def test_a_language_models_words_are_read_as_written():
    assert prompts.read_state(" b | a c c\nState:") == (("a", "c", "c"), ("b",))
    assert isinstance(prompts.read_state("\nState:"), Unreadable)


@pytest.fixture
def language_model(tmp_path):
    """An untrained model of a few thousand weights, which reads characters."""
    transformers = pytest.importorskip("transformers")
    import tokenizers
    import torch

    vocabulary = {chr(code): code for code in range(128)}
    tokenizer = tokenizers.Tokenizer(tokenizers.models.BPE(vocabulary, []))
    tokenizer.decoder = tokenizers.decoders.Fuse()
    transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer).save_pretrained(tmp_path)
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    transformers.LlamaForCausalLM(
        transformers.LlamaConfig(vocab_size=128, initializer_range=0.5, **sizes)
    ).save_pretrained(tmp_path)
    return f"hf:{tmp_path}"


def test_a_language_policy_with_its_prefix_cached_scores_as_if_it_reread_everything(language_model):
    import torch

    policy, moves = look_up("policy", language_model).load(Context(0, never)), LegalMoves(SUSSMAN.start)
    prompt = policy.preamble + prompts.policy_question(SUSSMAN.start, SUSSMAN.target)

    def reread(answer):
        ids = list((prompt + answer).encode())
        scores = policy.model(torch.tensor([ids])).logits[0].log_softmax(-1)
        return sum(scores[index - 1, ids[index]].item() for index in range(len(prompt), len(ids)))

    expected = [reread(prompts.spell_move(move)) for move in moves]
    for _ in range(2):
        assert policy([(SUSSMAN, SUSSMAN.start, moves)])[0] == pytest.approx(expected, abs=1e-2)


def test_a_language_models_prompt_and_output_can_be_viewed(cli, language_model):
    keys = ("--search", "greedy", "--policy", language_model, "--watch", language_model, "--keys", "space i")
    _, screen, _ = cli("shot", "--start", "ac;b", "--goal", "abc", *keys)
    assert all(words in screen for words in ("The policy was asked", "State: a c | b", "log P", "The world was asked"))
