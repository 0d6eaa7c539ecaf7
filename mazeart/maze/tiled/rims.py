"""What becomes of a tiling's curves where they meet its edge."""

from functools import partial

import numpy as np

from truchet.arrays import Flags
from truchet.geometry.areas import as_lines
from truchet.geometry.box import Box
from truchet.geometry.cutting import Cut
from truchet.geometry.network import FINE, Network
from truchet.geometry.outline import Outline, Polygons
from truchet.geometry.paths import Paths
from truchet.geometry.regions import distance_round
from truchet.geometry.segments import Segments, wrapped
from truchet.geometry.shaping import biarcs, rounded

CAP_ROOM = 0.5
"""How far beyond the tiles a single line may go to turn back."""
_GRAZE = 0.62
"""How near a wall may come to the outline without meeting it, as a share of the usual gap."""
_FULLEST = 1.6 * np.pi
"""An arc that sweeps farther is a balloon, and no cap."""
_CRUMB = 2.5
"""In gaps: a scrap of curve that is shorter is left out."""
_OVERSHOOT = 1.05
"""Of the way to the outline: how far a curve is carried on, so that it surely crosses."""
_HAIR = 0.01
_STEEP = 0.55
"""The sine of the shallowest angle at which a wall may run on to the outline; others turn to meet it squarely."""


def caps(strands: Paths, box: Box) -> Segments:
    """Arcs outside the box that close each stretch of corridor along it, so that the strands become one."""
    strands = strands[~strands.closed]
    first, last = strands.segments[strands.offsets[:-1]], strands.segments[strands.offsets[1:] - 1]
    # Ink lies on a strand's right, so the corridor runs anticlockwise along the border from where one leaves.
    places = np.append(distance_round(box, last.end), distance_round(box, first.start))
    order = np.argsort(-places, kind="stable")
    following = np.empty_like(order)
    following[order] = np.roll(order, -1)
    first = first[following[: len(last)] - len(last)]
    arcs, second = biarcs(last.end, last.heading(1), first.start, first.heading(0))
    owner = np.append(np.arange(len(last)), np.flatnonzero(second))
    sound = np.abs(arcs.sweep) < _FULLEST
    for share in np.linspace(0.1, 0.9, 5):
        station = arcs.at(share)
        sound &= box.grown(CAP_ROOM).holds(station) & ~box.holds(station)
    stray = np.unique(owner[~sound])
    detours = map(partial(_round_the_box, box), last.end[stray].tolist(), first.start[stray].tolist())
    return Segments.concat([arcs[~np.isin(owner, stray)], *detours])


def _round_the_box(box: Box, start: complex, end: complex) -> Segments:
    """Anticlockwise between two points of the border, a little way outside it, where no plain arc will do."""
    ends = np.array([start, end])
    lap = 2 * (box.width + box.height)
    beside = box.grown(CAP_ROOM / 2)
    inward = box.grown(-FINE).clamp(ends) - ends
    out = beside.clamp(ends - inward / FINE)
    back, *corners = (distance_round(box, ends[:1]) - distance_round(box, np.append(end, box.corners))) % lap
    passed = np.argsort(corners)[: int(np.sum(np.less(corners, back)))]
    return rounded(Paths.polyline(np.array([start, out[0], *beside.corners[passed], out[1], end]))).segments


def without_crumbs(curves: Network, outline: Outline, shortest: float) -> Network:
    """The curves inside an outline, less the scraps that it leaves along its edge."""
    inner = Cut.of(curves, outline).inner
    chains = inner.strands()
    loose = inner.degrees[inner.origins] == 1
    cut_off: Flags = loose & (inner.origins >= len(curves.vertices))
    tips = np.column_stack([chains.firsts, chains.lasts ^ 1])
    crumb = (inner.paths(chains).lengths < shortest) & cut_off[tips].any(axis=1) & loose[tips].all(axis=1)
    return inner.only(np.sort(chains.only(~crumb).order >> 1))


def _with_grazes(within: Outline, curves: Network, limit: Outline) -> Outline:
    """Grown to hold each curve that leaves it only briefly, without reaching the limit."""
    import shapely

    beyond = Cut.of(curves, Polygons(limit.area.difference(within.area))).inner
    trips = beyond.paths(beyond.strands())
    back = within.grown(_HAIR).holds(trips.starts) & within.grown(_HAIR).holds(trips.ends)
    hulls = shapely.convex_hull(as_lines(trips[back], _HAIR / 4))
    return Polygons(shapely.union_all([within.area, *shapely.buffer(hulls, _HAIR)]))


def squared_off(curves: Network, outline: Outline, gap: float) -> Network:
    """Curves that keep `gap` from an outline, except to cross it: they leave no sliver and no hairline beside it."""
    import shapely

    within = outline.grown(-gap)
    if within.area.is_empty:
        return curves.only(slice(0))
    kept = without_crumbs(curves, _with_grazes(within, curves, outline.grown(-_GRAZE * gap)), _CRUMB * gap)
    darts = np.flatnonzero((kept.origins >= len(curves.vertices)) & (kept.degrees[kept.origins] == 1))
    tips = kept.vertices[kept.origins[darts]]
    onward = -np.exp(1j * kept.headings()[darts])
    squarely = outline.nearest(tips) - tips
    # An arc from the curve's own heading bends round to meet the outline, where it is steep enough to do so.
    sweep = 2 * wrapped(np.angle(squarely) - np.angle(onward))
    sweep = np.where(np.cos(sweep / 2) > _STEEP, sweep / 2, 0)
    # Two that make for the same corner would cross, so the second stops where it is.
    lines = as_lines(Paths.apart(Segments(tips, tips + _OVERSHOOT * squarely, sweep)), _HAIR)
    one, other = shapely.STRtree(lines).query(lines, "dwithin", gap / 3)
    # So does one that makes for the tip of a notch, which it could miss by a hair.
    past = tips + 1.1 * squarely
    blunt = np.abs(outline.nearest(past) - past) > 0.099 * np.abs(squarely)
    free = np.setdiff1d(np.flatnonzero(blunt), other[one < other])
    darts = darts[free]
    tips = tips[free]
    squarely = squarely[free]
    sweep = sweep[free]
    beyond = len(kept.vertices) + np.arange(len(darts))
    ends = np.vstack([kept.ends, np.column_stack([kept.origins[darts], beyond])]).astype(np.int32)
    return Network(np.append(kept.vertices, tips + _OVERSHOOT * squarely), ends, np.append(kept.sweep, sweep))
