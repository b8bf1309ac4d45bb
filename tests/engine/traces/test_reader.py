import json
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from blockstep.engine.errors import InputError
from blockstep.engine.traces import builder, reader
from blockstep.engine.traces.posthoc import load_posthoc
from blockstep.engine.traces.reader import TraceReader, load_trace
from blockstep.engine.traces.record import Label
from blockstep.engine.traces.replay import Replay

HEADER = '{"blockstep_trace": 1, "puzzle": "blocksworld", "start": "ac;b", "goal": "abc", "values": "reward"}\n'
SAMPLE = (
    HEADER
    + '{"node": "n0", "state": "ac;b"}\n'
    + '{"node": "n1", "parent": "n0", "move": "c_", "prior": 0.7, "text": "块 [/x] \u2028"}\n'
    + '{"node": "n1", "value": 0.81, "n": 1, "q": 0.81}\n'
    + '{"step": true}\n'
    + '{"node": "n1", "n": 2, "q": 0.5}\n'
)


def read(*pieces):
    trace_reader = TraceReader()
    for piece in pieces:
        trace_reader.feed(piece.encode() if isinstance(piece, str) else piece)
    return trace_reader.finish()


def outline(trace):
    names = ("parent", "move", "state", "prior", "value", "n", "q", "score", "pruned", "text")
    given = [(each.node.name, [name for name in names if getattr(each, name) is not None]) for each in trace.updates]
    return given, trace.step_ends()


def test_a_later_line_updates_only_its_own_fields():
    trace = read(SAMPLE)
    root, child = trace.nodes
    assert (child.parent, child.move, child.prior, child.value, child.n, child.q) == (
        root,
        ("c", None),
        0.7,
        0.81,
        2,
        0.5,
    )
    assert child.text == "块 [/x] \u2028"
    assert [update.line for update in trace.updates] == [2, 3, 4, 6]
    assert trace.step_ends() == [3, 4]
    assert Replay(trace, trace.header.problem).true[1] == (("a",), ("b",), ("c",))


@given(
    st.integers(1, 90), st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"]), st.sampled_from(["\n", "\r\n\n"])
)
def test_pieces_encodings_and_line_ends_make_no_difference(size, encoding, line_end):
    data = SAMPLE.replace("\n", line_end).encode(encoding)
    trace = read(*[data[start : start + size] for start in range(0, len(data), size)])
    assert outline(trace) == outline(read(SAMPLE))
    assert trace.nodes[1].text == "块 [/x] \u2028"


@pytest.mark.parametrize("ending", ["", "\n"])
def test_a_cut_off_last_line_loses_only_that_line(ending):
    last = '{"node": "n2", "parent": "n1", "text": "{a}", "more": {"b": 1}}'
    for length in range(1, len(last)):
        trace = read(SAMPLE + last[:length] + ending)
        assert outline(trace) == outline(read(SAMPLE))
        assert trace.notices == ["line 7, the last, is cut off and was left out"]
    assert len(read(SAMPLE + last + ending).nodes) == 3


def test_a_growing_file_is_followed(file):
    path = file("t.jsonl", SAMPLE[:140])
    following = TraceReader()
    assert following.read_more(path)
    assert len(following.trace.nodes) == 1
    assert not following.read_more(path)
    path.write_text(SAMPLE)
    assert following.read_more(path)
    assert outline(following.trace) == outline(load_trace(path))
    path.write_text(HEADER)
    with pytest.raises(InputError, match="shorter"):
        following.read_more(path)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"node": "n2", "par', "not JSON"),
        ("debug: hello", "not JSON"),
        ('{"node": 2}, {"node": 3}', "not JSON"),
        ("[1]", "not a JSON object"),
        ("null", "not a JSON object"),
        ('{"node": [1]}', "a string or a number"),
        ('{"node": true}', "a string or a number"),
        ('{"node": 2, "parent": "n9"}', 'the parent "n9"'),
        ('{"node": 2, "q": "high"}', '"q" is "high"'),
        ('{"node": "n1", "q": 0.5, "n": 1' + "0" * 400 + "}", "must be a number"),
        ('{"node": 2, "pruned": "no"}', "true or false"),
        ('{"node": 2, "parent": "n0", "move": "lift it up high"}', "not a move"),
        ('{"node": 2, "state": {"a": 1}}', "not a state"),
        (HEADER.strip(), "a second header"),
        pytest.param('{"node": 2, "text": ' + "[" * 200_000 + "]" * 200_000 + "}", "nested", id="nested"),
    ],
)
def test_other_damage_is_named_with_its_line(line, cause):
    with pytest.raises(InputError, match=f"^line 7: .*{cause}"):
        read(f'{SAMPLE}{line}\n{{"step": true}}\n')


