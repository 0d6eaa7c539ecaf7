"""The bridges that make a shape one piece.

Of all the bridges that could join the pieces, the cheapest tree is built. A bridge is dear where it shows, dearer
above a word's baseline, and all but forbidden across a clearing.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from mazeart.base.errors import InputError
from mazeart.maze.bounds import Bounds
from mazeart.maze.fineness import unsuitable
from truchet.arrays import Flags, Indices, Points, Reals, as_points
from truchet.geometry.areas import straight_lines
from truchet.geometry.box import Box
from truchet.geometry.forest import (
    components,
    first_links,
    from_nearest,
    link_numbers,
    spanning_forest,
    way_back,
)
from truchet.geometry.mesh import Mesh
from truchet.geometry.outline import Polygons

_OUTSIDE = 5
"""How many times dearer a bridge is where it shows than where it only widens a thin part."""
_ALOFT = 1.5
"""How much dearer again it is for each em above a word's baseline, along which the eye forgives it."""
_ACROSS_CLEARING = 1e3
_STATIONS = np.array([0.1, 0.3, 0.5, 0.7, 0.9])
"""Where along a bridge it is looked at."""
_ROOMY, _SLENDER = 0.42, 0.17
"""In widths of a bridge: how deep a part must be to walk in, and to be kept at all."""
_LARGE_CORE = 0.4
"""In square widths of a bridge: the least area, at that depth, of a part that is worth walking to."""
_DUST = 0.002
"""Specks that together are a smaller share of a shape are no part of it."""


def _harm(bounds: Bounds, start: Points, end: Points) -> Reals:
    """What a bridge from each start to its end does to the shape."""
    stations = start[:, None] + (end - start)[:, None] * _STATIONS
    middle = stations[:, len(_STATIONS) // 2]
    showing = 1 - bounds.outer.holds(stations.ravel()).reshape(stations.shape).mean(axis=1)
    height = np.abs(middle[:, None].imag - bounds.baselines).min(axis=1) / bounds.em if bounds.baselines else 0
    rate = 1 + _OUTSIDE * showing * (1 + _ALOFT * height)
    if bounds.clearing:
        rate += _ACROSS_CLEARING * bounds.clearing.grown(1).holds(middle)
    return np.asarray(np.abs(end - start) * rate)


def in_one_piece(bounds: Bounds, width: float) -> Bounds:
    """With bridges of that width between its pieces and along its thinnest necks."""
    import shapely

    # Large parts get a way to walk between them. Small ones only get one that ink cannot seal.
    area = bounds.outer.area
    large = _cores(area, _ROOMY * width, _LARGE_CORE * width**2)
    area = _bridged(bounds, area, large, width, step=width / 2)
    every = _cores(area, _SLENDER * width, 0)
    if not len(every):
        raise InputError("is too thin to hold a corridor; raise the columns, or use a bolder shape", bounds.setting)
    area = _bridged(bounds, area, every, width / 2, step=width / 2)

    whole = max(shapely.get_parts(area), key=lambda piece: piece.area)
    if area.area - whole.area > _DUST * area.area:
        unsuitable("has details too fine for the cells; raise the columns to keep them", bounds.setting)
    return replace(bounds, outer=Polygons(whole))


def _bridged(bounds: Bounds, area: Any, cores: Any, width: float, step: float) -> Any:
    """With the least harmful straight bridges that join the cores, from points `step` apart round them."""
    import shapely

    if len(cores) < 2:
        return area
    pairs, core = shapely.get_coordinates(shapely.segmentize(cores, step), return_index=True)
    points = as_points(pairs)
    spans = _between_neighbours(points)
    spans = spans[core[spans[:, 0]] < core[spans[:, 1]]]
    built = spans[spanning_forest(len(cores), core[spans], _harm(bounds, *points[spans].T))]
    lines = straight_lines(*points[built].T)
    return shapely.union_all([area, *shapely.buffer(lines, width / 2, quad_segs=6)])


def _cores(area: Any, depth: float, least_area: float) -> Any:
    """The pieces of it that lie so deep inside."""
    import shapely

    cores = shapely.get_parts(area.buffer(-depth, quad_segs=4))
    return cores[shapely.area(cores) > least_area]


def _between_neighbours(points: Points) -> Indices:
    """The sides of their triangulation, both ways round. The shortest bridges are among them."""
    mesh = Mesh.of(points, np.zeros((0, 2), np.int64), Box.around(points).grown(1e3))
    one, other = mesh.side_ends
    sides = np.column_stack([one.ravel(), other.ravel()])
    return np.asarray(sides[sides.max(axis=1) < len(points)])


def bridging_cells(places: Points, links: Indices, is_open: Flags, inside: Flags, bounds: Bounds) -> Indices:
    """The links that must be opened to join up the cells `inside`, along the least harmful ways.

    Every piece spreads until it meets the others. The cheapest meetings that join them all are kept, each with the
    ways that led to it.
    """
    count, piece = components(len(places), links[is_open])
    if len(np.unique(piece[inside])) == 1:
        return np.zeros(0, np.int64)
    link_of_pair = first_links(len(places), links)
    pairs = np.sort(links[link_of_pair], axis=1)
    harm = _harm(bounds, *places[pairs].T) + 1e-9
    harm_so_far, before, source = from_nearest(len(places), pairs, np.flatnonzero(inside), harm)
    reached = (source[pairs] >= 0).all(axis=1)
    meetings = np.flatnonzero(reached & ~is_open[link_of_pair])
    costs = harm_so_far[pairs[meetings]].sum(axis=1) + harm[meetings]
    kept = meetings[spanning_forest(count, piece[source[pairs[meetings]]], costs)]

    on_the_way = [cell for end in pairs[kept].ravel().tolist() for cell in way_back(before, end)[:-1]]
    cells = np.array(on_the_way, np.int64)
    steps = link_numbers(len(places), pairs, np.column_stack([cells, before[cells]]))
    return np.asarray(link_of_pair[np.append(kept, steps)])
