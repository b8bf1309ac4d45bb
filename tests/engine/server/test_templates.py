"""Templates, and the reading of what a model writes."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from serving import perfect

from blockstep.engine.api import read_problem, seeded_problem
from blockstep.engine.errors import InputError
from blockstep.engine.game24.problem import read_game
from blockstep.engine.server.messages import Sample
from blockstep.engine.server.reading import answer_line, answer_lines
from blockstep.engine.server.templates import load_templates
from blockstep.engine.server.wordings import WORDINGS

SUSSMAN = read_problem("ac;b", "cba")


def test_your_own_templates_are_copied_kept_and_used(server, cli, tmp_path):
    folder = tmp_path / "mine"
    assert cli("prompts", folder)[1].count("Wrote") == 6
    edited = 'question = "$$5 for {state.x} from $state: $moves"\r\n'
    (folder / "blocksworld-policy.toml").write_bytes(edited.encode("utf-16"))
    assert cli("prompts", folder)[1].count("Kept") == 6

    server.answer = lambda _: "b to a"
    assert cli("solve", "--start", "a;b", "--goal", "ab", "--policy", "openai:m", "--prompts", folder)[0] == 0
    assert server.requests[0]["messages"] == [
        {"role": "user", "content": "$5 for {state.x} from a | b: a to b, b to a"}
    ]


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("24-value", "question = $state", "not TOML"),
        ("24-value", "question = '$state $move'", r"has \$move, but a value's can have only \$state and \$goal"),
        ("24-value", "question = '$state costs $5'", r"write \$\$"),
        ("24-value", "question = 'How far?'", r"must have \$state"),
        ("24-value", "question = '$state'\nsamples = 0", "samples must be a whole number from 1 to 100"),
        ("24-value", "question = '$state'\nverdicts = {sure = nan}", "verdicts must be"),
        ("24-value", "question = '$state'\nexamples = [{question = 'x'}]", "examples must be"),
        ("24-value", "question = '$state'\nrequest = {extra_headers = 'x'}", "no key 'extra_headers'"),
        ("24-values", "", "not the name of a template"),
    ],
)
def test_a_faulty_template_is_named(file, monkeypatch, name, text, words):
    monkeypatch.setenv("BLOCKSTEP_PROMPTS", str(file(f"{name}.toml", text).parent))
    with pytest.raises(InputError, match=f"{name}.toml.*{words}"):
        load_templates("value")


@pytest.mark.parametrize(("role", "kind"), [("policy", "blocksworld"), ("value", "blocksworld"), ("world", "24")])
def test_the_worked_examples_are_right(role, kind):
    system, *turns = load_templates(role)[kind].opening
    assert len(turns) == 6
    for question, answer in zip(turns[::2], turns[1::2], strict=True):
        assert perfect({"messages": [system, question]}) == answer["content"]


@pytest.mark.parametrize(
    ("sample", "line"),
    [
        (Sample("Moves: 5?\nNo.\n**Moves:** 3.\nI hope that helps"), "3"),
        (Sample("moves:\n```\n3\n```"), "3"),
        (Sample("<think>Moves: 9</think>\nSo it takes\n4"), "4"),
        (Sample("<think>Moves: 9\n", cut_off=True), ""),
        (Sample("Moves: 1", cut_off=True), ""),
        (Sample("Moves: 12\nBecause", cut_off=True), "12"),
        (Sample("3\nor rather", cut_off=True), ""),
    ],
)
def test_the_answer_follows_the_last_label_or_is_the_last_line(sample, line):
    assert answer_line(sample, "Moves") == line


@pytest.mark.parametrize(
    ("line", "move"),
    [
        ("Move block C from block A onto the table", ("c", None)),
        ("c -> b", ("c", "b")),
        ("a on top of z", ("a", "z")),
        ("ok", None),
        ("time to think", None),
        ("c to b or b to c", None),
    ],
)
def test_reading_a_move(line, move):
    assert WORDINGS["blocksworld"].read_move(SUSSMAN, line) == move


PROBLEMS = st.one_of(
    st.builds(seeded_problem, st.integers(2, 30), st.integers(0, 99)),
    st.just(read_problem("table,to;the;block;on", "to,table;the;block;on")),
    st.lists(st.fractions(-9, 9, max_denominator=4), min_size=2, max_size=4).map(
        lambda numbers: read_game(" ".join(map(str, numbers)))
    ),
)


@given(PROBLEMS)
def test_what_is_spelt_reads_back(problem):
    wording = WORDINGS[problem.kind]
    assert wording.read_state(problem, answer_line(Sample(wording.state(problem.start)), "")) == problem.start
    moves = list(problem.moves(problem.start))
    lines = answer_lines(Sample("\n".join(map(wording.move, moves))), "")
    assert [wording.read_move(problem, line) for line in lines] == moves
