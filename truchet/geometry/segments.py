"""Lines and circular arcs, many at a time.

A point is a complex number x + iy with y down, so positive angles turn clockwise on the page and
multiplying a direction by i gives its right-hand side. A segment's sweep is the angle through
which it turns, in radians: 0 for a line, and less than a full turn.
"""

from collections.abc import Iterable

import numpy as np

from truchet.arrays import Flags, Indices, Points, Reals, owners, ranges
from truchet.records import Record

STRAIGHT = 1e-6
"""Smaller sweeps count as lines, whose centres would be too far away to compute with."""


class Segments(Record):
    start: Points
    end: Points
    sweep: Reals

    @classmethod
    def of(cls, *items: tuple[complex, complex] | tuple[complex, complex, float]) -> "Segments":
        """From (start, end) for a line and (start, end, sweep) for an arc."""
        table = np.array([(*item, 0)[:3] for item in items], complex).reshape(-1, 3)
        return cls(table[:, 0], table[:, 1], table[:, 2].real)

    @classmethod
    def lines(cls, start: Points, end: Points) -> "Segments":
        return cls(start, end, np.zeros(len(start)))

    @classmethod
    def concat(cls, parts: Iterable["Segments"]) -> "Segments":
        filled = [part for part in parts if len(part)] or [cls.of()]
        if len(filled) == 1:
            return filled[0]
        return cls(
            np.concatenate([part.start for part in filled]),
            np.concatenate([part.end for part in filled]),
            np.concatenate([part.sweep for part in filled]),
        )

    def __len__(self) -> int:
        return len(self.sweep)

    def __getitem__(self, which: Indices | Flags | slice) -> "Segments":
        return Segments(self.start[which], self.end[which], self.sweep[which])

    @property
    def curved(self) -> Flags:
        return np.abs(self.sweep) > STRAIGHT

    @property
    def lengths(self) -> Reals:
        chords: Reals = np.abs(self.end - self.start)
        return chords / np.sinc(self.sweep / (2 * np.pi)) if self.sweep.any() else chords

    @property
    def radii(self) -> Reals:
        """Zero for lines."""
        if not self.sweep.any():
            return np.zeros(len(self))
        return np.abs(self.end - self.start) / np.where(self.curved, 2 * np.abs(np.sin(self.sweep / 2)), np.inf)

    @property
    def centres(self) -> Points:
        """The midpoint for lines."""
        reach = 1 / np.where(self.curved, 2 * np.tan(self.sweep / 2), np.inf)
        return (self.start + self.end) / 2 + 1j * (self.end - self.start) * reach

    def heading(self, t: Reals | float) -> Reals:
        """The direction of travel a share `t` of the way along, as an angle."""
        return np.angle(self.end - self.start) + (t - 0.5) * self.sweep

    def at(self, t: Reals | float) -> Points:
        """The point a share `t` of the way along. The ends are exact."""
        chord = self.end - self.start
        if self.sweep.any():
            turns = self.sweep / (2 * np.pi)
            chord *= np.sinc(t * turns) / np.sinc(turns) * np.exp(0.5j * (t - 1) * self.sweep)
        return np.where(t == 1, self.end, self.start + chord * t)

    def part(self, begin: Reals | float, finish: Reals | float) -> "Segments":
        return Segments(self.at(begin), self.at(finish), self.sweep * (finish - begin))

    def divided(self, counts: Indices) -> "Segments":
        """Each segment as so many equal parts."""
        if (counts == 1).all():
            return self
        parent = owners(counts)
        step = ranges(0, counts)
        whole = self[parent]
        begin, finish = step / counts[parent], (step + 1) / counts[parent]
        starts = whole.at(begin)
        ends = np.where(finish == 1, whole.end, np.roll(starts, -1))
        return Segments(starts, ends, whole.sweep * (finish - begin))

    def split(self, which: Indices, t: Reals) -> tuple["Segments", Indices]:
        """Segments cut at the given places, and the segment that each piece came from."""
        _, parent, begin, finish = pieces_between(len(self), which, t)
        real = finish > begin
        return self[parent[real]].part(begin[real], finish[real]), parent[real]

    def shares_at(self, points: Points) -> Reals:
        """How far along each its own point lies, which is on its line or its circle."""
        centres = self.centres
        turned = np.angle((points - centres) * (self.at(0.5) - centres).conj())
        round_arc = 0.5 + turned / np.where(self.curved, self.sweep, 1)
        return np.where(self.curved, round_arc, ((points - self.start) / (self.end - self.start)).real)

    def flipped(self, where: Flags | bool = True) -> "Segments":
        """With the chosen segments running the other way."""
        return Segments(
            np.where(where, self.end, self.start),
            np.where(where, self.start, self.end),
            np.where(where, -self.sweep, self.sweep),
        )

    def placed(self, scale: complex | Reals | Points = 1, shift: complex | Points = 0) -> "Segments":
        """Scaled about the origin, which a complex scale also turns, and then shifted."""
        return Segments(self.start * scale + shift, self.end * scale + shift, self.sweep)

    def mirrored(self) -> "Segments":
        """With y negated."""
        return Segments(self.start.conj(), self.end.conj(), -self.sweep)

    def y_ranges(self) -> tuple[Reals, Reals]:
        """The least and the greatest y that each segment reaches."""
        low = np.minimum(self.start.imag, self.end.imag)
        high = np.maximum(self.start.imag, self.end.imag)
        curved = np.flatnonzero(self.curved)
        arcs = self[curved]
        heading = arcs.heading(0.5)
        middle = arcs.centres.imag
        radius = arcs.radii
        # An arc is level where it heads due east or west.
        for level, side, limit in ((0, -1, low), (np.pi, 1, high)):
            off = wrapped(heading - level - np.pi * (arcs.sweep < 0))
            reached = np.abs(off) < np.abs(arcs.sweep) / 2
            limit[curved[reached]] = (middle + side * radius)[reached]
        return low, high


def finishes(parent: Indices, begin: Reals) -> Reals:
    """For pieces of segments, in order: the share of its parent at which each ends."""
    return np.where(np.diff(parent, append=-1) == 0, np.roll(begin, -1), 1.0)


def pieces_between(count: int, which: Indices, t: Reals) -> tuple[Indices, Indices, Reals, Reals]:
    """Of so many segments, cut at those places. For each piece: what it begins at, its parent, and its two shares.

    The segments' own starts are numbered first, and then the cuts.
    """
    parent = np.append(np.arange(count), which)
    begin = np.append(np.zeros(count), t)
    order = np.lexsort((begin, parent))
    parent, begin = parent[order], begin[order]
    return order, parent, begin, finishes(parent, begin)


def wrapped(angle: Reals) -> Reals:
    """Angles brought into [-π, π)."""
    return (angle + np.pi) % (2 * np.pi) - np.pi
