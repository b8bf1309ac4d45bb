"""The user's own parts, and the Python API."""

import json
import runpy
from pathlib import Path

import pytest
from support import SUSSMAN

from blockstep.engine.api import LegalMoves
from blockstep.engine.guides.protocols import Unreadable
from blockstep.engine.nets import prompts
from blockstep.engine.run.parts import Context, look_up
from blockstep.engine.world.exact import never

EXAMPLES = Path(__file__).parent.parent / "examples"
PARTS = EXAMPLES / "my_parts.py"
PROBLEM = ("solve", "--start", "ac;b", "--goal", "abc", "--json", "--search", "best-first")


def test_the_example_policy_and_value_solve_a_problem(cli):
    status, out, _ = cli(*PROBLEM, "--policy", f"{PARTS}:policy", "--value", PARTS)
    assert (status, json.loads(out)["moves"]) == (0, 3)


def test_the_example_world_has_the_fault_that_it_admits():
    world = look_up("world", f"{PARTS}:world").load(None)
    assert world([(SUSSMAN, SUSSMAN.start, move) for move in [("c", "b"), ("c", None)]]) == [
        (("a",), ("b", "c")),
        (("a",), ("b",)),
    ]


def test_the_api_example_runs(capsys):
    runpy.run_path(str(EXAMPLES / "use_the_api.py"))
    out = capsys.readouterr().out
    assert out.startswith("optimum: 3\nSolved in 3 moves")
    assert "True distance: 0" in out


@pytest.mark.parametrize(
    ("role", "body", "message"),
    [
        ("policy", "{('a', 'b'): 1}", "the policy scored ('a', 'b'), which is not a legal move"),
        ("policy", "[1]", "the policy gave 1 scores for 3 moves"),
        ("policy", "[float('nan')] * 3", "the policy gave a move the weight nan"),
        ("value", "[1, 2]", "the value gave [1, 2], which is not a number"),
        ("value", "None", "the value gave None"),
        ("value", "__import__('sys').exit(3)", "the value raised SystemExit"),
        ("world", "'abc'", "the world gave 'abc', which is not a list of towers"),
        ("world", "{}['x']", "the world raised KeyError"),
    ],
)
def test_a_faulty_function_is_named(cli, file, role, body, message):
    path = file("mine.py", f"def part(*_): return {body}")
    status, out, _ = cli(*PROBLEM, "--policy", "uniform", "--value", "exact", f"--{role}", f"{path}:part")
    assert (status, json.loads(out)["reason"]) == (1, "a part failed")
    assert message in json.loads(out)["detail"]


def test_what_a_function_prints_stays_out_of_the_results(cli, file):
    path = file("mine.py", "print('loading')\ndef value(*_):\n    print('asked')\n    return 1")
    status, out, error = cli(*PROBLEM, "--policy", "uniform", "--value", path)
    assert (status, json.loads(out)["solved"], "asked" in error) == (0, True, True)


@pytest.mark.parametrize(("code", "message"), [("def (", "raised SyntaxError"), ("x = 1", "no function named value")])
def test_a_file_that_cannot_be_used_is_bad_input(cli, file, code, message):
    status, _, error = cli(*PROBLEM, "--policy", "uniform", "--value", file("mine.py", code))
    assert (status, message in error) == (2, True)


def test_an_unused_part_is_never_run(cli, file):
    assert cli(*PROBLEM, "--search", "astar", "--policy", file("mine.py", "raise SystemError"))[0] == 0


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
