"""Lists of C structs, whose fields read as arrays of the same library."""

from ctypes import sizeof
from functools import cached_property
from typing import Any, ClassVar

from ._arrays import SIZES, Array, library_of
from ._engine import Call


class Records:
    """An engine writes its counts and then its list into one array, which saves an allocation."""

    _struct: ClassVar[Any]
    # The rows that the counts take, and their first 32-bit word that matters here.
    _head: ClassVar[int] = 1
    _first_count: ClassVar[int] = 0

    def __init__(self, room: Array, counts: list[int] | None = None) -> None:
        """`room` has a row of bytes for each struct. Without `counts`, they are at its head."""
        self._room, self._given_counts = room, counts

    @classmethod
    def _allocate(cls, call: Call, capacity: int) -> tuple[Array, int, int]:
        """The room, and the pointers to the counts and to the list."""
        size = sizeof(cls._struct)
        room, start = call.library.empty((cls._head + capacity, size), "uint8", call.device)
        return room, start, start + cls._head * size

    @cached_property
    def _counts(self) -> list[int]:
        """The first is the list's. On a GPU, this waits for the engine."""
        if self._given_counts is not None:
            return self._given_counts
        head = library_of(self._room).to_host(self._room[: self._head])
        return list(head.view("int32").ravel()[self._first_count :].tolist())

    @cached_property
    def _rows(self) -> Array:
        if self._given_counts is not None:
            return self._room
        rows = library_of(self._room).copy(self._room[self._head : self._head + len(self)])
        # The room may be far larger.
        del self._room
        return rows

    def __len__(self) -> int:
        return self._counts[0]

    def __repr__(self) -> str:
        return f"<{len(self)} {type(self).__name__.lower()}>"

    def _field(self, name: str, kind: str, count: int = 0) -> Array:
        """With a count, that many fields from this one on."""
        first = getattr(self._struct, name).offset // SIZES[kind]
        columns = library_of(self._rows).reinterpret(self._rows, kind)
        return columns[:, first : first + count] if count else columns[:, first]

    @classmethod
    def _shape(cls, count: int) -> tuple[int, int]:
        return count, sizeof(cls._struct)


def column(name: str, kind: str, doc: str, count: int = 0) -> Any:
    return property(lambda records: records._field(name, kind, count), doc=doc)
