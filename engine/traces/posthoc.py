"""Reading a trace of Posthoc, the viewer of the Shortest Path Lab, into the same record. It has no truth."""

import json
from pathlib import Path
from typing import Any

lazy import yaml

from ..collector import rare_collections
from ..errors import InputError
from ..formats.files import read_text
from ..formats.problem_file import naming
from .builder import Builder
from .lines import update_from
from .reader import MAX_TRACE_BYTES
from .record import Header, Trace, Update

MAX_YAML_BYTES = 8 * 2**20
_MOST_YAML_NESTING = 100
_OUR_FIELDS = frozendict(h="value", f="score", value="value", prior="prior", move="move", state="state")
_TEXT_FIELDS = ("move", "state")


@rare_collections()
def load_posthoc(path: Path) -> Trace:
    """Read the events. The views, which hold expressions for Posthoc to run, are ignored."""
    with naming(path):
        document = _parse(read_text(path, MAX_TRACE_BYTES))
        events = document.get("events", document.get("eventList")) if isinstance(document, dict) else None
        if not isinstance(events, list):
            raise InputError('a Posthoc trace has a list of "events"')
        trace = Trace()
        builder = Builder(trace, Header(values="distance", fields={"from": "posthoc"}))
        for number, event in enumerate(events, 1):
            try:
                _add_event(builder, event, number)
            except InputError as error:
                raise InputError(f"event {number:,}: {error}") from None
        return trace


def _parse(text: str) -> Any:
    try:
        if text.lstrip().startswith("{"):
            return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"the trace is damaged or cut short: {error}") from None
    if len(text) > MAX_YAML_BYTES:
        raise InputError(f"the limit for YAML is {MAX_YAML_BYTES // 2**20} MB; save the trace as JSON")
    try:
        _check_nesting(text)
        return yaml.load(text, yaml.CSafeLoader)
    except (yaml.YAMLError, ValueError) as error:
        raise InputError(f"the trace is damaged: {' '.join(str(error).split())}") from None


def _check_nesting(text: str) -> None:
    """The loader builds nested lists by recursion in C, where too many would crash the program."""
    depth = 0
    for event in yaml.parse(text, yaml.CSafeLoader):
        if isinstance(event, yaml.CollectionStartEvent):
            depth += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            depth -= 1
        if depth > _MOST_YAML_NESTING:
            raise InputError("its lists are nested too deeply")


def _add_event(builder: Builder, event: Any, number: int) -> None:
    if not isinstance(event, dict):
        raise InputError("it is not an object")
    name, parent = _name(event.get("id")), _name(event.get("pId"))
    if name is None:  # it only draws something
        return
    kind = event.get("type")
    if kind in ("expanding", "expand"):
        builder.add(Update(step=True), number)
    if parent == name:
        parent = None
    if parent is not None and parent not in builder.trace.by_name:
        builder.add(Update(node=parent), number)

    line: dict[str, Any] = {"node": name, "parent": parent}
    for theirs, ours in _OUR_FIELDS.items():
        given = event.get(theirs)
        if type(given) in (int, float) or (ours in _TEXT_FIELDS and isinstance(given, str)):
            line[ours] = given
    if isinstance(kind, str):
        line["text"] = kind
    builder.add(update_from(line), number)


def _name(given: Any) -> str | None:
    """Posthoc takes 7 and "7" for the same node."""
    if isinstance(given, list | dict):
        raise InputError("an id must be a string or a number")
    return None if given is None else str(given)
