"""Marks on a cairo context, in that context's own units."""

import itertools
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mazeart.base.colours import Colour
from mazeart.drawing.model import Fill, Raster, Stroke
from mazeart.render.binding import cairo_module
from truchet.arrays import Indices
from truchet.geometry.paths import Paths

BYTE_ORDER = [2, 1, 0, 3] if sys.byteorder == "little" else [1, 2, 3, 0]
"""Where red, green, blue and alpha lie in a cairo pixel."""
_BATCH = 50_000
Pixels = NDArray[np.uint8]
_Step = tuple[bool, bool, complex, float, float, float, float, float]
"""A segment: whether it opens and closes its path, its start, its end or centre, its radius, first angle and sweep."""


@contextmanager
def canvas(width: int, height: int, depth: int) -> Iterator[tuple[Any, Pixels]]:
    """A context, and the rows that it draws on: coverage at a `depth` of 1 byte, colour at 4."""
    cairo, stride = cairo_module(), (width * depth + 3) // 4 * 4
    pixels, form = np.zeros((height, stride), np.uint8), cairo.FORMAT_A8 if depth == 1 else cairo.FORMAT_ARGB32
    surface = cairo.ImageSurface.create_for_data(pixels.reshape(-1).data, form, width, height, stride)
    yield cairo.Context(surface), pixels[:, : width * depth]
    surface.finish()


def set_colour(context: Any, colour: Colour) -> None:
    context.set_source_rgba(*(channel / 255 for channel in colour))


def _batches(paths: Paths, advance: Callable[[int], object] | None) -> Iterator[Iterator[_Step]]:
    first, last = np.zeros((2, len(paths.segments)), bool)
    first[paths.offsets[:-1]] = True
    last[paths.offsets[1:][paths.closed] - 1] = True
    for low in range(0, len(first), _BATCH):
        batch = slice(low, low + _BATCH)
        parts = paths.segments[batch]
        curved, centres = parts.curved, parts.centres
        angle = np.angle(parts.start - centres)
        target = np.where(curved, centres, parts.end)
        columns = (first[batch], last[batch], parts.start, target.real, target.imag, parts.radii, angle)
        yield zip(*(column.tolist() for column in columns), (parts.sweep * curved).tolist(), strict=True)
        if advance:
            advance(len(parts))


def _steps(paths: Paths, advance: Callable[[int], object] | None = None) -> Iterator[_Step]:
    return itertools.chain.from_iterable(_batches(paths, advance))


def _trace(context: Any, steps: Iterable[_Step]) -> None:
    move, line, arc, back = context.move_to, context.line_to, context.arc, context.arc_negative
    for opens, closes, start, x, y, radius, begin, sweep in steps:
        if opens:
            move(start.real, start.imag)
        if not sweep:
            line(x, y)
        elif sweep > 0:
            arc(x, y, radius, begin, begin + sweep)
        else:
            back(x, y, radius, begin, begin + sweep)
        if closes:
            context.close_path()


def paint(context: Any, mark: Fill | Stroke, paths: Paths, advance: Callable[[int], object] | None = None) -> None:
    """Paint `paths`, which are all or part of the mark's own, or of its tapered area."""
    _paint(context, mark, _steps(paths, advance))


def paint_each(context: Any, marks: Sequence[Fill | Stroke], paths: Paths, counts: Indices) -> None:
    """As `paint`, for marks that have so many of the segments each."""
    steps = _steps(paths)
    for mark, count in zip(marks, counts.tolist(), strict=True):
        if count:
            _paint(context, mark, itertools.islice(steps, count))
            context.set_operator(cairo_module().OPERATOR_OVER)


def _paint(context: Any, mark: Fill | Stroke, steps: Iterable[_Step]) -> None:
    cairo = cairo_module()
    context.save()
    if isinstance(mark, Stroke) and mark.clip:
        _trace(context, _steps(mark.clip.rings))
        context.clip()
    set_colour(context, mark.colour)
    if isinstance(mark, Stroke) and mark.multiplies:
        context.set_operator(cairo.OPERATOR_MULTIPLY)
    _trace(context, steps)
    if isinstance(mark, Fill) or mark.taper is not None:
        context.fill()
    else:
        context.set_line_width(mark.width)
        context.set_line_cap(getattr(cairo, f"LINE_CAP_{mark.cap.upper()}"))
        context.set_line_join(cairo.LINE_JOIN_MITER if mark.cap == "square" else cairo.LINE_JOIN_ROUND)
        context.set_miter_limit(4)  # As in SVG.
        context.stroke()
    context.restore()


def paint_mask(context: Any, colour: Colour, cover: Pixels, corner: complex) -> None:
    """Paint through rows of coverage, whose length is a multiple of 4."""
    cairo, (height, width) = cairo_module(), cover.shape
    mask = cairo.ImageSurface.create_for_data(cover.reshape(-1).data, cairo.FORMAT_A8, width, height, width)
    set_colour(context, colour)
    context.mask_surface(mask, corner.real, corner.imag)
    mask.finish()


def painted_paths(mark: Fill | Stroke) -> Paths:
    return mark.tapered() if isinstance(mark, Stroke) and mark.taper is not None else mark.paths


def paint_raster(context: Any, raster: Raster) -> None:
    """Only the pixels inside the context's clip are handed to cairo, whose surfaces are limited."""
    cairo, box = cairo_module(), raster.box
    height, width = raster.pixels.shape[:2]
    left, top, right, bottom = context.clip_extents()
    scale = box.width / width
    spare = 2 + 2 / scale
    x0, x1 = (int(np.clip((x - box.left) / scale + by, 0, width)) for x, by in ((left, -spare), (right, spare)))
    y0, y1 = (int(np.clip((y - box.top) / scale + by, 0, height)) for y, by in ((top, -spare), (bottom, spare)))
    if x0 == x1 or y0 == y1:
        return
    packed = np.full((y1 - y0, x1 - x0, 4), 255, np.uint8)
    for channel in range(3):
        packed[..., BYTE_ORDER[channel]] = raster.pixels[y0:y1, x0:x1, channel]
    surface = cairo.ImageSurface.create_for_data(packed.reshape(-1).data, cairo.FORMAT_RGB24, x1 - x0, y1 - y0)
    context.save()
    context.translate(box.left + x0 * scale, box.top + y0 * scale)
    context.scale(scale, scale)
    context.set_source_surface(surface)
    context.get_source().set_filter(cairo.FILTER_NEAREST if scale > 1.5 else cairo.FILTER_GOOD)
    context.paint()
    context.restore()
    surface.finish()
