"""Loading a user's Python file. This is the only place where blockstep runs code that is not its own.

Call these functions only with a name that the user typed, never with one that came from a file.
"""

import importlib
import os
import sys
from collections.abc import Callable
from contextlib import redirect_stdout, suppress
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from ..errors import InputError
from .failures import describe_exception, is_users, whole_traceback

type Function = Callable[..., Any]


class Place(NamedTuple):
    """Where some code of the user's is."""

    path: Path
    name: str
    """Empty if only the file was named."""


class _Kept(NamedTuple):
    source: bytes
    module: ModuleType


_kept: dict[Path, _Kept] = {}
"""The files that hold a puzzle or a search. Their parts share the module, so that all of them mean the same classes."""
_imported_before: dict[Path, frozenset[str]] = {}
"""For each folder of the user's: the modules that were there before its first file ran."""


def place_of(text: str) -> Place | None:
    """Read `file.py:name` or `file.py`. Gives None for any other text. This does not touch the file."""
    file, _, name = text.rpartition(":")
    if text.endswith(".py"):
        file, name = text, ""
    if not file.endswith(".py") or " " in name:  # "mine.py:climb (saved)" only describes a search
        return None
    return Place(Path(os.path.expanduser(file)), name)


def load_function(path: Path, name: str) -> Function:
    """Give a function from a file. The file is run afresh, unless it also holds the puzzle or the search."""
    module = load_module(path) if path.resolve() in _kept else _run(path, _read(path))
    function: Function | None = getattr(module, name, None)
    if not callable(function):
        raise InputError(f"{path} has no function named {name}")
    return function


def load_module(path: Path) -> ModuleType:
    """Run a file once, as importing it would, and again only if it has changed or was forgotten."""
    source = _read(path)
    kept = _kept.get(path.resolve())
    if kept is None or kept.source != source:
        with redirect_stdout(sys.stderr):  # the file may print, and standard output is for results
            kept = _kept[path.resolve()] = _Kept(source, _run(path, source))
    return kept.module


def forget_code() -> None:
    """Make the user's files, and the modules that they imported from beside them, run afresh when next loaded."""
    _kept.clear()
    for name, module in list(sys.modules.items()):
        spec = getattr(module, "__spec__", None)
        if spec is not None and spec.origin and _is_neighbour(name, spec.origin):
            del sys.modules[name]
            if spec.cached:
                with suppress(OSError):  # cached bytecode can miss an edit made within the same second
                    os.remove(spec.cached)
    importlib.invalidate_caches()


def _is_neighbour(name: str, origin: str) -> bool:
    if name.partition(".")[0] == "blockstep" or not origin.endswith(".py") or not is_users(origin):
        return False
    return any(Path(origin).is_relative_to(folder) and name not in old for folder, old in _imported_before.items())


def _read(path: Path) -> bytes:
    try:
        if not path.is_file():  # reading a pipe or a device could wait for ever
            raise InputError(f"there is no file {path}")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror or error}") from None


def _run(path: Path, source: bytes) -> ModuleType:
    folder = path.resolve().parent
    _imported_before.setdefault(folder, frozenset(sys.modules))
    if str(folder) not in sys.path:
        sys.path.append(str(folder))  # so that the file can import its neighbours

    # The prefix keeps a file such as random.py from taking the place of a real module.
    spec = spec_from_file_location(f"users_{path.stem}", path)
    assert spec is not None
    module = sys.modules[spec.name] = module_from_spec(spec)
    try:
        # Compiled afresh, because cached bytecode can miss an edit made within the same second.
        exec(compile(source, path, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        raise InputError(f"{path} raised {describe_exception(error)}", whole_traceback(error)) from error
    return module
