"""Reading the trace format, whole or while the file is still being written."""

import codecs
import json
from pathlib import Path

from ..collector import rare_collections
from ..errors import InputError
from ..formats.problem_file import naming
from .builder import Builder
from .lines import parse, read_update
from .record import Trace
from .spelling import read_header

MAX_TRACE_BYTES = 256 * 2**20
MAX_LINE = 4 * 2**20
_PIECE_BYTES = 2**18


class TraceReader:
    """Takes a trace's bytes in pieces of any size. `trace` always holds the whole lines so far.

    After an InputError, which names the line, `trace` keeps what came before it. Feed no more.
    """

    def __init__(self) -> None:
        self.trace = Trace()
        self.bytes_read = 0
        self._first_bytes = b""
        self._decoder: codecs.IncrementalDecoder | None = None
        self._builder: Builder | None = None
        self._lines_read = 0
        self._unread = ""

    @property
    def has_header(self) -> bool:
        return self._builder is not None

    def read_more(self, path: Path) -> bool:
        """Read what has been added to the file since the last call, and say whether there was anything."""
        before = self.bytes_read
        try:
            with path.open("rb") as file:
                size = file.seek(0, 2)
                _check_size(size)
                if size < before:
                    raise InputError("the file has become shorter, so it is a new trace; open it again")
                file.seek(before)
                while self.bytes_read < size and (piece := file.read(_PIECE_BYTES)):
                    self.feed(piece)
        except OSError as error:
            raise InputError(error.strerror or str(error)) from None
        return self.bytes_read > before

    @rare_collections()
    def feed(self, data: bytes) -> None:
        self.bytes_read += len(data)
        _check_size(self.bytes_read)
        text = self._unread + self._decode(data)
        whole = text[: text.rfind("\n") + 1]
        # A line that breaks off is damage only if another follows it, so it waits until then.
        last_start = whole.rstrip().rfind("\n") + 1
        if _breaks_off(whole[last_start:]) and not text[len(whole) :].strip():
            whole = whole[:last_start]
        self._unread = text[len(whole) :]
        self._add_lines(whole.split("\n")[:-1])
        self._check_length(self._unread)

    def finish(self) -> Trace:
        """Say that no more will come. The last line needs no line break, and is left out if it is cut off."""
        last, self._unread = self._unread, ""
        if _breaks_off(last):
            self.trace.is_cut_off = True
            self.trace.notices.append(f"line {self._lines_read + 1:,}, the last, is cut off and was left out")
        else:
            self._add_lines([last])
        if not self.has_header:
            raise InputError("line 1: the header is cut off" if self.trace.is_cut_off else "the file is empty")
        return self.trace

    def _decode(self, data: bytes) -> str:
        if self._decoder is None:
            self._first_bytes += data
            if len(self._first_bytes) < 4:  # too few to tell UTF-8 from UTF-16
                return ""
            data = self._first_bytes
            self._decoder = codecs.getincrementaldecoder(json.detect_encoding(data))("replace")
        return self._decoder.decode(data)

    def _add_lines(self, lines: list[str]) -> None:
        for line in lines:
            self._lines_read += 1
            if not line or line.isspace():
                continue
            try:
                if len(line) > MAX_LINE:
                    raise InputError(_TOO_LONG)
                if self._builder:
                    self._builder.add(read_update(line), self._lines_read)
                else:
                    self._builder = Builder(self.trace, read_header(parse(line)))
            except InputError as error:
                raise InputError(f"line {self._lines_read:,}: {error}") from None
            except RecursionError:
                raise InputError(f"line {self._lines_read:,}: its lists are nested too deeply") from None

    def _check_length(self, unread: str) -> None:
        if len(unread) > MAX_LINE:
            raise InputError(f"line {self._lines_read + 1:,}: {_TOO_LONG}")


_TOO_LONG = f"it is longer than the limit of {MAX_LINE // 2**20} MB"


@rare_collections()
def load_trace(path: Path) -> Trace:
    """Read a whole trace file."""
    reader = TraceReader()
    with naming(path):
        reader.read_more(path)
        return reader.finish()


def _check_size(size: int) -> None:
    if size > MAX_TRACE_BYTES:
        raise InputError(f"the trace is larger than the limit of {MAX_TRACE_BYTES // 2**20} MB")


def _breaks_off(line: str) -> bool:
    """Say whether a line begins a JSON object and stops before the object's end."""
    line = line.strip()
    if not line.startswith("{"):
        return False
    try:
        json.loads(line)
    except json.JSONDecodeError as error:
        return not line.endswith("}") or error.pos == len(line) or error.msg.startswith("Unterminated")
    except ValueError, RecursionError:
        return False
    return False
