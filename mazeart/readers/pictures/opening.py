"""A picture, an SVG or a PDF, as the pixels in which to look for a maze."""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np
from PIL import Image

from mazeart.base.errors import InputError, log
from mazeart.base.formats import recognised
from mazeart.base.units import CSS_DPI
from mazeart.readers import svg
from mazeart.readers.images import on_white, open_picture, otsu
from mazeart.readers.pictures.marks import Marks, find_marks
from mazeart.readers.pictures.walls import Walls, find_walls, has_pixel_corridors, lines_are_light

_LEAST_CONTRAST, _FLAT_TONES = 24, 16
"""Grey levels: the least between ink and paper, and the most in a picture with no shading."""
_PALE_INK, _MOSTLY_OPAQUE = 170, 0.9
"""Ink so pale on a clear ground was meant for a dark one."""
_DRAWN_SIDE = 2000
"""Pixels at which lines are drawn: enough for a maze of 200 cells."""
_CSS_PIXELS_PER_POINT = CSS_DPI / 72


class Opened(NamedTuple):
    image: Image.Image
    scale: float = 1
    """Its pixels to each of the file's own."""


def _pdf(data: bytes) -> Opened:
    import pypdfium2

    try:
        with pypdfium2.PdfDocument(data) as document:
            if len(document) > 1:
                log.warning("only the first of its %d pages is read; save another page by itself", len(document))
            zoom = _DRAWN_SIDE / max(document[0].get_size())
            return Opened(document[0].render(zoom).to_pil().convert("RGB"), zoom / _CSS_PIXELS_PER_POINT)
    except (pypdfium2.PdfiumError, IndexError):
        raise InputError("is a PDF that cannot be drawn; save its page as PNG") from None


def _svg(data: bytes) -> Opened:
    image = svg.rasterised(data, _DRAWN_SIDE, without_text=True)
    return Opened(image, max(image.size) / svg.longer_side(data))


_DRAWINGS = {"svg": _svg, "pdf": _pdf}


class Picture:
    """What every reading of one picture shares."""

    def __init__(self, data: bytes, threshold: int | None) -> None:
        draw = _DRAWINGS.get(recognised(data, "page") or "")
        image, self.scale = draw(data) if draw else Opened(open_picture(data))
        self.image = on_white(image, "black" if _pale_on_clear(image) else "white")
        self._grey, self._threshold, self._walls = np.asarray(self.image.convert("L")), threshold, dict[bool, Walls]()
        tones = np.flatnonzero(Image.fromarray(self._grey).histogram())
        if min(self._grey.shape) < 3 or np.ptp(tones) < _LEAST_CONTRAST or not math.isfinite(self.scale):
            raise InputError("is blank, or too faint to show a maze; use a clearer picture")
        self._shaded = len(tones) > _FLAT_TONES

    @cached_property
    def marks(self) -> Marks:
        return find_marks(self.image, shaded=self._shaded)

    def likelier_tone(self) -> bool:
        """True for light walls."""
        return lines_are_light(self._grey, shaded=self._shaded)

    def _by_threshold(self, light: bool) -> Walls:
        return Walls.certain(((self._grey >= (self._threshold or otsu(self._grey))) == light) & ~self.marks.pixels)

    def is_per_pixel(self, light: bool) -> bool:
        """Whether each pixel is a cell."""
        return not self._shaded and has_pixel_corridors(self._by_threshold(light).found)

    def walls(self, light: bool) -> Walls:
        if light not in self._walls:
            exact = self._threshold or self.is_per_pixel(light)
            walls = self._by_threshold(light) if exact else find_walls(self.image, self.marks.pixels, light=light)
            if not walls.plain.any() or walls.plain.all():
                raise InputError("shows no walls at that threshold; change --threshold or --walls")
            self._walls[light] = walls
        return self._walls[light]


def _pale_on_clear(image: Image.Image) -> bool:
    if image.mode != "RGBA":
        return False
    opaque = np.asarray(image.getchannel("A")) > 128
    grey = np.asarray(image.convert("L"))
    return bool(0 < opaque.mean() < _MOSTLY_OPAQUE and np.percentile(grey[opaque], 20) > _PALE_INK)
