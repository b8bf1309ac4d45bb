"""The names of keys, as scripts and `--keys` write them."""

from functools import cache

from textual import events
from textual.keys import KEY_ALIASES, Keys, _character_to_key, key_to_character

from ...engine.errors import InputError

_NICKNAMES = {"esc": "escape", "return": "enter", "←": "left", "→": "right", "↑": "up", "↓": "down"}
SYMBOLS = {name: symbol for symbol, name in _NICKNAMES.items() if symbol != "return"}
_MOST_KEYS = 100_000


@cache
def _known() -> set[str]:
    return {key.value for key in Keys} | set(KEY_ALIASES) | {_character_to_key(chr(code)) for code in range(32, 127)}


def is_key(name: str) -> bool:
    return len(name) == 1 or name in _known()


def parse_keys(text: str) -> list[tuple[str, int]]:
    """Key names or single characters, separated by spaces, each with how often it is pressed: `space*3`."""
    keys = []
    for word in text.split():
        name, star, times = word.rpartition("*")
        if not (name and star and times.isdecimal()):
            name, times = word, "1"
        name = name if len(name) == 1 and name not in _NICKNAMES else _NICKNAMES.get(name.lower(), name.lower())
        if not is_key(name):
            raise InputError(
                f"there is no key named {name[:20]!r}; use names such as space, left, enter, or one character"
            )
        if len(times) > 6 or int(times) > _MOST_KEYS:
            raise InputError(f"a key can be repeated at most {_MOST_KEYS:,} times")
        keys.append((name, int(times)))
    return keys


def key_event(key: str) -> events.Key:
    name = _character_to_key(key) if len(key) == 1 else key
    return events.Key(name, key if len(key) == 1 else key_to_character(name))


def name_of(event: events.Key) -> str:
    """The inverse of `key_event`."""
    is_plain = event.is_printable and event.character not in (" ", "#", *_NICKNAMES)
    return str(event.character) if is_plain else event.key
