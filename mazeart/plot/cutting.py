"""The outlines of all that is inked, for a laser, a router or a blade."""

from collections.abc import Iterable
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
import shapely

from mazeart.base.colours import Colour
from mazeart.drawing.model import Fill, Mark, Stroke
from mazeart.plot.hatching import CAPS_AND_JOINS
from mazeart.plot.inking import is_bare
from mazeart.plot.ordering import ordered
from truchet.arrays import Indices, as_pairs, owners, ranges
from truchet.geometry.areas import as_area, as_lines, polygons_in, rings_of
from truchet.geometry.box import Box
from truchet.geometry.fitting import fitted
from truchet.geometry.paths import Paths
from truchet.geometry.shaping import joints, straightened, stretches

_TOLERANCE = 0.01
"""Millimetres: a tenth of the finest kerf."""
_SLIVER = 4 * _TOLERANCE
"""A hole, a gap or a piece narrower than this comes of following one curve by two sets of chords."""
_SQUARELY = np.cos(np.radians(10))
"""A thickness is measured square to both sides, so that the tip of a wedge is not taken for a neck."""
_CORNERS_AT_ONCE = 10_000
"""Each is compared with some dozens of sides, and this bounds the memory that takes."""
_FEWEST_TABS, _BETWEEN_TABS = 2, 100
"""A piece would twist off one tab, and a long wall sags between two that are more millimetres apart."""


class Cut(NamedTuple):
    outlines: Paths
    """Each comes before any that surrounds it."""
    pieces: int
    thinnest_mm: float | None
    tabs: int = 0


def inked_pieces(marks: Iterable[Mark], paper: Colour, page: Box) -> Any:
    """An array of polygons. Marks in the paper's colour rub out what lies under them."""
    area = shapely.Polygon()
    drawn = (mark for mark in marks if isinstance(mark, Fill | Stroke))
    for erases, run in groupby(drawn, lambda mark: is_bare(mark.colour, paper)):
        shapes = np.concatenate([_covered(mark) for mark in run])
        area = area.difference(merged(shapes)) if erases else merged(np.append(shapes, shapely.get_parts(area)))
    if not page.holds(np.reshape(area.bounds, (2, 2)) @ [1, 1j]).all():
        area = area.intersection(shapely.box(*page))
    if shapely.get_num_geometries(area) > 1:  # What looks joined must not fall apart.
        area = merged(_grown(shapely.get_parts(area), _SLIVER / 2, join="mitre"))
        area = shapely.buffer(shapely.get_parts(area), -_SLIVER / 2, join_style="mitre")
    return _without_slivers(area)


def cut(pieces: Any, kerf: float) -> Cut:
    thinnest = thinnest_of(pieces)
    if kerf:
        pieces = _without_slivers(merged(_grown(pieces, kerf / 2)))
    rings = outlines_of(pieces)
    depths = _depths(pieces)
    return Cut(Paths.concat(ordered(rings[depths == each]) for each in np.unique(depths)[::-1]), len(pieces), thinnest)


def outlines_of(pieces: Any, kerf: float = 0) -> Paths:
    return fitted(rings_of(_grown(pieces, kerf / 2) if kerf else pieces), 2.5 * _TOLERANCE)


def thinnest_of(pieces: Any) -> float | None:
    return _thinnest(rings_of(shapely.simplify(pieces, _TOLERANCE, preserve_topology=False)))


def merged(shapes: Any) -> Any:
    """Only those that meet are merged, as one union of thousands of loose pieces takes far more than their share."""
    return shapely.disjoint_subset_union_all(shapes)


def with_tabs(rings: Paths, width: float) -> Paths:
    """With gaps evenly round each, in the same order. They leave most of even the smallest outline to be cut."""
    counts = np.maximum(np.ceil(rings.lengths / _BETWEEN_TABS), _FEWEST_TABS).astype(np.int64)
    ring = owners(counts)
    pitch = (rings.lengths / counts)[ring]
    gap = np.minimum(width, pitch / 3)
    begin = ranges(0, counts) * pitch
    return stretches(rings, ring, begin + gap, begin + pitch)


