"""Sites, in lines along the middles of the stripes. Each is to be a cell.

A walk steps along a stripe and is drawn back to its middle after each step. It stops where it would crowd a site
that is already there, as in Jobard and Lefer's streamlines (1997).
"""

from collections.abc import Iterator
from functools import partial
from math import sqrt
from struct import Struct
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from mazeart.maze.grid.flow.field import Field
from mazeart.maze.grid.raster import settled_points
from truchet.arrays import Flags, Indices, Points, Reals
from truchet.chance import uniform

_STEP = 1.05
"""From site to site, in spacings."""
_CROWDED, _VACANT, _GAP = 0.62, 0.8, 1.0
"""In spacings from other sites: where a line stops, where one may start, and where a site is missing."""
_SHARPEST = 0.5
"""The cosine of the sharpest bend."""
_MOST_DRIFT = 0.3
"""In spacings: how far to one side a step may be drawn."""
_FROM_OUTLINE = 0.37
"""Nearer than this, a site would have no room for its corridor."""
_SMOOTHINGS = 10
_BUCKET = 5
"""In pixels: the side of the squares by which sites are found."""
_BATCH, _SQUARE = 1500, 3
"""So many starts are sifted at a time, by one site from each square of so many pixels."""
_FACTS = Struct("5d")
"""Of a pixel: the middle of its stripe, its normal and its spacing. They lie together, to be fetched in one go."""
_TRIED = 0.3
"""Of the pixels on a stripe of spacing 1, the share at which a line is tried. Its other pixels would find the same."""


class Lines(NamedTuple):
    sites: Points
    line: Indices
    """The line of each site. Those of one line are in order."""

    @property
    def passing(self) -> Indices:
        """The sites that are not the end of a line."""
        return np.flatnonzero(self.line[2:] == self.line[:-2]) + 1


