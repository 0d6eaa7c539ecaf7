"""Keeping a route off the ink."""

import numpy as np

from mazeart.maze.clearance import InkedWalls
from mazeart.maze.easing import blurred
from truchet.arrays import Points, Reals, as_pairs
from truchet.geometry.paths import Paths
from truchet.geometry.shaping import rounded

_NEAR = 2
"""Walls farther from a route than this many cells or tiles cannot matter to it."""
_CHORDS = 8
"""To a radian of a curved wall, which keeps them within 0.2% of its radius."""
_CANDIDATES, _ROUNDS = 4, 14


class Surroundings:
    """The walls beside a line. `fineness` is the length in which they, or the line, may change."""

    def __init__(self, walls: InkedWalls, line: Paths, fineness: float) -> None:
        from scipy.spatial import KDTree

        self.fineness = fineness
        walls = walls.divided(np.ceil(walls.segments.lengths).clip(1).astype(np.int64))
        route = KDTree(as_pairs(line.divided(line.segments.lengths).points()[0]))
        walls = walls.only(np.isfinite(route.query(as_pairs(walls.segments.at(0.5)), distance_upper_bound=_NEAR)[0]))
        parts = np.maximum(walls.segments.lengths / fineness, np.abs(walls.segments.sweep) * _CHORDS)
        self._walls = walls.divided(np.ceil(parts).clip(1).astype(np.int64))
        self._tree = KDTree(as_pairs(self._walls.segments.at(0.5)))

    def _nearest(self, points: Points) -> tuple[Reals, Points]:
        """The distance to the nearest ink, and the way from the middle of that wall to each point."""
        segments, reach = self._walls
        if not len(segments):
            return np.full(len(points), np.inf), np.ones(len(points), complex)
        near = self._tree.query(as_pairs(points), list(range(1, min(_CANDIDATES, len(segments)) + 1)))[1]
        start, along = segments.start[near], (segments.end - segments.start)[near] + 1e-12
        share = ((points[:, None] - start) / along).real.clip(0, 1)
        away = points[:, None] - start - share * along
        room = np.abs(away) - reach[near, 0] * (1 - share) - reach[near, 1] * share
        best = np.arange(len(points)), room.argmin(axis=1)
        return room[best], away[best]

    def room(self, points: Points) -> Reals:
        return self._nearest(points)[0]

    def centred(self, line: Paths, needed: float, wanted: float) -> Paths:
        """The line itself if it has the room `needed`. If not, eased off the walls towards the room `wanted`."""
        points = line.divided(line.segments.lengths / self.fineness).points()[0]
        touching = self.room(points) < needed
        if not touching.any():
            return line
        loose = np.minimum(4 * blurred(touching + 0j, 3).real, 1)  # The rest stays where it was.
        for step in np.linspace(0.9, 0.2, _ROUNDS):
            room, away = self._nearest(points)
            # No step is long enough to cross a wall, and they shorten so as to settle between two.
            push = away * np.minimum(np.maximum(wanted - room, 0) / np.maximum(np.abs(away), 1e-9), 0.3) * step
            push[[0, -1]] = 0
            smoothing = (blurred(points, 1) - points) * (blurred(np.abs(push) + 0j, 2).real > 0) * step / 3
            points = points + (blurred(push, 1) + smoothing) * loose
        return rounded(Paths.polyline(points))
