"""How much of a maze is wasted by someone who heads for the goal.

Four searchers stand for a person. From each end, one always extends the place seen that is nearest to the other end
as the crow flies; the other goes depth first, and takes the nearest turning first. `misleading` is the length of
corridor off the route that the luckiest of them walks, as a share of all the corridor. Ties go the searcher's way.

In a tree nobody need walk. The depth-first searcher walks the whole of a branch just when its first cell is nearer to
the goal than the route's next. The other walks all that it can reach without going as far from the goal as the route
will yet take it.
"""

from functools import partial
from heapq import heappop, heappush
from typing import NamedTuple

import numpy as np

from mazeart.maze.graph import Graph
from truchet.arrays import Flags, Indices, Points, Reals, numbers_among, rows_of
from truchet.geometry.forest import components


def remoteness(places: Points, goal: int) -> Reals:
    """As the crow flies; rounded, so that ties are ties on every machine."""
    return np.asarray(np.round(np.abs(places - places[goal]), 6))


def farthest_ahead(remote: Reals) -> Reals:
    """For each place on a route, the most remote that the rest of it gets."""
    return np.append(np.maximum.accumulate(remote[:0:-1])[::-1], -np.inf)


class Branches(NamedTuple):
    """A tree, as its route and the branches that hang from it."""

    route: Indices
    inner: Indices
    """The passages that do not touch the route."""
    of_cell: Indices
    """A number that each cell shares with the rest of its branch."""
    mouths: Indices
    """The first cell of each branch."""
    stations: Indices
    """And how far along the route it hangs."""
    walk: Reals
    """The length of the passage by which each cell is entered."""

    @classmethod
    def of(cls, tree: Graph, start: int, goal: int) -> "Branches":
        route = tree.cells_between(start, goal)
        station = np.full(len(tree), -1, np.int32)
        station[route] = np.arange(len(route))
        at_route = station[tree.ends] >= 0
        inner = rows_of(tree.ends, ~(at_route[:, 0] | at_route[:, 1]))
        is_mouth = at_route[:, 0] != at_route[:, 1]
        turnings, at_route = tree.ends[is_mouth], at_route[is_mouth]
        walk = np.append(tree.lengths, 0)[tree.spread(start).entered_by >> 1]
        return cls(
            route, inner, components(len(tree), inner)[1], turnings[~at_route], station[turnings[at_route]], walk
        )

    def backwards(self) -> "Branches":
        return self._replace(route=self.route[::-1], stations=len(self.route) - 1 - self.stations)


def _wasted_in_tree(branches: Branches, remote: Reals) -> tuple[float, float]:
    """By the two searchers from the start of its route."""
    along = remote[branches.route]
    mouth_branch = branches.of_cell[branches.mouths]
    tempting = remote[branches.mouths] < np.append(along[1:], -np.inf)[branches.stations]
    depth_first = np.bincount(branches.of_cell, branches.walk)[mouth_branch[tempting]].sum()

    limit = np.full(len(remote), -np.inf)
    limit[mouth_branch] = farthest_ahead(along)[branches.stations]
    is_near = remote < limit[branches.of_cell]
    near_links = rows_of(branches.inner, is_near[branches.inner[:, 0]] & is_near[branches.inner[:, 1]])
    patch = components(len(remote), near_links)[1]
    entered = branches.mouths[is_near[branches.mouths]]
    return float(np.bincount(patch, branches.walk)[patch[entered]].sum()), float(depth_first)


def _wasted(
    graph: Graph, lengths: Reals, is_astray: Flags, start: int, goal: int, most: float, *, depth_first: bool
) -> float:
    """The length that a searcher walks off the route. It gives up on reaching `most`."""
    remote = remoteness(graph.positions, goal).data
    darts, offsets = (each.data for each in graph.exits)
    origins, length_of, leads_astray = graph.origins.data, lengths.data, is_astray.data
    seen = bytearray(len(graph))
    waiting: list[tuple[int, float, int, int, int]] = [(0, 0.0, False, start, -1)]
    recency = 0
    wasted = 0.0
    while waiting:
        _, _, astray, cell, passage = heappop(waiting)
        if seen[cell]:
            continue
        seen[cell] = 1
        if astray:
            wasted += length_of[passage]
        if cell == goal or wasted >= most:
            break
        if depth_first:
            recency -= 1
        for dart in darts[offsets[cell] : offsets[cell + 1]]:
            if not seen[other := origins[dart ^ 1]]:
                heappush(waiting, (recency, remote[other], leads_astray[dart >> 1], other, dart >> 1))
    return wasted


def _least_wasted_among_loops(graph: Graph, start: int, goal: int) -> float:
    """Only the start's own piece is looked at, which in a pattern is a small part of the whole."""
    reached = np.zeros(len(graph), bool)
    reached[graph.spread(start).order] = True
    is_astray = np.ones(len(graph.ends), bool)
    is_astray[graph.shortest_route(start, goal) >> 1] = False
    own = reached[graph.ends[:, 0]]
    number = numbers_among(reached)
    piece = Graph(graph.positions[reached], number[rows_of(graph.ends, own)])
    walk = partial(_wasted, piece, graph.lengths[own], is_astray[own])
    ends = number[[start, goal]].tolist()
    least = np.inf
    for depth_first in (False, True):
        for source, target in (ends, ends[::-1]):
            least = min(least, walk(source, target, least, depth_first=depth_first))
    return least


def shares_wasted(tree: Graph, start: int, goal: int) -> list[float]:
    """By each of the four searchers, in a tree."""
    branches = Branches.of(tree, start, goal)
    forwards = _wasted_in_tree(branches, remoteness(tree.positions, goal))
    backwards = _wasted_in_tree(branches.backwards(), remoteness(tree.positions, start))
    whole = float(tree.lengths.sum())
    return [round(wasted / whole, 4) for wasted in (*forwards, *backwards)]


def misleading(graph: Graph, start: int, goal: int) -> float:
    """From 0 to 1. There must be a route."""
    if start == goal:
        return 0.0
    if len(graph.ends) + 1 == len(graph) == len(graph.spread(start).order):
        return min(shares_wasted(graph, start, goal))
    return round(_least_wasted_among_loops(graph, start, goal) / float(graph.lengths.sum()), 4)