def _grown(shapes: Any, by: float, cap: str = "round", join: str = "round") -> Any:
    # Enough chords that none strays too far, and that they turn by less than a corner does.
    chords = max(4, int(np.ceil(np.pi / 4 * np.sqrt(by / _TOLERANCE / 2))))
    return shapely.buffer(shapes, by, quad_segs=chords, cap_style=cap, join_style=join)


def _covered(mark: Fill | Stroke) -> Any:
    """An array of shapes, which may overlap."""
    if isinstance(mark, Fill):
        return shapely.get_parts(as_area(mark.paths, _TOLERANCE))
    if mark.taper is None:
        shapes = _grown(as_lines(straightened(mark.paths), _TOLERANCE), mark.width / 2, *CAPS_AND_JOINS[mark.cap])
    else:
        # An outline may lap over itself, and what it goes round twice is still ink.
        points, ring = mark.tapered().flattened(_TOLERANCE).points()
        outlines = shapely.polygons(shapely.linearrings(as_pairs(points), indices=ring))
        shapes = shapely.make_valid(outlines, method="structure", keep_collapsed=False)
    if mark.clip:
        clip = mark.clip.area
        shapely.prepare(clip)
        astride = ~shapely.contains(clip, shapes)
        shapes[astride] = shapely.intersection(shapes[astride], clip)
    return polygons_in(shapely.get_parts(shapes))


def _without_slivers(area: Any) -> Any:
    rings, owner = shapely.get_rings(polygons_in(area), return_index=True)
    wide = 2 * shapely.area(shapely.polygons(rings)) > _SLIVER / 2 * shapely.length(rings)
    shell = np.searchsorted(owner, owner)
    wide &= wide[shell]
    if not wide.any():
        return []
    return shapely.polygons(rings[wide], indices=np.unique(owner[wide], return_inverse=True)[1])


def _depths(pieces: Any) -> Any:
    """For each ring, how many others lie round it."""
    shells = shapely.get_exterior_ring(pieces)
    holed = shapely.polygons(shells[shapely.get_num_interior_rings(pieces) > 0])
    inner = shapely.STRtree(shapely.get_point(shells, 0)).query(holed, "contains_properly")[1]
    owner = shapely.get_rings(pieces, return_index=True)[1]
    is_hole = np.append(False, owner[1:] == owner[:-1])
    return 2 * np.bincount(inner, minlength=len(pieces))[owner] + is_hole


def _thinnest(rings: Paths) -> float | None:
    """The shortest way through the material, from a corner to a side that faces it."""
    rings = rings.subset(rings.segments.lengths > 1e-9)
    parts = rings.segments
    following, turn = joints(rings)
    way = (parts.end - parts.start) / parts.lengths
    # Each corner looks into the material along its bisector, within a fan whose cosine is `spread`.
    inward = 1j * way * np.exp(0.5j * turn)
    spread = np.cos(np.abs(turn) / 2 + np.arccos(_SQUARELY))
    sides = shapely.STRtree(shapely.linestrings(np.stack([as_pairs(parts.start), as_pairs(parts.end)], axis=1)))

    def shortest_from(corners: Indices, reach: float) -> float:
        low, high = (as_pairs(parts.end[corners] + sign * reach * (1 + 1j)).T for sign in (-1, 1))
        found, side = sides.query(shapely.box(*low, *high))
        corner = corners[found]
        along = ((parts.end[corner] - parts.start[side]) / way[side]).real.clip(0, parts.lengths[side])
        across = parts.start[side] + along * way[side] - parts.end[corner]
        width = np.abs(across)
        in_the_fan = (across / inward[corner]).real >= spread[corner] * width
        faces_back = (across / way[side]).imag <= -width / 2
        is_apart = (side != corner) & (side != following[corner])
        return float(width[in_the_fan & faces_back & is_apart].min(initial=np.inf))

    # The search begins just past the mean thickness, and widens until something lies within it.
    reach = min(2.2 * float(rings.areas.sum() / parts.lengths.sum()), 1.0)
    while reach < 4 * max(rings.bounds.width, rings.bounds.height):
        batches = np.array_split(np.arange(len(parts)), len(parts) // _CORNERS_AT_ONCE + 1)
        thinnest = min(shortest_from(batch, reach) for batch in batches)
        if thinnest <= reach:
            return round(thinnest, 2)
        reach *= 2
    return None
