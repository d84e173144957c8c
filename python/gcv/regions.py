"""The segmentation tree."""

from ctypes import byref, c_int, c_size_t, c_void_p, sizeof
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Literal

from . import _structs
from ._arrays import Array, library_of
from ._engine import Call, Engine, Functions
from ._library import declare, declare_fallible
from ._records import Records, column
from ._structs import Plane
from .stereo import Disparity, read_disparity

_get_capacity = declare("gcv_segtree_get_capacity", c_size_t, c_void_p)
_segment = declare_fallible(
    "gcv_segtree_segment", c_int, c_void_p, Plane, Plane, c_void_p, c_void_p
)
_reset = declare("gcv_segtree_reset", None, c_void_p)


class Regions(Records):
    """The regions of the cut, and the hierarchy that it was cut from."""

    _struct = _structs.Region
    _head = -(-sizeof(_structs.SegtreeSummary) // sizeof(_structs.Region))
    _first_count = _structs.SegtreeSummary.n_regions.offset // 4
    area: Array = column("area", "int32", "Each region's pixels.")
    box: Array = column("x", "int16", "Its first column and row, its width and its height.", 4)
    centroid: Array = column("centroid_x", "float32", "Its mean column and row.", 2)
    disparity: Array = column("disparity", "float32", "Its mean in pixels, or NaN.")
    color: Array = column("red", "uint8", "Its mean red, green and blue.", 3)
    age: Array = column("age", "int32", "With `temporal`, the frames that it has had its number.")

    def __init__(self, room: Array, maps: Array, counts: list[int] | None = None) -> None:
        """`maps` has the cut's labels, the first level's, and the parents of all levels.

        `counts` has those of the cut's regions, of the levels, and of each level's regions.
        """
        super().__init__(room, counts)
        self._maps = maps

    @property
    def labels(self) -> Array:
        """Each pixel's region in the cut, as int32."""
        return self._maps[0]

    @cached_property
    def level_counts(self) -> list[int]:
        """How many regions each level has. The first is the finest."""
        _, levels, *counts = self._counts
        return counts[:levels]

    @cached_property
    def parents(self) -> list[Array]:
        """For each level but the last, its regions' numbers in the next."""
        starts = accumulate(self.level_counts[:-1], initial=0)
        return [self._maps[2].reshape(-1)[first:end] for first, end in pairwise(starts)]

    def level_labels(self, level: int) -> Array:
        """Each pixel's region in a level of the hierarchy."""
        labels = self._maps[1]
        for parents in self.parents[: range(len(self.level_counts))[level]]:
            labels = parents[library_of(labels).convert(labels, "int64")]
        return labels


@dataclass(kw_only=True, eq=False)
class Segtree(Engine):
    """Divides a picture into regions. The settings are cudasegtree's."""

    regions: int = 400
    level: int = -1
    min_size: int = 0
    metric: Literal["region", "edge"] = "region"
    compactness: float = 0
    temporal: bool = False

    _functions = Functions("segtree", _structs.SegtreeParams)
    _choices = {"metric": ("region", "edge")}

    def segment(self, picture: Array, disparity: Disparity | None = None) -> Regions:
        """Takes uint8 grey, RGB or RGBA. With disparities, each region gets its mean."""
        with Call(self, picture) as call:
            width, height, channels = call.size("picture", color=True)
            shape = height, width
            planes = (
                call.read("picture", picture, ("uint8",), call.shape),
                read_disparity(call, disparity, shape),
            )
            handle = call.prepare(width, height, channels=channels)
            maps, start = call.library.empty((3, height, width), "int32", call.device)
            room, to_summary, to_list = Regions._allocate(call, _get_capacity(handle))
            pitch, size = 4 * width, 4 * width * height
            results = _structs.SegtreeResults(
                sizeof(_structs.SegtreeResults),
                to_summary,
                (start, pitch),
                (start + size, pitch),
                start + 2 * size,
                to_list,
            )
            _segment(handle, *planes, byref(results), call.stream)
        return Regions(room, maps)

    def reset(self) -> None:
        """With `temporal`, forgets the last picture."""
        self._call_if_made(_reset)
