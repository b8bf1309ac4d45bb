"""The arguments that say which problems to work on."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from ...engine.errors import InputError
from ...engine.formats.problem_file import Source, load_problem
from ...engine.game24.problem import Game24
from ...engine.guides.user_code import place_of
from ...engine.run.options import whole_number
from ...engine.run.puzzles import DEFAULT_KIND, RandomProblems, checked_kind, typed_problem
from ...engine.world.state import MAX_BLOCKS
from .parser import checked

_NO_SIZE = -1
"""What `--random` holds when no number follows it."""
_FIRST_GAME = "4 9 10 13"


class Given(NamedTuple):
    """A problem that has not been read yet, so that one bad file need not stop the others."""

    label: str
    load: Callable[[], Source[Any]]


def add_domain(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--domain", type=Path, metavar="FILE", help="the PDDL domain (default: the one beside the problem)"
    )


def add_puzzle(
    parser: ArgumentParser, about: str = "blocksworld (the default), 24, or your own as file.py:name"
) -> None:
    parser.add_argument("--puzzle", type=checked(checked_kind), metavar="NAME", help=about)


def add_problem_arguments(parser: ArgumentParser, *, several: bool = False) -> None:
    parser.add_argument("files", nargs="*", type=Path, metavar="FILE", help="a problem, as PDDL or text")
    add_domain(parser)
    add_puzzle(parser)
    group = parser.add_argument_group("a problem without a file")
    group.add_argument("--start", metavar="STATE", help="towers from bottom to top, such as 'ac;b', or '4 9 10 13'")
    group.add_argument("--goal", metavar="GOAL", help="such as abc; *ab lets a stand anywhere")
    group.add_argument(
        "--random",
        type=checked(whole_number(2, MAX_BLOCKS)),
        nargs="?",
        const=_NO_SIZE,
        metavar="BLOCKS",
        help="a uniformly random problem; only Blocksworld needs the number",
    )
    if several:
        group.add_argument(
            "--count", type=checked(whole_number(1, 10**7)), metavar="K", help="how many random problems"
        )
    group.add_argument(
        "--seed", type=checked(whole_number(0, 2**63)), default=0, help="for random problems and noise (default: 0)"
    )


def _typed(kind: str, start: str | None, goal: str | None) -> Source[Any]:
    return Source(typed_problem(kind, start, goal))


def _drawn(problems: RandomProblems, index: int) -> Source[Any]:
    return Source(problems(index))


def random_problems(arguments: Namespace, blocks: int | None = None) -> RandomProblems:
    """Give the source of random problems that `--puzzle` and `--seed` ask for."""
    kind = arguments.puzzle or DEFAULT_KIND
    if kind == DEFAULT_KIND:
        if blocks is None:
            raise InputError("--random needs the number of blocks")
        return RandomProblems(kind, arguments.seed, blocks)
    if blocks is not None and (kind, blocks) != (Game24.kind, Game24.size):
        raise InputError(f"the puzzle {kind} has no sizes to choose from, so leave out the {blocks}")
    return RandomProblems(kind, arguments.seed)


def given_problems(arguments: Namespace) -> Iterator[Given]:
    kind = arguments.puzzle or DEFAULT_KIND
    start, goal = arguments.start, arguments.goal
    count = getattr(arguments, "count", None)
    if kind == DEFAULT_KIND and (start is None) != (goal is None):
        raise InputError("--start and --goal go together")
    if start is None and goal is not None:
        raise InputError("--goal goes with --start")
    if count and not arguments.random:
        raise InputError("--count goes with --random")
    if arguments.domain and not arguments.files:
        raise InputError("--domain goes with a PDDL problem file")
    if kind != DEFAULT_KIND and arguments.files:
        raise InputError(f"a problem file holds Blocksworld; give a problem of {kind} with --start or --random")

    for path in arguments.files:
        yield Given(str(path), partial(load_problem, path, arguments.domain))
    if start is not None:
        label = start if goal is None else f"{start} to {goal}"
        yield Given(label, partial(_typed, kind, start, goal))
    elif place_of(kind) and not arguments.random:
        yield Given(kind, partial(_typed, kind, None, None))
    if arguments.random:
        problems = random_problems(arguments, None if arguments.random == _NO_SIZE else arguments.random)
        prefix = f"random-{problems.blocks}" if problems.blocks else "random"
        for index in range(count or 1):
            yield Given(f"{prefix}-{problems.seed}-{index}", partial(_drawn, problems, index))


def only_problem(arguments: Namespace) -> Source[Any] | None:
    """Read the one problem that the arguments give. `--puzzle 24` by itself gives an example."""
    given = list(given_problems(arguments))
    if len(given) > 1:
        raise InputError(f"give one problem, not {len(given)}: {', '.join(each.label for each in given[:3])}")
    if given:
        return given[0].load()
    return _typed(Game24.kind, _FIRST_GAME, None) if arguments.puzzle == Game24.kind else None
