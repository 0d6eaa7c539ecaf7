"""Hanging a maze's large branches from the places on its route where they tempt the most.

The generator's tree, less the route, falls into branches. Some small ones stay where they are. The rest, where they
lie side by side, make a pocket. It gets mouths where searchers from both ends will turn in, and loses its others.
"""

import numpy as np

from mazeart.maze.choice.links import Links
from mazeart.maze.misleading import farthest_ahead, remoteness
from truchet.arrays import Flags, Indices, Reals, rows_of
from truchet.chance import uniform
from truchet.geometry.forest import components

_STUB = 4
"""Cells. A smaller branch is seen through at a glance."""
_STUBS_MOVED = 0.6
"""A route has more junctions than other corridors. Without so many of its stubs, it has about as many."""
_DECOY_SIZE = 1.2
"""A pocket gets a mouth for so many times the square root of the maze's cells: several, and each deep."""
_PLAINLY = 0.1
"""Of a step: how much nearer to the goal a turning must lead than the route does, to tempt."""
_AMPLE_ROOM = 0.15
"""Of the maze's reach: how far below the route's remotest point a branch must begin, to be walked in full."""
_AS_GOOD = 0.5
"""A mouth that tempts less than its pocket's best by so little will do as well."""
# What is opened first. Each rank has room above it for chance and reluctance.
_ROUTE, _MOUTH, _AS_GENERATED, _WITHIN_POCKET, _POOR_MOUTH, _LAST_RESORT = range(0, 120, 20)


def _temptation(links: Links, route: Indices, stations: Indices, cells: Indices) -> Reals:
    """From 0 to 2: how surely the two searchers from the route's start would go from each station into each cell."""
    remote = remoteness(links.places, int(route[-1]))
    along = remote[route]
    step = np.round(np.abs(links.places[cells] - links.places[route[stations]]), 6)
    depth_first = remote[cells] + _PLAINLY * step < np.append(along[1:], -np.inf)[stations]
    headroom = (farthest_ahead(along)[stations] - remote[cells]) / (_AMPLE_ROOM * remote.max())
    return np.asarray(depth_first + np.sqrt(headroom.clip(0, 1)))


def hung_on(links: Links, route: Indices, moved: float, seed: int, kept: Indices | None = None) -> Flags:
    """Which links are open in a tree with that route. That share of the branches is `moved`.

    If the links had the route `kept`, the branches beside its changes are all moved.
    """
    count = len(links.places)
    station = np.full(count, -1)
    station[route] = np.arange(len(route))
    at_route = station[links.pairs] >= 0
    is_apart = links.clear_of(station >= 0)
    branch = components(count, rows_of(links.pairs, is_apart & links.is_open))[1]
    sizes = np.bincount(branch)
    is_moved = uniform(seed, "moved", np.arange(len(sizes))) < moved * np.where(sizes < _STUB, _STUBS_MOVED, 1)
    if kept is not None:
        changed = np.isin(links.pairs, np.setxor1d(route, kept)).any(axis=1)
        is_moved[branch[links.pairs[changed]]] = True
    is_moved = is_moved[branch] & (station < 0)
    in_pocket = is_moved[links.pairs[:, 0]] & is_moved[links.pairs[:, 1]]
    pocket = components(count, rows_of(links.pairs, in_pocket))[1]

    mouths = np.flatnonzero(~is_apart & (is_moved[links.pairs[:, 0]] | is_moved[links.pairs[:, 1]]))
    cells = links.pairs[mouths][~at_route[mouths]]
    stations = station[links.pairs[mouths][at_route[mouths]]]
    worth = _temptation(links, route, stations, cells)
    worth += _temptation(links, route[::-1], len(route) - 1 - stations, cells)
    chance = uniform(seed, "decoys", np.arange(len(links.pairs)))
    cost_of_change = np.where(links.is_open, -links.reluctance, links.reluctance).clip(-4, 4) + 4
    best = _best_mouths(pocket, cells, worth, chance[mouths] + cost_of_change[mouths] - links.is_open[mouths])

    ranks = np.where(links.is_open, _AS_GENERATED, np.where(in_pocket, _WITHIN_POCKET, _LAST_RESORT)).astype(float)
    ranks[mouths] = np.where(links.is_open[mouths], _POOR_MOUTH, _LAST_RESORT) + 2 * (4 - worth)
    ranks[mouths[best]] = _MOUTH
    ranks[links.between(route[:-1], route[1:])] = _ROUTE
    return links.cheapest_tree(ranks + cost_of_change + chance)


def _best_mouths(pocket: Indices, cells: Indices, worth: Reals, costs: Reals) -> Indices:
    """Of those that are about as tempting as any of their pocket's, the cheapest: as many as it has room for."""
    own_pocket = pocket[cells]
    most = np.zeros(len(pocket))
    np.maximum.at(most, own_pocket, worth)
    good = np.flatnonzero(worth > most[own_pocket] - _AS_GOOD)
    good = good[np.lexsort((costs[good], own_pocket[good]))]
    place_in_pocket = np.arange(len(good)) - np.searchsorted(own_pocket[good], own_pocket[good])
    wanted = np.bincount(pocket) / (_DECOY_SIZE * np.sqrt(len(pocket)))
    return np.asarray(good[place_in_pocket < wanted[own_pocket[good]]])
