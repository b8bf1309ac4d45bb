"""A trace's file, which may still be being written."""

from pathlib import Path

from ...errors import InputError
from ...formats.problem_file import naming
from ..posthoc import load_posthoc
from ..reader import TraceReader
from .run import RewrittenError

_BYTES_COMPARED = 4096


class TraceFile:
    def __init__(self, path: Path, *, is_posthoc: bool = False, is_growing: bool = False) -> None:
        """Read the file. In one that `is_growing`, a last line without a line break waits for the rest."""
        self.path = path
        self.is_posthoc = is_posthoc
        self._stamp = self._stamp_now()
        self._reader: TraceReader | None = None
        """None if what is added to the file cannot simply be read on."""
        if is_posthoc:
            self.trace = load_posthoc(path)
            return
        reader = TraceReader()
        with naming(path):
            reader.read_more(path)
            self._ends = self._ends_of(reader.bytes_read)
            self.trace = reader.trace if is_growing else reader.finish()
        if is_growing or (self._ends.endswith(b"\n") and not self.trace.is_cut_off):
            self._reader = reader

    @property
    def place(self) -> str:
        """What the numbers in findings count."""
        return "event" if self.is_posthoc else "line"

    def has_changed(self) -> bool:
        """Say whether the file has been written since this was last asked."""
        before, self._stamp = self._stamp, self._stamp_now()
        return self._stamp is not None and self._stamp != before

    def read_on(self) -> None:
        """Read the new lines. Raises RewrittenError if the file must be read from its start."""
        reader, self._reader = self._reader, None  # after an error it cannot go on
        with naming(self.path):
            if reader is None or self._ends_of(reader.bytes_read) != self._ends:
                raise RewrittenError
            reader.read_more(self.path)
            self._ends = self._ends_of(reader.bytes_read)
        self._reader = reader

    def again(self) -> TraceFile:
        return TraceFile(self.path, is_posthoc=self.is_posthoc, is_growing=True)

    def _stamp_now(self) -> tuple[int, int] | None:
        try:
            status = self.path.stat()
        except OSError:
            return None
        return status.st_size, status.st_mtime_ns

    def _ends_of(self, size: int) -> bytes:
        """Give the first and the last of the file's first `size` bytes. They change if a new search overwrites it."""
        length = min(size, _BYTES_COMPARED)
        try:
            with self.path.open("rb") as file:
                beginning = file.read(length)
                file.seek(size - length)
                return beginning + file.read(length)
        except OSError as error:
            raise InputError(error.strerror or str(error)) from None
