"""Rasterising a drawing one band of rows at a time, so that memory does not grow with the page."""

import numpy as np
from numpy.typing import NDArray

from mazeart.drawing.model import Drawing, Fill, Layer, Placement, Raster, Stroke
from mazeart.render.binding import cairo_module
from mazeart.render.painter import paint, paint_raster, painted_paths, set_colour
from mazeart.units import INCH
from truchet.paths import Paths
from truchet.scan import bridged

_WIDEST = 16_384  # cairo's surfaces end at 32,767 pixels, and it misdraws lines not much longer.
_BAND_BYTES = 3_000_000


class _Sliced:
    """A mark that can give just those of its segments that matter to a window."""

    def __init__(self, mark: Fill | Stroke) -> None:
        paths = painted_paths(mark)
        self.mark, self.paths = mark, _short(paths)
        self.filled = paths is not mark.paths or isinstance(mark, Fill)
        self.reach = (
            1.0 if isinstance(mark, Fill) or self.filled else 1 + mark.width * (2 if mark.cap == "square" else 0.5)
        )
        self.low, self.high = self.paths.segments.y_ranges()

    def _between(self, paths: Paths, near: NDArray[np.bool_]) -> Paths:
        if not self.filled:
            return paths.subset(near)
        # What is left out lies wholly to one side of the window, and so does the line that replaces it.
        index = np.flatnonzero(near)
        return bridged(paths.segments[index], np.searchsorted(paths.offsets, index, "right"))

    def rows(self, top: int, bottom: int) -> Paths:
        return self._between(self.paths, (self.high > top - self.reach) & (self.low < bottom + self.reach))

    def columns(self, rows: Paths, left: int, right: int) -> Paths:
        rows = _short(rows)
        low, high = rows.segments.placed(1j).y_ranges()
        return _short(self._between(rows, (high > left - self.reach) & (low < right + self.reach)))


def _short(paths: Paths) -> Paths:
    return paths.divided(paths.segments.lengths / _WIDEST)


class Bands:
    """A drawing in one opaque ink is drawn as coverage alone: a quarter of the bytes."""

    def __init__(self, drawing: Drawing, *, always_colour: bool = False) -> None:
        self._cairo, self.background = cairo_module(), drawing.background
        self.width, self.height = drawing.paper.pixels
        scale = drawing.paper.dpi / INCH
        # Rounding to whole pixels is shared between opposite edges.
        placement = Placement(scale, complex(self.width, self.height) / 2 - drawing.paper.media.centre * scale)
        marks = placement.layer(Layer("all", tuple(drawing.marks()))).marks
        self._marks = [mark if isinstance(mark, Raster) else _Sliced(mark) for mark in marks]
        inks = {None if isinstance(mark, Raster) else mark.colour for mark in marks}
        ink = inks.pop() if len(inks) == 1 else None
        self.ink = ink if ink and ink.opaque and not always_colour else None
        self.depth = 1 if self.ink else 4
        rows = int(np.clip(_BAND_BYTES // self.width, 1, 1024)) // (1 if self.ink else 2) or 1
        self.spans = [(top, min(top + rows, self.height)) for top in range(0, self.height, rows)]

    def draw(self, top: int, bottom: int) -> NDArray[np.uint8]:
        """Rows of pixels as cairo keeps them: coverage, or premultiplied colour."""
        in_band = [None if isinstance(item, Raster) else item.rows(top, bottom) for item in self._marks]
        windows = [self._window(in_band, left, top, bottom) for left in range(0, self.width, _WIDEST)]
        return windows[0] if len(windows) == 1 else np.hstack(windows)

    def _window(self, in_band: list[Paths | None], left: int, top: int, bottom: int) -> NDArray[np.uint8]:
        cairo, width = self._cairo, min(_WIDEST, self.width - left)
        form, stride = cairo.FORMAT_A8 if self.ink else cairo.FORMAT_ARGB32, (width * self.depth + 3) // 4 * 4
        pixels = np.zeros((bottom - top, stride), np.uint8)
        surface = cairo.ImageSurface.create_for_data(pixels.reshape(-1).data, form, width, bottom - top, stride)
        context = cairo.Context(surface)
        if not self.ink:
            set_colour(context, self.background)
            context.paint()
        context.translate(-left, -top)
        for item, paths in zip(self._marks, in_band, strict=True):
            if isinstance(item, Raster):
                paint_raster(context, item)
            elif paths:
                paint(context, item.mark, item.columns(paths, left, left + width) if self.width > _WIDEST else paths)
        surface.finish()
        return pixels[:, : width * self.depth]
