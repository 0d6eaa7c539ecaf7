"""Rasterising a drawing one band of rows at a time, so that memory does not grow with the page."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np

from mazeart.base.units import INCH
from mazeart.drawing.model import Drawing, Fill, Mark, Placement, Raster, Stroke
from mazeart.render.binding import cairo_module
from mazeart.render.painter import Pixels, canvas, paint_each, paint_raster, painted_paths, set_colour
from mazeart.render.stamps import Stamps
from mazeart.render.summing import Summed
from truchet.arrays import Flags, Indices, offsets_of, run_offsets
from truchet.geometry.paths import Paths
from truchet.geometry.scan import bridged

_WIDEST = 16_384  # cairo's surfaces end at 32,767 pixels, and it misdraws lines not much longer.
_BAND_PIXELS = 1_500_000  # Larger bands leave the processor's cache, and smaller ones repeat more at their edges.
_SLIVER = 0.01  # Of a pixel. Less paper than that does not show.
_FEW_SLICED = 0.05  # Of the segments: a frame and a caption.
_TOGETHER = 100_000  # Segments. Sliced alone, each of a ramp's small marks costs a band as much as a large one.


class _Sheaf(NamedTuple):
    """The paths of several marks."""

    paths: Paths
    firsts: Indices
    """The first path of each mark, and then their number."""

    def short(self) -> "_Sheaf":
        return _Sheaf(self.paths.divided(self.paths.segments.lengths / _WIDEST), self.firsts)

    def only(self, near: Flags, *, filled: bool) -> "_Sheaf":
        index = np.flatnonzero(near)
        if filled:
            # What is left out lies wholly to one side of the window, and so does the line that replaces it.
            owner = np.searchsorted(self.paths.offsets, index, "right")
            paths, starts = bridged(self.paths.segments[index], owner), run_offsets(owner)
        else:
            paths = self.paths.subset(near)
            starts = paths.offsets
        return _Sheaf(paths, np.searchsorted(index[starts[:-1]], self.paths.offsets[self.firsts]))


class _Ink(NamedTuple):
    filled: bool
    reach: float
    """In pixels, beyond the paths."""

    @classmethod
    def of(cls, mark: Fill | Stroke) -> "_Ink":
        if isinstance(mark, Fill) or mark.taper is not None:
            return cls(True, 1)
        return cls(False, 1 + mark.width * (2 if mark.cap == "square" else 0.5))


class _Sliced:
    """Marks of one kind of ink, which paint just those of their segments that matter to a window."""

    def __init__(self, marks: list[Fill | Stroke]) -> None:
        own = [painted_paths(mark) for mark in marks]
        paths = own[0] if len(own) == 1 else Paths.concat(own)
        self._sheaf = _Sheaf(paths, offsets_of(np.array([len(each) for each in own]))).short()
        self._low, self._high = self._sheaf.paths.segments.y_ranges()
        self._ink = _Ink.of(marks[0])
        self.segment_count = len(paths.segments)
        nothing = Paths.empty()
        self._marks = [replace(mark, paths=nothing) for mark in marks]

    def paint(self, context: Any, left: int, top: int, width: int, height: int) -> None:
        filled, reach = self._ink
        sheaf = self._sheaf.only((self._high > top - reach) & (self._low < top + height + reach), filled=filled)
        if sheaf.paths and (left or width == _WIDEST):
            sheaf = sheaf.short()
            low, high = sheaf.paths.segments.placed(1j).y_ranges()
            sheaf = sheaf.only((high > left - reach) & (low < left + width + reach), filled=filled).short()
        paint_each(context, self._marks, sheaf.paths, np.diff(sheaf.paths.offsets[sheaf.firsts]))


class _Filled(NamedTuple):
    """A fill that is summed in each window where it can be."""

    summed: Summed
    sliced: Callable[[], _Sliced]

    def paint(self, context: Any, left: int, top: int, width: int, height: int) -> None:
        if not self.summed.painted(context, left, top, width, height):
            self.sliced().paint(context, left, top, width, height)


def _quickest(mark: Mark, pixels: int) -> Mark | Stamps | _Filled:
    if isinstance(mark, Stroke):
        return Stamps.of(mark) or mark
    if isinstance(mark, Fill) and (summed := Summed.of(mark, pixels)):
        return _Filled(summed, cache(partial(_Sliced, [mark])))
    return mark


def _joins(item: object, first: Fill | Stroke, room: int) -> bool:
    return isinstance(item, Fill | Stroke) and _Ink.of(item) == _Ink.of(first) and len(item.paths.segments) <= room


def _prepared(marks: Iterable[Mark], pixels: int) -> Iterator[Raster | Stamps | _Filled | _Sliced]:
    alike: list[Fill | Stroke] = []
    room = _TOGETHER
    for item in (_quickest(mark, pixels) for mark in marks):
        if alike and not _joins(item, alike[0], room):
            yield _Sliced(alike)
            alike = []
            room = _TOGETHER
        if isinstance(item, Fill | Stroke):
            alike.append(item)
            room -= len(item.paths.segments)
        else:
            yield item
    if alike:
        yield _Sliced(alike)


class Bands:
    """In colour or, for a drawing in one opaque ink, as its `coverage` alone."""

    def __init__(self, drawing: Drawing, *, coverage: bool = False) -> None:
        self._cairo, self.background = cairo_module(), drawing.background
        self.width, self.height = drawing.paper.pixels
        media = drawing.paper.media
        scale = drawing.paper.dpi / INCH
        # Rounding to whole pixels is shared between opposite edges.
        self._overhangs_sides = drawing.paper.is_covered and self.width > max(media.width * scale + _SLIVER, 2)
        self._overhangs_ends = drawing.paper.is_covered and self.height > max(media.height * scale + _SLIVER, 2)
        self.placement = Placement(scale, complex(self.width, self.height) / 2 - media.centre * scale)
        self._marks = list(_prepared(map(self.placement.mark, drawing.marks()), self.width * self.height))
        self._coverage = coverage
        self._segment_count = drawing.segment_count
        rows = int(np.clip(_BAND_PIXELS // self.width, 1, 512))
        self.spans = [(top, min(top + rows, self.height)) for top in range(0, self.height, rows)]

    @property
    def is_array_work(self) -> bool:
        """Whether nearly all of it is drawn by short calls to numpy, for which threads would only queue."""
        sliced = sum(item.segment_count for item in self._marks if isinstance(item, _Sliced))
        return self._coverage and sliced < _FEW_SLICED * self._segment_count

    def draw(self, top: int, bottom: int) -> Pixels:
        """Rows of pixels as cairo keeps them: coverage, or premultiplied colour.

        Those that overhang a covered page repeat their neighbours, or its art would have a line of paper round it.
        """
        rows = self._rows(top, bottom)
        if self._overhangs_ends and top == 0:
            rows[0] = self._rows(1, 2) if len(rows) == 1 else rows[1]
        if self._overhangs_ends and bottom == self.height:
            rows[-1] = self._rows(bottom - 2, bottom - 1) if len(rows) == 1 else rows[-2]
        if self._overhangs_sides:
            depth = rows.shape[1] // self.width
            rows[:, :depth] = rows[:, depth : 2 * depth]
            rows[:, -depth:] = rows[:, -2 * depth : -depth]
        return rows

    def _rows(self, top: int, bottom: int) -> Pixels:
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
