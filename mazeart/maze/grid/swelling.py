"""Lines that swell with the tone, as an engraver's do.

The ink at each place takes a share of the room there, which is the distance to the nearest line that must stay bare.
So every way through the maze stays open, however dark the picture.

    ━━━━━━━━━━━━━━━━━━━    wall
         ↕ room
    · · · · · · · · · ·    way
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from mazeart.maze.grid.raster import Raster
from truchet.arrays import Indices, Points, Reals, as_pairs, as_points, offsets_of
from truchet.geometry.network import Network
from truchet.geometry.paths import Paths

_SAMPLES = 3
"""Points of each part of a bare line, by which the room is measured."""
_PALEST, _DARKEST = 0.04, 0.8
"""The share of the room that the ink takes."""
_TONE_CURVE = 1.22
"""Ink looks darker than its share of the paper."""
_EVENING, _LEAST, _MOST = 0.75, 0.75, 1.35
"""Over what distance the ink is compared with the tone, and by how much it may be changed to match."""
_CALMINGS, _RIPPLE = 6, 0.02
_MANY, _THREADS = 5000, 4
"""Fewer points are measured in about the time that threads take to start."""


def _tree(points: Points) -> KDTree:
    return KDTree(as_pairs(points), balanced_tree=False, compact_nodes=False)


class Bare:
    """Lines and points that ink must keep off."""

    def __init__(self, lines: Paths, points: Points) -> None:
        along = [lines.segments.at((step + 1) / _SAMPLES) for step in range(_SAMPLES)]
        self._tree = _tree(np.concatenate([points, *along]))

    def room(self, points: Points, within: float = np.inf) -> Reals:
        threads = 1 if len(points) < _MANY else _THREADS
        return np.asarray(self._tree.query(as_pairs(points), distance_upper_bound=within, workers=threads)[0])

    def nearest(self, points: Points) -> Points:
        return as_points(self._tree.data[self._tree.query(as_pairs(points))[1]])

    def kept_off(self, lines: Network, least: float) -> Points:
        """Their vertices, moved back where an edge would have less room than that."""
        points = lines.vertices.copy()
        lines = lines.only(self.room(lines.segments.at(0.5), 2 * least) < np.hypot(least, lines.segments.lengths / 2))
        for share in (0.5, 0.25, 0.75, 0.0, 1.0):
            places = replace(lines, vertices=points).segments.at(share)
            room, nearest = self._tree.query(as_pairs(places), distance_upper_bound=least)
            tight = np.flatnonzero(room < least)
            away = places[tight] - as_points(self._tree.data[nearest[tight]])
            # No push is as long as the room, so none can cross a line on the other side.
            push = away * np.minimum(least / (room[tight] + 1e-9) - 1, 0.5)
            points[lines.ends[tight, 0]] += push * (share < 1)
            points[lines.ends[tight, 1]] += push * (share > 0)
        return points

    def room_along(self, lines: Paths) -> Reals:
        """At each of their points. A line may come nearer between two of those than at either."""
        points, owner = lines.points()
        room, between = self.room(points), self.room(lines.segments.at(0.5))
        starts = np.flatnonzero(owner[1:] == owner[:-1])
        for corners in (starts, starts + 1):
            room[corners] = np.minimum(room[corners], between)
        return room


class Widths(NamedTuple):
    """Of the ink, at each point of some lines."""

    points: Points
    """In order."""
    widths: Reals
    leaves: float
    """The narrowest gap round a bare line."""

    @classmethod
    def at(cls, points: Points, widths: Reals, room: Reals) -> "Widths":
        """Where lines meet, they all have the greatest of their widths, which blunts the wedge of paper between."""
        distinct, which = np.unique(points, return_inverse=True)
        greatest = np.zeros(len(distinct))
        np.maximum.at(greatest, which, widths)
        # But a cross wall, with less room, must not be made to shut a way.
        np.minimum.at(greatest, which, 2 * room - (2 * room - widths).min())
        return cls(distinct, greatest, float((2 * room - widths).min()))

    @property
    def widest(self) -> float:
        return float(self.widths.max())

    @property
    def usual(self) -> float:
        return float(np.median(self.widths))

    def shares(self, points: Points) -> Reals:
        """Of the greatest."""
        nearest = np.searchsorted(self.points, points).clip(0, len(self.points) - 1)
        if (self.points[nearest] != points).any():
            nearest = _tree(self.points).query(as_pairs(points))[1]
        return np.asarray(self.widths[nearest] / self.widest)


def swollen(lines: Paths, room: Reals, raster: Raster, tones: Reals, gap: float) -> Reals:
    """The width of the ink at each of the lines' points. Twice the room, less the `gap`, is the most."""
    points, owner = lines.points()
    cover = _PALEST + (_DARKEST - _PALEST) * raster.blurred(tones, 0.15) ** _TONE_CURVE
    passing = np.flatnonzero(owner[2:] == owner[:-2]) + 1
    # The room is measured to points, and so ripples, which the ink must not.
    widest = _eased(_eroded(np.maximum(2 * room - gap, 0), passing), passing, 2)
    widths = np.minimum(2 * _eased(room, passing, _CALMINGS) * raster.read(cover, points), widest)
    # Gaps would be pale specks and cross walls dark ones, if the lines beside them did not make up for it.
    lengths = np.insert(lines.segments.lengths, lines.offsets[1:], 0)
    inked = raster.spread(points, widths * (lengths + np.roll(lengths, 1)) / 2)
    wanted, got = (raster.read(raster.blurred(each, _EVENING), points) for each in (cover, inked))
    widths *= _eased((wanted / (got + 1e-9)).clip(_LEAST, _MOST), passing, _CALMINGS)
    tips = _free_ends(lines, points)
    widths[tips] *= (0.25 + 1.3 * raster.read(tones, points[tips])).clip(0, 1)
    return _eased(np.minimum(widths, widest), passing, 1)


def _eased(values: Reals, passing: Indices, rounds: int) -> Reals:
    """Blurred along the lines, whose ends are the points that are not `passing`."""
    values = values.copy()
    for _ in range(rounds):
        values[passing] = (values[passing - 1] + 2 * values[passing] + values[passing + 1]) / 4
    return values


def _eroded(values: Reals, passing: Indices) -> Reals:
    """With its ripples cut down to their troughs. A real dip, as beside a gap, does not spread."""
    values = values.copy()
    troughs = np.minimum(values[passing - 1], values[passing + 1])
    values[passing] = troughs.clip(values[passing] - _RIPPLE, values[passing])
    return values


def _free_ends(lines: Paths, points: Points) -> Indices:
    bounds = offsets_of(lines.counts + 1)
    ends = np.append(bounds[:-1], bounds[1:] - 1)
    _, which, meeting = np.unique(points, return_inverse=True, return_counts=True)
    return np.asarray(ends[meeting[which[ends]] == 1])
