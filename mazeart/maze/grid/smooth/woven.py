"""The floor of a weave inside a smooth outline.

As in any weave that is drawn by its walls, each wall is a strip. Here strips meet the outline at any angle, so all
lines are cut wherever they cross, and each piece is told by what lies on its two hands.
"""

from typing import Any

import numpy as np

from mazeart.maze.grid.carving import Carved
from mazeart.maze.grid.smooth.rooms import rim_cells, rooms_of
from mazeart.maze.grid.woven import WOVEN_CORRIDOR, WovenFloor
from truchet.arrays import Flags, Indices, Points, as_pairs
from truchet.geometry.areas import as_lines, straight_edges, straight_lines
from truchet.geometry.paths import Paths

_OUTSIDE, _IN_WALL = -1, -2
_PRECISION, _ASIDE = 1e-6, 1e-5
"""Crossings are rounded to the first, and each hand of a line is looked at from the second."""
_HALF = WOVEN_CORRIDOR / 2


def smooth_woven_floor(carved: Carved, standing: Flags) -> WovenFloor:
    import shapely

    grid = carved.grid
    is_whole = np.bincount(grid.cells[grid.cells >= 0]) == 4
    is_whole[rim_cells(grid.cells)] = False
    sides = as_lines(Paths.apart(grid.sides.segments), 1)
    strips = _strips(carved, sides[standing & grid.inner], is_whole)
    to_mouths = _towards_mouths(carved)
    rail_middles = (grid.centres[carved.bridges, None] + _HALF * to_mouths).ravel()
    along_rails = 1j * to_mouths.ravel() * (_HALF + _ASIDE)
    rails = straight_lines(rail_middles - along_rails, rail_middles + along_rails)

    # Short edges keep rounded corners from eating the strips.
    lines = np.concatenate([[strips.boundary.segmentize(_HALF)], rails, sides[~standing | ~grid.inner]])
    edges, _ = straight_edges(shapely.get_parts(shapely.union_all(lines, grid_size=_PRECISION)))
    middles = edges.segments.at(0.5)
    aside = 1j * _ASIDE * np.exp(1j * edges.segments.heading(0.5))
    beside = np.column_stack([middles + aside, middles - aside])
    hands = _labels(carved, is_whole, strips, beside.ravel()).reshape(-1, 2)

    def lies_on(lines: Any) -> Flags:
        found = np.zeros(len(middles), bool)
        found[shapely.STRtree(lines).query(shapely.points(as_pairs(middles)), "dwithin", _ASIDE)[0]] = True
        return found

    is_gate = lies_on(sides[~standing & ~grid.inner]) & (hands.max(axis=1) >= 0) & (hands.min(axis=1) == _OUTSIDE)
    is_wall = ((hands < 0).any(axis=1) & ~is_gate) | lies_on(rails)
    kept = hands[:, 0] != hands[:, 1]
    return WovenFloor(edges.only(kept), np.maximum(hands[kept], _OUTSIDE).ravel(), is_wall[kept])


def _strips(carved: Carved, walls: Any, is_whole: Flags) -> Any:
    """With a post at every corner of a whole cell, though no wall may come to it."""
    import shapely

    grid = carved.grid
    corners = np.unique(grid.sides.ends[grid.inner & is_whole[grid.cells].any(axis=1)])
    posts = shapely.points(as_pairs(grid.sides.vertices[corners]))
    together = shapely.GeometryCollection([shapely.line_merge(shapely.multilinestrings(walls)), *posts])
    return together.buffer(0.5 - _HALF, cap_style="square", join_style="mitre")


def _towards_mouths(carved: Carved) -> Points:
    """From each bridge, a step each way along its tunnel."""
    centres = carved.grid.centres
    return np.asarray(centres[carved.grid.beyond(carved.tunnels, carved.bridges)] - centres[carved.bridges, None])


def _labels(carved: Carved, is_whole: Flags, strips: Any, points: Points) -> Indices:
    """The cell at each point, or why there is none."""
    import shapely
    from scipy.spatial import KDTree

    grid = carved.grid
    labels = np.full(len(points), _OUTSIDE)
    whole = np.flatnonzero(is_whole)
    if len(whole):
        distance, nearest = KDTree(as_pairs(grid.centres[whole])).query(as_pairs(points), p=np.inf)
        labels = np.where(distance < 0.5, whole[nearest], labels)
    rooms = rooms_of(grid.sides, grid.cells, np.flatnonzero(~is_whole))
    room, point = shapely.STRtree(shapely.points(as_pairs(points))).query(rooms, "contains")
    labels[point] = room

    # Beyond its rails, a bridge's cell belongs to those that lead into the tunnel.
    on_bridge = np.flatnonzero(np.isin(labels, carved.bridges))
    bridge = np.searchsorted(carved.bridges, labels[on_bridge])
    from_centre = points[on_bridge] - grid.centres[labels[on_bridge]]
    row, mouth = np.nonzero((from_centre[:, None] / _towards_mouths(carved)[bridge]).real > _HALF)
    labels[on_bridge[row]] = grid.beyond(carved.tunnels, carved.bridges)[bridge[row], mouth]

    shapely.prepare(strips)
    labels[shapely.contains_xy(strips, points.real, points.imag) & (labels != _OUTSIDE)] = _IN_WALL
    return labels
