"""Mazes that leave the plane: passages that go under others, and floors joined by stairs."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mazeart.maze.ends import Gates
from mazeart.maze.graph import Graph
from mazeart.maze.grid.carving import BoundedGrid
from mazeart.maze.grid.generators import Carving, braided
from mazeart.maze.grid.grids import Grid
from truchet.arrays import Flags, Indices, Points, rows_of
from truchet.chance import uniform
from truchet.crossings import Crossings
from truchet.geometry.forest import spanning_forest
from truchet.geometry.network import Network
from truchet.geometry.paths import Paths
from truchet.geometry.segments import Segments

COMPASS = np.array([1, 1j, -1, -1j])
_CELLS_TO_A_STAIR, _MOST_STAIRS = 40, 6
"""Between two floors. With more, their letters would be hard to find."""


class Storeys(NamedTuple):
    passages: Flags
    """The sides that are open, on any level."""
    tunnels: Indices
    """The two sides of a cell between which a passage runs under it."""
    bridges: Indices
    """Those cells."""
    stairs: Indices
    """The lower cell and the upper."""

    def graph(self, bounded: BoundedGrid) -> Graph:
        level, grid = self.passages.copy(), bounded.grid
        level[self.tunnels] = False
        flat, more = bounded.graph(level), np.vstack([_beyond(grid, self.tunnels, self.bridges), self.stairs])
        lines = flat.lines and Paths.concat([flat.lines, Paths.apart(Segments.lines(*grid.centres[more].T))])
        ends = np.vstack([flat.ends, more]).astype(np.int32)
        return replace(flat, ends=ends, lines=lines, square=False, flat=False, stairs=len(self.stairs))

    def crossings(self, grid: Grid) -> Crossings:
        lower = np.diff(grid.centres[_beyond(grid, self.tunnels, self.bridges)]).ravel() / 2
        return Crossings(grid.centres[self.bridges], lower, 1j * lower)


def _beyond(grid: Grid, sides: Indices, cells: Indices) -> Indices:
    """The neighbour through each side in a cell's row of them."""
    return np.asarray(grid.cells[sides].sum(axis=2) - cells[:, None])


def sides_round(grid: Grid) -> Indices:
    """Of each square cell, in the order of `COMPASS`."""
    side, hand = np.nonzero(grid.cells >= 0)
    cell, table = grid.cells[side, hand], np.zeros((len(grid.centres), 4), np.int64)
    table[
        cell, np.rint(np.angle(grid.sides.segments.at(0.5)[side] - grid.centres[cell]) / (np.pi / 2)).astype(int) % 4
    ] = side
    return table


def _apart(count: int, links: Indices, chosen: Flags, rank: Indices) -> Flags:
    """As many of the chosen cells as can be had with no two neighbours, the lowest ranks first."""
    kept, waiting = np.zeros(count, bool), chosen.copy()
    while waiting.any():
        rivals, winning = links[waiting[links].all(axis=1)], waiting.copy()
        winning[np.where(rank[rivals[:, 0]] > rank[rivals[:, 1]], rivals[:, 0], rivals[:, 1])] = False
        kept |= winning
        waiting &= ~winning
        waiting[links[winning[links].any(axis=1)]] = False
    return kept


def _stairs(links: Indices, inner: Flags, floors: int, seed: int) -> Indices:
    """Away from the outer wall and from each other, where there is room."""
    count = len(inner) // floors
    own, wanted = links[links[:, 0] < count], int(np.clip(count // _CELLS_TO_A_STAIR + 1, 1, _MOST_STAIRS))
    rank = np.argsort(np.argsort(uniform(seed, "stairs", np.arange(count))))
    best = np.argsort(rank - count * _apart(count, own, inner[:count], rank))
    lower = np.resize(best, (floors - 1, wanted)) + count * np.arange(floors - 1)[:, None]
    return np.column_stack([lower.ravel(), lower.ravel() + count])


def storeys(grid: Grid, flat: Flags, floors: int, weave: float, braid: float, seed: int) -> Storeys:
    """A tree that has the crossings and the stairs, and then as many of the `flat` maze's passages as it can."""
    count, sides, links = len(grid.centres), np.flatnonzero(grid.inner), rows_of(grid.cells, grid.inner)
    inner, cells = ~np.isin(np.arange(count), grid.cells[~grid.inner, 0]), np.arange(count)
    stairs = _stairs(links, inner, floors, seed)
    costs = np.full(len(flat), np.inf)
    costs[sides] = uniform(seed, "storeys", sides) + ~flat[sides]
    for cell in stairs.ravel().tolist():  # Stairs lie in dead ends, so that no route runs over their signs.
        own = sides[(links == cell).any(axis=1)]
        costs[own] += np.where(costs[own] == costs[own].min(initial=np.inf), -2, 2)
    inner[links[np.isin(links, stairs).any(axis=1)]] = False
    chance = uniform(seed, "weave", cells)
    bridges = np.flatnonzero(
        _apart(count, links, inner & (chance < weave * weave / 2 + weave / 4), np.argsort(np.argsort(chance)))
    )
    four = sides_round(grid)[bridges] if len(bridges) else np.zeros((0, 4), np.int64)
    four = np.where(uniform(seed, "over", bridges)[:, None] < 0.5, four, np.roll(four, 1, axis=1))
    while True:  # A crossing that would close a loop is given up.
        around = _beyond(grid, four, bridges)
        forced = np.stack([around[:, ::2], *(np.column_stack([bridges, around[:, k]]) for k in (1, 3))], axis=1)
        sound = spanning_forest(count, forced.reshape(-1, 2), chance[bridges].repeat(3)).reshape(-1, 3).all(axis=1)
        if sound.all():
            break
        bridges, four = bridges[sound], four[sound]
    free = sides[~np.isin(sides, four)]
    ways = np.vstack([grid.cells[free], forced.reshape(-1, 2), stairs])
    chosen = spanning_forest(count, ways, np.append(costs[free], np.full(len(ways) - len(free), -9)))
    built = chosen[len(ways) - len(stairs) :]
    if braid:
        chosen = braided(Carving(count, ways, seed), chosen, braid)
    passages = np.zeros(len(flat), bool)
    passages[free], passages[four] = chosen[: len(free)], True
    return Storeys(passages, four[:, ::2], bridges, stairs[built])


def side_by_side(one: BoundedGrid, shifts: Points) -> BoundedGrid:
    """A copy of the grid for each floor."""
    grid, gates, floor = one.grid, one.gates, np.arange(len(shifts))

    def numbered(numbers: Indices, count: int) -> Indices:
        return np.concatenate([np.where(numbers < 0, -1, numbers + count * each) for each in floor]).astype(np.int32)

    def moved(points: Points) -> Points:
        return np.asarray((shifts[:, None] + points).ravel())

    def ways(_: Grid, sides: Flags) -> Paths:
        each = zip(np.split(sides, len(shifts)), shifts.tolist(), strict=True)
        return Paths.concat((grid.centre_lines(own) or Paths.empty()).placed(1, shift) for own, shift in each)

    vertices, count, copies = grid.sides.vertices, len(grid.centres), len(shifts)
    sides = Network(moved(vertices), numbered(grid.sides.ends, len(vertices)), np.tile(grid.sides.sweep, copies))
    return BoundedGrid(
        replace(
            grid, centres=moved(grid.centres), sides=sides, cells=numbered(grid.cells, count), ways=grid.ways and ways
        ),
        numbered(one.gate, len(gates.cells)),
        Gates(
            numbered(gates.cells, count),
            moved(gates.points),
            np.tile(gates.outward, copies),
            np.tile(gates.widths, copies),
        ),
    )
