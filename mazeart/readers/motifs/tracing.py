"""From the lines of drawings to curves that join from tile to tile.

Hands and editors miss by a little. So ends that nearly meet are made to, and those near the rim are moved to places
that all the motifs share. The move is spread along the line, which is then fitted with arcs.
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np
import shapely

from mazeart.readers.motifs.page import area_of
from truchet.arrays import Flags, Indices, Points, as_pairs, as_points, run_offsets
from truchet.geometry.areas import line_strings
from truchet.geometry.fitting import fitted
from truchet.geometry.forest import components
from truchet.geometry.paths import Paths
from truchet.polygons import Polygon

NEAR = 0.015
"""As a share of a side: ends so near to the rim, or along it to each other, are meant to be there."""
_TOUCHING = 0.008
_SIMPLE, _SIMPLEST = 0.004, 12
"""A place so near to a fraction with no larger a denominator is meant to be that fraction."""
FIDELITY = 5e-4
_ALONG_THE_RIM = 0.05
"""A straight piece so long, with both ends at one side, outlines the tile. The chords of a curve are shorter."""


def as_paths(lines: Any) -> Paths:
    """Of shapely's lines, among which there may be points."""
    parts = shapely.get_parts(shapely.get_parts(lines))
    points, owner = shapely.get_coordinates(parts[shapely.length(parts) > 0], return_index=True)
    return Paths.polylines(as_points(points), owner)


def _as_lines(paths: Paths) -> Any:
    return line_strings(*paths.points())


def inside(lines: Any, polygon: Polygon) -> Any:
    """An array of the lines within a tile, less what only outlines it."""
    whole = as_paths(lines)
    parts = whole.segments
    at_start, at_end = (np.abs(polygon.depths(ends)) < NEAR * polygon.side for ends in (parts.start, parts.end))
    outlining = (at_start & at_end).any(axis=1) & (parts.lengths > _ALONG_THE_RIM)
    # One at a time, or shapely would cut them where they cross.
    return _as_lines(as_paths(shapely.intersection(_as_lines(whole.subset(~outlining)), area_of(polygon))))


def _at_rim(points: Points, polygon: Polygon) -> Flags:
    return polygon.on_rim(points, NEAR * polygon.side)


def reaching(lines: Any, polygon: Polygon) -> Flags:
    """Which lines end at the rim, or touch one that does. The rest are ornament."""
    if not len(lines):
        return np.zeros(0, bool)
    paths = as_paths(lines)
    leaves = (_at_rim(paths.starts, polygon) | _at_rim(paths.ends, polygon)) & (paths.starts != paths.ends)
    group = components(len(lines), shapely.STRtree(lines).query(lines, "dwithin", _TOUCHING).T)[1]
    return np.isin(group, group[leaves])


def _with_ends_at(paths: Paths, starts: Points, ends: Points) -> Paths:
    points, owner = paths.points()
    offsets = run_offsets(owner)
    travelled = np.cumsum(np.abs(np.diff(points, prepend=points[:1])))
    share = (travelled - travelled[offsets[:-1]][owner]) / paths.lengths[owner]
    moved = points + (starts - paths.starts)[owner] * (1 - share) + (ends - paths.ends)[owner] * share
    moved[offsets[:-1]] = starts
    moved[offsets[1:] - 1] = ends
    return Paths.polylines(moved, owner)


def noded(lines: Any, polygon: Polygon) -> Paths:
    """Each stretch once, from one crossing or end to the next."""
    if not len(lines):
        return Paths.empty()
    paths = as_paths(lines)
    tips = np.append(paths.starts, paths.ends)
    spots = shapely.points(as_pairs(tips))
    group = components(len(tips), shapely.STRtree(spots).query(spots, "dwithin", _TOUCHING).T)[1]
    shared = tips[np.unique(group, return_index=True)[1]][group]
    met = _with_ends_at(paths, *np.split(np.where(_at_rim(tips, polygon), tips, shared), 2))
    stretches = as_paths(shapely.line_merge(shapely.union_all(_as_lines(met), grid_size=1e-6)))
    # Lines that cross just inside the rim were meant to meet on it.
    stubs = _at_rim(stretches.starts, polygon) & _at_rim(stretches.ends, polygon)
    return stretches[~stubs | (stretches.lengths > 2 * NEAR * polygon.side)]


def shared_ports(drawings: Sequence[Paths], polygon: Polygon) -> Indices:
    """The places along a side, in divisions, round which the ends of all the drawings gather."""
    tips = np.concatenate([np.append(each.starts, each.ends) for each in drawings])
    shares = polygon.places(tips[_at_rim(tips, polygon)])[1]
    shares = np.sort(np.minimum(shares, 1 - shares))
    steps = [0]
    clusters = np.split(shares, np.flatnonzero(np.diff(shares) > NEAR) + 1)
    for cluster in filter(len, clusters):
        middle = float(np.median(cluster))
        simple = Fraction(middle).limit_denominator(_SIMPLEST)
        leeway = NEAR if simple.denominator <= 2 else _SIMPLE
        steps.append(round((simple if abs(simple - middle) < leeway else middle) * polygon.divisions))
    return np.unique([*steps, *(polygon.divisions - step for step in steps)])


def as_arcs(lines: Paths, polygon: Polygon, ports: Indices | None = None) -> Paths:
    """With each end at the rim on the nearest of the ports, or else on the nearest division."""
    if not len(lines):
        return lines
    tips = np.append(lines.starts, lines.ends)
    if ports is None:
        steps = polygon.steps(tips)
    else:
        side, share = polygon.places(tips)
        steps = side * polygon.divisions + ports[np.abs(share[:, None] * polygon.divisions - ports).argmin(axis=1)]
    snapped = np.where(_at_rim(tips, polygon), polygon.at_steps(steps), tips)
    return fitted(_with_ends_at(lines, *np.split(snapped, 2)), FIDELITY)
