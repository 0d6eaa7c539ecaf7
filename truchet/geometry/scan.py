"""Where level lines cross segments: the one tool behind nesting, insideness, hatching and clipping."""

from typing import NamedTuple

import numpy as np

from truchet.arrays import Flags, Indices, Points, Reals, next_in_run, owners, ranges
from truchet.geometry.box import Box
from truchet.geometry.paths import Paths
from truchet.geometry.segments import Segments, finishes, wrapped


class Crossings(NamedTuple):
    """Sorted by line, and along each line from left to right."""

    line: Indices
    x: Reals
    segment: Indices
    t: Reals
    downward: Flags


def _monotone(segments: Segments) -> tuple[Segments, Indices, Reals]:
    """Pieces that only rise or only fall, with the parent of each and where in it they begin."""
    sign = np.sign(segments.sweep)
    first_level = (-sign * segments.heading(0)) % np.pi
    t = (first_level[:, None] + np.array([0, np.pi])) / np.maximum(np.abs(segments.sweep), 1e-300)[:, None]
    inside = (t > 1e-9) & (t < 1 - 1e-9) & segments.curved[:, None]
    cuts = np.column_stack([np.zeros(len(segments)), np.where(inside, t, np.nan)])
    parent, column = np.nonzero(~np.isnan(cuts))
    begin = cuts[parent, column]
    finish = finishes(parent, begin)
    return segments[parent].part(begin, finish), parent, begin


def crossings(segments: Segments, levels: Reals) -> Crossings:
    """Every meeting with the lines y = `levels`, which are sorted.

    A line through a vertex counts as passing just below it, so closed paths are crossed evenly.
    """
    pieces, parent, begin = _monotone(segments)
    first = np.searchsorted(levels, np.minimum(pieces.start.imag, pieces.end.imag))
    counts = np.searchsorted(levels, np.maximum(pieces.start.imag, pieces.end.imag)) - first
    line = ranges(first, counts)
    index = owners(counts)
    hit, y, parent = pieces[index], levels[line], parent[index]
    downward = hit.end.imag > hit.start.imag
    t = (y - hit.start.imag) / (hit.end.imag - hit.start.imag)
    share = np.ones(len(t))
    curved = np.flatnonzero(hit.curved)
    arcs = hit[curved]
    cosine = (arcs.centres.imag - y[curved]) / arcs.radii * np.sign(arcs.sweep)
    heading = np.arccos(np.clip(cosine, -1, 1)) * np.where(downward[curved], 1, -1)
    t[curved] = np.clip(0.5 + wrapped(heading - arcs.heading(0.5)) / arcs.sweep, 0, 1)
    share[curved] = arcs.sweep / segments.sweep[parent[curved]]
    x = hit.at(t).real
    order = np.lexsort((x, line))
    return Crossings(line[order], x[order], parent[order], (begin[index] + t * share)[order], downward[order])


def covers(outlines: Paths, points: Points) -> Flags:
    """Which points closed paths enclose, by the non-zero rule."""
    levels, line = np.unique(points.imag, return_inverse=True)
    found = crossings(outlines.segments, levels)
    winding = np.append(0, np.cumsum(np.where(found.downward, -1, 1)))
    # Complex numbers sort by their real part first, here the line.
    inside: Flags = winding[np.searchsorted(found.line + 1j * found.x, line + 1j * points.real)] != 0
    return inside


def bridged(segments: Segments, owner: Indices) -> Paths:
    """Closed paths from what is left of outlines, with a line across each gap."""
    following = next_in_run(Paths.runs(segments, owner).offsets)
    gap = np.flatnonzero(np.abs(segments.start[following] - segments.end) > 1e-9)
    bridges = Segments.lines(segments.end[gap], segments.start[following[gap]])
    source = np.concatenate([np.arange(len(segments)), gap])
    order = np.argsort(source, kind="stable")
    return Paths.runs(Segments.concat([segments, bridges])[order], owner[source[order]], closed=True)


def clipped(paths: Paths, normal: complex, limit: float, *, filled: bool) -> Paths:
    """What lies at most `limit` along the unit vector `normal`. Filled paths close along the cut."""
    turned = paths.segments.placed(1j / normal)
    low, high = turned.y_ranges()
    near = np.flatnonzero((low <= limit) & (high >= limit))
    found = crossings(turned[near], np.array([limit]))
    pieces, parent = paths.segments.split(near[found.segment], found.t)
    keep = (pieces.at(0.5) / normal).real <= limit + 1e-9
    if filled:
        return bridged(pieces[keep], paths.owner[parent[keep]])
    return Paths(pieces, np.searchsorted(parent, paths.offsets), paths.closed).subset(keep)


def within_box(lines: Paths, box: Box) -> Paths:
    for normal, limit in ((1, box.right), (1j, box.bottom), (-1, -box.left), (-1j, -box.top)):
        if len(lines) and ((lines.bounds.corners / normal).real > limit + 1e-9).any():
            lines = clipped(lines, complex(normal), limit, filled=False)
    return lines
