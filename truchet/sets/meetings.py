"""Where the curves of one motif cross each other."""

from itertools import combinations

import numpy as np

from truchet.arrays import Points, as_pairs, as_points
from truchet.geometry.network import FINE
from truchet.geometry.scan import crossings
from truchet.geometry.segments import Segments


def _meetings(one: Segments, other: Segments) -> Points:
    """Where two single curves cross or touch, taken as whole lines and circles."""
    if not one.curved[0] or not other.curved[0]:
        straight, crossed = (other, one) if one.curved[0] else (one, other)
        origin, direction = straight.start[0], (straight.end - straight.start)[0]
    else:
        # Two circles meet on their radical line.
        crossed = other
        apart = (other.centres - one.centres)[0]
        if abs(apart) < 1e-9:
            return np.zeros(0, complex)
        origin = one.centres[0] + apart * (0.5 + (one.radii[0] ** 2 - other.radii[0] ** 2) / (2 * abs(apart) ** 2))
        direction = 1j * apart
    direction /= abs(direction)
    level = crossed.placed(1 / direction, -origin / direction)
    if level.curved[0] and abs(abs(level.centres[0].imag) - level.radii[0]) < 1e-7:
        return np.asarray(origin + direction * level.centres.real)
    return np.asarray(origin + direction * crossings(level, np.zeros(1)).x)


def split_at_meetings(curves: Segments) -> Segments:
    """With a vertex, on the lattice, at each crossing."""
    cuts: set[tuple[int, float]] = set()
    for pair in combinations(range(len(curves)), 2):
        one, other = (curves[index : index + 1] for index in pair)
        points = _meetings(one, other)
        shares = np.array([one.shares_at(points), other.shares_at(points)])
        for both in shares.T[(np.abs(shares - 0.5) < 0.5 - 1e-4).all(0)]:
            cuts.update(zip(pair, np.round(both, 9).tolist(), strict=True))
    which, t = np.array(sorted(cuts)).reshape(-1, 2).T
    pieces = curves.split(which.astype(np.int64), t)[0]
    start, end = (as_points(np.rint(as_pairs(p) / FINE + 1e-4) * FINE) for p in (pieces.start, pieces.end))
    # A curve's own ends must stay where its neighbour's arrive.
    start = np.where(np.isin(pieces.start, curves.start), pieces.start, start)
    end = np.where(np.isin(pieces.end, curves.end), pieces.end, end)
    return Segments(start, end, pieces.sweep)[start != end]
