"""Unfinished work is resumed only if nothing that it depends on has changed."""

import os

import pytest

from blockstep.engine.api import InputError, Settings, read_problem
from blockstep.engine.nets.card import shipped_path
from blockstep.engine.studies import custom, fingerprint
from blockstep.engine.studies.journal import Journal
from blockstep.engine.studies.problems import Generated, Listed
from blockstep.engine.studies.results import Results
from blockstep.engine.studies.sweep import sweep

PART = "import helper\nfrom kit import tool\ndef value(state, goal):\n    return len(open('table.txt').read())\n"


def study_of(value, problems=None):
    return custom.study(Settings("astar", value=str(value)), {}, [problems or Generated(3, 0, 120)])


def change_unseen(path):
    """Change a file's last byte, and keep its size and its time."""
    before, content = path.stat(), path.read_bytes()
    path.write_bytes(content[:-1] + bytes([content[-1] ^ 1]))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def test_a_checkpoint_is_known_by_its_content(file):
    path = file("mine.safetensors", shipped_path("relational", "value").read_bytes())
    first = Journal(study_of(path)).path
    path.touch()
    assert Journal(study_of(path)).path == first
    change_unseen(path)
    assert Journal(study_of(path)).path != first


@pytest.mark.parametrize(
    ("changed", "matters"),
    [
        *((name, True) for name in ("mine.py", "helper.py", "deeper.py", "kit/tool.py", "kit/inner.py", "table.txt")),
        ("unrelated.py", False),
    ],
)
def test_a_python_part_is_known_by_its_code_and_by_what_that_names(file, changed, matters):
    contents = {"mine.py": PART, "helper.py": "import deeper\n", "kit/tool.py": "from . import inner\n"}
    contents |= dict.fromkeys(["deeper.py", "kit/inner.py", "table.txt", "unrelated.py"], "")
    paths = {name: file(name, content + "# 0") for name, content in contents.items()}
    first = Journal(study_of(paths["mine.py"])).path
    change_unseen(paths[changed])
    assert (Journal(study_of(paths["mine.py"])).path != first) == matters


def test_other_problems_another_version_or_another_engine_start_afresh(monkeypatch, file):
    def path_for(start):
        return Journal(study_of("misplaced", Listed.of([read_problem(start, "abc", "same name")]))).path

    paths = [path_for("ac;b"), path_for("ab;c")]
    monkeypatch.setattr(fingerprint, "version", lambda _: "99")
    paths.append(path_for("ac;b"))
    monkeypatch.setattr(fingerprint, "_ENGINE", file("search.py", "another rule").parent)
    paths.append(path_for("ac;b"))
    assert len(set(paths)) == 4


def test_a_part_that_is_edited_during_a_study_ends_it(file):
    study = study_of(file("mine.py", "def value(state, goal): return 1"))
    steps = sweep(results := Results(study), journal=Journal(study))
    next(steps)
    file("mine.py", "def value(state, goal): return 20")
    with pytest.raises(InputError, match=r"mine\.py changed during the study"):
        next(steps)
    assert list(results.done.values()) == [50]
