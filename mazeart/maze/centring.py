"""Keeping a route off the ink."""

import numpy as np

from mazeart.maze.clearance import InkedWalls
from mazeart.maze.easing import blurred, spaced_by_room, towards
from truchet.arrays import Points, Reals, as_pairs
from truchet.geometry.paths import Paths
from truchet.geometry.shaping import rounded

_NEAR = 2
"""Walls farther from a route than this many cells or tiles cannot matter to it."""
_CHORDS = 8
"""To a radian of a curved wall, which keeps them within 0.2% of its radius."""
_CANDIDATES, _ROUNDS = 4, 14
_ROOM_KEPT = 0.88
_PULLS = (4, 4, 4, 3, 2, 1, 1)
"""Over how many points each pull evens the line out. The last are gentle, so that it settles."""


class Surroundings:
    """Walls, or just those `beside` a line. `fineness` is the length in which they, or the line, may change."""

    def __init__(self, walls: InkedWalls, fineness: float, beside: Paths | None = None) -> None:
        from scipy.spatial import KDTree

        self.fineness = fineness
        walls = walls.divided(np.ceil(walls.segments.lengths).clip(1).astype(np.int64))
        if beside is not None:
            route = KDTree(as_pairs(beside.divided(beside.segments.lengths).points()[0]))
            away = route.query(as_pairs(walls.segments.at(0.5)), distance_upper_bound=_NEAR)[0]
            walls = walls.only(np.isfinite(away))
        parts = np.maximum(walls.segments.lengths / fineness, np.abs(walls.segments.sweep) * _CHORDS)
        self._walls = walls.divided(np.ceil(parts).clip(1).astype(np.int64))
        self._tree = KDTree(as_pairs(self._walls.segments.at(0.5)))

    @classmethod
    def of_lines(cls, lines: Paths, fineness: float) -> "Surroundings":
        """Walls with no ink."""
        return cls(InkedWalls(lines.segments, np.zeros((len(lines.segments), 2))), fineness)

    def nearest(self, points: Points) -> tuple[Reals, Points]:
        """The distance to the nearest ink, and the way from the middle of that wall to each point."""
        segments, reach = self._walls
        if not len(segments):
            return np.full(len(points), np.inf), np.ones(len(points), complex)
        near = self._tree.query(as_pairs(points), list(range(1, min(_CANDIDATES, len(segments)) + 1)))[1]
        start = segments.start[near]
        along = (segments.end - segments.start)[near] + 1e-12
        share = ((points[:, None] - start) / along).real.clip(0, 1)
        away = points[:, None] - start - share * along
        room = np.abs(away) - reach[near, 0] * (1 - share) - reach[near, 1] * share
        best = np.arange(len(points)), room.argmin(axis=1)
        return room[best], away[best]

    def room(self, points: Points) -> Reals:
        return self.nearest(points)[0]

    def centred(self, line: Paths, needed: float, wanted: float) -> Paths:
        """The line itself if it has the room `needed`. If not, eased off the walls towards the room `wanted`."""
        points = line.divided(line.segments.lengths / self.fineness).points()[0]
        touching = self.room(points) < needed
        if not touching.any():
            return line
        loose = np.minimum(4 * blurred(touching + 0j, 3).real, 1)  # The rest stays where it was.
        for step in np.linspace(0.9, 0.2, _ROUNDS):
            room, away = self.nearest(points)
            # No step is long enough to cross a wall, and they shorten so as to settle between two.
            push = away * np.minimum(np.maximum(wanted - room, 0) / np.maximum(np.abs(away), 1e-9), 0.3) * step
            push[[0, -1]] = 0
            smoothing = (blurred(points, 1) - points) * (blurred(np.abs(push) + 0j, 2).real > 0) * step / 3
            points = points + (blurred(push, 1) + smoothing) * loose
        return rounded(Paths.polyline(points))

    def calmed(self, line: Paths, needed: float) -> Paths:
        """The line drawn taut, so that it loses its kinks and detours, but keeps most of the room that it had."""
        points = spaced_by_room(line, self.room, self.fineness / 2, 1, self.fineness)
        had = self.room(points).clip(0, _NEAR)
        kept = np.maximum(_ROOM_KEPT * had, np.minimum(had, needed))
        kept = np.minimum(kept, blurred(kept + 0j, 4).real)
        for sigma in _PULLS:
            room, away = self.nearest(points)
            pull = blurred(points, sigma) - points
            # Half the way to the nearest wall cannot cross it.
            pulled = points + pull * np.minimum(1, np.abs(away) / 2 / np.abs(pull).clip(1e-9))
            left, away = self.nearest(pulled)
            push = away * ((kept - left) / np.abs(away).clip(1e-9)).clip(0, 0.3)
            push[[0, -1]] = 0
            settled = pulled + blurred(push, 1)
            is_safe = self.room(settled) >= np.minimum(room, _ROOM_KEPT * kept)
            points = towards(points, settled, np.where(is_safe, np.inf, 0), 9)
        return Paths.polyline(points)
