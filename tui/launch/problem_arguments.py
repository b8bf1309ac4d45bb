"""The arguments that say which problems to work on."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ...engine.errors import InputError
from ...engine.formats.notation import read_problem
from ...engine.formats.problem_file import Source, load_problem
from ...engine.run.options import whole_number
from ...engine.world.generate import seeded_problem
from ...engine.world.state import MAX_BLOCKS
from ..cli.output import checked


class Given(NamedTuple):
    """A problem that has not been read yet, so that one bad file need not stop the others."""

    label: str
    load: Callable[[], Source]


def add_domain(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--domain", type=Path, metavar="FILE", help="the PDDL domain (default: the one beside the problem)"
    )


def add_problem_arguments(parser: ArgumentParser, *, several: bool = False) -> None:
    parser.add_argument("files", nargs="*", type=Path, metavar="FILE", help="a problem, as PDDL or text")
    add_domain(parser)
    group = parser.add_argument_group("a problem without a file")
    group.add_argument("--start", metavar="STATE", help="towers from bottom to top, such as 'ac;b'")
    group.add_argument("--goal", metavar="GOAL", help="such as abc; *ab lets a stand anywhere")
    group.add_argument(
        "--random", type=checked(whole_number(2, MAX_BLOCKS)), metavar="BLOCKS", help="a uniformly random problem"
    )
    if several:
        group.add_argument(
            "--count", type=checked(whole_number(1, 10**7)), metavar="K", help="how many random problems"
        )
    group.add_argument(
        "--seed", type=checked(whole_number(0, 2**63)), default=0, help="for random problems and noise (default: 0)"
    )


def _typed(start: str, goal: str) -> Source:
    return Source(read_problem(start, goal))


def _random(blocks: int, seed: int, index: int) -> Source:
    return Source(seeded_problem(blocks, seed, index))


def given_problems(arguments: Namespace) -> Iterator[Given]:
    count = getattr(arguments, "count", None)
    if (arguments.start is None) != (arguments.goal is None):
        raise InputError("--start and --goal go together")
    if count and not arguments.random:
        raise InputError("--count goes with --random")
    if arguments.domain and not arguments.files:
        raise InputError("--domain goes with a PDDL problem file")
    for path in arguments.files:
        yield Given(str(path), partial(load_problem, path, arguments.domain))
    if arguments.start is not None:
        yield Given(f"{arguments.start} to {arguments.goal}", partial(_typed, arguments.start, arguments.goal))
    if arguments.random:
        blocks, seed = arguments.random, arguments.seed
        for index in range(count or 1):
            yield Given(f"random-{blocks}-{seed}-{index}", partial(_random, blocks, seed, index))


def only_problem(arguments: Namespace) -> Source | None:
    given = list(given_problems(arguments))
    if len(given) > 1:
        raise InputError(f"give one problem, not {len(given)}: {', '.join(each.label for each in given[:3])}")
    return given[0].load() if given else None
