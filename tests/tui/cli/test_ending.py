"""Commands as real processes: signals, workers, and streams that cannot take the output."""

import os
import signal
import subprocess
import sys

import pytest

from blockstep.tui.cli import COMMANDS

BLOCKSTEP = [sys.executable, "-P", "-c", "import sys; from blockstep.tui.cli import main; sys.exit(main())"]
TYPED = ["--start", "ac;b", "--goal", "abc"]
STUCK = """import os
def value(state, goal):
    os.write(2, b"stuck\\n")
    return sum(range(10**13))  # one call into C, during which no Python runs
"""
SOLVE = "solve --random 5 --search astar --value stuck.py"
PATIENCE = 60
"""Seconds. Only a process that would never end takes this long."""


@pytest.mark.parametrize(
    ("command", "number"),
    [
        (SOLVE, signal.SIGINT),
        (f"{SOLVE} --count 9 --jobs 2", signal.SIGINT),
        (f"{SOLVE} --count 9 --jobs 2", signal.SIGHUP),
        (f"{SOLVE} --count 9 --jobs 2", signal.SIGKILL),
        ("record stuck.script --allow stuck.py -o film.gif", signal.SIGINT),
    ],
)
def test_a_signal_ends_a_command_and_its_workers_inside_a_stuck_part(file, command, number):
    folder = file("stuck.py", STUCK).parent
    file("stuck.script", "open --search astar --value stuck.py --watch none\npress end")
    file("random.py", "raise SystemExit('a worker imported this')")
    before = set(folder.iterdir())
    with subprocess.Popen([*BLOCKSTEP, *command.split()], cwd=folder, stderr=subprocess.PIPE) as process:
        try:
            assert process.stderr.readline() == b"stuck\n"
            process.send_signal(number)
            _, error = process.communicate(timeout=PATIENCE)  # the workers hold the pipe open until they end
        finally:
            if process.poll() is None:
                process.kill()
    assert process.returncode in (-number, 128 + number)
    assert b"Traceback" not in error
    assert set(folder.iterdir()) == before


def test_every_help_is_printed_on_an_ascii_console():
    script = "from blockstep.tui.cli import COMMANDS, main\nfor name in ['', *COMMANDS]:\n"
    script += " try: main([*name.split(), '--help'])\n except SystemExit: pass"
    out = subprocess.check_output([sys.executable, "-c", script], env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert (out.count(b"usage: "), b"worth gamma^d" in b" ".join(out.split())) == (len(COMMANDS) + 1, True)


def test_an_exported_problem_keeps_its_names_on_any_console():
    words = ["export", "--start", "红é", "--goal", "é红", "--format", "text"]
    out = subprocess.check_output([*BLOCKSTEP, *words], env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert "start: 红é\n" in out.decode()


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
@pytest.mark.parametrize("words", [["--version"], ["solve", "--help"], ["export", *TYPED]])
def test_a_full_disk_gets_one_line(words):
    with open("/dev/full", "w") as full:
        done = subprocess.run([*BLOCKSTEP, *words], stdout=full, stderr=subprocess.PIPE, text=True)
        assert (done.returncode, done.stderr) == (2, "blockstep: cannot write the output: No space left on device\n")
        assert subprocess.run([*BLOCKSTEP, *words], stdout=full, stderr=full).returncode == 2


def test_running_out_of_memory_gets_one_line(cli, monkeypatch):
    monkeypatch.setattr("blockstep.tui.cli.export.run", lambda arguments: bytearray(2**62))
    status, _, error = cli("export", *TYPED)
    assert (status, error.count("\n"), "out of memory" in error) == (2, 1, True)
