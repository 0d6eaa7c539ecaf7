"""The tightest place in a maze with a smooth outline, found by looking only at its rim."""

from typing import Any

import numpy as np

from mazeart.maze.grid.carving import Carved
from mazeart.maze.grid.grids import Grid
from mazeart.maze.grid.smooth.rooms import rim_cells
from mazeart.maze.model import Maze
from truchet.arrays import Flags, as_pairs
from truchet.geometry.areas import as_lines
from truchet.geometry.paths import Paths

_WHOLE_CELLS = 0.55
"""No grid's whole cells have a tighter neck."""
_AMPLE = 0.36
"""Room for any automatic line. Nearly all ways are seen at a glance to have so much."""
_TOLERANCE = 0.004
_ELBOW_ROOM = 0.7
"""In cells: how far from a passage's centre line a wider way between its cells is looked for."""
_HALVINGS = 5


def tightest_at_rim(carved: Carved, maze: Maze, walls: Paths) -> float:
    """No way through is narrower. In a flat maze it may say less than there is, as the ink is measured if need be."""
    import shapely

    grid, graph = carved.grid, carved.graph
    widest = min([_AMPLE if carved.is_flat else _WHOLE_CELLS, *(end.width for end in maze.openings)])
    assert graph.lines is not None
    at_rim = np.isin(graph.ends, rim_cells(grid.cells)).any(axis=1) & ~graph.is_stair(np.arange(len(graph.ends)))
    if not at_rim.any():
        return widest
    ways = as_lines(graph.lines[at_rim], _TOLERANCE)
    near_rim = _near_rim(grid, walls)
    tree = shapely.STRtree(as_lines(Paths.apart(walls.segments[near_rim]), _TOLERANCE))

    # A passage is at least as wide as the room round its centre line, and that clears nearly all of them.
    way, wall = tree.query(ways, "dwithin", widest / 2)
    at_least = np.full(len(ways), widest)
    np.minimum.at(at_least, way, 2 * shapely.distance(ways[way], tree.geometries[wall]))

    tightest = widest
    for suspect in np.argsort(at_least).tolist():
        if at_least[suspect] >= tightest:
            break
        around = ways[suspect].buffer(_ELBOW_ROOM, quad_segs=2)
        near = tree.query(around.buffer(widest, quad_segs=1))
        its_walls = shapely.line_merge(shapely.multilinestrings(tree.geometries[near]))
        tightest = _widest_through(ways[suspect], around, its_walls, float(at_least[suspect]), tightest)
    return tightest


def _near_rim(grid: Grid, walls: Paths) -> Flags:
    """Which segments could bear on a passage of a cell at the rim."""
    from scipy.spatial import KDTree

    of_rim_cells = np.isin(grid.cells, rim_cells(grid.cells)).any(axis=1)
    posts = grid.sides.vertices[grid.sides.ends[of_rim_cells, 0]]
    middles = walls.segments.at(0.5)
    reach = 2 + walls.segments.lengths.max() / 2
    distance, _ = KDTree(as_pairs(posts)).query(as_pairs(middles), distance_upper_bound=reach)
    return np.asarray(np.isfinite(distance))


def _widest_through(way: Any, around: Any, walls: Any, passes: float, most: float) -> float:
    """The largest disc, up to `most` across, that can be rolled from one end of the way to the other."""
    import shapely

    ends = shapely.multipoints(shapely.get_point(way, [0, -1]))

    def rolls(width: float) -> bool:
        floors = shapely.get_parts(around.difference(walls.buffer(width / 2, quad_segs=4)))
        return bool(shapely.covers(floors, ends).any())

    if rolls(most):
        return most
    for _ in range(_HALVINGS):
        width = (passes + most) / 2
        if rolls(width):
            passes = width
        else:
            most = width
    return passes
