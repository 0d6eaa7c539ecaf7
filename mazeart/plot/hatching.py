"""Areas as pen strokes."""

from typing import Any

import numpy as np
import shapely

from mazeart.errors import InputError
from mazeart.limits import limits
from truchet.arrays import as_pairs, as_points, next_in_run, owners, run_offsets
from truchet.network import chains_through
from truchet.paths import Paths
from truchet.scan import covers, crossings
from truchet.segments import Segments
from truchet.shaping import stretches

TOLERANCE = 0.02
"""How far a chord may stray from its arc, in millimetres."""


def as_lines(paths: Paths) -> Any:
    points, owner = paths.flattened(TOLERANCE).points()
    return shapely.linestrings(as_pairs(np.round(points, 6)), indices=owner)


def as_area(outlines: Paths) -> Any:
    """What the non-zero rule fills, however the outlines touch or overlap."""
    flat = outlines.flattened(TOLERANCE)
    faces = shapely.get_parts(shapely.polygonize([shapely.node(shapely.multilinestrings(as_lines(flat)))]))
    inked = covers(flat, as_points(shapely.get_coordinates(shapely.point_on_surface(faces))))
    return shapely.coverage_union_all(faces[inked])


def rings_of(area: Any) -> Paths:
    points, ring = shapely.get_coordinates(
        shapely.get_rings(shapely.get_parts(shapely.orient_polygons(area))), return_index=True
    )
    rings = Paths.polylines(as_points(points), ring)
    return Paths(rings.segments, rings.offsets, ~rings.closed)


def shrunk(area: Any, by: float) -> Any:
    return shapely.simplify(shapely.buffer(shapely.get_parts(area), -by, quad_segs=4), TOLERANCE / 2)


def hatch(outlines: Paths, style: str, spacing: float, degrees: float, inset: float) -> Paths:
    """`inset` keeps the hatch, and the turns that join its lines, off the outline."""
    area = as_area(outlines)
    if area.area / spacing > limits().hatch:
        raise InputError(f"would take over {limits().hatch / 1e6:g} km of ink; use a wider spacing", "plot.hatch")
    if style == "concentric":
        rings, depth = [], max(spacing, inset)
        while len(ring := rings_of(shrunk(area, depth))):
            rings.append(ring)
            depth += spacing
        return Paths.concat(rings)
    layers = [(degrees, inset), (degrees + 90, 1.5 * inset)] if style == "cross" else [(degrees, inset)]
    return Paths.concat(_zigzags(rings_of(shrunk(area, depth)), spacing, angle) for angle, depth in layers)


def _zigzags(rings: Paths, spacing: float, degrees: float) -> Paths:
    """Parallel lines joined along the rings: on one side after even lines, on the other after odd ones.

    That leaves a loose end only where a ring turns back, so strokes are half as many as such turns.
    """
    if not len(rings):
        return rings
    turn = complex(np.exp(1j * np.radians(degrees)))
    rings = rings.placed(turn)
    box = rings.bounds
    levels = (np.arange(np.floor(box.top / spacing), np.ceil(box.bottom / spacing)) + 0.5) * spacing + 1e-7
    found = crossings(rings.segments, levels)
    if not len(found.x):
        return Paths.empty()
    # Crossings 2k and 2k + 1 are the ends of hatch line k, so they serve as its darts.
    points, lengths, ring = found.x + 1j * levels[found.line], rings.segments.lengths, rings.owner[found.segment]
    measure = np.cumsum(lengths) - lengths
    along = measure[found.segment] - measure[rings.offsets[ring]] + found.t * lengths[found.segment]
    order = np.lexsort((along, ring))
    after = np.empty_like(order)
    after[order] = order[next_in_run(run_offsets(ring[order]))]
    leaves = np.flatnonzero((found.line != found.line[after]) & (found.line % 2 == 0))
    partner = np.full(len(points), -1, np.int32)
    partner[leaves], partner[after[leaves]] = after[leaves], leaves
    darts, offsets, closed = chains_through(partner)
    joined = np.flatnonzero(partner[darts ^ 1] >= 0)
    end = darts[joined] ^ 1
    forward = np.isin(end, leaves)
    source = np.where(forward, end, partner[end])
    twice = rings[np.repeat(np.arange(len(rings)), 2)]
    twice = Paths(twice.segments, twice.offsets[::2], rings.closed)  # So that a turn can pass a ring's own start.
    span = np.maximum((along[after[source]] - along[source]) % rings.lengths[ring[source]], 2e-9)
    turns = stretches(twice, ring[source], along[source], along[source] + span).flipped(~forward)
    step = np.concatenate([np.arange(len(darts)), joined[turns.owner]])
    sequence = np.argsort(step, kind="stable")
    segments = Segments.concat([Segments.lines(points[darts], points[darts ^ 1]), turns.segments])[sequence]
    strokes = Paths.runs(segments, owners(np.diff(offsets))[step[sequence]])
    return Paths(strokes.segments, strokes.offsets, closed).placed(1 / turn)


def around(lines: Paths, distance: float) -> Paths:
    """The outline of all that lies within `distance` of the lines."""
    if not len(lines):
        return lines
    return rings_of(shapely.union_all(shapely.buffer(as_lines(lines), distance, quad_segs=4)))
