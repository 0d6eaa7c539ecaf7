"""Filling by sums: each pixel's cover is the width of outline that passes above it, rightwards less leftwards.

    ──────▶   +1 from here down
    ░░░░░░░
    ◀──────   -1 from here down

So the outline is cut into steps of under a pixel, each step is booked to the pixels that it touches, and the rows
are added up from the top. That gives exact areas, at a third of cairo's cost for each pixel of outline. It knows no
winding rule, so a window in which rings overlap is left to cairo.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mazeart.base.colours import Colour
from mazeart.drawing.model import Fill
from mazeart.render.painter import Pixels, paint_mask
from truchet.arrays import Indices, Reals, next_in_run, offsets_of
from truchet.geometry.segments import STRAIGHT, Segments
from truchet.records import Record

_Singles = NDArray[np.float32]
_Sums = NDArray[np.int16]
_FULL = 256
"""A covered pixel. Every x is rounded to this share of one, so that a ring's widths cancel exactly."""
_SLACK = 12
"""How far rounding may take a sum past empty or full. Any more is an overlap."""
_STEP = 0.98
"""In pixels: still under one after rounding."""
_TOLERANCE = 0.03
"""In pixels: how far a step may stray from a tight arc."""
_SPARSEST = 50
"""Pixels of window to each of outline, beyond which summing them all takes longer than cairo would."""
_FEWEST_STEPS = 20_000
"""With fewer, numpy's calls cost more than they save."""
_LONGEST = 128
"""Pixels. Each window steps along the whole of every segment that reaches it."""
_BATCH = 20_000
"""Steps that are booked at a time: few enough to stay in the processor's cache."""
_BLOCK = 12
"""Rows. All blocks are added up at once."""


class _Steps(NamedTuple):
    x0: _Singles
    y0: _Singles
    x1: _Singles
    y1: _Singles


class Summed(Record):
    """A fill, in pixels, as short segments that meet exactly, in no order."""

    colour: Colour
    segments: Segments
    middle: _Singles
    reach: _Singles

    @classmethod
    def of(cls, fill: Fill, pixels: int) -> "Summed | None":
        """None where sums would not pay on a page of so many pixels."""
        lengths = fill.paths.segments.lengths
        if not (fill.paths.closed.all() and max(_FEWEST_STEPS, pixels / _SPARSEST) < lengths.sum() < pixels):
            return None
        given = fill.paths.segments
        joined = Segments(given.start, given.start[next_in_run(fill.paths.offsets)], given.sweep)
        is_long = lengths > _LONGEST
        pieces = joined[is_long].divided(np.ceil(lengths[is_long] / _LONGEST).astype(np.int64))
        segments = Segments.concat([joined[~is_long], pieces])
        # No point of a segment is further from its chord's middle than half its length.
        middle = ((segments.start.imag + segments.end.imag) / 2).astype(np.float32)
        return cls(fill.colour, segments, middle, (segments.lengths / 2).astype(np.float32))

    def painted(self, context: Any, left: int, top: int, width: int, height: int) -> bool:
        """False if it has left this window alone."""
        # With a pixel to spare all round, as a step that is pressed into the window loses its slope.
        corner = complex(left - 1, top - 1)
        is_near = np.abs(self.middle - (top + height / 2)) < self.reach + (height / 2 + 2)
        near = self.segments[np.flatnonzero(is_near)]
        cover = _cover(near.placed(1, -corner), width + 2, height + 2)
        if cover is not None:
            paint_mask(context, self.colour, cover, corner)
        return cover is not None


def _cover(near: Segments, width: int, height: int) -> Pixels | None:
    """Rows of coverage, padded to a multiple of 4, from the segments that reach those rows."""
    lengths = near.lengths
    if lengths.sum() < width * height / _SPARSEST:
        return None
    for_curves = np.sqrt(lengths * np.abs(near.sweep) / (8 * _TOLERANCE))
    counts = np.maximum(lengths / _STEP, for_curves).astype(np.int32) + 1
    # A spare column and row on each side take what lies on the window's edges.
    stride = (width + 5) // 4 * 4
    sums = np.zeros((math.ceil((height + 3) / _BLOCK) * _BLOCK, stride), np.int16)
    sums[0, 1 : width + 2] = _passing_above(near, width)
    batches = np.searchsorted(offsets_of(counts), np.arange(0, counts.sum(), _BATCH))
    for first, after in zip(batches, [*batches[1:], len(counts)], strict=True):
        steps = _steps(near[first:after], lengths[first:after], counts[first:after])
        _book(_pressed_into(steps, width, height), sums)
    _add_downwards(sums)
    # Without the spare row and column, but with rows as long as before.
    cover = sums.reshape(-1)[stride + 1 :][: height * stride].reshape(height, stride)
    if cover.min() < -_SLACK or cover.max() > _FULL + _SLACK:
        return None
    return np.clip(cover, np.int16(0), np.int16(255), out=cover).astype(np.uint8)


