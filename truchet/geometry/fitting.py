"""Arcs and long lines through the points of polylines."""

import numpy as np

from truchet.arrays import Flags, Indices, Reals, owners, ranges
from truchet.geometry.paths import Paths
from truchet.geometry.segments import Segments
from truchet.geometry.shaping import joints, with_runs_merged

_CORNER = 0.6
"""Radians. Chords of one arc turn by less."""
_UNEVEN = 4
"""A line so many times as long as its neighbour is no chord of the same arc."""
_LONG = 50
"""In tolerances. Shorter lines may be as uneven as they like."""
_WIDEST_SWEEP = 3.3
"""Beyond a half circle, an arc's centre is ill defined by its ends."""


def fitted(lines: Paths, tolerance: float) -> Paths:
    """Douglas and Peucker's halving, with an arc in place of their line.

    >>> ring = Paths.circles(np.array([0j]), 5).flattened(0.005)
    >>> fitted(ring, 0.01).segments.radii.round(6).tolist()
    [5.0, 5.0]
    """
    parts = lines.segments
    begins = _after_corners(lines, tolerance)
    sweeps = np.zeros(len(parts))
    # Each stretch that is still to be fitted is the segments from `low` up to `high`.
    low = np.flatnonzero(begins)
    high = np.append(low[1:], len(parts))
    while (several := high - low > 1).any():
        low, high = low[several], high[several]
        middle = (low + high) // 2
        first, through, last = parts.start[low], parts.start[middle], parts.end[high - 1]
        sweep = 2 * np.angle((last - through) * (through - first).conj())
        sweep[np.abs(sweep * (last - first)) < 4 * tolerance] = 0
        worst = _straying(parts[ranges(low, high - low)], Segments(first, last, sweep), owners(high - low))
        fits = (worst <= tolerance) & (np.abs(sweep) < _WIDEST_SWEEP) & (np.abs(last - first) > tolerance)
        sweeps[low[fits]] = sweep[fits]
        begins[middle[~fits]] = True
        low, high = np.append(low[~fits], middle[~fits]), np.append(middle[~fits], high[~fits])
    return with_runs_merged(lines, begins, sweeps)


def _after_corners(lines: Paths, tolerance: float) -> Flags:
    """The segments at which an arc must begin."""
    following, turn = joints(lines)
    lengths = lines.segments.lengths
    ratio = lengths / lengths[following].clip(1e-12)
    is_long = np.maximum(lengths, lengths[following]) > _LONG * tolerance
    is_uneven = (ratio > _UNEVEN) | (ratio < 1 / _UNEVEN)
    ends_at_corner = (np.abs(turn) > _CORNER) | (is_long & is_uneven)
    begins = np.append(True, ends_at_corner[:-1])
    begins[lines.offsets[:-1]] = True
    return begins


def _straying(parts: Segments, arcs: Segments, arc: Indices) -> Reals:
    """For each arc, how far from it the start or the middle of any of its parts lies."""
    chord = (arcs.end - arcs.start)[arc]
    length = np.abs(chord).clip(1e-12)
    half = arcs.sweep[arc] / 2
    worst = np.zeros(len(arcs))
    for points in (parts.start, (parts.start + parts.end) / 2):
        local = (points - arcs.start[arc]) * chord.conj() / length - length / 2
        # The circle's equation, scaled so that it is the distance from the arc, and holds for a line.
        away = np.sin(half) * (np.abs(local) ** 2 - length**2 / 4) / length - np.cos(half) * local.imag
        np.maximum.at(worst, arc, np.abs(away))
    return worst
