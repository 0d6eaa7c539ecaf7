"""Areas as pen strokes."""

from typing import Any

import numpy as np
import shapely

from mazeart.base.errors import InputError
from mazeart.base.limits import limits
from truchet.arrays import Indices, Reals, next_in_run, owners, run_offsets
from truchet.geometry.areas import as_area, as_lines, rings_of
from truchet.geometry.network import chains_through
from truchet.geometry.paths import Paths
from truchet.geometry.scan import Crossings, crossings
from truchet.geometry.segments import Segments
from truchet.geometry.shaping import stretches

TOLERANCE = 0.02
"""How far a chord may stray from its arc, in millimetres."""
CAPS_AND_JOINS = {"round": ("round", "round"), "butt": ("flat", "round"), "square": ("square", "mitre")}
"""For each of a stroke's caps, the styles in which shapely buffers it."""
_RENEWAL = 1
"""Millimetres. Each renewal may add half the tolerance."""
_MOST_CORNERS = 600_000
"""Of all the rings in one fill: some ten seconds of work."""


def shrunk(area: Any, by: float) -> Any:
    return shapely.simplify(shapely.buffer(shapely.get_parts(area), -by, quad_segs=4), TOLERANCE / 2)


def hatch(outlines: Paths, style: str, spacing: float, degrees: float, inset: float) -> Paths:
    """`inset` keeps the hatch, and the turns that join its lines, off the outline."""
    area = as_area(outlines, TOLERANCE)
    if area.area / spacing > limits().hatch:
        raise InputError(f"would take over {limits().hatch / 1e6:g} km of ink; use a wider spacing", "plot.hatch")
    if style == "concentric":
        return _concentric(area, spacing, max(spacing, inset))
    layers = [(degrees, inset), (degrees + 90, 1.5 * inset)] if style == "cross" else [(degrees, inset)]
    return Paths.concat(_zigzags(rings_of(shrunk(area, depth)), spacing, angle) for angle, depth in layers)


def _concentric(area: Any, spacing: float, depth: float) -> Paths:
    """Shrinking by much is slow, so the outline that is shrunk is renewed as the rings move in."""
    if area.area / spacing * shapely.get_num_coordinates(area) > _MOST_CORNERS * area.length:
        raise InputError(
            'is too fine for concentric rings; use a wider spacing, or hatch_style = "lines"', "plot.hatch"
        )
    rings = []
    while len(ring := rings_of(inner := shrunk(area, depth))):
        rings.append(ring)
        if depth >= _RENEWAL:
            area = inner
            depth = 0
        depth += spacing
    return Paths.concat(rings)


def _zigzags(rings: Paths, spacing: float, degrees: float) -> Paths:
    """Parallel lines joined along the rings: on one side after even lines, on the other after odd ones.

    .   0  o------------o.      Crossings 2k and 2k + 1 are the ends of a hatch line, and so serve as its darts.
    .   1 .o------------o'      A loose end is left only where a ring turns back.
    .   2 'o------------o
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
    points = found.x + 1j * levels[found.line]
    ring = rings.owner[found.segment]
    along, after = _round_the_rings(rings, found, ring)
    # Where the ring leads from an even line to another, the pen turns along it.
    turning = np.flatnonzero((found.line != found.line[after]) & (found.line % 2 == 0))
    partner = np.full(len(points), -1, np.int32)
    partner[turning], partner[after[turning]] = after[turning], turning
    darts, offsets, closed = chains_through(partner)
    # Each turn is found from its even line, and is flipped where the pen comes the other way.
    joined = np.flatnonzero(partner[darts ^ 1] >= 0)
    forward = np.isin(darts[joined] ^ 1, turning)
    source = np.where(forward, darts[joined] ^ 1, partner[darts[joined] ^ 1])
    turns = _between(rings, ring[source], along[source], along[after[source]]).flipped(~forward)
    # Each goes just after the line that it leaves.
    step = np.concatenate([np.arange(len(darts)), joined[turns.owner]])
    sequence = np.argsort(step, kind="stable")
    segments = Segments.concat([Segments.lines(points[darts], points[darts ^ 1]), turns.segments])[sequence]
    strokes = Paths.runs(segments, owners(np.diff(offsets))[step[sequence]])
    return Paths(strokes.segments, strokes.offsets, closed).placed(1 / turn)


def _round_the_rings(rings: Paths, found: Crossings, ring: Indices) -> tuple[Reals, Indices]:
    """How far round its ring each crossing lies, and the crossing that comes next there."""
    lengths = rings.segments.lengths
    measure = np.cumsum(lengths) - lengths
    along = measure[found.segment] - measure[rings.offsets[ring]] + found.t * lengths[found.segment]
    order = np.lexsort((along, ring))
    after = np.empty_like(order)
    after[order] = order[next_in_run(run_offsets(ring[order]))]
    return along, after


def _between(rings: Paths, ring: Indices, begin: Reals, finish: Reals) -> Paths:
    """Stretches of rings, which may pass a ring's own start."""
    twice = rings[np.repeat(np.arange(len(rings)), 2)]
    twice = Paths(twice.segments, twice.offsets[::2], rings.closed)
    return stretches(twice, ring, begin, begin + np.maximum((finish - begin) % rings.lengths[ring], 2e-9))


def around(lines: Paths, reach: Reals) -> Paths:
    """The outline of all that is within reach of each segment. There should be few different reaches, and 0 is none."""
    bands = [
        shapely.buffer(as_lines(lines.subset(reach == each), TOLERANCE), each, quad_segs=4)
        for each in np.unique(reach[reach > 0])
    ]
    return rings_of(shapely.disjoint_subset_union_all(np.concatenate(bands))) if bands else Paths.empty()
