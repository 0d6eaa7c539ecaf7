"""A grid cut on a true outline.

1. The outline cuts the cells into pieces, and those too small or too pinched to walk in join a neighbour: `merging`.
2. Each cell at the rim is then a room of any shape, whose centre is its roomiest point: `rooms`.
3. Two cells may now share several sides, or a very short one. At most one becomes their door: `doors`.
4. Each straight enough stretch of the outline offers a gate: `gates`.
"""

from dataclasses import replace

import numpy as np

from mazeart.maze.bounds import Bounds
from mazeart.maze.bridges import in_one_piece
from mazeart.maze.grid.carving import BoundedGrid
from mazeart.maze.grid.grids import Grid
from mazeart.maze.grid.smooth.doors import with_doors
from mazeart.maze.grid.smooth.gates import OUTLINE_STEP, with_gates
from mazeart.maze.grid.smooth.merging import cells_of_pieces
from mazeart.maze.grid.smooth.rooms import less_thick_walls, rim_cells, roomiest_points, rooms_of
from truchet.geometry.cutting import Cut
from truchet.geometry.outline import Polygons

_BRIDGE = 0.75
"""The width of a bridge between two pieces of the shape, in cells."""
_SPACING = 0.6
"""How near two ways may come, now that centres have moved."""


def smooth_grid(whole: Grid, bounds: Bounds, thickness: float = 0) -> BoundedGrid:
    """`whole` must reach beyond the bounds on every side. `thickness` is of walls that are more than lines."""
    bounds = in_one_piece(bounds, _BRIDGE)
    cut = Cut.of(whole.sides, Polygons(bounds.outline.area.segmentize(OUTLINE_STEP)))
    pieces = cut.regions()
    cell_of_piece = cells_of_pieces(whole, cut, pieces, bounds, thickness)

    beside_edges = np.append(cell_of_piece, -1)[pieces.sides].astype(np.int32)
    parts_cells = beside_edges[:, 0] != beside_edges[:, 1]
    sides = cut.network.only(parts_cells)
    cells = beside_edges[parts_cells]

    cut_from = np.zeros(pieces.count, np.int64)
    cut_from[pieces.sides[: len(cut.source)]] = whole.cells[cut.source]
    centres = np.zeros(int(cell_of_piece.max()) + 1, complex)
    centres[cell_of_piece] = whole.centres[cut_from]
    at_rim = rim_cells(cells)
    rooms = rooms_of(sides, cells, at_rim)
    floors = less_thick_walls(rooms, sides, cells, thickness) if thickness else rooms
    centres[at_rim] = roomiest_points(floors[at_rim])

    grid = replace(whole, centres=centres, sides=sides, cells=cells, even=False, route_room=0, spacing=_SPACING)
    grid = replace(with_doors(grid, rooms, thickness), neck=0)
    return with_gates(grid, rooms, cut, bounds)
