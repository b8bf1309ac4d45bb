"""The arguments that say how to search."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

from ...engine.errors import InputError
from ...engine.formats.files import is_json
from ...engine.run.options import OPTIONS, one_of, spell
from ...engine.run.searches import SEARCHES
from ...engine.run.settings import Settings
from ..cli.output import checked
lazy from ...engine.run.saved import SavedRun, load_run

_YOUR_OWN = "a trained model's name or path, or file.py:function"
_PARTS = {
    "policy": f"sequence, relational, uniform, exact, hf:MODEL, {_YOUR_OWN}",
    "value": f"sequence, relational, exact, misplaced, noisy:SIGMA, shuffled[:VALUE], {_YOUR_OWN}",
    "world": f"simulator (the default), sequence, relational, hf:MODEL, {_YOUR_OWN}",
}
_ALIASES = {"top": ["--top-b"], "max_depth": ["--depth"]}


def add_run_arguments(parser: ArgumentParser, defaults: Settings) -> None:
    group = parser.add_argument_group("the search and its parts")
    searches = f"{', '.join(SEARCHES)} (default: {defaults.search})"
    group.add_argument("--search", type=checked(one_of(*SEARCHES)), metavar="NAME", help=searches)
    for role, names in _PARTS.items():
        group.add_argument(f"--{role}", metavar="NAME", help=names)
    group = parser.add_argument_group("the searches' own options")
    for name, info in OPTIONS.items():
        default = getattr(defaults.options, name)
        users = [search for search, each in SEARCHES.items() if name in each.options]
        scope = "" if len(users) > 2 else f"{', '.join(users)}: "
        group.add_argument(
            f"--{name.replace('_', '-')}",
            *_ALIASES.get(name, []),
            type=checked(info.parse),
            metavar="on|off" if isinstance(default, bool) else name.split("_")[-1].upper(),
            help=f"{scope}{info.summary} (default: {info.unset if default is None else spell(default)})",
        )
    group.add_argument(
        "--no-memory", dest="memory", action="store_false", default=None, help="the same as --memory off"
    )


def settings_from(arguments: Namespace, defaults: Settings) -> Settings:
    given = {name: value for name, value in vars(arguments).items() if value is not None}
    options = replace(defaults.options, **{name: given[name] for name in OPTIONS if name in given})
    named = {name: given[name] for name in ("search", *_PARTS, "watch", "seed") if name in given}
    return replace(defaults, options=options, **named)


def saved_run(arguments: Namespace) -> SavedRun | None:
    """The run in the file given, if it is one. Only the parts to go on with may be chosen anew."""
    if len(arguments.files) != 1 or not is_json(arguments.files[0]):
        return None
    given = {name: value for name, value in vars(arguments).items() if value is not None}
    if fixed := [name for name in ("search", *OPTIONS, "start", "goal", "random", "domain", "plan") if name in given]:
        raise InputError(f"a saved run has its own problem and settings, so it takes no --{fixed[0].replace('_', '-')}")
    return load_run(arguments.files[0], {role: given[role] for role in (*_PARTS, "watch") if role in given})
