import json
import subprocess
import sys

import pytest
from PIL import Image

from blockstep.engine.api import load_problem, read_problem, seeded_problem, validate

SUSSMAN = "start: ac;b\ngoal: abc\n"
TYPED = ("--start", "ac;b", "--goal", "abc")


def lines(out):
    return [json.loads(line) for line in out.splitlines()]


def test_solve_prints_the_documented_fields(cli):
    status, out, error = cli("solve", *TYPED, "--search", "exact", "--json")
    (line,) = lines(out)
    assert (status, error, line.pop("seconds") > 0) == (0, "", True)
    assert line == {
        "problem": "ac;b to abc",
        "solved": True,
        "search": "exact",
        "parts": {"world": "simulator"},
        "reason": "goal reached",
        "plan": [["c", None], ["b", "a"], ["c", "b"]],
        "moves": 3,
        "expansions": 3,
        "calls": {"policy": 0, "value": 0, "world": 3},
        "tokens": 0,
        "proven": True,
        "lower_bound": 3,
    }


def test_solve_with_no_options_solves_a_large_problem(cli):
    status, out, _ = cli("solve", "--random", 60, "--seed", 4, "--json")
    assert status == 0
    assert validate(seeded_problem(60, 4), [tuple(move) for move in lines(out)[0]["plan"]]).valid


def test_one_bad_file_does_not_stop_the_others(cli, file):
    paths = [file("bad.txt", "nonsense"), file("never.txt", "start: ab\ngoal: *ab;*ba"), file("good.txt", SUSSMAN)]
    status, out, error = cli("solve", *paths, "--search", "astar", "--json")
    bad, never, good = lines(out)
    assert (status, set(bad), error.count("\n")) == (2, {"problem", "error"}, 1)
    assert (never["solved"], never["reason"], good["solved"]) == (False, "unsolvable", True)
    assert cli("solve", *paths[1:], "--search", "astar")[0] == 1


def test_jobs_give_the_same_results_in_the_same_order(cli):
    words = ("solve", "--random", 6, "--count", 5, "--search", "astar", "--value", "noisy:1", "--json")
    one, two = ([line | {"seconds": 0} for line in lines(cli(*words, "--jobs", jobs)[1])] for jobs in (1, 2))
    assert one == two
    assert [line["problem"] for line in one] == [f"random-6-0-{index}" for index in range(5)]


def test_a_time_limit_stops_a_search_and_leaves_the_exact_solver_a_plan(cli):
    words = ("solve", "--random", 480, "--time-limit", 0.001, "--json")
    (exact,) = lines(cli(*words, "--search", "exact")[1])
    assert (exact["solved"], exact["proven"], exact["lower_bound"] < exact["moves"]) == (True, False, True)
    assert lines(cli(*words, "--search", "astar", "--value", "exact")[1])[0]["reason"] == "time limit"


def test_export_solve_and_validate_work_together(cli, tmp_path):
    problem, plan = tmp_path / "p.pddl", tmp_path / "p.plan"
    assert cli("export", *TYPED, "-o", problem, "--domain-out", tmp_path / "domain.pddl")[0] == 0
    assert load_problem(problem).problem == read_problem("ac;b", "abc")
    assert cli("solve", problem, "--search", "exact", "--plan-out", plan)[::2] == (0, "")
    assert cli("validate", problem, plan) == (0, "Valid: 3 moves (6 actions), which is optimal.\n", "")
    assert cli("solve", problem, "--search", "exact", "--plan-out", problem)[0] == 2
    assert cli("export", problem, "--format", "text")[1] == "format: 1\nname: blocks-problem\n" + SUSSMAN


def test_validate_gives_the_excess_or_the_bad_step(cli, file):
    problem = file("p.txt", SUSSMAN)
    status, out, _ = cli("validate", problem, file("long", "cb c_ ba cb"), "--json")
    assert (status, json.loads(out)) == (0, {"valid": True, "steps": 4, "moves": 4, "optimal": 3, "excess": 1})
    status, out, _ = cli("validate", problem, file("bad", "(unstack c a)\n(stack c)"), "--json")
    assert (status, json.loads(out)["step"]) == (1, 2)
    assert cli("validate", problem, problem.with_name("missing"))[0] == 2


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["solve"], "give a problem"),
        (["solve", "--start", "ab"], "--start and --goal go together"),
        (["solve", "--random", "1"], "from 2 to 5,000"),
        (["solve", *TYPED, "--search", "magic"], "must be one of mcts"),
        (["solve", *TYPED, "--width", "0"], "--width: must be a whole number"),
        (["solve", *TYPED, "--gamma", "nan"], "--gamma: must be a number"),
        (["solve", *TYPED, "--value", "noisy:lots"], "the σ in noisy:σ"),
        (["solve", *TYPED, "--policy", "misplaced"], "there is no policy named 'misplaced'"),
        (["solve", "--random", "13", "--policy", "sequence"], "choose relational"),
        (["solve", "no\x1b[2Jfile"], "no\\x1b[2Jfile: No such file"),
        (["shot", "--keys", "spcae"], "no key named 'spcae'"),
        (["shot", "--keys", "q"], "quit the app"),
        (["shot", "--size", "big"], "COLUMNSxROWS"),
        (["shot", "-o", "screen.bmp"], "must end in"),
        (["train", "sequence", "policy", "--blocks", "3-20"], "within 2-12"),
        (["train", "sequence", "policy", "--device", "abacus"], "cannot be used"),
        ([], "needs a terminal"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(cli, words, message):
    status, out, error = cli(*words)
    assert (status, out, error.count("\n")) == (2, "", 1)
    assert message in error


def test_shot_writes_text_svg_and_png(cli, tmp_path):
    words = ("shot", *TYPED, "--search", "astar", "--watch", "none", "--keys", "space", "--size", "80x24", "-o")
    assert [cli(*words, tmp_path / f"s.{kind}")[0] for kind in ("txt", "svg", "png")] == [0, 0, 0]
    assert "step 1" in (tmp_path / "s.txt").read_text()
    assert "<svg" in (tmp_path / "s.svg").read_text()
    picture = Image.open(tmp_path / "s.png")
    assert picture.width == 80 * 12 + 24
    assert (0xF2, 0x8B, 0x82) in {colour for _, colour in picture.getcolors(10**6)}  # block a


def test_a_closed_pipe_ends_quietly():
    script = "import sys; from blockstep.tui.cli import main; sys.exit(main())"
    words = ["solve", "--random", "5", "--count", "100000", "--search", "exact"]
    with subprocess.Popen(
        [sys.executable, "-c", script, *words], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


@pytest.mark.parametrize(
    ("words", "unused"),
    [
        ("--search astar --width 3 --policy uniform", "astar does not use --policy and --width\n"),
        ("--search beam --by policy --policy exact --value exact", "beam does not use --value\n"),
        ("--search mpc --inner astar --gamma 0.5", "mpc does not use --gamma\n"),
        ("--policy exact --width 3", "greedy, does not use --width; choose one with --search\n"),
    ],
)
def test_solve_names_the_options_that_its_search_does_not_use(cli, words, unused):
    assert cli("solve", *TYPED, *words.split())[2].endswith(unused)


@pytest.mark.parametrize("code", ["{}['k']", "def value(state, goal): return {}['k']"])
def test_a_parts_traceback_is_printed_only_on_request(cli, file, code):
    words = ("solve", *TYPED, "--search", "astar", "--value", file("mine.py", code))
    assert "Traceback" not in "".join(cli(*words)[1:])
    assert 'mine.py", line 1' in cli(*words, "--traceback")[2]
