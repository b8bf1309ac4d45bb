"""Standard output and standard error on a console that lacks some characters, or that cannot be written."""

import codecs
import io
import os
import sys
import unicodedata

_ERROR_HANDLER = "blockstep.spell"
_PLAINER = {
    "→": "->",
    "←": "<-",
    "↑": "^",
    "↓": "v",
    "…": "...",
    "·": ".",
    "×": "x",
    "±": "+/-",
    "−": "-",
    "–": "-",
    "—": "-",
    "≤": "<=",
    "≥": ">=",
    "≈": "~",
    "∞": "inf",
    "‖": "=",
    "›": ">",
    "✓": "+",
    "✗": "x",
    "γ": "gamma",
    "σ": "sigma",
}


def _plainer(character: str) -> str:
    """A character in ASCII. One with no likeness becomes an escape, so that different names stay different."""
    if character in _PLAINER:
        return _PLAINER[character]
    name = unicodedata.name(character, "")
    if name.startswith("BOX DRAWINGS"):
        if " AND " in name:
            return "+"
        return "|" if "VERTICAL" in name else "-"
    if name.endswith(("BLOCK", "SHADE")):
        return "#"
    if unicodedata.category(character) in ("So", "Sm"):
        return "*"
    return ascii(character)[1:-1]


def _spell(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return "".join(map(_plainer, error.object[error.start : error.end])), error.end


def prepare() -> None:
    """Make both streams take any text."""
    codecs.register_error(_ERROR_HANDLER, _spell)
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:  # it was closed before the program began
            setattr(sys, name, io.StringIO())
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=_ERROR_HANDLER)


def print_file(text: str) -> None:
    """Print what is meant to be saved as a file. It is UTF-8 like any other, so that no name in it changes."""
    if sys.stdout.isatty() or not isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.write(text)
    else:
        sys.stdout.flush()
        sys.stdout.buffer.write(text.encode())


def drop_unwritten() -> None:
    """Discard what a stream cannot take. Python would try again at exit, print an error and change the status."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
