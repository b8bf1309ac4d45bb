"""Describing an exception from a user's own code: one line that says where, and the traceback for later."""

from pathlib import Path
lazy import sysconfig
lazy import traceback

_ENGINE = Path(__file__).parent.parent


def describe_exception(error: BaseException) -> str:
    """Give the exception and the user's last line before it, such as `KeyError: 'k' (mine.py, line 3)`."""
    name = type(error).__name__
    if isinstance(error, SyntaxError) and error.filename and is_users(error.filename):
        return f"{name}: {error.msg} ({Path(error.filename).name}, line {error.lineno})"

    words = f"{name}: {error}" if str(error) else name
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if is_users(frame.filename)]
    if not frames:
        return words
    return f"{words} ({Path(frames[-1].filename).name}, line {frames[-1].lineno})"


def whole_traceback(error: BaseException) -> str:
    return "".join(traceback.format_exception(error))


def is_users(filename: str) -> bool:
    """Whether a file belongs to neither blockstep, Python nor an installed library."""
    path = Path(filename)
    if filename.startswith("<frozen") or "site-packages" in path.parts:
        return False
    return not (path.is_relative_to(_ENGINE) or path.is_relative_to(sysconfig.get_path("stdlib")))
