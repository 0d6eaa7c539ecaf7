"""Many paths of lines and true arcs. Conventions are those of `truchet.geometry.segments`."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from truchet.arrays import Flags, Indices, Points, Reals, next_in_run, offsets_of, owners, ranges, run_offsets
from truchet.geometry.box import Box
from truchet.geometry.segments import Segments
from truchet.records import Record


class Paths(Record):
    """Path i is `segments[offsets[i]:offsets[i + 1]]`, and is never empty.

    A closed path ends where it began. Outlines keep their area on the right, so they run
    clockwise, holes run the other way, and the non-zero rule fills them.
    """

    segments: Segments
    offsets: Indices
    closed: Flags
    filled: bool | None = None
    """Whether they stand for areas or for lines. If it is not said, for areas when all are closed."""

    @classmethod
    def runs(cls, segments: Segments, owner: Indices, closed: bool = False) -> "Paths":
        """One path for each run of segments with the same owner."""
        offsets = run_offsets(owner)
        return cls(segments, offsets, np.full(len(offsets) - 1, closed))

    @classmethod
    def apart(cls, segments: Segments) -> "Paths":
        """One path for each segment."""
        return cls(segments, np.arange(len(segments) + 1), np.zeros(len(segments), bool))

    @classmethod
    def single(cls, segments: Segments, closed: bool = False) -> "Paths":
        return cls.runs(segments, np.zeros(len(segments), np.int8), closed)

    @classmethod
    def empty(cls) -> "Paths":
        return cls.apart(Segments.of())

    @classmethod
    def polylines(cls, points: Points, owner: Indices, closed: bool = False) -> "Paths":
        """Lines through each run of points with the same owner. Closed ones gain their last side."""
        if closed:
            return cls.runs(Segments.lines(points, points[next_in_run(run_offsets(owner))]), owner, True)
        linked = owner[1:] == owner[:-1]
        return cls.runs(Segments.lines(points[:-1][linked], points[1:][linked]), owner[1:][linked])

    @classmethod
    def polyline(cls, points: Points, closed: bool = False) -> "Paths":
        return cls.polylines(points, np.zeros(len(points), np.int8), closed)

    @classmethod
    def rectangle(cls, box: Box) -> "Paths":
        return cls.polyline(box.corners, closed=True)

    @classmethod
    def circles(cls, centres: Points, radius: float) -> "Paths":
        spokes = radius * np.array([1, 1j, -1, -1j])
        start, end = ((centres[:, None] + turned).ravel() for turned in (spokes, spokes * 1j))
        return cls.runs(Segments(start, end, np.full(len(start), np.pi / 2)), np.arange(len(start)) // 4, True)

    @classmethod
    def concat(cls, parts: Iterable["Paths"]) -> "Paths":
        filled = [part for part in parts if len(part)] or [cls.empty()]
        return cls(
            Segments.concat(part.segments for part in filled),
            offsets_of(np.concatenate([part.counts for part in filled])),
            np.concatenate([part.closed for part in filled]),
        )

    def __len__(self) -> int:
        return len(self.closed)

    def __getitem__(self, which: Indices | Flags | slice) -> "Paths":
        if isinstance(which, slice) and which.step is None:
            low, high, _ = which.indices(len(self))
            offsets = self.offsets[low : max(low, high) + 1]
            return Paths(self.segments[offsets[0] : offsets[-1]], offsets - offsets[0], self.closed[which], self.filled)
        counts = self.counts[which]
        segments = self.segments[ranges(self.offsets[:-1][which], counts)]
        return Paths(segments, offsets_of(counts), self.closed[which], self.filled)

    @property
    def counts(self) -> Indices:
        return np.diff(self.offsets)

    @property
    def owner(self) -> Indices:
        """The path of each segment."""
        return owners(self.counts)

    @property
    def starts(self) -> Points:
        return self.segments.start[self.offsets[:-1]]

    @property
    def ends(self) -> Points:
        return self.segments.end[self.offsets[1:] - 1]

    @property
    def lengths(self) -> Reals:
        return self.sums(self.segments.lengths)

    @property
    def travelled(self) -> Reals:
        """How far along its path each segment starts."""
        lengths = self.segments.lengths
        before = np.cumsum(lengths) - lengths
        return np.asarray(before - before[self.offsets[self.owner]])

    @property
    def areas(self) -> Reals:
        """Of closed paths: positive when clockwise."""
        parts = self.segments
        caps = parts.radii**2 * (parts.sweep - np.sin(parts.sweep))
        return self.sums((parts.start.conj() * parts.end).imag + caps) / 2

    @property
    def bounds(self) -> Box:
        top, bottom = self.segments.y_ranges()
        left, right = self.segments.placed(1j).y_ranges()
        return Box(float(left.min()), float(top.min()), float(right.max()), float(bottom.max()))

    def sums(self, values: Reals) -> Reals:
        """A value for each segment, added up along each path."""
        return np.add.reduceat(values, self.offsets[:-1]) if len(self) else np.zeros(0)

    def placed(self, scale: complex = 1, shift: complex = 0) -> "Paths":
        """Scaled about the origin, which a complex scale also turns, and then shifted."""
        return replace(self, segments=self.segments.placed(scale, shift))

    def mirrored(self) -> "Paths":
        """With y negated."""
        return replace(self, segments=self.segments.mirrored())

    def flipped(self, where: Flags | bool = True) -> "Paths":
        """With the chosen paths running the other way."""
        owner = self.owner
        index = np.arange(len(self.segments))
        back = np.broadcast_to(where, len(self))[owner]
        opposite = (self.offsets[:-1] + self.offsets[1:] - 1)[owner] - index
        return replace(self, segments=self.segments[np.where(back, opposite, index)].flipped(back))

    def divided(self, parts: Reals | Indices) -> "Paths":
        """Each segment in at least so many equal parts."""
        counts = np.maximum(np.ceil(parts - 1e-9), 1).astype(np.int64)
        return replace(self, segments=self.segments.divided(counts), offsets=offsets_of(counts)[self.offsets])

    def flattened(self, tolerance: float) -> "Paths":
        """With arcs replaced by chords that stray from them by at most `tolerance`."""
        fine = self.divided(np.abs(self.segments.sweep) * np.sqrt(self.segments.radii / (8 * tolerance)))
        return replace(fine, segments=Segments.lines(fine.segments.start, fine.segments.end))

    def points(self) -> tuple[Points, Indices]:
        """The corners of every path, both ends included, and the path of each."""
        return np.insert(self.segments.start, self.offsets[1:], self.ends), owners(self.counts + 1)

    def subset(self, keep: Flags) -> "Paths":
        """Just the kept segments: paths break where one is missing."""
        index = np.flatnonzero(keep)
        owner = np.searchsorted(self.offsets, index, "right") - 1
        offsets = run_offsets(index - np.arange(len(index)) + owner)
        source = owner[offsets[:-1]]
        whole = np.diff(offsets) == self.offsets[source + 1] - self.offsets[source]
        return Paths(self.segments[index], offsets, self.closed[source] & whole)

    def to_shapely(self, tolerance: float = 0.01) -> Any:
        """A MultiLineString or, for areas, polygons with their holes: a MultiPolygon unless some share a side."""
        from truchet.geometry.areas import as_geometry  # It needs shapely, and is built on this class.

        if not tolerance > 0:
            raise ValueError("tolerance must be above 0")
        return as_geometry(self, tolerance, filled=bool(self.closed.all()) if self.filled is None else self.filled)
