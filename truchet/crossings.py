"""Places where one line goes under another, and the gaps that show it."""

from typing import NamedTuple

import numpy as np

from truchet.arrays import Indices, Points, Reals, as_pairs, owners
from truchet.geometry.network import Network
from truchet.geometry.paths import Paths
from truchet.geometry.shaping import stretches, with_gaps
from truchet.tiling import TilingError

_STEP = 0.25
"""Lines are searched for crossings in pieces so long, in tiles or cells."""
_NEAREST = 3
"""Crossings that are tried for each piece."""
_SQUARELY = 0.02
"""The cosine below which two lines count as square to each other."""
_SHALLOWEST = 0.3
"""The sine of the slant below which a gap grows no longer."""


class Crossings(NamedTuple):
    points: Points
    lower: Points
    upper: Points
    """The directions of the two lines."""

    @classmethod
    def alternating(cls, curves: Network) -> "Crossings":
        """Curves keep their ink on the right, so each runs out of one crossing and under the next."""
        degrees = curves.degrees
        ways = np.exp(1j * curves.headings())
        if (degrees > 4).any():
            raise TilingError("motifs", "three curves meet at one point, so none can be over by turns; move one")
        lower, upper = np.zeros((2, len(degrees)), complex)
        upper[curves.ends[:, 0]] = ways[::2]
        lower[curves.ends[:, 1]] = ways[1::2]
        return cls(curves.vertices[degrees == 4], lower[degrees == 4], upper[degrees == 4])

    @property
    def aslant(self) -> "Crossings":
        """Those where a square end cannot lie flush against the upper line."""
        return Crossings(*(each[np.abs((self.lower / self.upper).real) > _SQUARELY] for each in self))

    def dipped(self, paths: Paths, clear: float, half_width: float = 0) -> Paths:
        """With a gap where they go under, so that their ink keeps `clear` of the middle of the upper line.

        With `half_width` negative, their square ends are tucked under it instead.
        """
        return with_gaps(paths, *self._stretches(paths, clear, half_width))

    def bridging(self, paths: Paths, clear: float, half_width: float) -> Paths:
        """Just the stretches of open paths that go over."""
        path, middle, length = self._replace(lower=self.upper, upper=self.lower)._stretches(paths, clear, half_width)
        begin = (middle - length / 2).clip(0)
        finish = np.minimum(middle + length / 2, paths.lengths[path])
        return stretches(paths, path, begin, finish)

    def _stretches(self, paths: Paths, clear: float, half_width: float) -> tuple[Indices, Reals, Reals]:
        """Each time a path goes under: which it is, how far along it, and for how long."""
        from scipy.spatial import KDTree

        if not (len(paths) and len(self.points)):
            return np.zeros(0, np.int64), np.zeros(0), np.zeros(0)
        counts = np.ceil(paths.segments.lengths / _STEP).clip(1).astype(np.int64)
        parts = paths.segments.divided(counts)
        tree = KDTree(as_pairs(self.points))
        middles = as_pairs((parts.start + parts.end) / 2)
        near = tree.query(middles, list(range(1, _NEAREST + 1)), distance_upper_bound=clear + _STEP)[1]
        part, rank = np.nonzero(near < len(self.points))
        point, lower, upper = (each[near[part, rank]] for each in self)
        # As seen from the crossing, with the upper line for the real axis.
        before, after = (np.round((ends[part] - point) / upper, 9) for ends in (parts.start, parts.end))
        way = after - before
        share = -before.imag / np.where(way.imag == 0, 1, way.imag)
        along_lower = np.abs((way * upper / lower).imag) < np.abs(way.imag)
        hit = ((before.imag > 0) != (after.imag > 0)) & along_lower & (np.abs(before + share * way) <= clear)
        part = part[hit]
        slant = (lower / upper)[hit]
        lengths = parts.lengths
        path = paths.owner[owners(counts)][part]
        begins = np.cumsum(paths.lengths) - paths.lengths
        middle: Reals = np.cumsum(lengths)[part] - (1 - share[hit]) * lengths[part] - begins[path]
        gap = 2 * (clear + half_width * np.abs(slant.real)) / np.abs(slant.imag).clip(_SHALLOWEST)
        return path, middle, gap
