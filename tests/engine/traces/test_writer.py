import json
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest

from blockstep.engine.traces import writer
from blockstep.engine.traces.writer import TraceWriter

ROOT = Path(__file__).parents[3]


def test_objects_get_names_and_a_tree_writes_only_what_changed(tmp_path):
    child = {"children": [], "n": np.int64(1)}
    root = {"children": [child], "n": 2}
    with TraceWriter(tmp_path / "t", name="mine") as trace:
        for root["n"] in (2, 3):
            trace.tree(root, lambda node: node["children"], lambda node: {"n": node["n"], "q": None})
        trace.node(np.int64(7), parent=child, prior=np.float32(0.5))
    assert [json.loads(line) for line in (tmp_path / "t").read_text().splitlines()] == [
        {"blockstep_trace": 1, "name": "mine", "values": "reward"},
        {"node": "n0", "n": 2},
        {"node": "n1", "parent": "n0", "n": 1},
        {"step": True},
        {"node": "n0", "n": 3},
        {"step": True},
        {"node": 7, "parent": "n1", "prior": 0.5},
    ]


def test_the_writer_runs_with_only_the_standard_library():
    subprocess.run([sys.executable, "-I", "-S", writer.__file__], check=True)


@pytest.mark.parametrize(("library", "example"), [("reasoners", "llm_reasoners"), ("treequest", "treequest")])
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_real_libraries_are_traced_and_found_sound(library, example, cli, tmp_path, monkeypatch):
    if not find_spec(library):
        pytest.skip(f"{library} is not installed")
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(ROOT / "examples" / f"trace_{example}.py"))
    status, out, _ = cli("audit", f"{example}.jsonl", "--json")
    item = json.loads(out)
    assert (status, item["solved"], item["findings"]) == (0, True, [])
    assert item["nodes"] > 100


def test_the_guide_finds_the_bug_and_then_confirms_the_fix(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    script = Path(shutil.copytree(ROOT / "examples", "examples")) / "my_mcts.py"
    assert len(script.read_text().splitlines()) <= 60
    statuses = []
    page = (ROOT / "docs" / "debug-your-search.md").read_text()
    for kind, block in re.findall(r"(?ms)^```(console|diff)\n(.*?)^```", page):
        if kind == "diff":
            old, new = (line[1:] for line in block.splitlines())
            script.write_text(script.read_text().replace(old, new))
            continue
        for command, shown in re.findall(r"(?m)^\$ (.*)\n((?:[^$\n].*\n)*)", block):
            program, *words = shlex.split(command)
            if program == "python":
                runpy.run_path(*words)
            else:
                status, out, _ = cli(*words)
                statuses.append(status)
                assert out.split() == shown.split()
    assert statuses == [1, 0]
