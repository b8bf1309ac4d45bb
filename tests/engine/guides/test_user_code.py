"""Code is loaded only from what the user typed, and its errors say where they are."""

import json
import re
from pathlib import Path

import pytest
from support import SUSSMAN, run_of

from blockstep.engine.api import InputError, Reason, Settings
from blockstep.engine.run.parts import named_by_file
from blockstep.engine.run.saved import load_run, save_run

ROOT = Path(__file__).parents[3]


def test_only_one_file_can_run_code():
    runs_code = re.compile(r"\b(runpy|exec_module|pickle\.load|torch\.load)\b|(?<![.\w])(exec|eval)\(")
    sources = [*(ROOT / "engine").rglob("*.py"), *(ROOT / "tui").rglob("*.py")]
    assert [path.name for path in sources if runs_code.search(path.read_text())] == ["user_code.py"]


@pytest.mark.parametrize("field", ["family", "policy", "value", "world", "watch", "search"])
@pytest.mark.parametrize("name", ["part.py", "part.py:value", "shuffled:part.py", "saved:part.py"])
def test_no_setting_in_a_run_file_runs_code(field, name, tmp_path, monkeypatch, cli):
    monkeypatch.chdir(tmp_path)
    Path("part.py").write_text("open('ran', 'w').close()\nvalue = policy = world = print")
    run = run_of(SUSSMAN, "beam")
    next(run)
    save_run(Path("run.json"), run)
    document = json.loads(Path("run.json").read_text())
    document["settings"][field] = name
    Path("run.json").write_text(json.dumps(document))

    given = ["--value", "auto", "--policy", "auto"] if field == "family" else []
    status, _, _ = cli("shot", "run.json", *given, "--keys", "space r space f space h", "--size", "40x12")
    assert (status, Path("ran").exists()) == (2 if field == "search" else 0, False)


def test_a_family_is_one_of_ours():
    with pytest.raises(InputError, match=r"no family named 'part\.py'"):
        Settings(family="part.py")


def test_a_file_cannot_name_a_checkpoint_on_another_host():
    assert named_by_file("value", r"\\host\share\mine.safetensors").startswith("saved:")


def test_an_exception_is_placed_at_the_users_last_line(file):
    mine = file("mine.py", "import json\ndef helper():\n    json.loads('{')\ndef value(state, goal):\n    helper()")
    result = run_of(SUSSMAN, "astar", value=str(mine)).finish()
    assert result.reason is Reason.PART
    assert re.fullmatch(r"the value raised JSONDecodeError: .* \(mine\.py, line 3\)", result.detail)
    assert all(line in result.traceback for line in ("Traceback", "line 5, in value", "json.loads('{')"))


@pytest.mark.parametrize(
    ("code", "words"),
    [("x = 1\ndef (", r"SyntaxError: .* \(mine\.py, line 2\)"), ("\n\n{}['k']", r"KeyError: 'k' \(mine\.py, line 3\)")],
)
def test_a_file_that_raises_while_loading_is_placed_too(code, words, file):
    with pytest.raises(InputError, match=words) as raised:
        run_of(SUSSMAN, "astar", value=str(file("mine.py", code))).load()
    assert "mine.py" in raised.value.traceback


def test_a_file_may_hold_dataclasses_and_have_a_standard_modules_name(file):
    code = "import dataclasses, random\n@dataclasses.dataclass\nclass A:\n    x: 'int'\n"
    mine = file("random.py", code + "def value(*_): return A(random.Random(0).randrange(1)).x")
    assert run_of(SUSSMAN, "astar", value=str(mine)).finish().solved


def test_a_failed_run_keeps_its_place_when_saved(file, tmp_path):
    run = run_of(SUSSMAN, "astar", value=str(file("mine.py", "def value(*_): 1 / 0")))
    run.finish()
    save_run(tmp_path / "run.json", run)
    assert load_run(tmp_path / "run.json").run.result.detail.endswith("(mine.py, line 1)")
