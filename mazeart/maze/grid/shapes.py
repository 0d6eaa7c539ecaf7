"""Giving a grid a shape, in one piece."""

import numpy as np

from mazeart.base.errors import InputError
from mazeart.maze.fineness import unsuitable
from mazeart.maze.grid.grids import Grid
from truchet.arrays import Flags
from truchet.geometry.box import Box
from truchet.geometry.forest import components, from_nearest, spanning_forest
from truchet.geometry.outline import Outline

CLEARED = 0.5
"""Whole cells are left out so far beyond a clearing, so that none stands in it."""
_MORE_CLEARED = (0.65, 0.8, 0.95)
_LOST = 2.5
"""A detail of the shape so many cells from any that is kept has been lost."""
_UNLIKE = 0.1
"""Square cells that fill so much more or less of their box than a clearing does of its own look square or spiked."""


def scale_within(box: Box, room: Box, *, round_room: bool) -> float:
    """At which a shape is as large as fits."""
    if round_room:
        return room.width / float(np.hypot(box.width, box.height))
    return min(room.width / box.width, room.height / box.height)


def cells_in(shape: Outline, grid: Grid, scale: float, setting: str) -> Flags:
    """The cells under the shape, when that is in the middle of the grid, with bridges between its pieces."""
    room, box = grid.box, shape.box
    points = (grid.centres - room.centre) / scale + box.centre
    inside = shape.holds(points)
    if not inside.any():
        raise InputError("is too thin to cover a single cell; raise maze.columns or maze.rows", setting)
    if any(np.abs(points[inside] - mark).min() * scale > _LOST for mark in shape.landmarks):
        unsuitable("has details for which the grid is too coarse; raise maze.columns to keep them", setting)
    return bridged(grid, inside)


def cleared_cells(clearing: Outline, grid: Grid) -> Flags:
    """Those that make way for a clearing. A small circle that would come out square is made a little larger."""
    own_share = clearing.area.area / (clearing.box.width * clearing.box.height)

    def unlikeness(cells: Flags) -> float:
        box = Box.around(grid.centres[cells]).grown(0.5)
        return abs(float(cells.sum() / (box.width * box.height) - own_share))

    cells = clearing.grown(CLEARED).holds(grid.centres)
    is_round = abs(own_share - np.pi / 4) < 0.01
    if not (grid.square and is_round and cells.any()) or unlikeness(cells) < _UNLIKE:
        return cells
    larger = [clearing.grown(margin).holds(grid.centres) for margin in _MORE_CLEARED]
    return min([cells, *larger], key=unlikeness)


def bridged(grid: Grid, inside: Flags) -> Flags:
    """Every piece grows until it meets the others; the shortest meetings that join them all are kept."""
    links = grid.cells[grid.inner]
    count, piece = components(len(inside), links[inside[links].all(axis=1)])
    if len(np.unique(piece[inside])) == 1:
        return inside
    distance, before, source = from_nearest(len(inside), links, np.flatnonzero(inside))
    meetings = links[piece[source[links[:, 0]]] != piece[source[links[:, 1]]]]
    cells = meetings[spanning_forest(count, piece[source[meetings]], distance[meetings].sum(axis=1))].ravel()
    joined = inside.copy()
    while len(cells := cells[~joined[cells]]):
        joined[cells] = True
        cells = before[cells]
    return joined


def faces_outside(grid: Grid, inside: Flags) -> Flags:
    """For each side of the whole grid, whether it looks out of the shape and not into a hole."""
    cells = np.where(grid.cells < 0, len(inside), grid.cells)
    blank = np.append(~inside, True)
    _, area = components(len(blank), cells[blank[cells].all(axis=1)])
    return np.asarray((area[cells] == area[-1]).sum(axis=1) == 1)
