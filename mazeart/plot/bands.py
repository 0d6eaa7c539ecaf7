"""Wide lines that a pen shows by their edges, as it cannot paint over them.

    hatch ////|      |////      A wall in the paper's colour is left bare between the hatching.
              |  ..  |          A passage is left bare for the route to run in.

The edge's ink lies just inside the line's true width, so the maze keeps its measurements.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import shapely

from mazeart.drawing.model import Fill, Mark, Stroke
from mazeart.plot.hatching import CAPS_AND_JOINS, TOLERANCE
from truchet.arrays import as_points
from truchet.geometry.areas import as_area, as_lines, polygons_in, rings_of
from truchet.geometry.paths import Paths
from truchet.geometry.segments import Segments
from truchet.geometry.shaping import straightened


def walls_left_bare(floor: Sequence[Fill], walls: Sequence[Stroke], pen_width: float) -> tuple[list[Mark], list[Mark]]:
    """The floor with the walls taken out of it, and their edges in the colour that lies beside them."""
    bare = shapely.union_all([_band(wall, pen_width) for wall in walls])
    areas = [as_area(fill.paths, TOLERANCE) for fill in floor]
    fills = [
        replace(fill, paths=rings_of(polygons_in(area.difference(bare))), outlined=False)
        for fill, area in zip(floor, areas, strict=True)
    ]
    return [fill for fill in fills if len(fill.paths)], _edges(bare.boundary, floor, areas, pen_width)


def clear_of(fill: Fill, walls: Sequence[Stroke], reach: float) -> Fill:
    """Less all that is within reach of the walls' middles."""
    near = shapely.union_all([_band(replace(wall, width=2 * reach, taper=None), 0) for wall in walls])
    return replace(fill, paths=rings_of(polygons_in(as_area(fill.paths, TOLERANCE).difference(near))))


def hollow(passages: Sequence[Stroke], pen_width: float) -> list[Mark]:
    """The edge of all the passages together, in the colour of each."""
    areas = [_band(passage, pen_width) for passage in passages]
    whole = shapely.union_all(areas)
    mouths = shapely.union_all([_mouths(passage, whole, pen_width) for passage in passages if passage.cap == "butt"])
    return _edges(whole.boundary.difference(mouths), passages, areas, pen_width)


def _mouths(passage: Stroke, whole: Any, pen_width: float) -> Any:
    """Strips over the ends that go under a bridge, where an edge would look like a wall."""
    paths = passage.paths[~passage.paths.closed]
    tips = Segments.concat([paths.segments[paths.offsets[:-1]].flipped(), paths.segments[paths.offsets[1:] - 1]])
    onward = np.exp(1j * tips.heading(1))
    # A dead end is more than half a width from the next passage, and a bridge is nearer.
    ahead = tips.end + onward * passage.width / 2
    goes_under = shapely.contains_xy(whole, ahead.real, ahead.imag)
    across = 1j * onward * (passage.width / 2 - pen_width)
    bars = Segments.lines(tips.end - across, tips.end + across)[goes_under]
    return shapely.union_all(shapely.buffer(as_lines(Paths.apart(bars), TOLERANCE), TOLERANCE, cap_style="flat"))


def _band(stroke: Stroke, pen_width: float) -> Any:
    """The area round which the pen's middle runs."""
    if stroke.taper is not None:
        slimmer = np.maximum(stroke.taper - pen_width / stroke.width, TOLERANCE / stroke.width)
        return as_area(replace(stroke, taper=slimmer).tapered(), TOLERANCE)
    reach = max((stroke.width - pen_width) / 2, TOLERANCE)
    cap, join = CAPS_AND_JOINS[stroke.cap]
    lines = as_lines(straightened(stroke.paths), TOLERANCE)
    return shapely.union_all(shapely.buffer(lines, reach, quad_segs=8, cap_style=cap, join_style=join))


def _edges(rest: Any, marks: Sequence[Fill | Stroke], areas: Sequence[Any], pen_width: float) -> list[Mark]:
    """Each stretch of a boundary once, in the colour of the first mark whose area it meets."""
    edges: list[Mark] = []
    for mark, area in zip(marks, areas, strict=True):
        near = area.buffer(TOLERANCE, join_style="mitre")
        lines = shapely.get_parts(shapely.line_merge(rest.intersection(near)))
        rest = rest.difference(near)
        points, line = shapely.get_coordinates(lines[shapely.length(lines) > pen_width / 2], return_index=True)
        if len(points):
            edges.append(Stroke(Paths.polylines(as_points(points), line), mark.colour, pen_width))
    return edges
