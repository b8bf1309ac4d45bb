"""Long lists in a run file: packed columns of numbers, and lists whose items are made when they are first read."""

import base64
import sys
from array import array
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from ...errors import InputError

DAMAGE = (LookupError, TypeError, ValueError, AttributeError, OverflowError, AssertionError, RecursionError)
"""What reading a value of the wrong shape can raise. InputError is a ValueError."""
NOTHING = -1
"""In a column of indices or times, stands for none."""
_UNMADE = sentinel("_UNMADE")


def damaged(error: Exception) -> InputError:
    """Give the one-line error for a run file that raised this when it was read."""
    cause = str(error) if isinstance(error, ValueError) else f"{type(error).__name__}: {error}"
    return InputError(f"the run file is damaged: {cause.removeprefix('the run file is damaged: ')[:120]}")


def pack_whole(numbers: Iterable[int]) -> str:
    """Write 32-bit whole numbers as text."""
    return _pack(array("i", numbers))


def pack_real(numbers: Iterable[float]) -> str:
    """Write 64-bit floats as text. They come back to the last bit."""
    return _pack(array("d", numbers))


def _pack(numbers: array[Any]) -> str:
    if sys.byteorder == "big":
        numbers.byteswap()
    return base64.b64encode(numbers).decode()


class Columns:
    """Reads the columns of one table."""

    def __init__(self, stored: Mapping[str, str]) -> None:
        self._stored = stored

    def whole(self, name: str, length: int | None = None) -> array[int]:
        return self._unpack(name, "i", length)

    def real(self, name: str, length: int | None = None) -> array[float]:
        return self._unpack(name, "d", length)

    def _unpack(self, name: str, kind: str, length: int | None) -> array[Any]:
        numbers = array(kind, base64.b64decode(self._stored[name], validate=True))
        if length is not None and len(numbers) != length:
            raise ValueError(f"the column {name} has {len(numbers):,} numbers in place of {length:,}")
        if sys.byteorder == "big":
            numbers.byteswap()
        return numbers


def span(ends: Sequence[int], index: int) -> slice:
    """Give where one row's numbers lie in a column that holds all the rows' end to end."""
    return slice(ends[index - 1] if index else 0, ends[index])


class OnDemand[T](Sequence[T]):
    """A list whose items are made when they are first read, and then kept."""

    def __init__(self, length: int, make: Callable[[int], T]) -> None:
        self._items: list[Any] = [_UNMADE] * length
        self._make = make

    def __len__(self) -> int:
        return len(self._items)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        item = self._items[index]
        if item is _UNMADE:
            try:
                item = self._items[index] = self._make(index % len(self))
            except DAMAGE as error:
                raise damaged(error) from None
        return item

    def is_made(self, index: int) -> bool:
        return self._items[index] is not _UNMADE

    def append(self, item: T) -> None:
        self._items.append(item)
