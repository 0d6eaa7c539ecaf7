"""A grid's maze whose route paints a figure: on each floor in turn, and woven if that is asked."""

from dataclasses import replace

import numpy as np

from mazeart.base.errors import InputError
from mazeart.maze.graph import Graph
from mazeart.maze.grid.carving import Carved
from mazeart.maze.grid.crossed_paths import crossed
from mazeart.maze.grid.storeys import tree_with, tunnels_first, with_stairs_in_dead_ends
from mazeart.maze.reveal import Painted, painted
from truchet.arrays import Flags, Indices, Points, rows_of
from truchet.chance import derived_seed, uniform
from truchet.geometry.outline import Outline

_REQUIRED = -10
"""Cheaper than any link that a stair would choose."""


def painting(all_open: Carved, figure: Outline, start: int, goal: int, seed: int) -> Carved:
    grid, stairs = all_open.grid, all_open.stairs
    sides = np.flatnonzero(all_open.passages)
    links = rows_of(grid.cells, all_open.passages)
    if len(stairs):
        route, paths = _floor_by_floor(grid.centres, links, stairs, figure, start, goal, seed)
    else:
        route, paths = painted(Graph(grid.centres, links), figure, start, goal, seed)
    on_route = np.isin(np.arange(len(grid.centres)), links[route])

    in_paths = np.zeros_like(all_open.passages)
    in_paths[sides[paths]] = True
    bridges = np.zeros(0, np.int64)
    if all_open.weave:
        in_paths, bridges = crossed(grid, in_paths, on_route, all_open.weave, seed)
    four_sides = tunnels_first(grid, bridges, seed)

    costs = uniform(seed, "mend", np.arange(len(links)))
    if len(stairs):
        # A false stair is best entered from a false way.
        costs = with_stairs_in_dead_ends(links, (costs + on_route[links].any(axis=1)) / 2, stairs)
    costs += _REQUIRED * in_paths[sides]
    free = ~np.isin(sides, four_sides)
    _, chosen = tree_with(grid, sides[free], costs[free], bridges, four_sides, stairs)

    passages = np.zeros_like(all_open.passages)
    passages[sides[free]] = chosen[: free.sum()]
    passages[four_sides] = True
    return replace(all_open, passages=passages, tunnels=four_sides[:, ::2], bridges=bridges)


def _floor_by_floor(
    places: Points, links: Indices, stairs: Indices, figure: Outline, start: int, goal: int, seed: int
) -> Painted:
    """The route takes one stair from each floor to the next. The other stairs' cells are kept clear of all paths."""
    count = int(stairs[0, 1] - stairs[0, 0])
    floors = len(places) // count
    lowest, highest = sorted((start, goal))
    if lowest // count != 0 or highest // count != floors - 1:
        problem = "needs a route through every floor; put maze.start on the first and maze.end on the last"
        raise InputError(f"{problem}, or leave them out", "reveal")

    route = np.zeros(len(links), bool)
    paths = np.zeros(len(links), bool)
    entry = lowest
    for floor in range(floors):
        first = floor * count
        upwards = stairs[stairs[:, 0] // count == floor]
        exit_, next_entry = _best_stair(places, upwards, figure, entry) if len(upwards) else (highest, highest)
        own: Flags = links[:, 0] // count == floor
        own &= ~np.isin(links, np.setdiff1d(stairs, [entry, exit_])).any(axis=1)
        graph = Graph(places[first : first + count], links[own] - first)
        route[own], paths[own] = painted(
            graph, figure, entry - first, exit_ - first, derived_seed(seed, "floor", floor)
        )
        entry = next_entry
    return Painted(route, paths)


def _best_stair(places: Points, stairs: Indices, figure: Outline, entry: int) -> tuple[int, int]:
    """Near to the figure on both its floors, and across it from where the route came in."""
    to_figure = np.abs(figure.distance(places[stairs].ravel())).reshape(-1, 2).sum(axis=1)
    from_entry = np.abs(places[stairs[:, 0]] - places[entry])
    lower, upper = stairs[(to_figure - from_entry).argmin()].tolist()
    return lower, upper
