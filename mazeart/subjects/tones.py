"""A picture laid over the art, read for its tones and its colours.

Tone is how much ink a place should get, from 0 to 1. With light ink on a dark page, that is the
picture's brightness; otherwise its darkness.
"""

import math
from functools import cached_property
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps
from scipy import ndimage

from mazeart.base.colours import Colour
from mazeart.base.errors import InputError, blaming, log
from mazeart.maze.grid.flow.developing import developed
from mazeart.maze.grid.raster import Raster, settled
from mazeart.preset.automatic import fill_of
from mazeart.preset.colouring import STROKES
from mazeart.preset.schema import Picture, Settings
from mazeart.readers.images import on_white, open_picture
from mazeart.styling.scheme import ColourScheme
from truchet.arrays import Flags, Points, Reals
from truchet.geometry.box import Box

_PER_TILE, _MOST_PIXELS = 4, 2048
_THINNEST = 0.1
"""Of a line whose weight follows a picture, as a share of its full width."""
_FACE = 80
"""How many details across a picture of someone must show, for them to be known."""
_VIVID, _BRIGHTER, _LEAST_CONTRAST = 1.6, 1.3, 65
"""For lines in the picture's colours: gains in colour and, on dark paper, in light; and levels off the paper."""
_SHADOWS = 0.6
"""By how much such lines are darkened in the deepest shadow."""
_SHARPENED_AS = 70
"""Corridors across. Tiles show less than corridors do, so larger features must stand out."""
_BLANK = 0.35
"""The tone of an engraving of a blank picture."""
_FLAT = 12
"""Grey levels. A picture with a smaller range is blank."""