class _Walker:
    """Its lengths are in pixels. Each step hangs on the last, so this is plain Python, with as few calls as can be."""

    def __init__(self, field: Field, to_middle: Points, allowed: Flags) -> None:
        self._rows, self._columns = field.raster.shape
        pixel = field.raster.pixel
        middle_x = np.arange(self._columns) + 0.5 + to_middle.real / pixel
        middle_y = np.arange(self._rows)[:, None] + 0.5 + to_middle.imag / pixel
        facts = np.dstack([middle_x, middle_y, field.normal.real, field.normal.imag, field.breadth / pixel])
        self._facts = facts.reshape(-1, 5)
        self._facts_from = partial(_FACTS.unpack_from, self._facts.data)
        self._allowed = allowed.ravel().data
        # Spare buckets take the rows and columns beyond the edges, of which negative ones count from the end.
        spare = 2 * int(_GAP * self._facts[:, 4].max()) // _BUCKET + 4
        self._stride = self._columns // _BUCKET + spare
        count = self._stride * (self._rows // _BUCKET + spare)
        self._buckets: list[list[tuple[float, float]]] = [[] for _ in range(count)]

    def _claim(self, x: float, y: float, room: float) -> bool:
        """Puts a site there, unless another is within that room."""
        buckets, stride, least = self._buckets, self._stride, room * room
        left = int(x - room) // _BUCKET
        right = int(x + room) // _BUCKET + 1
        row = int(y - room) // _BUCKET * stride
        last_row = int(y + room) // _BUCKET * stride
        while row <= last_row:
            for column in range(left, right):
                for other_x, other_y in buckets[row + column]:
                    if (other_x - x) * (other_x - x) + (other_y - y) * (other_y - y) < least:
                        return False
            row += stride
        buckets[int(y) // _BUCKET * stride + int(x) // _BUCKET].append((x, y))
        return True

    def _onward(self, x: float, y: float, way_x: float, way_y: float, pixel: int) -> list[complex]:
        rows, columns, allowed, facts_from = self._rows, self._columns, self._allowed, self._facts_from
        _, _, normal_x, normal_y, next_spacing = facts_from(pixel * _FACTS.size)
        sites: list[complex] = []
        while True:
            spacing = next_spacing
            next_x, next_y = x, y
            for _ in (0, 1):
                ahead = normal_x * way_y - normal_y * way_x
                stride = _STEP * spacing / (2 if ahead > 0 else -2)
                next_x -= normal_y * stride
                next_y += normal_x * stride
                if -_SHARPEST < ahead < _SHARPEST or not (0 <= next_x < columns and 0 <= next_y < rows):
                    return sites
                pixel = int(next_y) * columns + int(next_x)
                middle_x, middle_y, normal_x, normal_y, next_spacing = facts_from(pixel * _FACTS.size)
                drift = (middle_x - next_x) * normal_x + (middle_y - next_y) * normal_y
                if abs(drift) > _MOST_DRIFT * spacing or not allowed[pixel]:
                    return sites
                next_x += drift * normal_x
                next_y += drift * normal_y
            if not (self._allows(next_x, next_y) and self._claim(next_x, next_y, _CROWDED * spacing)):
                return sites
            length = sqrt((next_x - x) * (next_x - x) + (next_y - y) * (next_y - y))
            way_x = (next_x - x) / length
            way_y = (next_y - y) / length
            x, y = next_x, next_y
            sites.append(complex(x, y))

    def _allows(self, x: float, y: float) -> bool:
        return 0 <= x < self._columns and 0 <= y < self._rows and bool(self._allowed[int(y) * self._columns + int(x)])

    def lone_site(self, pixel: int) -> list[complex]:
        """Empty if there is no room for one."""
        row, column = divmod(pixel, self._columns)
        x, y = column + 0.5, row + 0.5
        *_, spacing = self._facts_from(pixel * _FACTS.size)
        return [complex(x, y)] if self._claim(x, y, _GAP * spacing) else []

    def _line_from(self, pixel: int) -> list[complex]:
        x, y, normal_x, normal_y, spacing = self._facts_from(pixel * _FACTS.size)
        if not (self._allows(x, y) and self._claim(x, y, _VACANT * spacing)):
            return []
        forth = self._onward(x, y, -normal_y, normal_x, pixel)
        back = self._onward(x, y, normal_y, -normal_x, pixel)
        return [*back[::-1], complex(x, y), *forth]

    def lines_from(self, starts: Indices) -> Iterator[list[complex]]:
        """From each pixel that has room for one. Most lie on an earlier line, and are sifted out as arrays."""
        known = np.full((self._rows // _SQUARE + 3, self._columns // _SQUARE + 3), complex(np.inf, 0))
        around = np.arange(3)
        for low in range(0, len(starts), _BATCH):
            batch = starts[low : low + _BATCH]
            row, column = np.divmod(batch[:, None, None], self._columns)
            near = known[row // _SQUARE + around[:, None], column // _SQUARE + around].reshape(-1, 9)
            x, y, _, _, spacing = self._facts[batch].T[..., None]
            is_crowded = (near.real - x) ** 2 + (near.imag - y) ** 2 < (_VACANT * spacing) ** 2
            lines = [line for line in map(self._line_from, batch[~is_crowded.any(axis=1)].tolist()) if line]
            sites = _sites_of(lines)
            known[sites.imag.astype(int) // _SQUARE + 1, sites.real.astype(int) // _SQUARE + 1] = sites
            yield from lines


def _sites_of(lines: list[list[complex]]) -> Points:
    return np.array([site for line in lines for site in line], complex)


def _squared(points: Points) -> Reals:
    return np.asarray(points.real * points.real + points.imag * points.imag)


def traced(field: Field, to_middle: Points, seed: int) -> Lines:
    """Lines start where the picture pulls hardest, so that those are the last to be cut short."""
    allowed = field.depth >= _FROM_OUTLINE
    walker = _Walker(field, to_middle, allowed)
    starts = np.flatnonzero(allowed & (_squared(to_middle) < (0.55 * field.raster.pixel) ** 2))
    starts = starts[uniform(seed, "tried", starts) * field.spacing.ravel()[starts] < _TRIED]
    # Without chance, the ends of neighbouring lines would fall in a row.
    keenness = (_squared(field.pull.ravel()[starts]) + 1e-6) * (1 + uniform(seed, "start", starts))
    lines = list(walker.lines_from(starts[np.argsort(-keenness, kind="stable")]))
    # Where stripes clash, or a limb is too thin for one, there are gaps that single sites must fill.
    lines += [line for line in map(walker.lone_site, _in_gaps(field, _sites_of(lines), allowed).tolist()) if line]
    line = np.repeat(np.arange(len(lines)), [len(line) for line in lines])
    return _smoothed(Lines(field.raster.origin + _sites_of(lines) * field.raster.pixel, line))


def _in_gaps(field: Field, sites: Points, allowed: Flags) -> Indices:
    """The pixels that are far from any site, the deepest inside the outline first."""
    bare = np.ones(field.raster.shape, bool)
    bare[sites.imag.astype(int), sites.real.astype(int)] = False
    far = ndimage.distance_transform_edt(bare) * field.raster.pixel > _GAP * field.spacing
    pixels = np.flatnonzero(allowed & (far | bare.all()))
    return pixels[np.argsort(-field.depth.ravel()[pixels], kind="stable")]


def _smoothed(lines: Lines) -> Lines:
    """Each pull towards the neighbours is followed by a push, so that bends do not shrink (Taubin, 1995)."""
    sites = lines.sites.copy()
    passes = lines.line[2:] == lines.line[:-2]
    for share in (0.5, -0.5) * _SMOOTHINGS:
        sites[1:-1] += share * passes * ((sites[:-2] + sites[2:]) * 0.5 - sites[1:-1])
    return Lines(settled_points(sites), lines.line)
