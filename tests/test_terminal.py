"""The installed command in a real pseudo-terminal."""

import os
import signal
import sys
from pathlib import Path

import pexpect
import pyte
import pytest

LEAVE_FULL_SCREEN = "\x1b[?1049l"


class Terminal:
    def __init__(self, *words):
        command = str(Path(sys.executable).with_name("blockstep"))
        environment = os.environ | {"TERM": "xterm-256color"}
        self.child = pexpect.spawn(
            command, list(words), env=environment, dimensions=(40, 120), encoding="utf-8", timeout=60
        )
        self.screen = pyte.Screen(120, 40)
        self.stream = pyte.Stream(self.screen)

    def wait_for(self, words):
        while not any(words in row for row in self.screen.display):
            self.stream.feed(self.child.read_nonblocking(100_000, timeout=60))

    def exit_status(self):
        assert LEAVE_FULL_SCREEN in self.child.read()
        self.child.close()
        return self.child.exitstatus


def test_step_go_back_and_quit():
    terminal = Terminal()
    terminal.wait_for("Press space")
    terminal.child.send("   ")  # before the models have loaded
    terminal.wait_for("step 3 ")
    terminal.child.send("\x1b[D")
    terminal.wait_for("step 2 ")
    terminal.child.send("q")
    assert terminal.exit_status() == 0


@pytest.mark.parametrize(
    ("stop", "status"), [(lambda child: child.sendintr(), 0), (lambda child: child.kill(signal.SIGTERM), 143)]
)
def test_stopping_in_the_middle_of_hard_work_restores_the_terminal(stop, status):
    terminal = Terminal("--random", "500", "--search", "exact", "--watch", "none")
    terminal.wait_for("Press space")
    terminal.child.send(" ")
    terminal.wait_for("▶ 2/s")
    stop(terminal.child)
    assert terminal.exit_status() == status


def test_quitting_keeps_an_edit_and_a_recording(cli, tmp_path):
    terminal = Terminal("--start", "ab", "--goal", "ba", "--search", "astar", "--watch", "none")
    for words, keys in (("Press space", "\x12"), ("ctrl+r stops", "e"), ("Editor", "+"), ("3 blocks", "q")):
        terminal.wait_for(words)
        terminal.child.send(keys)
    assert terminal.exit_status() == 0
    (problem,), (script,) = ([*(tmp_path / folder).iterdir()] for folder in ("problems", "recordings"))
    script.write_text(script.read_text() + "expect 3 blocks")
    assert ("start: ab;c" in problem.read_text(), cli("record", script, "--check")[0]) == (True, 0)
