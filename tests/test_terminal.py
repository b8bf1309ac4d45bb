"""The installed command in a real pseudo-terminal."""

import os
import select
import signal
import subprocess
import sys
import termios
from contextlib import suppress
from pathlib import Path

import pyte
import pytest

LEAVE_FULL_SCREEN = b"\x1b[?1049l"
PATIENCE = 60


class Terminal:
    """The app in a session of its own, so that closing the terminal sends it no SIGHUP."""

    def __init__(self, *words, **environment):
        self.master, slave = os.openpty()
        termios.tcsetwinsize(slave, (40, 120))
        command = [Path(sys.executable).with_name("blockstep"), *words]
        environment = os.environ | {"TERM": "xterm-256color", "COLUMNS": "120", "LINES": "40"} | environment
        self.child = subprocess.Popen(
            command, stdin=slave, stdout=slave, stderr=slave, env=environment, start_new_session=True
        )
        os.close(slave)
        self.output = b""
        self.screen = pyte.Screen(120, 40)
        self.stream = pyte.ByteStream(self.screen)

    def send(self, keys):
        os.write(self.master, keys)

    def read(self):
        assert select.select([self.master], [], [], PATIENCE)[0], "\n".join(self.screen.display)
        data = b""
        with suppress(OSError):  # Linux reports the other side's closing as an error
            data = os.read(self.master, 100_000)
        self.output += data
        self.stream.feed(data)
        return data

    def wait_for(self, words):
        while not any(words in row for row in self.screen.display):
            assert self.read(), self.output[-2000:]

    def exit_status(self):
        while self.read():
            pass
        return self.child.wait(PATIENCE)

    def hang_up(self):
        if self.master is not None:
            os.close(self.master)
        self.master = None


@pytest.fixture
def start():
    terminals = []

    def start(*words, **environment):
        terminals.append(Terminal(*words, **environment))
        return terminals[-1]

    yield start
    for terminal in terminals:
        terminal.child.kill()
        terminal.child.wait()
        terminal.hang_up()


def test_step_go_back_and_quit(start):
    terminal = start()
    terminal.wait_for("Press space")
    terminal.send(b"   ")  # before the models have loaded
    terminal.wait_for("step 3 ")
    terminal.send(b"\x1b[D")
    terminal.wait_for("step 2 ")
    terminal.send(b"q")
    assert terminal.exit_status() == 0


@pytest.mark.parametrize(
    ("stop", "status"), [(lambda app: app.send(b"\x03"), 0), (lambda app: app.child.send_signal(signal.SIGTERM), 143)]
)
def test_stopping_in_the_middle_of_hard_work_restores_the_terminal(start, stop, status):
    terminal = start("--random", "500", "--search", "exact", "--watch", "none")
    terminal.wait_for("Press space")
    terminal.send(b" ")
    terminal.wait_for("▶ 2/s")
    stop(terminal)
    assert terminal.exit_status() == status
    assert LEAVE_FULL_SCREEN in terminal.output


def test_quitting_keeps_an_edit_and_a_recording(start, cli, tmp_path):
    terminal = start("--start", "ab", "--goal", "ba", "--search", "astar", "--watch", "none")
    for words, keys in (("Press space", "\x12"), ("ctrl+r stops", "e"), ("Editor", "+"), ("3 blocks", "q")):
        terminal.wait_for(words)
        terminal.send(keys.encode())
    assert terminal.exit_status() == 0
    (problem,), (script,) = ([*(tmp_path / folder).iterdir()] for folder in ("problems", "recordings"))
    script.write_text(script.read_text() + "expect 3 blocks")
    assert ("start: ab;c" in problem.read_text(), cli("record", script, "--check")[0]) == (True, 0)
