"""DXF R2000, which cutters' software reads with its arcs and layers. Strokes arrive in millimetres, with Y up."""

import io
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from mazeart.plot.inking import Pen
from truchet.arrays import as_pairs
from truchet.geometry.box import Box
from truchet.geometry.paths import Paths

_INDEXED = np.array([[255, 0, 0], [255, 255, 0], [0, 255, 0], [0, 255, 255], [0, 0, 255], [255, 0, 255], [0, 0, 0]])
"""The colours numbered 1 to 7, which are all that R2000 is sure of."""
_WIDEST_SWEEP = 3.4
"""Radians. A bulge is the tangent of a quarter of the sweep, so a whole circle has none."""


def dxf(pens: Sequence[Pen], names: Sequence[str], page: Box) -> bytes:
    from ezdxf._options import options
    from ezdxf.filemanagement import new

    was_fixed = options.write_fixed_meta_data_for_testing
    options.write_fixed_meta_data_for_testing = True
    try:  # With no clock and no random identifiers, the same design gives the same bytes.
        document = new("R2000", units=4)
        document.header["$MEASUREMENT"] = 1  # Inkscape reads this, and not the units.
        space = document.modelspace()
        space.reset_extents((0, 0, 0), (page.width, page.height, 0))
        space.reset_limits((0, 0), (page.width, page.height))
        for pen, name in zip(pens, names, strict=True):
            layer = name.replace("#", "").removeprefix("!")
            if layer not in document.layers:  # A fresh pen goes on with the same one.
                document.layers.add(layer, color=_colour_number(pen))
            for rows, closed in _polylines(pen.strokes):
                line = space.add_lwpolyline([], close=closed, dxfattribs={"layer": layer})
                line.lwpoints.values = rows
        document.write(text := io.StringIO())
    finally:
        options.write_fixed_meta_data_for_testing = was_fixed
    return document.encode(text.getvalue())


def _colour_number(pen: Pen) -> int:
    return int(((_INDEXED - pen.colour[:3]) ** 2).sum(axis=1).argmin()) + 1


def _polylines(strokes: Paths) -> Iterator[tuple[NDArray[np.float64], bool]]:
    """For each, rows of x, y, two widths and a bulge, and whether it is closed."""
    strokes = strokes.divided(np.abs(strokes.segments.sweep) / _WIDEST_SWEEP)
    points, owner = strokes.points()
    rows = np.zeros((len(points), 5))
    rows[:, :2] = as_pairs(points).round(5)
    begins_a_segment = np.flatnonzero(owner[1:] == owner[:-1])
    rows[begins_a_segment, 4] = np.tan(strokes.segments.sweep / 4).round(8)
    bounds = (strokes.offsets + np.arange(len(strokes) + 1)).tolist()
    for low, high, closed in zip(bounds, bounds[1:], strokes.closed.tolist(), strict=False):
        yield rows[low : high - closed], closed
