"""Scripts that have been through a word processor mean what they meant."""

import shlex
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from blockstep.engine.api import InputError
from blockstep.tui.scripting.quoting import split_words, without_comment
from blockstep.tui.scripting.script import load_script, parse_script

PAIRS = ['""', "''", "“”", "‘’", "„“", "””", "«»", "‹›", "「」", "＂＂", "``", '“"']


def test_expect_not_fails_however_its_text_is_quoted(cli, file):
    lines = [f"expect-not {left}Solved{right}" for left, right in PAIRS]
    lines += ["expect-not Sussman’s", "expect-not Sol\u200bved", "expect-not « Solved »", "expect-not cafe\u0301"]
    opening = "open --start ‘ac;b’ --goal abc --search exact --watch none --name “Sussman's café”\npress end\n"
    status, out, _ = cli("record", file("a.script", opening + "\n".join(lines)), "--check")
    assert (status, out.count("the screen shows")) == (1, len(lines))


@pytest.mark.parametrize("text", ["“Solved", "Solved”", '"Solved" # why', "“Solved”.", "'a' 'b'", "“Solved’", "“ ”"])
def test_expect_not_refuses_stray_quotes(text):
    with pytest.raises(InputError, match=r"line 1: expect-not: (the quotes|needs some text)"):
        parse_script(f"expect-not {text}", Path("a.script"))


@pytest.mark.parametrize("line", ["expect-not “Solved”", "expect-not a; café", "open --name '#1 café'"])
def test_a_script_in_a_code_page_is_refused_where_it_matters(file, line):
    with pytest.raises(InputError, match=r"line 2.*save the file as UTF-8"):
        load_script(str(file("a.script", f"press a # café\n{line}".encode("cp1252"))))


@pytest.mark.parametrize(("left", "right"), PAIRS)
def test_an_open_line_takes_any_quotes(left, right):
    line = f"--start {left}ac;b{right} --name={left}No. #1 of 2{right} C:\\Sussman’s.txt # it's a comment"
    assert split_words(without_comment(line)) == ["--start", "ac;b", "--name=No. #1 of 2", "C:\\Sussman’s.txt"]


@given(st.lists(st.text("a =#\\'\"“”‘’")))
def test_words_quoted_for_a_shell_come_back(words):
    assert split_words(without_comment(shlex.join(words))) == words
