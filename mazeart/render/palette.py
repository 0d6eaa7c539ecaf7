"""A drawing in one ink as a palette image: a third of the bytes to deflate, and a quarter to draw.

A large one may also have a few specks of other colours, such as a maze's two markers. They get some of
the palette's places, and only the bands that they lie in are drawn in colour.
"""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from mazeart.base.colours import Colour
from mazeart.base.units import INCH
from mazeart.drawing.model import Drawing, Fill, Layer, Raster
from mazeart.render.bands import Bands
from mazeart.render.painter import BYTE_ORDER, Pixels

_ACCENT_SHADES, _MOST_ACCENTS = 24, 2
_FEWEST_PIXELS, _LARGEST_SPECK = 20e6, 0.03
"""A smaller picture is quick anyway. A speck is at most this share of the page's height, and no wider."""


def _shades(ink: Colour, background: Colour, count: int) -> NDArray[np.uint8]:
    """The ink over the background, at each coverage."""
    cover = np.linspace(0, 1, count)[:, None]
    alpha = cover + (1 - cover) * background.alpha / 255
    share = np.divide(cover, alpha, out=np.ones_like(cover), where=alpha > 0)
    colour = share * ink[:3] + (1 - share) * background[:3]
    return np.rint(np.hstack([colour, 255 * alpha])).astype(np.uint8)


class Indexed:
    def __init__(self, bands: Bands, ink: Colour, drawing: Drawing, specks: list[Fill]) -> None:
        self.bands = bands
        media = drawing.paper.media
        scale = drawing.paper.dpi / INCH
        accents = list(dict.fromkeys(speck.colour for speck in specks))
        levels = 256 - _ACCENT_SHADES * len(accents)
        ramps = (_shades(accent, drawing.background, _ACCENT_SHADES) for accent in accents)
        self.palette = np.vstack([_shades(ink, drawing.background, levels), *ramps])
        self._level = np.rint(np.linspace(0, levels - 1, 256)).astype(np.uint8).tobytes() if accents else None
        self._boxes = [speck.paths.bounds.placed(scale, -media.origin * scale).grown(2) for speck in specks]
        self._coloured = Bands(drawing) if specks else None

    @classmethod
    def of(cls, drawing: Drawing) -> "Indexed | None":
        marks = [mark for mark in drawing.marks() if not isinstance(mark, Raster) and mark.colour.opaque]
        if not marks or len(marks) < len(list(drawing.marks())):
            return None
        ink = marks[0].colour
        others = [mark for mark in marks if mark.colour != ink]
        width, height = drawing.paper.pixels
        if others and (len(others) > _MOST_ACCENTS or width * height < _FEWEST_PIXELS or not drawing.background.opaque):
            return None
        largest = _LARGEST_SPECK * drawing.paper.media.height
        specks = [mark for mark in others if isinstance(mark, Fill) and mark.paths.bounds.longer_side < largest]
        if len(specks) < len(others):
            return None
        plain = replace(drawing, layers=(Layer("ink", tuple(mark for mark in marks if mark.colour == ink)),))
        return cls(Bands(plain, coverage=True), ink, drawing, specks)

    def draw(self, top: int, bottom: int) -> Pixels:
        rows = self.bands.draw(top, bottom)
        if self._level is None or self._coloured is None:
            return rows
        rows = np.frombuffer(bytearray(rows.tobytes()).translate(self._level), np.uint8).reshape(rows.shape)
        for box in self._boxes:
            left, right = max(int(box.left), 0), min(int(box.right), self.bands.width)
            high, low = max(int(box.top), top), min(int(box.bottom), bottom)
            if high < low and left < right:
                pixels = self._coloured.window(left, high, right - left, low - high).reshape(-1, 4)[:, BYTE_ORDER[:3]]
                seen, which = np.unique(pixels, axis=0, return_inverse=True)
                nearest = ((seen[:, None].astype(int) - self.palette[:, :3]) ** 2).sum(axis=2).argmin(axis=1)
                rows[high - top : low - top, left:right] = nearest[which].reshape(low - high, -1)
        return rows
