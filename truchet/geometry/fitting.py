"""Arcs and long lines through the points of polylines."""

import numpy as np

from truchet.arrays import owners, ranges
from truchet.geometry.paths import Paths
from truchet.geometry.segments import Segments
from truchet.geometry.shaping import joints

_CORNER = 0.6
"""Radians. Chords of one arc turn by less."""
_UNEVEN = 4
"""A line so many times as long as its neighbour is no chord of the same arc."""
_WIDEST_SWEEP = 3.3
"""Beyond a half circle, an arc's centre is ill defined by its ends."""


def fitted(lines: Paths, tolerance: float) -> Paths:
    """Douglas and Peucker's halving, with an arc in place of their line.

    >>> ring = Paths.circles(np.array([0j]), 5).flattened(0.005)
    >>> fitted(ring, 0.01).segments.radii.round(6).tolist()
    [5.0, 5.0]
    """
    parts, (following, turn) = lines.segments, joints(lines)
    ratio = parts.lengths / parts.lengths[following].clip(1e-12)
    long = np.maximum(parts.lengths, parts.lengths[following]) > 50 * tolerance
    begins = np.append(True, ((np.abs(turn) > _CORNER) | (long & ((ratio > _UNEVEN) | (ratio < 1 / _UNEVEN))))[:-1])
    begins[lines.offsets[:-1]] = True
    low = np.flatnonzero(begins)
    high, sweeps = np.append(low[1:], len(parts)), np.zeros(len(parts))
    while (several := high - low > 1).any():
        low, high = low[several], high[several]
        middle = (low + high) // 2
        first, through, last = parts.start[low], parts.start[middle], parts.end[high - 1]
        sweep = 2 * np.angle((last - through) * (through - first).conj())
        sweep[np.abs(sweep * (last - first)) < 4 * tolerance] = 0
        span, each = owners(high - low), ranges(low, high - low)
        chord = (last - first)[span]
        length = np.abs(chord).clip(1e-12)
        worst = np.zeros(len(low))
        for points in (parts.start[each], (parts.start[each] + parts.end[each]) / 2):
            local, half = (points - first[span]) * chord.conj() / length - length / 2, sweep[span] / 2
            # The circle's equation, scaled so that it is the distance from the arc, and holds for a line.
            away = np.sin(half) * (np.abs(local) ** 2 - length**2 / 4) / length - np.cos(half) * local.imag
            np.maximum.at(worst, span, np.abs(away))
        fits = (worst <= tolerance) & (np.abs(sweep) < _WIDEST_SWEEP) & (np.abs(last - first) > tolerance)
        sweeps[low[fits]], begins[middle[~fits]] = sweep[fits], True
        low, high = np.append(low[~fits], middle[~fits]), np.append(middle[~fits], high[~fits])
    kept = np.flatnonzero(begins)
    arcs = Segments(parts.start[kept], parts.end[np.append(kept[1:], len(parts)) - 1], sweeps[kept])
    return Paths(arcs, np.searchsorted(kept, lines.offsets), lines.closed)
