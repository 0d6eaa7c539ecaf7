"""Values at the pixels of a box, and the rounding that makes them the same on every machine.

Sums, products, quotients and square roots of real arrays are exact by IEEE 754. Filters, sines and complex
products are not: their last bits vary with the processor. So each such result is `settled` before it is used.
"""

from typing import NamedTuple

import numpy as np
from scipy import ndimage

from truchet.arrays import Indices, Points, Reals, as_pairs, as_points
from truchet.geometry.box import Box
from truchet.geometry.outline import Outline

PIXEL = 0.25
"""In cells: two to the narrowest corridor."""
_STEPS = 2.0**16
_OFF_CENTRE = 0.51370123
"""Keeps simple fractions, which flat pictures are full of, away from where rounding changes its mind."""
_ASIDE = (7 + 11j) / _STEPS
"""Keeps the middles of pixels off the straight sides of shapes."""
_WIDEST_BLUR = 2.5
"""In pixels. A wider one is done on a smaller copy, so that its time does not grow with its width."""


def settled(values: Reals) -> Reals:
    """Without their last bits."""
    steps = np.asarray(values * _STEPS)
    steps += _OFF_CENTRE
    np.floor(steps, out=steps)
    steps /= _STEPS
    return steps


def settled_points(points: Points) -> Points:
    return as_points(settled(as_pairs(points))).reshape(points.shape)


def halved(values: Reals) -> Reals:
    """The mean of each two by two pixels."""
    rows, columns = values.shape
    even = np.pad(values, ((0, rows % 2), (0, columns % 2)), "edge")
    return np.asarray((even[::2, ::2] + even[1::2, ::2] + even[::2, 1::2] + even[1::2, 1::2]) / 4)


def _doubled_down(values: Reals, rows: int) -> Reals:
    padded = np.pad(values, ((1, 1), (0, 0)), "edge")
    doubled = np.empty((2 * len(values), values.shape[1]))
    doubled[::2] = 0.75 * values + 0.25 * padded[:-2]
    doubled[1::2] = 0.75 * values + 0.25 * padded[2:]
    return doubled[:rows]


def blurred(values: Reals, sigma: float) -> Reals:
    if sigma <= _WIDEST_BLUR:
        return np.asarray(ndimage.gaussian_filter(values, sigma, mode="nearest", truncate=3))
    rows, columns = values.shape
    small = blurred(halved(values), sigma / 2)
    return _doubled_down(_doubled_down(small.T, columns).T, rows)


class Raster(NamedTuple):
    origin: complex
    pixel: float
    shape: tuple[int, int]

    @classmethod
    def over(cls, box: Box, pixel: float = PIXEL) -> "Raster":
        rows, columns = (max(2, int(side / pixel + 0.999)) for side in (box.height, box.width))
        corner = box.centre - complex(columns, rows) * pixel / 2
        return cls(complex(settled_points(np.array(corner))) + _ASIDE, pixel, (rows, columns))

    @property
    def box(self) -> Box:
        rows, columns = self.shape
        return Box(0, 0, columns * self.pixel, rows * self.pixel).placed(1, self.origin)

    @property
    def points(self) -> Points:
        """The middle of each pixel."""
        down, across = (np.arange(side) + 0.5 for side in self.shape)
        return np.asarray(self.origin + across * self.pixel + 1j * (down[:, None] * self.pixel))

    def blurred(self, values: Reals, length: float) -> Reals:
        return blurred(values, length / self.pixel)

    def slope(self, values: Reals) -> Points:
        down, across = np.gradient(values, self.pixel)
        return np.asarray(across + 1j * down)

    def depth(self, outline: Outline, *, framed: bool = True) -> Reals:
        """How far inside each pixel is; negative outside. Unless it is `framed`, the raster's border is no edge."""
        inside = outline.holds(self.points.ravel()).reshape(self.shape)
        if framed and inside.all():
            down, across = (np.minimum(np.arange(side), np.arange(side)[::-1]) + 0.5 for side in self.shape)
            return np.asarray(np.minimum(down[:, None], across) * self.pixel)
        inside = np.pad(inside, 1, "constant" if framed else "edge")
        inward, outward = (ndimage.distance_transform_edt(each) - 0.5 for each in (inside, ~inside))
        return settled(np.where(inside, inward, -outward)[1:-1, 1:-1] * self.pixel)

    def spread(self, points: Points, amounts: Reals) -> Reals:
        """How much there is to a unit of area in each pixel."""
        rows, columns = self.shape
        pixel = np.ravel_multi_index(self.pixels_at(points), self.shape)
        return np.asarray(np.bincount(pixel, amounts, rows * columns).reshape(self.shape) / self.pixel**2)

    def pixels_at(self, points: Points) -> tuple[Indices, Indices]:
        """The row and the column of each."""
        own = (points - self.origin) / self.pixel
        return own.imag.astype(int).clip(0, self.shape[0] - 1), own.real.astype(int).clip(0, self.shape[1] - 1)

    def read(self, values: Reals, points: Points) -> Reals:
        own = (points - self.origin) / self.pixel
        return np.asarray(ndimage.map_coordinates(values, [own.imag - 0.5, own.real - 0.5], order=1, mode="nearest"))
