"""A picture, an SVG or a PDF, as the pixels in which to look for a maze."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from PIL import Image

from mazeart.base.errors import InputError, log
from mazeart.base.formats import is_svg, recognised
from mazeart.base.units import CSS_DPI
from mazeart.readers.images import Pixels, on_white, open_picture, otsu
from mazeart.readers.pictures.ink import Ink
from mazeart.readers.pictures.marks import Mark, find_marks
from mazeart.readers.pictures.measures import narrow_corridor_width
from mazeart.readers.pictures.walls import Walls, find_walls, has_pixel_corridors, lines_are_light
from truchet.arrays import Flags

_LEAST_CONTRAST, _FLAT_TONES = 24, 16
"""Grey levels: the least between ink and paper, and the most in a picture with no shading."""
_PALE_INK, _MOSTLY_OPAQUE = 170, 0.9
"""Ink so pale on a clear ground was meant for a dark one."""
_LEAST_PIXELS, _LEAST_LINE, _LEAST_CORRIDOR = 700_000, 1.5, 8
"""A picture is reduced no further than to so many pixels: in all, across a wall, and across a corridor."""
_OTHER_TONE, _RIVAL = 0.45, 0.7
"""The trust in the less likely tone, and in any mask but the likeliest."""
_SAME = 0.2
"""Masks are one if they differ in fewer pixels than this share of a side."""
_DRAWN_SIDE = 2000
"""Pixels at which lines are drawn: enough for a maze of 200 cells."""
_CSS_PIXELS_PER_POINT = CSS_DPI / 72


def _opened(data: bytes) -> tuple[Image.Image, float]:
    """With its pixels to each of the file's own."""
    if is_svg(data):
        from mazeart.readers import svg

        image = svg.rasterised(data, _DRAWN_SIDE, without_text=True)
        return image, max(image.size) / svg.longer_side(data)
    if recognised(data, "page") == "pdf":
        return _first_page(data)
    return open_picture(data), 1


def _first_page(data: bytes) -> tuple[Image.Image, float]:
    import pypdfium2

    try:
        with pypdfium2.PdfDocument(data) as document:
            if len(document) > 1:
                log.warning("only the first of its %d pages is read; save another page by itself", len(document))
            zoom = _DRAWN_SIDE / max(document[0].get_size())
            return document[0].render(zoom).to_pil().convert("RGB"), zoom / _CSS_PIXELS_PER_POINT
    except (pypdfium2.PdfiumError, IndexError):
        raise InputError("is a PDF that cannot be drawn; save its page as PNG") from None


class Picture:
    """What every reading of one picture shares."""

    def __init__(self, data: bytes, threshold: int | None) -> None:
        image, self.scale = _opened(data)
        self.image = on_white(image, "black" if _pale_on_clear(image) else "white")
        self._threshold = threshold
        grey = _in_grey(self.image)
        tones = np.flatnonzero(grey.histogram())
        if min(grey.size) < 3 or np.ptp(tones) < _LEAST_CONTRAST or not math.isfinite(self.scale):
            raise InputError("is blank, or too faint to show a maze; use a clearer picture")
        self._shaded = len(tones) > _FLAT_TONES
        self.shrink(_shrinking(np.asarray(grey)) if self._shaded and not threshold else 1)

    def shrink(self, times: int) -> None:
        """From now on it is read so many times smaller."""
        self.shrunk = times
        self._small = self.image.reduce(times) if times > 1 else self.image
        self._masks: dict[bool, Walls] = {}
        self._grey = np.asarray(_in_grey(self._small))
        self._marks = find_marks(self._small, shaded=self._shaded)

    def likelier_tone(self) -> bool:
        """True for light walls."""
        return lines_are_light(self._grey, shaded=self._shaded)

    def _walls(self, light: bool) -> Walls:
        is_light = self._grey >= (self._threshold or otsu(self._grey))
        exact = (is_light == light) & ~self._marks.pixels
        per_pixel = not self._shaded and has_pixel_corridors(exact)
        if self._threshold or per_pixel:
            return Walls(light, 255 - self._grey if light else self._grey, exact, exact, exact, per_pixel=per_pixel)
        return find_walls(self._small, self._marks.pixels, light=light)

    def inks(self, tones: Sequence[bool]) -> Iterator[tuple[Ink, float]]:
        """What may be wall, the likeliest first, and how far each is to be trusted. A tone is True for light walls."""
        marks = [Mark(at * self.shrunk, name, size * self.shrunk) for at, name, size in self._marks.found]
        for light, trust in zip(tones, (1, _OTHER_TONE), strict=False):
            if light not in self._masks:
                self._masks[light] = self._walls(light)
            walls = self._masks[light]
            offered: list[Flags] = []
            for mask in (walls.found, *walls.rivals):
                is_new = all(np.count_nonzero(mask ^ other) > _SAME * math.sqrt(mask.size) for other in offered)
                if is_new and mask.any() and not mask.all():
                    offered.append(mask)
                    yield Ink(walls, mask, self.shrunk, marks), trust if mask is walls.found else trust * _RIVAL


def _in_grey(image: Image.Image) -> Image.Image:
    """Pillow would copy one that is grey already."""
    return image if image.mode == "L" else image.convert("L")


def _shrinking(grey: Pixels) -> int:
    """By how much a large picture can be reduced and still show its thinnest lines and narrowest corridors."""
    most = math.isqrt(grey.size // _LEAST_PIXELS)
    if most < 2:
        return 1
    height, width = grey.shape
    middle = grey[height // 3 : -height // 3, width // 3 : -width // 3]
    is_light = middle >= otsu(middle)
    line, corridor = sorted(narrow_corridor_width(tone) for tone in (is_light, ~is_light))
    return max(1, int(min(most, line / _LEAST_LINE, corridor / _LEAST_CORRIDOR)))


def _pale_on_clear(image: Image.Image) -> bool:
    if image.mode != "RGBA":
        return False
    opaque = np.asarray(image.getchannel("A")) > 128
    grey = np.asarray(image.convert("L"))
    return bool(0 < opaque.mean() < _MOSTLY_OPAQUE and np.percentile(grey[opaque], 20) > _PALE_INK)
