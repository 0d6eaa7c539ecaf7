"""A drawing in one ink as a palette image: a third of the bytes to deflate, and a quarter to draw.

A large one may also have a few specks of other colours, such as a maze's two markers. Only they are
drawn in colour, and they get some of the palette's places.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mazeart.base.colours import Colour
from mazeart.drawing.model import Drawing, Fill, Layer, Raster
from mazeart.render.bands import Bands
from mazeart.render.painter import BYTE_ORDER, Pixels
from truchet.arrays import Indices, Reals

_MOST_SPECKS = 4
"""Two markers, and a halo round each."""
_SPECK_SHADES = 96
"""Places in the palette, of which the ink then keeps half."""
_FEWEST_PIXELS, _LARGEST_SPECK = 20e6, 0.05
"""A smaller picture is quick anyway. A speck is at most this share of the page's height, and no wider."""


def _shades(ink: Colour, background: Colour, count: int) -> NDArray[np.uint8]:
    """The ink over the background, at each coverage."""
    cover = np.linspace(0, 1, count)[:, None]
    alpha = cover + (1 - cover) * background.alpha / 255
    share = np.divide(cover, alpha, out=np.ones_like(cover), where=alpha > 0)
    colour = share * ink[:3] + (1 - share) * background[:3]
    return np.rint(np.hstack([colour, 255 * alpha])).astype(np.uint8)


class _Patch(NamedTuple):
    left: int
    top: int
    pixels: Pixels


def _patches(drawing: Drawing, specks: list[Fill]) -> list[_Patch]:
    """Each speck and what lies round it, in red, green and blue."""
    bands = Bands(drawing)
    patches = []
    for speck in specks:
        box = bands.placement.box(speck.paths.bounds).grown(2)
        left, right = max(int(box.left), 0), min(int(box.right), bands.width)
        top, bottom = max(int(box.top), 0), min(int(box.bottom), bands.height)
        if left < right and top < bottom:
            pixels = bands.window(left, top, right - left, bottom - top).reshape(bottom - top, -1, 4)
            patches.append(_Patch(left, top, pixels[..., BYTE_ORDER[:3]]))
    return patches


def _distinct(pixels: Pixels) -> tuple[Pixels, Indices]:
    """The colours among them, and which each has."""
    colours = pixels.reshape(-1, 3)
    _, first, which = np.unique(colours @ [1 << 16, 1 << 8, 1], return_index=True, return_inverse=True)
    return colours[first], which.reshape(pixels.shape[:2])


def _gaps(colours: Pixels, palette: Pixels) -> Reals:
    """From each colour to each shade, squared."""
    one, other = colours.astype(float), palette[:, :3].astype(float)
    return np.asarray((one * one).sum(axis=1)[:, None] - 2 * one @ other.T + (other * other).sum(axis=1))


def _widened(palette: Pixels, patches: list[_Patch]) -> Pixels:
    """Each new place goes to the colour that is worst served so far."""
    colours = np.vstack([_distinct(patch.pixels)[0] for patch in patches])
    worst = _gaps(colours, palette).min(axis=1)
    for _ in range(_SPECK_SHADES):
        added = np.append(colours[worst.argmax()], np.uint8(255))[None]
        worst = np.minimum(worst, _gaps(colours, added)[:, 0])
        palette = np.vstack([palette, added])
    return palette


def _as_places(patch: _Patch, palette: Pixels) -> _Patch:
    colours, which = _distinct(patch.pixels)
    return patch._replace(pixels=_gaps(colours, palette).argmin(axis=1).astype(np.uint8)[which])


class Indexed:
    def __init__(self, drawing: Drawing, ink: Colour, specks: list[Fill]) -> None:
        patches = _patches(drawing, specks) if specks else []
        self.palette = _shades(ink, drawing.background, 128 if patches else 256)
        if patches:
            self.palette = _widened(self.palette, patches)
        self._patches = [_as_places(patch, self.palette) for patch in patches]
        inked = Layer("ink", tuple(mark for mark in drawing.marks() if mark not in specks))
        self.bands = Bands(replace(drawing, layers=(inked,)), coverage=True)

    @classmethod
    def of(cls, drawing: Drawing) -> "Indexed | None":
        marks = [mark for mark in drawing.marks() if not isinstance(mark, Raster)]
        if not marks or len(marks) < len(list(drawing.marks())) or not marks[0].colour.opaque:
            return None
        ink = marks[0].colour
        others = [mark for mark in marks if mark.colour != ink]
        width, height = drawing.paper.pixels
        if others and (len(others) > _MOST_SPECKS or width * height < _FEWEST_PIXELS or not drawing.background.opaque):
            return None
        largest = _LARGEST_SPECK * drawing.paper.media.height
        specks = [mark for mark in others if isinstance(mark, Fill) and mark.paths.bounds.longer_side < largest]
        return cls(drawing, ink, specks) if len(specks) == len(others) else None

    def draw(self, top: int, bottom: int) -> Pixels:
        rows = self.bands.draw(top, bottom)
        if not self._patches:
            return rows
        rows >>= 1
        for patch in self._patches:
            height, width = patch.pixels.shape
            high, low = max(patch.top, top), min(patch.top + height, bottom)
            if high < low:
                part = patch.pixels[high - patch.top : low - patch.top]
                rows[high - top : low - top, patch.left : patch.left + width] = part
        return rows