class Tones:
    """It is cropped as [picture] asks, and then to the shape of the art, which it covers."""

    def __init__(
        self, settings: Settings, setting: str, path: str, box: Box, smallest: float, *, portrait: bool = False
    ) -> None:
        self._options = options = settings.picture or Picture()
        colours = ColourScheme.of(settings.style)
        in_colour = STROKES[settings.style.stroke].by_picture or fill_of(settings).by_picture
        with blaming(setting=setting):
            self._image = _cropped(on_white(open_picture(Path(path))), options)
        self._scale = min(_PER_TILE / smallest, _MOST_PIXELS / box.longer_side)
        self._size = max(1, round(box.width * self._scale)), max(1, round(box.height * self._scale))
        self._box = box
        self._is_light_on_dark = colours.is_light_on_dark
        grey = self._fitted("L")
        if np.ptp(np.asarray(grey)) < _FLAT and not in_colour:
            log.warning(
                "%s is all one tone where it lies on the art, so it will not show; change it, or picture.crop", setting
            )
        self._tones = self._developed(grey) if portrait else self._as_tones(grey)
        self._last_average: dict[float, Reals] = {}

    def _as_tones(self, grey: Image.Image) -> Reals:
        bright = (np.asarray(ImageOps.autocontrast(grey, cutoff=1), np.float64) / 255) ** (1 / self._options.gamma)
        return np.asarray(bright if self._is_light_on_dark else 1 - bright)

    def _skin(self, size: tuple[int, int]) -> Flags:
        """Skin of every shade has much the same hue (Chai and Ngan, 1999)."""
        fitted = ImageOps.fit(self._image, size, Image.Resampling.NEAREST, centering=self._options.focus)
        _, blue, red = np.moveaxis(np.asarray(fitted.convert("RGB").convert("YCbCr")), 2, 0)
        return np.asarray((blue >= 77) & (blue <= 127) & (red >= 133) & (red <= 173))

    def _developed(self, grey: Image.Image) -> Reals:
        """The picture is sharpened by its own size, so that a face gets the same whatever the tiles."""
        raster = Raster(0j, _SHARPENED_AS / grey.width, (grey.height, grey.width))
        return developed(raster, settled(self._as_tones(grey)), self._skin(grey.size), light_ink=self._is_light_on_dark)

    @cached_property
    def for_engraving(self) -> tuple[Raster, Reals]:
        """Smoothly enlarged, since corridors would follow the edges of a small picture's pixels."""
        raster = Raster.over(self._box)
        size = raster.shape[1], raster.shape[0]
        grey = ImageOps.fit(self._image.convert("L"), size, Image.Resampling.LANCZOS, centering=self._options.focus)
        # Stretched to full contrast, a blank picture would be all noise.
        is_blank = np.ptp(np.asarray(grey)) < _FLAT
        tones = np.full(raster.shape, _BLANK) if is_blank else settled(self._as_tones(grey))
        return raster, developed(raster, tones, self._skin(size), light_ink=self._is_light_on_dark)

    def _fitted(self, mode: str) -> Image.Image:
        return ImageOps.fit(self._image.convert(mode), self._size, Image.Resampling.BOX, centering=self._options.focus)

    def _averaged(self, values: Reals, side: float) -> Reals:
        return np.asarray(ndimage.uniform_filter(values, max(1, round(side * self._scale)) | 1, mode="nearest"))

    def _read(self, smooth: Reals, points: Points) -> Reals:
        own = (points - self._box.origin) * self._scale
        return np.asarray(ndimage.map_coordinates(smooth, [own.imag - 0.5, own.real - 0.5], order=1, mode="nearest"))

    def at(self, points: Points, side: float) -> Reals:
        """The mean tone of a square round each point."""
        if side not in self._last_average:
            self._last_average = {side: self._averaged(self._tones, side)}
        return self._read(self._last_average[side], points)

    def detail(self, points: Points, side: float) -> Reals:
        """How much the tone varies there, as a standard deviation."""
        mean_square = self._read(self._averaged(self._tones**2, side), points)
        return np.sqrt(np.maximum(mean_square - self.at(points, side) ** 2, 0))

    def weight(self, points: Points) -> Reals:
        return _THINNEST + (1 - _THINNEST) * self.at(points, 0.6)

    @cached_property
    def _channels(self) -> Reals:
        return np.asarray(255 * (np.asarray(self._fitted("RGB"), np.float32) / 255) ** (1 / self._options.gamma))

    def colours(self, points: Points, paper: Colour) -> Reals:
        """A row of red, green and blue for each point. They suit any paper."""
        return np.column_stack([self._read(self._channels[..., channel], points) for channel in range(3)])

    def deep_colours(self, points: Points, paper: Colour) -> Reals:
        """For lines with paper between them, which pales them. A line in a highlight must still be seen."""
        colours = self.colours(points, paper)
        grey = colours.mean(axis=1, keepdims=True)
        vivid = grey + _VIVID * (colours - grey)
        level = sum(paper[:3]) / 3
        if self._is_light_on_dark:
            return np.asarray((vivid * _BRIGHTER + (level + _LEAST_CONTRAST - grey * _BRIGHTER).clip(0)).clip(0, 255))
        # Even the boldest lines leave some paper, so a shadow's must be darker than the shadow.
        darker = 1 - _SHADOWS * self.at(points, 0)[:, None] ** 2
        return np.asarray((vivid * np.minimum(darker, max(level - _LEAST_CONTRAST, 0) / (grey + 1))).clip(0, 255))


def height_to_width(settings: Settings, setting: str, path: str) -> float:
    """Of the picture as cropped."""
    with blaming(setting=setting):
        image = _cropped(open_picture(Path(path)), settings.picture or Picture())
    return image.height / image.width


def _cropped(image: Image.Image, options: Picture) -> Image.Image:
    if len(options.crop) != 4:
        raise InputError(
            "needs four shares: left, top, right and bottom; write such as [0.1, 0, 0.9, 0.8]", "picture.crop"
        )
    left, top, right, bottom = (round(share * side) for share, side in zip(options.crop, image.size * 2, strict=True))
    if right <= left or bottom <= top:
        raise InputError("leaves nothing of the picture; put right beyond left, and bottom below top", "picture.crop")
    return image.crop((left, top, right, bottom))


def warn_if_coarse(columns: int, fineness: float, setting: str, *, with_pen: bool = False) -> None:
    """Of automatic columns, each of which shows so many details."""
    if columns * fineness < _FACE:
        means = ", with larger paper or a finer plot.pen_width" * with_pen
        cure = f"set {setting} to {math.ceil(_FACE / fineness)} or more{means}"
        log.warning("%d columns are too few for a face; for one, %s", columns, cure)
