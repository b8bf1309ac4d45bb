"""Loading a user's Python file. This is the only place where blockstep runs code that is not its own."""

import sys
from collections.abc import Callable
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from typing import Any

from ..errors import InputError
from .failures import describe_exception, whole_traceback

type Function = Callable[..., Any]


def load_function(path: Path, name: str) -> Function:
    """Run the file, as importing it would, and give its function. Call this only with a path that the user typed."""
    folder = str(path.resolve().parent)
    if folder not in sys.path:
        sys.path.append(folder)  # so that the file can import its neighbours

    # The prefix keeps a file such as random.py from taking the place of a real module.
    spec = spec_from_file_location(f"users_{path.stem}", path)
    assert spec is not None
    module = sys.modules[spec.name] = module_from_spec(spec)
    try:
        # Compiled afresh, because cached bytecode can miss an edit made within the same second.
        exec(compile(path.read_bytes(), path, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        raise InputError(f"{path} raised {describe_exception(error)}", whole_traceback(error)) from error

    function: Function | None = getattr(module, name, None)
    if not callable(function):
        raise InputError(f"{path} has no function named {name}")
    return function
