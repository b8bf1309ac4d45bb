from dataclasses import replace

from hypothesis import example, given
from hypothesis import strategies as st

from blockstep.engine.api import load_problem, read_problem
from blockstep.engine.formats.problem_file import format_problem, save_problem


def test_a_plain_name_is_written_plainly():
    text = format_problem(read_problem("ac;b", "abc", "Harbour crane #2"))
    assert text == "format: 1\nname: Harbour crane #2\nstart: ac;b\ngoal: abc\n"


@given(name=st.text(min_size=1))
@example(name="(define (problem p))")
@example(name="two\ngoal: lines\r")
@example(name=' "quoted" ')
@example(name='"quoted"')
@example(name='"half')
@example(name="caf\udce9 \ufffd")
def test_any_name_survives_saving(tmp_path, name):
    problem = replace(read_problem("ac;b", "abc"), name=name)
    save_problem(tmp_path / "saved.txt", problem)
    again = load_problem(tmp_path / "saved.txt").problem
    assert (again, again.name) == (problem, name)
