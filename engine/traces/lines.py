"""Parsing one line of a trace, and checking the types of its fields."""

import json
from typing import Any

import msgspec

from ..errors import InputError
from .record import FIGURES, Update
from .spelling import brief, label

_decode = msgspec.json.Decoder(Update).decode


def read_update(line: str) -> Update:
    try:
        return _decode(line)
    except msgspec.DecodeError:  # it takes only strict JSON and exact types, so not NaN or a number in quotes
        return update_from(parse(line))


def parse(line: str) -> Any:
    try:
        return json.loads(line)
    except json.JSONDecodeError as error:
        raise InputError(f"it is not JSON ({error.msg.removesuffix(' at')} at column {error.pos + 1})") from None
    except ValueError:
        raise InputError("it has a number with too many digits") from None


def update_from(written: Any) -> Update:
    """Make an update from parsed data, whose fields may have any type that can be understood."""
    if type(written) is not dict:
        raise InputError(f"{brief(written)} is not a JSON object")
    update = Update(node=written.get("node"))
    for key, given in written.items():
        if key in ("parent", "move", "state", "step", "blockstep_trace"):
            setattr(update, key, given)
        elif given is None or update.node is None:
            continue
        elif key in FIGURES:
            setattr(update, key, given if type(given) is float else _figure(key, given))
        elif key == "pruned":
            if given not in (True, False):
                raise InputError(f'"pruned" is {brief(given)}, but must be true or false')
            update.pruned = bool(given)
        elif key == "text":
            update.text = str(label(given))
    return update


def _figure(key: str, given: Any) -> float:
    """Read a number. It may be in quotes, as "NaN" and "Infinity" must be in most languages."""
    try:
        if isinstance(given, bool):
            raise TypeError
        figure = float(given)
    except TypeError, ValueError, OverflowError:
        raise InputError(f'"{key}" is {brief(given)}, but must be a number') from None
    return int(figure) if key == "n" and figure.is_integer() else figure
