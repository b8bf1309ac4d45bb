"""Chooses the keys that the search screen's footer offers."""

from textual.binding import Binding

from .keys import KEYS

_BY_NAME = {binding.key_display: binding for binding in KEYS if isinstance(binding, Binding)}


def footer_keys() -> list[Binding]:
    return [_BY_NAME[name] for name in ("space", "←", "p", "e", "a", "m", ".", "↓", "g", "v", "?", "q")]
