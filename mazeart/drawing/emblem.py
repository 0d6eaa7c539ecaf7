"""A picture or an SVG as marks, in its own colours or, keeping its details, in one.

    emblem = open_emblem(path).fitted(box)
    layer = Layer.of("logo", *emblem.marks(ink, paper))

In colour, each area is painted together with all that will cover it, so no paper shows at a seam. In one ink it is a
woodcut: the darker colours are inked, a bare line parts dark from dark, and an inked line goes round the pale.
"""

from dataclasses import replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from scipy import ndimage

from mazeart.base.blending import differences, oklab
from mazeart.base.colours import Colour
from mazeart.base.errors import blaming
from mazeart.drawing.model import Fill, Mark, Placement, Stroke
from mazeart.readers.artwork import open_artwork
from mazeart.readers.flat_colours import GROUND, SIDE, flat_colours
from truchet.arrays import Flags, Indices, Reals
from truchet.geometry.box import Box
from truchet.geometry.outline import Silhouette
from truchet.geometry.paths import Paths
from truchet.records import Record

_LINE = round(0.004 * SIDE) * 2 + 1
"""Pixels: the width of a woodcut's lines, about half a millimetre in a logo of 60."""
_DETAIL = 0.07
"""In Oklab. Colours that differ by more meet at an edge; the bands of a gradient differ by less."""
_TWO_TONES = 0.17
"""The least difference in lightness between a logo's dark colours and its pale ones."""
_GREY = 0.025
"""The most chroma that a black, a grey or a white has."""
_LOST, _MOSTLY = 0.13, 0.3
"""A colour so near to the paper's is hardly seen; a logo with this share of its edge lost needs a line round it."""
_SPECK = 6
"""Pixels."""
_MOST_PENS = 6
"""A carousel holds so many. A logo of more colours is plotted in one."""


class _Tracing:
    """The outlines of one picture, in its pixels. Each kind is traced when it is first wanted."""

    def __init__(self, labels: Indices, colours: list[Colour]) -> None:
        self._labels = labels
        self._colours = colours
        self._areas = np.bincount(labels[labels != GROUND], minlength=len(colours))
        self._order = [int(label) for label in np.argsort(-self._areas, kind="stable") if self._areas[label]]
        self._lab = oklab(colours)
        self.whole = Silhouette(labels != GROUND)

    @property
    def colour_count(self) -> int:
        return len(self._order)

    @property
    def is_stencil(self) -> bool:
        """Whether it is only black, or only white, and so has no colour of its own to keep."""
        lab = self._lab[self._order]
        return bool(np.hypot(lab[:, 1], lab[:, 2]).max() < _GREY and np.ptp(lab[:, 0]) < _DETAIL)

    @cached_property
    def stacked(self) -> list[tuple[Colour, Paths]]:
        """The largest first, each spread a little under those that follow."""
        layers = []
        later = self._labels != GROUND
        for label in self._order:
            own = self._labels == label
            layers.append((self._colours[label], _traced(later & ndimage.maximum_filter(own, _LINE))))
            later = later & ~own
        return layers

    @cached_property
    def apart(self) -> list[tuple[Colour, Paths]]:
        return [(self._colours[label], _traced(self._labels == label)) for label in self._order]

    @cached_property
    def woodcut(self) -> Paths:
        drawn = self._labels != GROUND
        is_dark = _darker(self._lab[:, 0], self._areas)
        dark = drawn & is_dark[self._labels]
        pale = drawn & ~dark
        rim = pale & ~ndimage.minimum_filter(drawn, 2 * _LINE - 1, mode="constant")
        parting_dark = _thickened(self._edges_within(dark))
        # A dark line that is itself thin would be lost under the bare one.
        parting_dark &= ndimage.minimum_filter(dark, _LINE, mode="nearest")
        return _traced((dark & ~parting_dark) | rim | (pale & _thickened(self._edges_within(pale))))

    def _edges_within(self, part: Flags) -> Flags:
        unlike = np.linalg.norm(self._lab[:, None] - self._lab, axis=2) > _DETAIL
        labels = self._labels
        edges = np.zeros_like(part)
        edges[1:] |= part[1:] & part[:-1] & unlike[labels[1:], labels[:-1]]
        edges[:, 1:] |= part[:, 1:] & part[:, :-1] & unlike[labels[:, 1:], labels[:, :-1]]
        return edges

    def is_lost_on(self, paper: Colour) -> bool:
        drawn = self._labels != GROUND
        edge = self._labels[drawn & ~ndimage.minimum_filter(drawn, 5, mode="constant")]
        return bool((differences(self._colours, paper)[edge] < _LOST).mean() > _MOSTLY)