@pytest.mark.parametrize(
    ("header", "cause"),
    [
        ('{"node": 0}', "begins with a header"),
        ('{"blockstep_trace": 2}', "format 2"),
        ('{"blockstep_trace": 1, "values": "cost"}', '"reward" or "distance"'),
        ('{"blockstep_trace": 1, "puzzle": "blocksworld"}', '"start"'),
        ('{"blockstep_trace": 1, "puzzle": "blocksworld", "start": "ab", "goal": "z"}', "block z"),
    ],
)
def test_a_bad_header_is_refused(header, cause):
    with pytest.raises(InputError, match=f"^line 1: .*{cause}"):
        read(header)


@pytest.mark.parametrize(
    ("module", "limit", "size"),
    [(builder, "MAX_NODES", 1), (builder, "MAX_DEPTH", 0), (reader, "MAX_LINE", 50), (reader, "MAX_TRACE_BYTES", 99)],
)
def test_limits(monkeypatch, module, limit, size):
    monkeypatch.setattr(module, limit, size)
    with pytest.raises(InputError, match="the limit"):
        read(SAMPLE)


@pytest.mark.parametrize(
    ("move", "state"),
    [
        ("c→table", "B; c;a"),
        (["c", None], [["b"], [], ["a"], ["c"]]),
        (["c", "table"], ["a", "b", "c"]),
        ("('c', None)", "(('a',), ('b',), ('c',))"),
    ],
)
def test_usual_spellings(move, state):
    child = json.dumps({"node": 1, "parent": 0, "move": move, "state": state, "value": -math.inf, "q": "NaN"})
    node = read(HEADER, '{"node": 0, "parent": -1, "move": "start"}\n', child).nodes[1]
    assert (node.move, node.state, node.value) == (("c", None), (("a",), ("b",), ("c",)), -math.inf)
    assert math.isnan(node.q)


def test_a_header_may_hold_lists():
    words = read('{"blockstep_trace": 1, "puzzle": "Blocksworld", "start": [["red"], ["b"]], "goal": [["red", "b"]]}')
    assert words.header.problem.start == (("b",), ("red",))
    game = read('{"blockstep_trace": 1, "puzzle": "Game of 24", "start": [4, 9, 10, 13], "goal": 24}')
    assert game.show_state(game.header.problem.start) == "4 9 10 13"


def test_an_unknown_puzzle_has_labels_and_loads_no_code(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text("open('ran', 'w')")
    trace = read('{"blockstep_trace": 1, "puzzle": "mine.py:jugs"}\n{"node": 0, "state": [3, 0]}')
    assert trace.header.problem is None
    assert (type(trace.nodes[0].state), trace.nodes[0].state) == (Label, "[3, 0]")
    assert not (tmp_path / "ran").exists()


def test_without_marks_each_expansion_is_a_step_and_a_parent_never_changes():
    edges = [(0, None), (1, 0), (2, 0), (3, 1), (4, 1), (5, 2), (1, 4)]
    trace = read('{"blockstep_trace": 1}\n', *[json.dumps({"node": a, "parent": b}) + "\n" for a, b in edges])
    assert trace.step_ends() == [3, 5, 7]
    assert trace.nodes[1].parent.name == 0
    assert [(link.node.name, link.parent.name, link.line) for link in trace.links] == [(1, 4, 8)]


POSTHOC = """version: 1.4.0
events:
  - {type: source, id: 0, pId: null, f: 3}
  - {type: expanding, id: 0}
  - {type: generating, id: 1, pId: "0", f: 4, h: 3}
  - {type: drawing, x: 1}
  - {type: expanding, id: 1, pId: 0}
"""


def test_posthoc_traces(file):
    trace = load_posthoc(file("a.trace.yaml", POSTHOC))
    root, child = trace.nodes
    assert (child.parent, child.score, child.value, trace.header.problem) == (root, 4, 3, None)
    assert trace.step_ends() == [1, 3, 4]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("events: !!python/object/apply:os.getcwd []", "damaged"),
        ("events: " + "[" * 200, "nested"),
        ('{"events": [{"id": 1}, 2]}', "event 2"),
        ('{"events": [', "cut short"),
    ],
)
def test_bad_posthoc_traces(file, text, cause):
    with pytest.raises(InputError, match=cause):
        load_posthoc(file("bad", text))
