"""A user's own search, named as `mine.py:climb`. Loading it adds it to the table of searches under that name.

Only `load_search` runs the file. Settings merely look the name up, so a run file or a script cannot load one.
"""

import inspect
import re
from collections.abc import Generator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from ..errors import InputError, Interrupted, PartError
from ..guides.failures import describe_exception, whole_traceback
from ..guides.user_code import Function, load_module, place_of
from ..search.events import EndOfStep, Event, FrontierChanged, Phase, Started
from ..search.requests import Request
from ..search.task import Outcome, Reason, Steps, Task
from ..search.tree import Node, TreeFull
from .options import OPTIONS, OptionInfo, Parser, one_of, real_number, spell, switch, whole_number
from .searches import SEARCHES, SearchInfo

_LIMITS = ("budget", "max_depth")
"""The options that every search has, and that the driver reads."""
_LARGEST = 10**9
_MOST_IDLE_MESSAGES = 1_000_000


@dataclass(frozen=True)
class Option:
    """The default of a search's keyword parameter, where there is more to say about it than its value."""

    default: bool | int | float | str
    summary: str = ""
    low: float = -_LARGEST
    high: float = _LARGEST
    choices: Sequence[Any] = ()
    """What the picker offers. An option that is text takes nothing else."""
    widens: bool = False
    """Whether a higher value lets the search look at more. The diagnosis tries raising such options."""


def load_search(name: str) -> str:
    """Load the search that `file.py:name` stands for, and give the name back. A built-in name loads nothing.

    Call this only with a name that the user typed. If the file has an error, what was loaded before stays.
    """
    place = place_of(name)
    if place is None:
        return name
    attribute = place.name or "search"
    given = getattr(load_module(place.path), attribute, None)
    if isinstance(given, SearchInfo):
        info = given
    elif callable(given):
        info = _info_for(attribute, given, place.path)
    else:
        raise InputError(f"{place.path} has no function named {attribute}")

    if unknown := [role for role in info.asks if role not in ("policy", "value")]:
        raise InputError(f"{name} asks for {unknown[0]!r}; a search can list only policy and value")
    declared = _declared_options(name, info.run)
    if unknown := [option for option in info.options if option not in OPTIONS and option not in declared]:
        raise InputError(f"{name} lists the option {unknown[0]!r}; give its function a keyword parameter of that name")
    SEARCHES[name] = replace(
        info,
        run=partial(_supervise, info.run, tuple(declared)),
        options=tuple(dict.fromkeys([*declared, *info.options])),
        own_options=frozendict({option: describe_option(option, each) for option, each in declared.items()}),
        own_defaults=frozendict({option: each.default for option, each in declared.items()}),
        can_be_inner=False,
        file=place.path,
    )
    return name


def search_for(stored: str, named_again: str | None) -> str:
    """Give the search for a run file. If that is the user's own, they may name it again, and only that loads it."""
    if named_again is None:
        return stored
    if not (place_of(stored) and place_of(named_again)):
        raise InputError("a saved run has its own problem and settings, so it takes no --search")
    return load_search(named_again)


def _info_for(title: str, function: Function, path: Path) -> SearchInfo:
    """Describe a plain function. It is taken to use those of our options that its file mentions."""
    summary = (inspect.getdoc(function) or f"Your search {title} in {path.name}.").splitlines()[0]
    mentioned = re.findall(r"\boptions\.(\w+)", path.read_text(errors="replace"))
    options = [*(name for name in OPTIONS if name in mentioned), "top", *_LIMITS]
    return SearchInfo(title, summary, function, ("policy", "value"), tuple(options))


def _declared_options(name: str, function: Function) -> dict[str, Option]:
    """Give the search's own options, which are its parameters after the task."""
    parameters = list(inspect.signature(function).parameters.values())
    if not parameters:
        raise InputError(f"{name} must take the task as its first parameter")
    declared = {}
    for parameter in parameters[1:]:
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            continue
        if parameter.name in _LIMITS:
            raise InputError(f"{name} cannot have its own {parameter.name}; read task.options.{parameter.name}")
        if parameter.default is parameter.empty:
            raise InputError(f"the parameter {parameter.name} of {name} needs a default")
        option = parameter.default if isinstance(parameter.default, Option) else Option(parameter.default)
        if isinstance(option.default, bool | int | float | str):  # any other is the function's own affair
            declared[parameter.name] = option
    return declared


