"""An argument parser whose complaints are `InputError`s."""

import argparse
from collections.abc import Callable
from typing import Any, NoReturn

from ...engine.errors import InputError


class Parser(argparse.ArgumentParser):
    def __init__(self, **keywords: Any) -> None:
        super().__init__(formatter_class=argparse.RawDescriptionHelpFormatter, allow_abbrev=False, **keywords)

    def print_help(self, file: Any = None) -> None:
        """argparse's own version hides a failure to write."""
        print(self.format_help(), end="", file=file, flush=True)

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see {self.prog} --help)")


def checked[T](parse: Callable[[str], T]) -> Callable[[str], T]:
    """An argument type that keeps the parser's own message."""

    def convert(text: str) -> T:
        try:
            return parse(text)
        except InputError as error:
            raise argparse.ArgumentTypeError(str(error)) from None

    return convert
