"""Quotation marks in scripts, including the curly ones that word processors put in place of straight ones."""

import re
import unicodedata

from ...engine.errors import InputError

# Languages pair these marks in many ways, so any mark of a family closes any other.
_DOUBLE = '"“”„‟«»″❝❞' + "\uff02\u301d\u301e\u301f\u300c\u300d\u300e\u300f"  # then the East Asian ones
_SINGLE = "'‘’‚‛‹›′`´❛❜\N{FULLWIDTH APOSTROPHE}"
_QUOTED = f"[{_DOUBLE}][^{_DOUBLE}]*+[{_DOUBLE}]|[{_SINGLE}].*?[{_SINGLE}](?!\\w)"
_STRAIGHT_QUOTED = "\"[^\"]*+\"|'[^']*+'"
# A curly mark opens a quotation only where a value begins. Elsewhere it is part of a name, as in Sussman’s.txt.
_PIECE = re.compile(
    f"(?P<space>\\s+)|(?P<straight>{_STRAIGHT_QUOTED})|(?<![^\\s=])(?P<curly>{_QUOTED})"
    f"|(?P<unclosed>[\"']|(?<![^\\s=])[{_DOUBLE}{_SINGLE}])|(?P<comment>(?<!\\S)#.*)|(?P<plain>.)"
)
_STRAIGHTENED = str.maketrans(
    dict.fromkeys(_DOUBLE, '"') | dict.fromkeys(_SINGLE, "'") | dict.fromkeys("‐‑–—−", "-") | {"…": "..."}
)


def comparable(text: str) -> str:
    """The text without what a word processor may change unasked: spacing, invisible marks, curled quotes, dashes."""
    visible = "".join(character for character in text if unicodedata.category(character) != "Cf")
    return " ".join(unicodedata.normalize("NFC", visible).translate(_STRAIGHTENED).split())


def unquoted(text: str, *, singles_too: bool = False) -> str:
    """The text without a pair of double quotes around the whole of it."""
    for marks in (_DOUBLE, _SINGLE) if singles_too else (_DOUBLE,):
        if len(text) > 1 and text[0] in marks and text[-1] in marks:
            return text[1:-1]
    return text


def is_loosely_quoted(text: str) -> bool:
    """Whether comparable text seems meant as a quotation, but is not one: `"a`, `a"`, `"a" # why` or `"a" "b"`."""
    inside = unquoted(text, singles_too=True)
    if inside != text:
        ends_early = re.search(f"{text[0]}(?!\\w)", inside)
        return bool(ends_early)
    return text.startswith(('"', "'")) or any(text.endswith(mark) and text.count(mark) == 1 for mark in "\"'")


def without_comment(arguments: str) -> str:
    """An `open` line's arguments, up to a `#` that begins a word outside quotes."""
    return "".join(piece[0] for piece in _PIECE.finditer(arguments) if piece.lastgroup != "comment")


def split_words(arguments: str) -> list[str]:
    """Split as a shell does, but with any kind of quotes, and keeping the backslashes of Windows paths."""
    words: list[list[str]] = [[]]
    for piece in _PIECE.finditer(arguments):
        match piece.lastgroup:
            case "space":
                words.append([])
            case "straight" | "curly":
                words[-1].append(piece[0][1:-1])
            case "plain":
                words[-1].append(piece[0])
            case "unclosed":
                raise InputError("a quotation mark is not closed")
    return ["".join(word) for word in words if word]