def describe_option(name: str, option: Option) -> OptionInfo:
    default = option.default
    parse: Parser
    offers: Sequence[object]
    if isinstance(default, bool):
        parse, offers = switch, (True, False)
    elif isinstance(default, str):
        parse, offers = one_of(*option.choices) if option.choices else str, (default,)
    else:
        whole = isinstance(default, int)
        parse = whole_number(int(option.low), int(option.high)) if whole else real_number(option.low, option.high)
        around = {type(default)(default * factor) for factor in (0, 0.5, 1, 2, 4)} if abs(default) <= _LARGEST else ()
        offers = sorted(each for each in around if option.low <= each <= option.high)
    try:
        parse(spell(default))
    except InputError as error:
        raise InputError(f"the default of {name} {error}") from None
    summary = option.summary or f"Your search's own option. Its default is {spell(default)}."
    return OptionInfo(name.replace("_", " "), summary, parse, option.choices or offers, widens=option.widens)


def _supervise(function: Function, option_names: Sequence[str], task: Task) -> Steps[Outcome]:
    """Run the user's generator with its options. Any fault in it ends the run as a failed part does."""
    options: Mapping[str, Any] = {name: task.options.own[name] for name in option_names}
    try:
        search = function(task, **options)
        if not isinstance(search, Generator):
            raise PartError("the search is not a generator; it must yield its events and requests")
        return (yield from _relay(search, task))
    except TreeFull, Interrupted, PartError:
        raise
    except (Exception, SystemExit) as error:
        raise PartError(f"the search raised {describe_exception(error)}", whole_traceback(error)) from error


def _relay(search: Generator[Any, Any, Any], task: Task) -> Steps[Outcome]:
    """Pass the search's messages on, checking each, and end it if it overruns its budget."""
    tree = task.tree
    latest: Node | None = None
    size, idle = 0, 0
    answer = None
    while True:
        try:
            message = search.send(answer)
        except StopIteration as returned:
            return _checked_outcome(returned.value, has_started=latest is not None)

        if not isinstance(message, Event | Request | EndOfStep | FrontierChanged):
            hint = "use `yield from`" if isinstance(message, Generator) else "it is neither an event nor a request"
            raise _fault(search, f"yielded {repr(message)[:40]}; {hint}")
        if latest is None and isinstance(message, Event | EndOfStep) and not isinstance(message, Started):
            raise _fault(search, "must begin with `yield Started(task.tree.root(task.start))`")
        if isinstance(message, Event):
            if not isinstance(message.node, Node):
                raise _fault(search, f"yielded an event about {repr(message.node)[:40]}, not a node")
            _check_event(search, message, tree.now)
            latest = message.node

        idle = idle + 1 if len(tree.nodes) == size else 0
        size = len(tree.nodes)
        if idle > _MOST_IDLE_MESSAGES:
            raise _fault(search, f"yielded {_MOST_IDLE_MESSAGES:,} times without adding a node")
        if latest is not None and tree.expansions > task.last_expansion and not isinstance(message, Event):
            return Outcome(Reason.BUDGET, latest)
        try:
            answer = yield message
        except (TypeError, ValueError, LookupError) as error:
            raise _fault(search, f"asked a question that has no answer, {describe_exception(error)}") from error


def _check_event(search: Generator[Any, Any, Any], event: Event, when: int) -> None:
    """Try an event's sentence now, so that its faults end the run and not the screen."""
    if not isinstance(getattr(event, "phase", None), Phase) or type(event).describe is Event.describe:
        raise _fault(search, f"yielded {type(event).__name__}, which needs a `phase` and a `describe`")
    event.describe(when)


def _checked_outcome(outcome: object, has_started: bool) -> Outcome:
    if not (isinstance(outcome, Outcome) and isinstance(outcome.node, Node) and isinstance(outcome.reason, Reason)):
        wanted = "Outcome.found(node) or Outcome(reason, node)"
        raise PartError(f"the search returned {repr(outcome)[:60]}; it must return {wanted}")
    if not has_started:
        raise PartError("the search returned before it yielded Started")
    if outcome.reason is Reason.GOAL and outcome.plan is None:
        return replace(outcome, plan=outcome.node.plan())  # so that the simulator checks the claim
    return outcome


def _fault(search: Any, words: str) -> PartError:
    """Give the error for something that the search has just yielded, with the line at which it waits."""
    frame = search.gi_frame
    return PartError(f"the search {words} ({Path(frame.f_code.co_filename).name}, line {frame.f_lineno})")
