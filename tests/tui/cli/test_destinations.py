"""No output destroys a file, and every command can be run again over its own output."""

import shlex
import shutil
from pathlib import Path

import pytest

from blockstep.engine.formats.pddl.write import DOMAIN
from blockstep.engine.nets.card import shipped_path

TYPED = "--start 'ac;b' --goal abc"
FILES = {
    "domain.pddl": "; By hand.\n" + DOMAIN,
    "job.pddl": "(define (problem job) (:domain blocks) (:objects a)\n"
    "(:init (ontable a) (clear a) (handempty)) (:goal (ontable a)))",
    "set/one.txt": "# Mine\nstart: ab\ngoal: ba\n",
    "mine.py": "def value(state, goal):\n    return 0\n",
    "notes.txt": "Things to try.\n",
    "costs.json": '{"job": 0}',
    "odd.png": "start: ab\ngoal: ba\n",
    "opens.script": "open odd.png\nscreenshot odd.png\n",
    "stores.script": "snapshot one\n",
    "stores.screens/one.txt": "start: ab\ngoal: ba\n",
}


@pytest.fixture
def folder(file, monkeypatch):
    for name, text in FILES.items():
        file(name, text)
    monkeypatch.chdir(file("empty", "").parent)
    shutil.copy(shipped_path("relational", "value"), "model")
    Path("link.gif").symlink_to("mine.py")
    Path("hard.plan").hardlink_to("mine.py")
    Path("hard.csv").hardlink_to("set/one.txt")
    return Path.cwd()


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "command",
    [
        "solve job.pddl --plan-out domain.pddl",
        "solve job.pddl --plan-out set/../job.pddl",
        "solve job.pddl --plan-out new --save new",
        f"solve {TYPED} --save mine.py",
        f"solve {TYPED} --save costs.json",
        f"solve {TYPED} --plan-out notes.txt",
        f"solve {TYPED} --search astar --value shuffled:mine.py:value --plan-out hard.plan",
        f"solve {TYPED} --search astar --value shuffled:model --save model",
        "export job.pddl -o new.pddl --domain-out domain.pddl",
        f"export {TYPED} -o job.pddl",
        f"export {TYPED} -o domain.pddl",
        f"export {TYPED} -o set/one.txt",
        f"export {TYPED} --domain-out job.pddl",
        "shot -o set/one.txt",
        "record puct -o link.gif",
        "record opens.script -o new.cast",
        "record stores.script --update",
        "study custom --search exact --folder set --csv set/one.txt",
        "study custom --search exact --folder set --csv hard.csv",
        "study custom --search astar --value exact,mine.py --csv mine.py",
        "monkeys coverage --chart odd.png",
        "train relational value --quick --force -o mine.py",
        "train relational value --quick --force -o notes.txt",
    ],
)
def test_an_output_that_would_destroy_a_file_is_refused_before_any_work(cli, folder, command):
    before = contents(folder)
    status, out, error = cli(*shlex.split(command))
    assert (status, out, error.count("\n"), "would overwrite" in error) == (2, "", 1, True)
    assert contents(folder) == before


@pytest.mark.parametrize(("output", "cause"), [("set", "it is a folder"), ("nowhere/a.plan", "its folder is missing")])
def test_an_output_that_cannot_be_written_is_refused_before_any_work(cli, folder, output, cause):
    assert cli("solve", "job.pddl", "--plan-out", output) == (2, "", f"blockstep: cannot write {output}: {cause}\n")


def test_every_output_can_be_written_again_whatever_its_name(cli, folder):
    for problem in (TYPED, "--start 'rød,blue;and' --goal blue,rød", "--random 4", "--start a --goal '*'", TYPED):
        for command in [
            f"export {problem} -o p.pddl --domain-out d",
            f"export {problem} -o p.txt",
            "solve p.pddl --domain d --search exact --plan-out actions --save run",
            "solve p.txt --search exact --plan-out moves --save /dev/null",
            "solve p.txt --search exact --plan-out empty",
            *(f"export run --format {kind} -o {kind}" for kind in ("posthoc", "dot", "csv")),
            "study custom --search exact --blocks 3 --problems 1 --jobs 1 --csv cells",
        ]:
            status, _, error = cli(*shlex.split(command))
            assert status == 0, error
    assert Path("moves").read_text() == "c_ ba cb\n"
