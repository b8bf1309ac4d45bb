import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import SUSSMAN, problems

from blockstep.engine.api import InputError, load_problem, read_problem, solve
from blockstep.engine.formats.problem_file import format_problem, parse_problem, save_problem
from blockstep.engine.world.notation import Notation

NAMES = st.lists(st.text("abz09é块-", min_size=1, max_size=3), min_size=1, max_size=7, unique=True)


@given(problems(names=NAMES))
def test_problems_and_plans_round_trip(problem):
    assert read_problem(*problem.written()) == problem == parse_problem(format_problem(problem))
    notation, plan = Notation.for_blocks(problem.blocks), solve(problem.start, problem.goal).plan
    assert notation.read_plan(notation.plan(plan)) == plan


@pytest.mark.parametrize(
    "content",
    [
        "start: ac;b\ngoal: abc",
        "\ufeffSTART: A C ; B ;\r\n\r\nGoal = a b c\r\n",
        "# Sussman (define me)\rgoal: 'abc'  # one tower\rstart:\tb;ac\r",
        "format: 1\nstart: a, c; b\ngoal: a,b,c,\n",
        "start： ａｃ；ｂ\ngoal: a\u00a0bc",
    ],
)
def test_files_as_people_type_them(file, content):
    assert load_problem(file("p.txt", content)).problem == SUSSMAN


def test_an_accent_is_one_block_however_it_was_typed():
    assert read_problem("e\u0301;a", "aé").blocks == ("a", "é")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "the file is empty"),
        ("start: ab", "no 'goal:' line"),
        ("start: ab\nstart: ba\ngoal: ab", "line 2: a second start"),
        ("start: ab\ngaol: ba", "line 2: expected"),
        ("start: red;green\ngoal: red", "put commas between them"),
        ("start: ab\ngoal: ac", "the goal names block c"),
        ("start: ab\ngoal: ab;*z", "the goal names block z"),
        ("start: ab\ngoal:", "the goal is empty"),
        ("start: a,[/x]\ngoal: a", "'\\[' cannot be part"),
        ("start: a\x1b\ngoal: a", r"'\\x1b' cannot be part"),
        ("start: light blue,red\ngoal: red", "has a space"),
        ("format: 2\nstart: ab\ngoal: ba", "this blockstep reads format 1"),
        ("start: aé\ngoal: éa".encode("latin-1"), "line 1 has a byte that is not UTF-8"),
        pytest.param(" " * 9_000_000, "limit of 8 MB", id="huge"),
    ],
)
def test_bad_files_get_their_cause_and_place(file, content, message):
    with pytest.raises(InputError, match=f"p.txt: .*{message}"):
        load_problem(file("p.txt", content))


def test_a_failed_save_leaves_the_old_file_whole(file, monkeypatch):
    path = file("p.txt", "precious")

    def fail(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(type(path), "replace", fail)
    with pytest.raises(InputError, match="No space left"):
        save_problem(path, SUSSMAN)
    assert [each.read_text() for each in path.parent.iterdir()] == ["precious"]


@pytest.mark.parametrize(
    ("spellings", "move"),
    [
        (["c_", "C_", "c,_", "c→table", "c -> table", "c->_", "('c', None)", "move c to the table"], ("c", None)),
        (["cb", "c b", "c→b", "c->b", "c on b", "(move c b)", "move(c, b)", '["c", "b"]'], ("c", "b")),
    ],
)
def test_one_move_is_read_in_its_usual_spellings(spellings, move):
    problem = read_problem("ac;b", "abc")
    assert {problem.read_move(text) for text in spellings} == {move}


def test_a_block_may_be_called_table():
    problem = read_problem("table,b-1;lamp", "lamp,b-1,table")
    assert problem.read_move("b-1->table") == ("b-1", "table")
    assert problem.read_state("lamp; Table, b-1") == problem.start
