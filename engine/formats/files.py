"""Reading and writing whole files, with errors that name the file."""

import io
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

lazy import charset_normalizer

from ..errors import InputError
from ..signals import unwinding_on_stops
from ..wording import UNREADABLE, check_readable

MAX_FILE_BYTES = 8 * 2**20
_ENCODINGS = ["utf_8", "utf_16", "utf_32"]
"""The library's guesses among the older code pages are often wrong on short files, and would change names."""
_UNREADABLE_BEFORE_COMMENT = re.compile(f"^[^;#\n]*?[{UNREADABLE}\0]", re.MULTILINE)
_BEGINNING_BYTES = 4096


def _decode(data: bytes) -> str:
    """The text, with plain line ends and without a byte-order mark."""
    match = charset_normalizer.from_bytes(data, cp_isolation=_ENCODINGS, threshold=float("inf")).best()
    text = io.TextIOWrapper(io.BytesIO(data), match.encoding if match else "utf-8", errors="replace").read()
    return text.lstrip("\N{BYTE ORDER MARK}")


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    """Read a text file. The caller adds the file's name to any error.

    A byte that cannot be read is refused, unless it follows `;` or `#` on its line. There it becomes `UNREADABLE`.
    """
    try:
        with path.open("rb") as file:
            # The size of a pipe is not known, so it is read a piece at a time.
            data = bytearray()
            while len(data) <= limit and (piece := file.read(2**20)):
                data += piece
    except OSError as error:
        raise InputError(error.strerror or str(error)) from error
    if len(data) > limit:
        raise InputError(f"the file is larger than the limit of {limit // 2**20:,} MB")
    text = _decode(bytes(data))
    is_suspect = UNREADABLE in text or "\0" in text  # far quicker than the pattern, on a large file
    if is_suspect and (found := _UNREADABLE_BEFORE_COMMENT.search(text)):
        line = text.count("\n", 0, found.start()) + 1
        check_readable(found[0], f"line {line}")
    return text


def read_beginning(path: Path, size: int) -> str:
    """The text of a file's first bytes, to tell what kind of file it is. Raises OSError."""
    with path.open("rb") as file:
        data = file.read(size)
    # If the cut falls inside a character, the whole piece is unreadable as UTF-16. Two bytes earlier it does not.
    text = _decode(data)
    return _decode(data[:-2]) if "\0" in text else text


def is_json(path: Path) -> bool:
    """Whether a file is for the run reader. Only a regular file is looked into, because a pipe can be read once."""
    try:
        if not path.is_file():
            return False
        return path.suffix.lower() == ".json" or read_beginning(path, _BEGINNING_BYTES).lstrip().startswith("{")
    except OSError:
        return False  # reading it gives the reason


@contextmanager
def replacing(path: Path, *, make_folder: bool = False) -> Iterator[BinaryIO]:
    """A file that takes the path's place in one step at the end, so that a failed write leaves the old one whole."""
    try:
        if path.exists() and not path.is_file():  # a device or a pipe, such as /dev/stdout, must stay what it is
            with path.open("wb") as file:
                yield file
            return
        target = path.resolve()
        if make_folder:
            target.parent.mkdir(parents=True, exist_ok=True)
        partial = target.with_name(f".{target.name}.{os.getpid()}.partial")
        with unwinding_on_stops():
            try:
                with partial.open("wb") as file:
                    yield file
                if target.exists():
                    partial.chmod(target.stat().st_mode)
                partial.replace(target)
            finally:
                partial.unlink(missing_ok=True)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}") from error


def write_atomically(path: Path, content: str | bytes, *, make_folder: bool = False) -> None:
    with replacing(path, make_folder=make_folder) as file:
        file.write(content.encode() if isinstance(content, str) else content)
