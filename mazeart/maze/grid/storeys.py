"""Mazes that leave the plane: passages that go under others, and floors joined by stairs.

The stairs and the crossings are placed first. The maze is then the cheapest tree that has them all, where a passage
is cheap if the generator gave it to the flat maze.
"""

from dataclasses import replace

import numpy as np

from mazeart.maze.ends import Gates
from mazeart.maze.grid.carving import BoundedGrid, Carved
from mazeart.maze.grid.generators import Carving, braided
from mazeart.maze.grid.grids import Grid
from truchet.arrays import Flags, Indices, Points, Reals, rows_of
from truchet.chance import uniform
from truchet.geometry.forest import spanning_forest
from truchet.geometry.network import Network
from truchet.geometry.paths import Paths

COMPASS = np.array([1, 1j, -1, -1j])
_CELLS_TO_A_STAIR, _MOST_STAIRS = 40, 6
"""Between two floors. With more, their letters would be hard to find."""
_OUTWEIGHS = 2
"""Any difference between the costs of two passages."""


def storeys(bounded: BoundedGrid, flat: Flags, floors: int, weave: float, braid: float, seed: int) -> Carved:
    """`flat` gives the sides that the generator opened."""
    grid = bounded.grid
    count = len(grid.centres)
    sides = np.flatnonzero(grid.openable)
    links = rows_of(grid.cells, grid.openable)

    stairs = placed_stairs(grid, floors, seed)
    costs = np.full(len(flat), np.inf)
    costs[sides] = with_stairs_in_dead_ends(links, uniform(seed, "storeys", sides) + ~flat[sides], stairs)

    has_room = could_be_bridges(grid)
    at_stairs = np.isin(links, stairs).any(axis=1)
    has_room[links[at_stairs]] = False
    bridges, four_sides = _bridges(grid, links, has_room, weave, seed)

    free = sides[~np.isin(sides, four_sides)]
    ways, chosen = tree_with(grid, free, costs[free], bridges, four_sides, stairs)
    built_stairs = stairs[chosen[len(ways) - len(stairs) :]]
    if braid:
        chosen = braided(Carving(count, ways, seed), chosen, braid)

    passages = np.zeros(len(flat), bool)
    passages[free] = chosen[: len(free)]
    passages[four_sides] = True
    return Carved(bounded, passages, weave, four_sides[:, ::2], bridges, built_stairs)


def tree_with(
    grid: Grid, free: Indices, costs: Reals, bridges: Indices, four_sides: Indices, stairs: Indices
) -> tuple[Indices, Flags]:
    """The links of the `free` sides, the crossings and the stairs; and the cheapest tree with all the last two."""
    required = np.vstack([_crossing_links(grid, bridges, four_sides), stairs])
    ways = np.vstack([rows_of(grid.cells, free), required])
    return ways, spanning_forest(len(grid.centres), ways, np.append(costs, np.full(len(required), -np.inf)))


