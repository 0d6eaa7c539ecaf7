"""A route that nears its goal, comes back, and goes again.

    S ---------------.        A searcher from S passes the middle leg while going away from G, and so tries every
       ,-------------' out    turning off it. So does a searcher from G.
  back '------------- G

Each leg keeps to the passages that the generator made, and goes through few walls, so that it looks like the rest.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mazeart.maze.choice.links import Links
from mazeart.maze.misleading import remoteness
from truchet.arrays import Flags, Indices, Points, Reals, rows_of
from truchet.chance import uniform
from truchet.geometry.forest import cheapest_way, from_nearest

_EDGE_TOLL, _EDGE_REACH = 8, 0.12
"""A route along the outer wall would be found by following that. The reach is a share of the deepest cell's depth."""
_MIDDLE_TOLL = 7
"""What the outer legs pay beside the middle one, which needs room for its decoys."""
_WAVES, _STEEPNESS = 5, 0.6
"""The ground is then some six times dearer on a hill than in a valley."""
_CROWDED = 0.8
"""A cell with less than this share of its neighbours' links lies at an edge."""


class Terrain(NamedTuple):
    links: Links
    edge_toll: Reals
    """For each cell."""

    def share_at_edge(self, route: Indices) -> float:
        return float((self.edge_toll[route] >= _EDGE_TOLL).mean())

    @classmethod
    def of(cls, links: Links) -> "Terrain":
        count = len(links.places)
        degrees = np.bincount(links.pairs.ravel(), minlength=count)
        at_edge = np.flatnonzero(degrees < _CROWDED * np.median(degrees))
        if not len(at_edge):
            return cls(links, np.zeros(count))
        depth = _steps_from(links, at_edge, np.zeros(count, bool))
        return cls(links, np.round(_EDGE_TOLL * np.exp(-depth / (1 + _EDGE_REACH * depth.max())), 6))


def _steps_from(links: Links, sources: Indices, barred: Flags) -> Reals:
    """Through walls, but not through barred cells."""
    return from_nearest(len(barred), rows_of(links.pairs, links.clear_of(barred)), sources)[0]


def _leg(links: Links, costs: Reals, barred: Flags, source: int, target: int) -> Indices | None:
    """The cells of the cheapest way, which may begin and end in barred cells but passes none."""
    barred = barred.copy()
    barred[[source, target]] = False
    free = links.clear_of(barred)
    backwards = cheapest_way(len(barred), rows_of(links.pairs, free), costs[free], target, source)
    return None if backwards is None else np.array(backwards[::-1])


def _hills(places: Points, seed: int) -> Reals:
    """Dear and cheap ground, round which a route winds: a few waves laid over one another."""
    directions, phases, sizes = uniform(seed, "hills", np.arange(_WAVES), np.arange(3)[:, None])
    wavelengths = (0.12 + 0.2 * sizes) * np.abs(places - places.mean()).max() * 2
    along = (places[:, None] * np.exp(2j * np.pi * directions)).real
    return np.asarray(np.round(np.exp(_STEEPNESS * np.sin(2 * np.pi * (along / wavelengths + phases)).sum(axis=1)), 4))


def _turning_point(remote: Reals, allowed: Flags, share: float, luck: float) -> int:
    """One of that share of the allowed cells which are the most remote."""
    cells = np.flatnonzero(allowed)
    most_remote_first = cells[np.argsort(-remote[cells], kind="stable")]
    return int(most_remote_first[int(luck * share * len(cells))])


def _travel_costs(links: Links, wall: float, seed: int) -> Callable[[Reals], Reals]:
    """Gives the cost of each link, for a toll on each cell."""
    steps = (0.5 + uniform(seed, "effort", np.arange(len(links.pairs)))) * _hills(links.places, seed)[links.pairs[:, 0]]
    walls = np.where(links.is_open, 0, wall * (1 + links.reluctance.clip(0)))
    return lambda toll: np.asarray(steps * (1 + toll[links.pairs[:, 0]] + toll[links.pairs[:, 1]]) + walls)


class Stretch(NamedTuple):
    """Of a route, between two places along it."""

    route: Indices
    first: int
    last: int

    def rest(self, count: int) -> Flags:
        """The route's other cells, among so many."""
        others = np.zeros(count, bool)
        others[self.route[: self.first]] = others[self.route[self.last + 1 :]] = True
        return others

    def replaced(self, *legs: Indices) -> Indices:
        return np.concatenate([self.route[: self.first], *(leg[:-1] for leg in legs), self.route[self.last :]])


def shortened(links: Links, stretch: Stretch, wall: float, seed: int) -> Indices | None:
    """The route, with the stretch made direct. A wall costs as much as so many steps."""
    count = len(links.places)
    source, target = stretch.route[[stretch.first, stretch.last]].tolist()
    leg = _leg(links, _travel_costs(links, wall, seed)(np.zeros(count)), stretch.rest(count), source, target)
    return None if leg is None else stretch.replaced(leg)


def doubled_back(terrain: Terrain, stretch: Stretch, wall: float, slack: float, seed: int) -> Indices | None:
    """The route, with the stretch made in three legs; or None, if those trap each other.

    With more `slack`, from 0 to 1, it turns sooner.
    """
    links = terrain.links
    route, first, last = stretch
    luck = uniform(seed, "doubling", np.arange(3))
    source, target = int(route[first]), int(route[last])
    barred = stretch.rest(len(links.places))

    from_source, from_target = (_steps_from(links, np.array([end]), barred) for end in (source, target))
    # It turns inside an ellipse round the stretch, and leaves the ends room to get past.
    is_whole = first == 0 and last == len(route) - 1
    reach = np.inf if is_whole else 1.5 * from_source[target] + 6
    allowed = (from_source + from_target < reach) & (np.minimum(from_source, from_target) > 2)
    allowed &= terrain.edge_toll < _EDGE_TOLL
    if allowed.sum() < 2:
        return None
    out = _turning_point(remoteness(links.places, int(route[0])), allowed, slack, luck[0])
    allowed[out] = False
    back = _turning_point(remoteness(links.places, int(route[-1])), allowed, slack, luck[1])

    costs = _travel_costs(links, wall, seed)
    taken = barred.copy()
    taken[[source, target]] = True
    middle = _leg(links, costs(2 * terrain.edge_toll), taken, out, back)
    if middle is None:
        return None
    taken[middle] = True
    from_middle = _steps_from(links, middle, barred)
    room = (0.1 + 0.2 * luck[2]) * from_middle[np.isfinite(from_middle) & (from_source + from_target < reach)].max()
    outer_costs = costs(terrain.edge_toll + np.round(_MIDDLE_TOLL * np.exp(-from_middle / (1 + room)), 6))
    there = _leg(links, outer_costs, taken, source, out)
    if there is None:
        return None
    taken[there] = True
    again = _leg(links, outer_costs, taken, back, target)
    if again is None:
        return None
    return stretch.replaced(there, middle, again)
