"""Lists of C structs, whose fields read as arrays of the same library."""

from ctypes import sizeof
from functools import cached_property
from typing import Any, ClassVar

from ._arrays import SIZES, Array, library_of


class Records:
    _struct: ClassVar[Any]

    def __init__(self, room: Array, count: Array | None = None) -> None:
        """`room` has a row of bytes for each struct. If `count` is given, that many are in use."""
        self._room, self._count = room, count

    @cached_property
    def _rows(self) -> Array:
        """On a GPU, the first use waits for the count."""
        if self._count is not None:
            self._room = library_of(self._room).copy(self._room[: int(self._count[0])])
        return self._room

    def __len__(self) -> int:
        return len(self._rows)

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
