"""A maze for a child: a clear route, and dead ends that are short and seldom point at the goal.

Every cell is hung from the nearest place on the route. Wherever that leaves a deep branch, the route goes round
through its tip and comes back by the branch beside it:

    | | |            ,-, |
    | | |     ->     | | |
  --o-o-o--        --' '-o--
"""

import numpy as np

from mazeart.maze.choice.links import Links
from mazeart.maze.misleading import remoteness
from truchet.arrays import Flags, Indices, Reals, rows_of
from truchet.chance import uniform
from truchet.geometry.forest import from_nearest, way_back

_SHORT = 3
"""Cells in the deepest dead end, where the shape allows."""
_SKIPPED = 3
"""The most steps of the route that a short detour may replace. They become a dead end themselves."""
_WALL_COSTS = (20, 5, 1.5, 0)
"""In steps. At first the route takes in the generator's own winding branches, and only then cuts through walls."""
_BRANCH_WALL = 1.5
"""What a wall costs a dead end. With less, dead ends are a comb of single cells."""
_MOST_ROUNDS = 25
_AS_NOTHING = 0.01
_TEMPTING = 1.2
"""In steps: what a turning towards the goal costs. It is too little to make a dead end much deeper."""


def simplified(links: Links, start: int, goal: int, seed: int) -> Flags:
    """Which links are open."""
    steps = np.where(links.pinned, _AS_NOTHING, 0.5 + uniform(seed, "easier", np.arange(len(links.pairs))))
    walls = np.where(links.is_open, 0, 1 + links.reluctance.clip(0))
    route = links.tree(links.is_open).cells_between(start, goal)
    for wall in _WALL_COSTS:
        costs = steps + wall * walls
        for _ in range(_MOST_ROUNDS):
            longer = _with_detours(links, route, *_hung(links, route, costs))
            if links.pinned.any():  # A link that must stay open may be a short cut.
                longer = links.tree(_tree(links, longer, costs)).cells_between(start, goal)
            if len(longer) <= len(route):
                break
            route = longer
    costs = steps + _BRANCH_WALL * walls + _TEMPTING * _towards_goal(links, route)
    # A cell that is still too deep takes the shortest way, whatever walls are in it.
    for _ in range(_SHORT):
        too_deep = _hung(links, route, costs)[1] > _SHORT + 1
        before = _hung(links, route, np.ones(len(costs)))[0]
        while len(cells := np.flatnonzero(too_deep & (before >= 0))):
            costs[links.between(cells, before[cells])] = _AS_NOTHING
            too_deep = np.isin(np.arange(len(before)), before[cells])
    return _tree(links, route, costs)


def _tree(links: Links, route: Indices, costs: Reals) -> Flags:
    before = _hung(links, route, costs)[0]
    hanging = np.flatnonzero(before >= 0)
    ranks = np.full(len(costs), 2.0)
    ranks[links.between(hanging, before[hanging])] = 1
    ranks[links.between(route[:-1], route[1:])] = 0
    return links.cheapest_tree(ranks)


def _hung(links: Links, route: Indices, costs: Reals) -> tuple[Indices, Reals, Indices]:
    """For each cell: the next on its way to the route, the steps to that, and the cell at which it arrives."""
    count = len(links.places)
    _, before, root = from_nearest(count, links.pairs, route, costs)
    hanging = np.flatnonzero(before >= 0)
    depth, _, _ = from_nearest(count, np.column_stack([hanging, before[hanging]]), route)
    return before, depth, root


def _with_detours(links: Links, route: Indices, before: Indices, depth: Reals, root: Indices) -> Indices:
    station = np.zeros(len(root), np.int64)
    station[route] = np.arange(len(route))
    stations = station[root[links.pairs]]
    skipped = np.abs(stations[:, 0] - stations[:, 1])
    deepest = np.zeros(len(route))
    np.maximum.at(deepest, station[root], depth)
    gain = depth[links.pairs].sum(axis=1) + 1 - skipped
    needed = deepest[stations].max(axis=1) > _SHORT
    turns = np.flatnonzero(needed & (skipped > 0) & (skipped <= np.maximum(_SKIPPED, gain / 2)) & (gain > 0))
    turns = turns[np.argsort(-gain[turns], kind="stable")]

    is_used = bytearray(len(route))
    detours = {}
    for cells, (one, other) in zip(rows_of(links.pairs, turns).tolist(), stations[turns].tolist(), strict=True):
        leaves, returns = sorted((one, other))
        if not any(is_used[leaves : returns + 1]):
            is_used[leaves : returns + 1] = b"\1" * (returns + 1 - leaves)
            out, back = cells if one < other else cells[::-1]
            detours[leaves] = returns, way_back(before, out)[::-1] + way_back(before, back)[:-1]
    longer = list[int]()
    done = 0
    for leaves, (returns, cells) in sorted(detours.items()):
        longer += route[done:leaves].tolist() + cells
        done = returns
    return np.array(longer + route[done:].tolist())


def _towards_goal(links: Links, route: Indices) -> Flags:
    """The turnings off the route that lead nearer to the goal than its own next step does."""
    remote = remoteness(links.places, int(route[-1]))
    next_step = np.full(len(remote), -np.inf)
    next_step[route[:-1]] = remote[route[1:]]
    return np.asarray((remote[links.pairs[:, ::-1]] < next_step[links.pairs]).any(axis=1))
