"""What walls stand on: a cut's backing board, or a solid's base."""

from typing import Any, NamedTuple

import shapely

from mazeart.plot.hatching import TOLERANCE
from truchet.geometry.areas import as_area, as_lines, polygons_in
from truchet.geometry.box import Box
from truchet.geometry.paths import Paths

_BORDER = 2
"""Millimetres of board beyond what is engraved on it."""


class Footprint(NamedTuple):
    """On the page."""

    floor: Paths
    """The outline of all the cells or tiles."""
    reach: float
    """How far the outer wall stands beyond that, which the board also does where the wall is open."""
    sharp: bool = False
    """Whether that wall has square corners."""


def board_under(pieces: Any, footprint: Footprint, page: Box) -> Any:
    """One polygon with no holes, flush with the outer walls, that bears every piece."""
    floor = as_area(footprint.floor, TOLERANCE) if len(footprint.floor) else shapely.Polygon()
    board = floor.buffer(footprint.reach, join_style="mitre" if footprint.sharp else "round")
    board = _filled(board.simplify(TOLERANCE).intersection(shapely.box(*page)))
    shapely.prepare(board)
    overhanging = pieces[~shapely.covers(board, pieces)]
    board = _filled(shapely.union_all([board, *overhanging]))
    return board if shapely.get_num_geometries(board) == 1 else board.convex_hull


def widened(board: Any, marks: Paths, words: Paths, page: Box) -> Any:
    """With a rim, if arrows stand outside the walls, and as a plaque if there are words."""
    corners = shapely.points(shapely.get_coordinates(as_lines(marks, TOLERANCE)))
    shapely.prepare(board)
    beyond = shapely.distance(board, corners[~shapely.intersects(board, corners)]).max(initial=0)
    if beyond > TOLERANCE:
        board = _filled(board.buffer(beyond + _BORDER))
    if len(words):
        board = shapely.union_all([board, shapely.box(*words.bounds)]).envelope.buffer(_BORDER)
    return board.intersection(shapely.box(*page))


def _filled(area: Any) -> Any:
    return shapely.union_all(shapely.polygons(shapely.get_exterior_ring(polygons_in(area))))