def _darker(lightness: Reals, areas: Indices) -> Flags:
    """The colours below the level that best parts them by area (Otsu, 1979). All, if they are much alike."""
    best, darker = 0.0, np.ones(len(areas), bool)
    for level in np.unique(lightness[areas > 0])[:-1]:
        below = lightness <= level
        gap = np.average(lightness, weights=areas * ~below) - np.average(lightness, weights=areas * below)
        spread = gap**2 * areas[below].sum() * areas[~below].sum()
        if gap > _TWO_TONES and spread > best:
            best, darker = spread, below
    return darker


def _thickened(edges: Flags) -> Flags:
    """As lines of one width at any slant."""
    if not edges.any():
        return edges
    return np.asarray(ndimage.distance_transform_edt(~edges) <= _LINE / 2)


def _traced(pixels: Flags) -> Paths:
    labels = ndimage.label(pixels)[0]
    kept = pixels & (np.bincount(labels.ravel()) >= _SPECK)[labels]
    return Silhouette(kept).rings if kept.any() else Paths.empty()


class Emblem(Record):
    """It starts with its middle at the origin."""

    _tracing: _Tracing
    _placement: Placement

    @property
    def box(self) -> Box:
        return self._placement.box(self._tracing.whole.box)

    @property
    def hull(self) -> Any:
        """As shapely's polygon."""
        return self._tracing.whole.placed(self._placement.scale, self._placement.shift).area.convex_hull

    def placed(self, scale: float, shift: complex) -> "Emblem":
        old = self._placement
        return replace(self, _placement=Placement(old.scale * scale, old.shift * scale + shift))

    def fitted(self, room: Box) -> "Emblem":
        """As large as fits, centred."""
        fit = Placement.fitting(self.box, room)
        return self.placed(fit.scale, fit.shift)

    def in_one_ink(self, ink: Colour) -> Fill:
        return Fill(self._placement(self._tracing.woodcut), ink)

    def marks(self, ink: Colour, paper: Colour, *, overpaints: bool = True) -> list[Mark]:
        """In its own colours. The ink is for a plain silhouette, and for a line round what the paper would swallow.

        Where marks cannot hide each other, as with pens, none overlaps another.
        """
        tracing, place = self._tracing, self._placement
        if tracing.is_stencil or (not overpaints and tracing.colour_count > _MOST_PENS):
            return [self.in_one_ink(ink)]
        areas = tracing.stacked if overpaints else tracing.apart
        fills: list[Mark] = [Fill(place(paths), colour) for colour, paths in areas]
        if tracing.is_lost_on(paper):
            return [Stroke(place(tracing.whole.rings), ink, 2 * _LINE * place.scale), *fills]
        return fills


def open_emblem(path: Path) -> Emblem:
    tracing = _tracing(path, path.stat().st_mtime_ns)
    return Emblem(tracing, Placement(1, -tracing.whole.box.centre))


@lru_cache(maxsize=4)
def _tracing(path: Path, changed: int) -> _Tracing:
    """A book or a gallery shows one picture many times."""
    with blaming(path):
        return _Tracing(*flat_colours(open_artwork(path)))
