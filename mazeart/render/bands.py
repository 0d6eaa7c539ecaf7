"""Rasterising a drawing one band of rows at a time, so that memory does not grow with the page."""

from typing import Any

import numpy as np

from mazeart.base.units import INCH
from mazeart.drawing.model import Drawing, Fill, Layer, Mark, Placement, Raster, Stroke
from mazeart.render.binding import cairo_module
from mazeart.render.painter import Pixels, canvas, paint, paint_raster, painted_paths, set_colour
from mazeart.render.stamps import Stamps
from truchet.arrays import Flags
from truchet.geometry.paths import Paths
from truchet.geometry.scan import bridged

_WIDEST = 16_384  # cairo's surfaces end at 32,767 pixels, and it misdraws lines not much longer.
_BAND_PIXELS = 1_500_000  # Larger bands leave the processor's cache, and smaller ones repeat more at their edges.


class _Sliced:
    """A mark that paints just those of its segments that matter to a window."""

    def __init__(self, mark: Fill | Stroke) -> None:
        paths = painted_paths(mark)
        self.mark, self.paths = mark, _short(paths)
        self.filled = paths is not mark.paths or isinstance(mark, Fill)
        self.reach = (
            1.0 if isinstance(mark, Fill) or self.filled else 1 + mark.width * (2 if mark.cap == "square" else 0.5)
        )
        self.low, self.high = self.paths.segments.y_ranges()

    def _between(self, paths: Paths, near: Flags) -> Paths:
        if not self.filled:
            return paths.subset(near)
        # What is left out lies wholly to one side of the window, and so does the line that replaces it.
        index = np.flatnonzero(near)
        return bridged(paths.segments[index], np.searchsorted(paths.offsets, index, "right"))

    def paint(self, context: Any, left: int, top: int, width: int, height: int) -> None:
        paths = self._between(self.paths, (self.high > top - self.reach) & (self.low < top + height + self.reach))
        if paths and (left or width == _WIDEST):
            paths = _short(paths)
            low, high = paths.segments.placed(1j).y_ranges()
            paths = _short(self._between(paths, (high > left - self.reach) & (low < left + width + self.reach)))
        if paths:
            paint(context, self.mark, paths)


def _short(paths: Paths) -> Paths:
    return paths.divided(paths.segments.lengths / _WIDEST)


def _prepared(mark: Mark) -> Raster | Stamps | _Sliced:
    if isinstance(mark, Raster):
        return mark
    return (Stamps.of(mark) if isinstance(mark, Stroke) else None) or _Sliced(mark)


class Bands:
    """In colour or, for a drawing in one opaque ink, as its `coverage` alone."""

    def __init__(self, drawing: Drawing, *, coverage: bool = False) -> None:
        self._cairo, self.background = cairo_module(), drawing.background
        self.width, self.height = drawing.paper.pixels
        scale = drawing.paper.dpi / INCH
        # Rounding to whole pixels is shared between opposite edges.
        placement = Placement(scale, complex(self.width, self.height) / 2 - drawing.paper.media.centre * scale)
        marks = placement.layer(Layer("all", tuple(drawing.marks()))).marks
        self._marks = [_prepared(mark) for mark in marks]
        self._coverage = coverage
        rows = int(np.clip(_BAND_PIXELS // self.width, 1, 512))
        self.spans = [(top, min(top + rows, self.height)) for top in range(0, self.height, rows)]

    def draw(self, top: int, bottom: int) -> Pixels:
        """Rows of pixels as cairo keeps them: coverage, or premultiplied colour."""
        windows = [
            self.window(x, top, min(_WIDEST, self.width - x), bottom - top) for x in range(0, self.width, _WIDEST)
        ]
        return windows[0] if len(windows) == 1 else np.hstack(windows)

    def window(self, left: int, top: int, width: int, height: int) -> Pixels:
        with canvas(width, height, depth=1 if self._coverage else 4) as (context, pixels):
            if self._coverage:
                context.set_operator(self._cairo.OPERATOR_ADD)  # On a bare canvas it is the same, and far quicker.
            else:
                set_colour(context, self.background)
                context.paint()
            context.translate(-left, -top)
            for item in self._marks:
                if isinstance(item, Raster):
                    paint_raster(context, item)
                else:
                    item.paint(context, left, top, width, height)
                context.set_operator(self._cairo.OPERATOR_OVER)
        return pixels