def _add_downwards(sums: _Sums) -> None:
    """`cumsum` goes down one column at a time, and a call for each row would keep the other threads waiting."""
    blocks = sums.reshape(-1, _BLOCK, sums.shape[1])
    totals = blocks.sum(axis=1, dtype=np.int16)
    for block in range(1, len(blocks)):
        totals[block] += totals[block - 1]
    blocks[1:, 0] += totals[:-1]
    for row in range(1, _BLOCK):
        blocks[:, row] += blocks[:, row - 1]


def _rounded(x: NDArray[np.floating]) -> _Singles:
    return np.asarray(np.rint(x * _FULL) / _FULL, np.float32)


def _passing_above(near: Segments, width: int) -> Indices:
    """What the rest of the outline adds to each column. It runs from where `near` ends above to where it starts."""
    changes = np.zeros(width + 2)
    for sign, points in ((1, near.end), (-1, near.start)):
        x = _rounded(points.real[points.imag < 0]).clip(0, width)
        column = x.astype(np.int32)
        changes += sign * np.bincount(column, 1 - (x - column), width + 2)
        changes += sign * np.bincount(column + 1, x - column, width + 2)
    return np.asarray(np.cumsum(changes[:-1]) * _FULL, np.int64)


def _steps(segments: Segments, lengths: Reals, counts: Indices) -> _Steps:
    """Each point is found along the chord from its segment's start, which needs no distant centre."""

    def each(values: NDArray[np.floating] | Indices) -> _Singles:
        return np.repeat(values.astype(np.float32), counts)

    offsets = offsets_of(counts)
    sweep = np.where(segments.curved, segments.sweep, STRAIGHT)
    number = np.arange(offsets[-1], dtype=np.float32) - each(offsets[:-1])
    half_turned = number * each(sweep / (2 * counts))
    chord = np.sin(half_turned) * each(2 * lengths / sweep)
    direction = half_turned + each(segments.heading(0))
    x0 = _rounded(each(_rounded(segments.start.real)) + chord * np.cos(direction))
    y0 = each(segments.start.imag) + chord * np.sin(direction)
    x1, y1 = np.roll(x0, -1), np.roll(y0, -1)
    x1[offsets[1:] - 1] = _rounded(segments.end.real)
    y1[offsets[1:] - 1] = segments.end.imag
    return _Steps(x0, y0, x1, y1)


def _pressed_into(steps: _Steps, width: int, height: int) -> _Steps:
    """What is outside counts as if it lay on the window's edge."""
    limits = (width, height, width, height)
    return _Steps(*(values.clip(0, limit) for values, limit in zip(steps, limits, strict=True)))


def _book(steps: _Steps, sums: _Sums) -> None:
    """A step lies within the four pixels round one corner, and is measured from there."""
    column = np.floor(np.maximum(steps.x0, steps.x1))
    row = np.floor(np.maximum(steps.y0, steps.y1))
    x0, x1 = (steps.x0 - column) * _FULL, (steps.x1 - column) * _FULL
    y0, y1 = steps.y0 - row, steps.y1 - row
    stride = sums.shape[1]
    upper_left = row.astype(np.intp) * stride + column.astype(np.intp)
    # It is cut where it crosses the corner's vertical: a part on its left, and a part on its right.
    rightwards = x1 > x0
    y_left, y_right = np.where(rightwards, y0, y1), np.where(rightwards, y1, y0)
    left = np.minimum(x1, 0) - np.minimum(x0, 0)
    right = x1 - x0 - left
    y_cut = y_left + (y_right - y_left) * np.abs(left) / np.maximum(np.abs(x1 - x0), 1)
    flat = sums.reshape(-1)
    for side, (across, y_end) in enumerate(((left, y_left), (right, y_right))):
        for down, gain in enumerate(_gains(across, y_end, y_cut)):
            np.add.at(flat[down * stride + side :], upper_left, gain.astype(np.int16))


def _gains(across: _Singles, one: _Singles, other: _Singles) -> tuple[_Singles, _Singles, _Singles]:
    """How a line so wide, between two heights in (-1, 1), shares its width among the rows above 0, below, and next."""
    below = np.maximum(one, 0) + np.maximum(other, 0)
    mean_below = below * below / (2 * (np.abs(one) + np.abs(other)) + 1e-9)
    mean_above = mean_below - (one + other) / 2
    upper = np.rint(across * mean_above)
    next_row = np.rint(across * mean_below)
    return upper, across - upper - next_row, next_row
