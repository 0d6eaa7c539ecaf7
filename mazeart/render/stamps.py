"""Stroking by stamps: cairo draws each distinct segment once, and the copies are laid down as arrays.

A stroke with round ends and corners is the union of its segments, and a tiling has only a few shapes
of segment. Each is drawn at every sixteenth of a pixel that occurs, so an edge moves by about a
thirty-second of a pixel at most, which is less than the tenth that cairo allows itself in a curve.
"""

import math
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from mazeart.base.colours import BLACK
from mazeart.drawing.model import Stroke
from mazeart.render.painter import Pixels, canvas, paint, paint_mask
from truchet.arrays import Flags, Indices, as_points, ranges, run_offsets
from truchet.geometry.outline import Rectangle
from truchet.geometry.paths import Paths
from truchet.geometry.segments import Segments
from truchet.records import Record

_PHASES = 16
_ON_A_SHEET = 64
"""Shapes. Four, at each phase across, serve a row of tiles."""
_THINNEST, _LONGEST = 2, 250
"""In pixels. Thinner lines would show where their stamps meet."""
_FEWEST_COPIES, _MOST_BYTES = 6, 8_000_000
_SPARSEST = 12_000
"""Pixels to a segment, beyond which masking them all takes longer than stroking."""


class Stamps(Record):
    """The square `stamps[which[i]]` goes with its top left at `lefts[i]`, `tops[i]`, from the top down."""

    stroke: Stroke
    shapes: Segments
    stamps: Pixels
    is_drawn: Flags
    """Of each sheet of shapes. The first window that needs one draws it, so the threads share that work too."""
    which: Indices
    lefts: Indices
    tops: Indices

    @classmethod
    def of(cls, stroke: Stroke) -> "Stamps | None":
        """None where stamps would change the stroke, or would not pay."""
        parts = stroke.paths.segments.flipped(stroke.paths.segments.sweep < 0)
        if stroke.cap != "round" or stroke.multiplies or stroke.taper is not None or stroke.width < _THINNEST:
            return None
        if stroke.clip and not isinstance(stroke.clip, Rectangle):
            return None
        if parts.lengths.max(initial=0) > _LONGEST or len(parts) < _FEWEST_COPIES:
            return None
        if np.ptp(parts.start.real) * np.ptp(parts.start.imag) > _SPARSEST * len(parts):
            return None
        _, example, kind = np.unique(_shapes(parts), return_index=True, return_inverse=True)
        at_origin = parts[example].placed(1, -parts.start[example])
        (top, bottom), (left, right) = at_origin.y_ranges(), at_origin.placed(1j).y_ranges()
        reach = stroke.width / 2 + 1
        side = int(np.maximum(bottom - top, right - left).max() + 2 * reach) + 2
        left, top = parts.start.real + left[kind], parts.start.imag + top[kind]
        corners, phase = np.divmod(np.rint((np.column_stack([left, top]) - reach) * _PHASES).astype(np.int64), _PHASES)
        looks = (phase @ [1, _PHASES]) * len(example) + kind
        _, first, which = np.unique(looks, return_index=True, return_inverse=True)
        if len(first) > min(_MOST_BYTES / side**2, len(parts) / _FEWEST_COPIES):
            return None
        shapes = parts[first].placed(1, as_points(phase[first] / _PHASES + reach) - (left + 1j * top)[first])
        blank = np.zeros((len(shapes), side, side), np.uint8)
        is_drawn = np.zeros(len(shapes) // _ON_A_SHEET + 1, bool)
        order = np.argsort(corners[:, 1], kind="stable")
        return cls(stroke, shapes, blank, is_drawn, which[order], corners[order, 0], corners[order, 1])

    def _draw(self, which: Indices) -> None:
        for sheet in np.flatnonzero(np.bincount(which // _ON_A_SHEET)):
            if not self.is_drawn[sheet]:
                own = slice(sheet * _ON_A_SHEET, (sheet + 1) * _ON_A_SHEET)
                self.stamps[own] = _drawn(self.shapes[own], self.stroke.width, self.stamps.shape[1])
                self.is_drawn[sheet] = True

    def paint(self, context: Any, left: int, top: int, width: int, height: int) -> None:
        side = self.stamps.shape[1]
        left, top = left - side, top - side  # A border as wide as a stamp saves cutting any.
        level = slice(*np.searchsorted(self.tops, [top + 1, top + height + side]))
        x, y = self.lefts[level] - left, self.tops[level] - top
        near = (x > 0) & (x < width + side)
        if not near.any():
            return
        x, y, which = x[near], y[near], self.which[level][near]
        self._draw(which)
        cover = np.zeros((height + 2 * side, (width + 2 * side + 3) // 4 * 4), np.uint8)
        squares = sliding_window_view(cover, (side, side), writeable=True)
        for batch in _apart(x // side, y // side):
            place = y[batch], x[batch]
            laid = self.stamps[which[batch]]
            squares[place] = np.maximum(laid, squares[place], out=laid)
        if clip := self.stroke.clip and self.stroke.clip.box:
            _keep_between(cover, clip.top - top, clip.bottom - top)
            _keep_between(cover.T, clip.left - left, clip.right - left)
        paint_mask(context, self.stroke.colour, cover, complex(left, top))


def _apart(column: Indices, row: Indices) -> list[Indices]:
    """Batches in which no two stamps start in the same square of a grid, or in squares that touch."""
    square = row * (column.max() + 1) + column
    order = np.argsort(square, kind="stable")
    batch = 4 * ranges(0, np.diff(run_offsets(square[order]))) + (2 * (row % 2) + column % 2)[order]
    return [order[batch == number] for number in np.flatnonzero(np.bincount(batch))]


def _keep_between(rows: Pixels, low: float, high: float) -> None:
    """cairo's own clip is twenty times slower than the mask, unless it lies on whole pixels."""
    rows[: max(math.floor(low), 0)] = 0
    rows[max(math.ceil(high), 0) :] = 0
    for cut in {math.floor(low), math.floor(high)}:
        if 0 <= cut < len(rows):
            rows[cut] = np.rint(rows[cut] * (min(cut + 1, high) - max(cut, low)))


def _shapes(parts: Segments) -> Indices:
    """A number that segments share if their chords and sweeps agree."""
    chord = (parts.end - parts.start + _LONGEST * (1 + 1j)) * 128
    fields = np.rint([chord.real, chord.imag, parts.sweep * 8192]).astype(np.int64)
    return np.asarray(np.ravel_multi_index(tuple(fields), (1 << 16,) * 3))


def _drawn(shapes: Segments, width: float, side: int) -> Pixels:
    """All on one square sheet, which is then cut up."""
    across = int(np.ceil(np.sqrt(len(shapes))))
    row, column = np.divmod(np.arange(len(shapes)), across)
    laid_out = Paths.apart(shapes.placed(1, side * (column + 1j * row)))
    with canvas(across * side, across * side, depth=1) as (context, sheet):
        paint(context, Stroke(laid_out, BLACK, width), laid_out)
    return sheet.reshape(across, side, across, side).swapaxes(1, 2).reshape(-1, side, side)[: len(shapes)]
