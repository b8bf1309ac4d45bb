"""Textual's driver for POSIX terminals, made to outlast stray bytes and to notice that the terminal has closed."""

import codecs
import os
import re
import select
import signal
from contextlib import suppress
from typing import Any, cast

from textual._xterm_parser import XTermParser
from textual.drivers.linux_driver import LinuxDriver

_POLL_SECONDS = 0.05
_OLD_MOUSE_REPORT = re.compile(rb"\x1b\[M...", re.DOTALL)
_UNFINISHED = re.compile(rb"\x1b(\[(M.{0,2})?)?\Z", re.DOTALL)
_ESCAPE_KEY = re.compile(rb"\x1b(?![\[O])")
_PLAIN_ESCAPE = b"\x1b[27u"
"""The Esc key in the Kitty protocol, which cannot be taken for the beginning of another key."""
_WORD_KEYS = (b"\x1bb", b"\x1bf", b"\x1b\x7f")
"""What many terminals send for Alt with Left, Right and Backspace."""


class InputDecoder:
    """Turns a terminal's bytes into text for Textual's parser.

    A byte that is not UTF-8 becomes U+FFFD. X10 mouse reports, whose coordinates are raw bytes, are dropped. Esc
    followed at once by another key stays two keys.
    """

    def __init__(self) -> None:
        self._utf8 = codecs.getincrementaldecoder("utf-8")(errors="replace")
        self._held = b""

    def feed(self, data: bytes) -> str:
        if data in _WORD_KEYS and not self._held:
            return data.decode()
        data = _OLD_MOUSE_REPORT.sub(b"", self._held + data)
        unfinished = _UNFINISHED.search(data)
        cut = unfinished.start() if unfinished else len(data)
        self._held = data[cut:]
        return self._utf8.decode(_ESCAPE_KEY.sub(_PLAIN_ESCAPE, data[:cut]))

    def flush(self) -> str:
        """Call when the input pauses: what was held back is not going to be finished."""
        held, self._held = self._held, b""
        if held.startswith(b"\x1b[M"):
            return ""
        return held.replace(b"\x1b", _PLAIN_ESCAPE).decode()


class _Output:
    """Standard output, without errors. Textual's writer would die of one, and the app would wait for it for ever."""

    def __init__(self) -> None:
        self._file = open(1, "w", encoding="utf-8", errors="replace", closefd=False)  # noqa: SIM115 - never closed

    def write(self, text: str) -> None:
        with suppress(OSError):
            self._file.write(text)

    def flush(self) -> None:
        with suppress(OSError):
            self._file.flush()


class TerminalDriver(LinuxDriver):
    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        self._file = cast("Any", _Output())

    def run_input_thread(self) -> None:
        parser, decoder = XTermParser(), InputDecoder()
        while not self.exit_event.is_set():
            if select.select([self.fileno], [], [], _POLL_SECONDS)[0]:
                if not (data := self._read()):
                    os.kill(os.getpid(), signal.SIGHUP)  # the system sends it only to the terminal's own session
                    return
                text = decoder.feed(data)
            else:
                text = decoder.flush()
            messages = list(parser.feed(text)) if text else []
            for message in [*messages, *parser.tick()]:
                self.process_message(message)

    def _read(self) -> bytes:
        """The bytes that are ready, or none if the terminal has closed."""
        try:
            return os.read(self.fileno, 4096)
        except OSError:
            return b""
