"""The boundary of a piece of art, or of a clearing in it: a rectangle, or any shape with holes and pieces."""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import Any

import numpy as np

from truchet.arrays import Flags, Indices, Points, Reals, as_pairs, box_of, next_in_run, owners
from truchet.geometry.areas import as_area, as_lines, rings_of
from truchet.geometry.box import Box
from truchet.geometry.network import Network
from truchet.geometry.paths import Paths
from truchet.geometry.regions import distance_round, outline_of
from truchet.geometry.scan import covers
from truchet.geometry.segments import Segments

_FIDELITY = 5e-5
"""How far a side may stray from the curve that it stands for, in widths of the shape: a hair on an A0 poster."""
_ON_EDGE = 2e-3


class Outline(ABC):
    """Its rings are straight-sided, and keep the inside on their right."""

    @property
    @abstractmethod
    def area(self) -> Any:
        """As shapely's polygons."""

    @cached_property
    def box(self) -> Box:
        return Box(*self.area.bounds)

    @cached_property
    def rings(self) -> Paths:
        return rings_of(self.area)

    @property
    def landmarks(self) -> Points:
        """A point on each detail that must not be lost, however small."""
        return np.zeros(0, complex)

    @cached_property
    def sides(self) -> Any:
        """As a tree to search."""
        import shapely

        return shapely.STRtree(as_lines(Paths.apart(self.rings.segments), 1))

    def holds(self, points: Points) -> Flags:
        import shapely

        shapely.prepare(self.area)
        return np.asarray(shapely.intersects_xy(self.area, points.real, points.imag))

    def _feet(self, points: Points) -> tuple[Indices, Reals]:
        """The side nearest to each point, and how far along it the nearest place lies, as a share."""
        import shapely

        side = self.sides.nearest(shapely.points(as_pairs(points)))
        near = self.rings.segments[side]
        return side, ((points - near.start) / (near.end - near.start)).real.clip(0, 1)

    def nearest(self, points: Points) -> Points:
        """The place on the boundary nearest to each point."""
        side, share = self._feet(points)
        return self.rings.segments[side].at(share)

    def distance(self, points: Points) -> Reals:
        """To the boundary: positive inside, and negative outside."""
        return np.abs(points - self.nearest(points)) * np.where(self.holds(points), 1, -1)

    def way_round(self, points: Points) -> tuple[Indices, Reals]:
        """For points of the boundary: the ring of each, and how far along it the point lies."""
        side, share = self._feet(points)
        rings = self.rings
        return rings.owner[side], rings.travelled[side] + share * rings.segments.lengths[side]

    def clears(self, points: Points, room: Reals) -> Flags:
        """Which points are inside by at least so much or, for a negative room, outside by it."""
        import shapely

        near = np.zeros(len(points), bool)
        near[self.sides.query(shapely.points(as_pairs(points)), "dwithin", np.abs(room))[0]] = True
        return np.asarray(~near & (self.holds(points) == (room > 0)))

    def meets_aslant(self, points: Points, ways: Points) -> Flags:
        """Which lines, ending at these points and going these ways, may meet the boundary other than squarely."""
        return np.asarray(np.abs(points - self.nearest(points)) < _ON_EDGE)

    def placed(self, scale: complex, shift: complex) -> "Outline":
        import shapely

        return Polygons(shapely.transform(self.area, lambda xy: as_pairs(xy @ [1, 1j] * scale + shift)))

    def grown(self, by: float) -> "Outline":
        return Polygons(self.area.buffer(by, quad_segs=8))


class Polygons(Outline):
    def __init__(self, area: Any) -> None:
        self._area = area

    @property
    def area(self) -> Any:
        return self._area


class Rectangle(Outline):
    """It needs no shapely for what every poster asks of it."""

    def __init__(self, box: Box) -> None:
        self.box = box
        self.rings = Paths.rectangle(box)

    @cached_property
    def area(self) -> Any:
        import shapely

        return shapely.box(*self.box)

    def holds(self, points: Points) -> Flags:
        return self.box.holds(points)

    def way_round(self, points: Points) -> tuple[Indices, Reals]:
        return np.zeros(len(points), np.int64), distance_round(self.box, points)

    def placed(self, scale: complex, shift: complex) -> Outline:
        return super().placed(scale, shift) if scale.imag else Rectangle(self.box.placed(scale.real, shift))

    def grown(self, by: float) -> "Rectangle":
        return Rectangle(self.box.grown(by))

    def meets_aslant(self, points: Points, ways: Points) -> Flags:
        return self.box.touches(points) & (np.abs(ways.real * ways.imag) > 1e-6)


class Curves(Outline):
    """What closed paths fill by the non-zero rule, such as the letters of a word."""

    def __init__(self, paths: Paths) -> None:
        self._paths, self.box = paths, paths.bounds

    @cached_property
    def area(self) -> Any:
        return as_area(self._paths, _FIDELITY * max(self.box.width, self.box.height))

    @property
    def landmarks(self) -> Points:
        return self._paths.starts

    def holds(self, points: Points) -> Flags:
        return covers(self._paths, points)


class Silhouette(Outline):
    """The set pixels of a picture, each 1 wide."""

    _SMOOTHING = 6
    """Rounds of averaging along the edge: enough to melt the steps of pixels, too few to blunt a corner."""
    _STRAY = 0.12
    """In pixels: how far its sides may then be from that edge."""

    def __init__(self, pixels: Flags) -> None:
        rows, columns = box_of(pixels)
        self.pixels = pixels
        self.box = Box(columns.start, rows.start, columns.stop, rows.stop)

    def holds(self, points: Points) -> Flags:
        near = self.box.grown(-0.25).clamp(points)
        return np.asarray(self.box.holds(points) & self.pixels[near.imag.astype(int), near.real.astype(int)])

    @cached_property
    def area(self) -> Any:
        edges = self._edges()
        points = edges.segments.at(0.5)
        following = next_in_run(edges.offsets)
        preceding = np.argsort(following)
        for _ in range(self._SMOOTHING):
            points = (points[preceding] + 2 * points + points[following]) / 4
        smooth = as_area(Paths.polylines(points, owners(edges.counts), closed=True), 1)
        return _simplified(smooth, self._STRAY)

    def _edges(self) -> Paths:
        """The sides of pixels that have the shape on one hand only, joined into rings."""
        padded = np.pad(self.pixels, 1)
        sides = []
        set_after = []
        for after, before, step in (
            (padded[1:, 1:-1], padded[:-1, 1:-1], 1),
            (padded[1:-1, :-1], padded[1:-1, 1:], 1j),
        ):
            y, x = np.nonzero(after != before)
            sides.append(Segments.lines(x + 1j * y, x + 1j * y + step))
            set_after.append(after[y, x])
        right = np.concatenate(set_after)
        return outline_of(Network.on_lattice(sides, 1 + 1j), np.column_stack([right, ~right]).ravel())


def _simplified(area: Any, stray: float) -> Any:
    """Given all the pieces at once, shapely tests each against every other. That is needless if none are near."""
    import shapely

    pieces = shapely.get_parts(area)
    near_pairs = shapely.STRtree(pieces).query(pieces, "dwithin", 2 * stray).shape[1]
    if 1 < len(pieces) == near_pairs:
        return shapely.multipolygons(shapely.simplify(pieces, stray))
    return area.simplify(stray)
