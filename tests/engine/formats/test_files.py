"""Reading text as people save it, and writing it whole."""

import json
import signal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from blockstep.engine.api import InputError, load_problem, read_problem
from blockstep.engine.formats.files import is_json, read_text, replacing
from blockstep.engine.signals import Stopped, handling

MARKED = ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le"]
PDDL = """(define (problem {name}) (:domain yard) ; {comment}
 (:objects a {block}) (:init (ontable a) (ontable {block}) (clear a) (clear {block}) (handempty))
 (:goal (and (ontable a) (on {block} a))))
"""


@given(text=st.text("ab ;(é红蓝ßЖ😀→+~{}\x1b\n"), encoding=st.sampled_from(MARKED))
def test_unicode_text_is_read_exactly(file, text, encoding):
    assert read_text(file("plain", text)) == text
    assert read_text(file("marked", ("\ufeff" + text.replace("\n", "\r\n")).encode(encoding))) == text


@pytest.mark.parametrize(
    ("comment", "encoding"), [("Problème", "latin-1"), ("it’s…", "cp1252"), ("积木问题", "gbk"), ("Задача", "cp1251")]
)
def test_a_comment_may_be_in_any_code_page(file, comment, encoding):
    for text in (PDDL.format(name="p", comment=comment, block="b"), f"# {comment}\nstart: a;b # {comment}\ngoal: ab"):
        problem = load_problem(file("p", text.encode(encoding))).problem
        assert (problem.start, problem.target) == ((("a",), ("b",)), (("a", "b"),))


def test_utf_8_names_survive_a_latin_1_comment(file):
    path = file("p", "# Größe\n".encode("latin-1") + "start: é;è\ngoal: éè".encode())
    assert load_problem(path).problem == read_problem("é;è", "éè")


@pytest.mark.parametrize(
    "content",
    [
        "start: a;é\ngoal: *".encode("latin-1"),
        "name: Café\nstart: a\ngoal: a".encode("latin-1"),
        "name: #3; café\nstart: a\ngoal: a".encode("latin-1"),
        PDDL.format(name="café", comment="", block="b").encode("latin-1"),
        PDDL.format(name="p", comment="", block="bé").encode("latin-1"),
        "start: a\ngoal: a".encode("utf-16-le"),
        "start: a\ngoal: a".encode("utf-16")[:-1],
    ],
)
def test_a_byte_that_cannot_be_read_never_changes_a_name(file, content):
    with pytest.raises(InputError, match="save the file as UTF-8"):
        load_problem(file("p", content))


@pytest.mark.parametrize("encoding", MARKED)
@pytest.mark.parametrize("padding", ["", " "])
def test_json_is_recognised_in_every_encoding_that_is_read(file, encoding, padding):
    path = file("run", f'\ufeff{padding}\n{{"a": "{"😀" * 3000}"}}'.encode(encoding))
    assert is_json(path)
    assert json.loads(read_text(path)) == {"a": "😀" * 3000}
    assert not is_json(file("problem", "\ufeffstart: a".encode(encoding)))


def test_a_file_past_the_limit_is_refused(file):
    assert len(read_text(file("fits", "a" * 2**20), 2**20)) == 2**20
    with pytest.raises(InputError, match="limit of 1 MB"):
        read_text(file("large", "a" * (2**20 + 1)), 2**20)


def test_a_stop_during_a_write_leaves_only_the_old_file(file):
    path = file("out", "old")
    with handling((signal.SIGTERM,), signal.SIG_DFL), pytest.raises(Stopped), replacing(path):
        signal.raise_signal(signal.SIGTERM)
    assert [each.read_text() for each in path.parent.iterdir()] == ["old"]