def placed_stairs(grid: Grid, floors: int, seed: int, avoid: Flags | None = None) -> Indices:
    """The lower and the upper cell of each. They keep from the outer wall, each other and `avoid`, if there is room."""
    count = len(grid.centres) // floors
    links = rows_of(grid.cells, grid.openable)
    first_floor = links[links[:, 0] < count]
    has_room = _inland(grid)[:count]
    if avoid is not None:
        has_room &= ~avoid.reshape(floors, count).any(axis=0)
    rank = _ranks(uniform(seed, "stairs", np.arange(count)))
    best_first = np.argsort(rank - count * _apart(first_floor, has_room, rank))
    to_a_floor = int(np.clip(count // _CELLS_TO_A_STAIR + 1, 1, _MOST_STAIRS))
    places = np.resize(best_first, (floors - 1, to_a_floor))
    lower = (places + count * np.arange(floors - 1)[:, None]).ravel()
    return np.column_stack([lower, lower + count])


def with_stairs_in_dead_ends(links: Indices, costs: Reals, stairs: Indices) -> Reals:
    """Each end of a stair gets one cheap link and the rest dear, so that no route runs over its sign."""
    costs = costs.copy()
    for cell in stairs.ravel().tolist():
        own = np.flatnonzero((links == cell).any(axis=1))
        is_cheapest = costs[own] == costs[own].min(initial=np.inf)
        costs[own] += np.where(is_cheapest, -_OUTWEIGHS, _OUTWEIGHS)
    return costs


def _inland(grid: Grid) -> Flags:
    """The cells that do not touch the outer wall."""
    return ~np.isin(np.arange(len(grid.centres)), grid.cells[~grid.inner, 0])


def could_be_bridges(grid: Grid) -> Flags:
    """Where an outline has cut the cells, a bridge needs whole ones on all four sides."""
    inland = _inland(grid)
    if grid.doors is None:
        return inland
    count = len(grid.centres)
    side_count = np.bincount(grid.cells[grid.cells >= 0], minlength=count)
    whole = inland & (side_count == len(COMPASS))
    links = rows_of(grid.cells, grid.doors)
    whole_neighbours = np.bincount(links[whole[links].all(axis=1)].ravel(), minlength=count)
    return np.asarray(whole_neighbours == len(COMPASS))


def _ranks(values: Reals) -> Indices:
    return np.argsort(np.argsort(values))


def _apart(links: Indices, wanted: Flags, rank: Indices) -> Flags:
    """As many of the wanted cells as can be had with no two neighbours, the lowest ranks first."""
    kept = np.zeros(len(wanted), bool)
    waiting = wanted.copy()
    while waiting.any():
        one, other = links[waiting[links].all(axis=1)].T
        winning = waiting.copy()
        winning[np.where(rank[one] > rank[other], one, other)] = False
        kept |= winning
        beside_winners = links[winning[links].any(axis=1)]
        waiting[winning] = False
        waiting[beside_winners] = False
    return kept


def sides_round(grid: Grid) -> Indices:
    """Of each square cell, in the order of `COMPASS`."""
    side, hand = np.nonzero(grid.cells >= 0)
    cell = grid.cells[side, hand]
    quarter_turns = np.angle(grid.sides.segments.at(0.5)[side] - grid.centres[cell]) / (np.pi / 2)
    table = np.zeros((len(grid.centres), 4), np.int64)
    table[cell, np.rint(quarter_turns).astype(int) % 4] = side
    return table


def tunnels_first(grid: Grid, bridges: Indices, seed: int) -> Indices:
    """The four sides round each bridge, beginning with a mouth of its tunnel, which runs either way by chance."""
    if not len(bridges):
        return np.zeros((0, 4), np.int64)
    sides = sides_round(grid)[bridges]
    runs_east = uniform(seed, "over", bridges) < 0.5
    return np.where(runs_east[:, None], sides, np.roll(sides, 1, axis=1))


def _bridges(grid: Grid, links: Indices, has_room: Flags, weave: float, seed: int) -> tuple[Indices, Indices]:
    """The cells where passages cross, and the sides round each."""
    count = len(grid.centres)
    chance = uniform(seed, "weave", np.arange(count))
    # Rivals thin the bridges out more and more, so the share that is tried rises faster than the weave.
    wanted = has_room & (chance < weave * weave / 2 + weave / 4)
    bridges = np.flatnonzero(_apart(links, wanted, _ranks(chance)))
    sides = tunnels_first(grid, bridges, seed)
    while True:
        in_tree = spanning_forest(count, _crossing_links(grid, bridges, sides), chance[bridges].repeat(3))
        closes_no_loop = in_tree.reshape(-1, 3).all(axis=1)
        if closes_no_loop.all():
            return bridges, sides
        bridges = bridges[closes_no_loop]
        sides = sides[closes_no_loop]


def _crossing_links(grid: Grid, bridges: Indices, sides: Indices) -> Indices:
    """Three for each bridge: the tunnel, and the ways on and off it."""
    around = grid.beyond(sides, bridges)
    tunnel = around[:, ::2]
    way_on = np.column_stack([bridges, around[:, 1]])
    way_off = np.column_stack([bridges, around[:, 3]])
    return np.stack([tunnel, way_on, way_off], axis=1).reshape(-1, 2)


def side_by_side(one: BoundedGrid, shifts: Points) -> BoundedGrid:
    """A copy of the grid for each floor."""
    grid, gates = one.grid, one.gates
    floors = len(shifts)

    def numbered(numbers: Indices, to_a_floor: int) -> Indices:
        copies = [np.where(numbers < 0, -1, numbers + to_a_floor * floor) for floor in range(floors)]
        return np.concatenate(copies).astype(np.int32)

    def moved(points: Points) -> Points:
        return np.asarray((shifts[:, None] + points).ravel())

    def ways(_: Grid, sides: Flags) -> Paths:
        lines = (grid.centre_lines(own) or Paths.empty() for own in np.split(sides, floors))
        return Paths.concat(own.placed(1, shift) for own, shift in zip(lines, shifts.tolist(), strict=True))

    vertices = grid.sides.vertices
    all_floors = replace(
        grid,
        centres=moved(grid.centres),
        sides=Network(moved(vertices), numbered(grid.sides.ends, len(vertices)), np.tile(grid.sides.sweep, floors)),
        cells=numbered(grid.cells, len(grid.centres)),
        ways=grid.ways and ways,
        doors=None if grid.doors is None else np.tile(grid.doors, floors),
        opens_with=None if grid.opens_with is None else numbered(grid.opens_with, len(grid.cells)),
        costs=None if grid.costs is None else np.tile(grid.costs, floors),
    )
    all_gates = Gates(
        numbered(gates.cells, len(grid.centres)),
        moved(gates.points),
        np.tile(gates.outward, floors),
        np.tile(gates.widths, floors),
    )
    return BoundedGrid(all_floors, numbered(one.gate, len(gates.cells)), all_gates)
