"""What can be seen from where, among walls."""

from functools import cached_property
from typing import Any

import numpy as np

from mazeart.base.errors import InputError
from truchet.arrays import Flags, Indices, Points, Reals, as_pairs
from truchet.geometry.areas import line_strings
from truchet.geometry.box import Box
from truchet.geometry.paths import Paths
from truchet.geometry.segments import Segments

_MANY = 20_000
"""Walls. Each takes about 2 KB while it is being indexed."""
_CHORDS = 5
"""To a radian of a curved wall."""
_CANDIDATES, _FARTHEST = 40, 2.5
"""A point's cell is among so many of the nearest, and within so many cells or tiles."""


class Walls:
    def __init__(self, segments: Segments) -> None:
        self._segments = segments

    @classmethod
    def near(cls, segments: Segments, point: complex) -> "Walls":
        """Just those that can matter at one point, which saves indexing them all."""
        return cls(segments[np.abs(segments.start - point) < 2 * np.abs(segments.end - segments.start) + 3])

    def around(self, points: Points, reach: float) -> "Walls":
        """Where they are many, just those that may come within `reach` of the points."""
        from scipy.spatial import KDTree

        if len(self._segments) < _MANY:
            return self
        middles, halves = self._extents
        away = KDTree(as_pairs(points)).query(as_pairs(middles), distance_upper_bound=reach + halves.max())[0]
        return Walls(self._segments[away <= reach + halves])

    @cached_property
    def _extents(self) -> tuple[Points, Reals]:
        """The middle of each wall's chord, and how far from that the wall can lie."""
        start, end = self._segments.start, self._segments.end
        return (start + end) / 2, self._segments.lengths / 2 + 1e-6

    @cached_property
    def _tree(self) -> Any:
        import shapely

        return shapely.STRtree(_line_strings(self._segments))

    def block(self, start: Points, end: Points) -> Flags:
        """Which of the straight ways from `start` to `end` meet a wall."""
        blocked = np.zeros(len(start), bool)
        blocked[self._tree.query(_line_strings(Segments.lines(start, end + 1e-9)), "intersects")[0]] = True
        return blocked

    def crossings(self, start: Points, end: Points) -> Indices:
        """How many walls each of the ways meets."""
        ways = _line_strings(Segments.lines(start + 1e-7j, end + 1e-7))
        return np.bincount(self._tree.query(ways, "intersects")[0], minlength=len(start))

    def distance(self, points: Points) -> Reals:
        import shapely

        if not len(self._segments):
            return np.full(len(points), np.inf)
        spots = shapely.points(as_pairs(points))
        return np.asarray(self._tree.query_nearest(spots, return_distance=True, all_matches=False)[1])


def _line_strings(segments: Segments) -> Any:
    if len(segments) > _MANY:
        return np.concatenate([_line_strings(segments[low : low + _MANY]) for low in range(0, len(segments), _MANY)])
    return line_strings(*Paths.apart(segments).divided(np.abs(segments.sweep) * _CHORDS).points())


def cell_at(point: complex, places: Points, walls: Segments, box: Box, thickness: float) -> int:
    """The nearest of `places` that can be walked to in a straight line."""
    here = np.array([point])
    if not box.grown(0.01).holds(here)[0]:
        raise InputError("is outside the maze; choose a point inside it")
    distance = np.abs(places - point)
    last = min(_CANDIDATES, len(places) - 1)
    nearest = np.flatnonzero(distance <= min(np.partition(distance, last)[last], _FARTHEST))
    nearest = nearest[np.argsort(distance[nearest], kind="stable")]
    near = Walls.near(walls, point)
    # Cells on the border itself are fair to ask for, whatever is drawn there.
    if len(nearest) and distance[nearest[0]] < 1e-3:
        return int(nearest[0])
    if near.distance(here)[0] < thickness / 2:
        raise InputError("is on a wall; move it into a corridor")
    targets = places[nearest] + (point - places[nearest]) * 1e-6
    seen = nearest[~near.block(np.full(len(nearest), point), targets)]
    if not len(seen):
        raise InputError("is inside a wall or outside the maze's shape; move it into a corridor")
    return int(seen[0])
