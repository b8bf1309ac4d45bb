"""Reading and writing whole files, with errors that name the file."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from ..errors import InputError

MAX_FILE_BYTES = 8 * 2**20


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    """The file's UTF-8 text. The caller adds the file's name to any error."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(limit + 1)
    except OSError as error:
        raise InputError(error.strerror or str(error)) from error
    except UnicodeDecodeError as error:
        raise InputError("the file is not UTF-8 text; save it as UTF-8") from error
    if len(text) > limit:
        raise InputError(f"the file is larger than the limit of {limit // 2**20:,} MB")
    return text


def is_json(path: Path) -> bool:
    """Whether a file is for the run reader. Only a regular file is looked into, because a pipe can be read once."""
    try:
        if not path.is_file():
            return False
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            return path.suffix.lower() == ".json" or file.read(1024).lstrip().startswith("{")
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
