"""Which sides between cut cells may be opened, and the ways through them."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from mazeart.maze.grid.grids import Grid
from mazeart.maze.grid.smooth.rooms import MARGIN, sees, ways_within
from truchet.arrays import Flags, Indices, Points, Reals
from truchet.geometry.forest import components, first_links, pair_keys, spanning_forest
from truchet.geometry.network import Network
from truchet.geometry.paths import Paths

NARROWEST_DOOR = 0.62
"""Of a whole cell's neck. A shorter side is opened only if there is no other way."""
_AMONG_CURVES = 0.7
"""So much of that will do in a grid whose own sides are curved and uneven."""
_SQUARELY = 0.7
"""The sine of the shallowest angle at which a straight way may meet its door."""
_PREFERRED = 10
"""Longer than any side."""


def with_doors(grid: Grid, rooms: Any, thickness: float) -> Grid:
    wall = _walls_of_sides(grid.sides, grid.cells)
    lengths = grid.sides.segments.lengths
    narrowest = NARROWEST_DOOR * grid.neck * (_AMONG_CURVES if grid.ways else 1) + thickness
    is_wide = np.bincount(wall, lengths)[wall] > narrowest
    doors = _doors(grid.cells, lengths, is_wide)
    door_of_wall = np.arange(len(wall))
    door_of_wall[wall[doors]] = np.flatnonzero(doors)
    bends = _bent_ways(grid, rooms, doors, MARGIN + thickness / 2)
    return replace(grid, doors=doors, opens_with=door_of_wall[wall], ways=partial(_through_sides, bends))


def _walls_of_sides(sides: Network, cells: Indices) -> Indices:
    """For each side, the first of those that run on into it between the same two cells. They open as one."""
    _, pair = np.unique(pair_keys(int(cells.max()) + 2, cells + 1), return_inverse=True)
    posts, post = np.unique(pair[:, None] * len(sides.vertices) + sides.ends, return_inverse=True)
    post = post.reshape(-1, 2)
    _, wall_of_post = components(len(posts), post)
    _, first_side, wall = np.unique(wall_of_post[post[:, 0]], return_index=True, return_inverse=True)
    return np.where(cells[:, 1] < 0, np.arange(len(cells)), first_side[wall])


def _doors(cells: Indices, lengths: Reals, is_wide: Flags) -> Flags:
    """One wide side for each pair of cells that has any, and the longest of the rest that are needed to join all."""
    count = int(cells.max()) + 1
    inner = np.flatnonzero(cells[:, 1] >= 0)
    best_first = inner[np.argsort(-(lengths + _PREFERRED * is_wide)[inner], kind="stable")]
    best = best_first[first_links(count, cells[best_first])]

    doors = np.zeros(len(cells), bool)
    doors[best] = is_wide[best]
    _, joined = components(count, cells[doors])
    needed = spanning_forest(count, joined[cells[best]], -lengths[best])
    doors[best[needed]] = True
    return doors


def _bent_ways(grid: Grid, rooms: Any, doors: Flags, margin: float) -> dict[int, Points]:
    """From centre to centre, for each door that cannot be walked to straight and squarely from both."""
    is_room = rooms.astype(bool)
    at_rim = np.flatnonzero(doors & is_room[grid.cells].any(axis=1))
    sides = grid.sides.only(at_rim).segments
    middles = sides.at(0.5)
    in_sight = np.ones(len(at_rim), bool)
    for cells in grid.cells[at_rim].T:
        cut = is_room[cells]
        centres = grid.centres[cells[cut]]
        angles = np.angle((middles[cut] - centres) / (sides.end - sides.start)[cut])
        in_sight[cut] &= (np.abs(np.sin(angles)) > _SQUARELY) & sees(rooms[cells[cut]], centres, middles[cut], margin)

    bent = at_rim[~in_sight]
    one, other = grid.cells[bent].T
    there = ways_within(rooms[one], grid.centres[one], middles[~in_sight], margin)
    back = ways_within(rooms[other], grid.centres[other], middles[~in_sight], margin)
    return {side: np.append(to, fro[-2::-1]) for side, to, fro in zip(bent.tolist(), there, back, strict=True)}


def _through_sides(bends: dict[int, Points], grid: Grid, sides: Flags) -> Paths:
    """From centre to centre by the middle of each side, or by the points that `bends` has for it."""
    numbers = np.flatnonzero(sides)
    is_bent = np.isin(numbers, list(bends))
    one, other = grid.centres[grid.cells[sides]].T
    straight = np.column_stack([one, grid.sides.only(sides).segments.at(0.5), other])[~is_bent]
    bent = [bends[side] for side in numbers[is_bent].tolist()]

    points = np.concatenate([straight.ravel(), *bent])
    bent_counts = np.array([len(way) for way in bent], np.int64)
    way = np.append(np.flatnonzero(~is_bent).repeat(3), np.flatnonzero(is_bent).repeat(bent_counts))
    order = np.argsort(way, kind="stable")
    return Paths.polylines(points[order], way[order])
