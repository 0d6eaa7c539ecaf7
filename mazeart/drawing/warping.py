"""A placement that also bends: the art goes on the page as usual, and then through a user's function.

All is styled before it is bent, so a line's width follows the local scale. Where the function stretches one way more
than another, that is the smaller of the two, so that no corridor is closed by its own walls.
"""

from dataclasses import replace
from functools import cached_property

import numpy as np

from mazeart.base.errors import InputError
from mazeart.drawing.linework import at_both_ends, divided_taper
from mazeart.drawing.model import Fill, Lettering, Mark, Placement, Raster, Stroke
from truchet.arrays import Points, Reals, as_pairs, offsets_of
from truchet.geometry.bending import Map, bent, bent_paths
from truchet.geometry.box import Box
from truchet.geometry.outline import Curves
from truchet.geometry.paths import Paths
from truchet.records import Record

_SAMPLES = 160
"""Across the art, and down it. The function is examined there, and no arc stands for more than four such steps."""
_STEP = 1e-4
"""In millimetres, for its slopes."""
_NEWTON_ROUNDS = 8
_EVEN = 0.005
"""A line whose scale varies by a smaller share keeps one width."""


class Warp(Record):
    """A function from points to points, in millimetres, and the part of the page on which it must behave."""

    function: Map
    box: Box

    def __call__(self, points: Points) -> Points:
        moved = np.asarray(self.function(points.copy()), complex)
        if moved.shape != points.shape:
            raise InputError("must give one complex number for each point that it is given", "warp")
        if not np.isfinite(moved).all():
            at = points[~np.isfinite(moved)][0]
            raise InputError(f"gives no finite point for {at.real:.1f} + {at.imag:.1f}j; mend it there", "warp")
        return moved

    @cached_property
    def _samples(self) -> Points:
        return self.box.samples(_SAMPLES)

    @property
    def longest(self) -> float:
        return 4 * self.box.longer_side / _SAMPLES

    def _slopes(self, points: Points) -> tuple[Points, Points]:
        """A small step d becomes a·d + b·conj(d). These are a and b."""
        here = self(points)
        across, down = ((self(points + step) - here) / step for step in (_STEP, 1j * _STEP))
        return (across + down) / 2, (across - down) / 2

    def scale(self, points: Points) -> Reals:
        """The least by which it stretches at each point."""
        straight, mirrored = self._slopes(points)
        return np.asarray(np.abs(np.abs(straight) - np.abs(mirrored)))

    @cached_property
    def least_scale(self) -> float:
        return float(self.scale(self._samples).min())

    def points_back(self, points: Points) -> Points:
        """By Newton's method, from the nearest samples."""
        from scipy.spatial import KDTree

        guess: Points = self._samples[KDTree(as_pairs(self(self._samples))).query(as_pairs(points))[1]]
        for _ in range(_NEWTON_ROUNDS):
            straight, mirrored = self._slopes(guess)
            miss = points - self(guess)
            step = (straight.conj() * miss - mirrored * miss.conj()) / (np.abs(straight) ** 2 - np.abs(mirrored) ** 2)
            guess = self.box.grown(self.longest).clamp(guess + step)
        return guess

    def check(self) -> None:
        """It must keep different places apart, or walls would cross."""
        import shapely

        straight, mirrored = self._slopes(self._samples)
        facing = np.abs(straight) - np.abs(mirrored)
        folded = facing * np.sign(np.median(facing)) <= 0
        if folded.any():
            at = self._samples[folded][0]
            raise InputError(f"folds the art over itself near {at.real:.0f} + {at.imag:.0f}j; make it gentler", "warp")
        border = Paths.rectangle(Box.around(self._samples)).divided(np.full(4, _SAMPLES)).segments.start
        if not shapely.LinearRing(as_pairs(self(border))).is_simple:
            raise InputError("lays one part of the art over another; make it gentler", "warp")


class Warped(Placement, kw_only=True):
    warp: Warp
    has_even_lines: bool = False

    def __call__(self, paths: Paths) -> Paths:
        return bent_paths(super().__call__(paths), self.warp, self.warp.longest) if len(paths) else paths

    def points(self, points: Points) -> Points:
        return self.warp(super().points(points))

    def point(self, point: complex) -> complex:
        return complex(self.points(np.array([point]))[0])

    def back(self, point: complex) -> complex:
        return complex(self.points_back(np.array([point]))[0])

    def points_back(self, points: Points) -> Points:
        return super().points_back(self.warp.points_back(points))

    def box(self, box: Box) -> Box:
        return self(Paths.rectangle(box)).bounds

    def local_scale(self, points: Points) -> Reals:
        """At points of the subject, as a multiple of `scale`."""
        return self.warp.scale(super().points(points))

    def with_even_lines(self) -> "Warped":
        return replace(self, has_even_lines=True)

    def mark(self, mark: Mark) -> Mark:
        assert not isinstance(mark, Raster)
        if isinstance(mark, Stroke):
            return self._stroke(mark)
        if isinstance(mark, Lettering):  # A pen cannot write it in its own straight letters.
            return Fill(self(mark.paths), mark.colour, solid=True)
        return replace(mark, paths=self(mark.paths))

    def _stroke(self, stroke: Stroke) -> Stroke:
        flat = stroke.paths.placed(self.scale, self.shift)
        arcs, counts = bent(flat.segments, self.warp, self.warp.longest)
        paths = replace(flat, segments=arcs, offsets=offsets_of(counts)[flat.offsets])
        clip = stroke.clip and Curves(self(stroke.clip.rings))
        placed = replace(stroke, paths=paths, width=stroke.width * self.scale, clip=clip, taper=None)
        if self.has_even_lines and stroke.taper is None:
            return placed
        shares = at_both_ends(flat.segments.divided(counts), self.warp.scale)
        if stroke.taper is not None:
            shares *= divided_taper(stroke.taper, counts)
        most = float(shares.max())
        is_even = shares.min() > (1 - _EVEN) * most
        return replace(placed, width=placed.width * most, taper=None if is_even else shares / most)
