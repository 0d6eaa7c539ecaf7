"""Which of the pieces that an outline leaves of a grid must be merged, to be cells that can be walked through."""

from collections import defaultdict
from typing import Any

import numpy as np

from mazeart.base.errors import InputError
from mazeart.maze.bounds import Bounds
from mazeart.maze.grid.grids import Grid
from mazeart.maze.grid.smooth.rooms import rim_cells, rooms_of
from truchet.arrays import Indices, Reals
from truchet.geometry.cutting import NUDGE, Cut, sides_near
from truchet.geometry.forest import Merger, components
from truchet.geometry.network import Network
from truchet.geometry.outline import Outline
from truchet.geometry.paths import Paths
from truchet.geometry.regions import Regions
from truchet.geometry.segments import Segments

_SLIVER = 0.5
"""A piece with less of a whole cell's area than this joins its neighbour."""
_LIMB = 0.6
"""A part of the shape thinner than this gets no cells of its own."""
_PINCH = 0.42
"""The narrowest gap that is left between a wall and the outline."""
_STATIONS = np.linspace(0, 1, 9)
"""Where along a side its gap is measured."""
_TOUCHING = 9 * NUDGE


def cells_of_pieces(whole: Grid, cut: Cut, pieces: Regions, bounds: Bounds, thickness: float) -> Indices:
    neighbours = pieces.sides[: len(cut.source)]
    floor = _areas(cut.network, pieces.right)
    at_rim = rim_cells(pieces.sides)
    floor[at_rim] = _walkable_areas(rooms_of(cut.network, pieces.sides, at_rim)[at_rim], bounds)
    whole_cell = np.median(_areas(whole.sides, whole.cells.ravel()))
    shares = floor / whole_cell - thickness / 2  # About so much of a cut piece lies under thick walls.
    cell = _without_slivers(neighbours, cut.inner.segments.lengths, shares)
    return _without_pinches(cell, cut.inner, neighbours, bounds.outline, _PINCH + thickness)


def _areas(network: Network, right: Indices) -> Reals:
    """Of the faces, given the one on the right of each dart."""
    swept = Paths.apart(network.segments).areas
    by_dart = np.column_stack([swept, -swept]).ravel()
    return np.asarray(np.bincount(right + 1, by_dart)[1:], float)


def _walkable_areas(pieces: Any, bounds: Bounds) -> Reals:
    """Less whatever lies in a limb too thin for a corridor, such as a leg or a point."""
    import shapely

    shape = bounds.outline.area
    deep = shape.buffer(-_LIMB / 2, quad_segs=4)
    if deep.is_empty:
        raise InputError("is too thin to hold a single cell; raise maze.columns", bounds.setting)
    body = max(shapely.get_parts(deep), key=lambda part: part.area).buffer(_LIMB / 2 + 0.01, quad_segs=4)
    limbs = shapely.get_parts(shape.difference(body))
    piece, limb = shapely.STRtree(limbs).query(pieces, "intersects")
    overlaps = shapely.area(shapely.intersection(pieces[piece], limbs[limb]))
    return np.asarray(shapely.area(pieces) - np.bincount(piece, overlaps, len(pieces)))


def _without_slivers(neighbours: Indices, lengths: Reals, shares: Reals) -> Indices:
    """The cell of each piece. The smallest are merged first, each over its longest side."""
    small = np.flatnonzero(shares < _SLIVER)
    of_slivers = np.isin(neighbours, small).any(axis=1)
    sides: dict[int, list[tuple[float, int]]] = defaultdict(list)
    for (one, other), length in zip(neighbours[of_slivers].tolist(), lengths[of_slivers].tolist(), strict=True):
        sides[one].append((length, other))
        sides[other].append((length, one))

    merger = Merger()
    size = shares.tolist()
    for piece in small[np.argsort(shares[small], kind="stable")].tolist():
        cell = merger.find(piece)
        if size[cell] >= _SLIVER:
            continue
        sides[cell] = [(length, host) for length, other in sides[cell] if (host := merger.find(other)) != cell]
        if sides[cell]:
            _, host = max(sides[cell])
            merger.merge(host, cell)
            size[host] += size[cell]
            sides[host] += sides[cell]

    roots = np.arange(len(shares))
    roots[list(sides)] = [merger.find(piece) for piece in sides]
    return np.unique(roots, return_inverse=True)[1]


def _gaps(sides: Segments, outline: Outline, most: float) -> Reals:
    """A row for each side: how far from the outline its stations are, up to `most`.

    A side's stations share one search, which is many times quicker than asking for the nearest place to each.
    """
    side, rim_side = sides_near(sides, outline, most)
    rim = outline.rings.segments[rim_side]
    gaps = np.full((len(_STATIONS), len(sides)), most)
    for row, share in zip(gaps, _STATIONS, strict=True):
        stations = sides.at(share)[side]
        foot = rim.at(((stations - rim.start) / (rim.end - rim.start)).real.clip(0, 1))
        np.minimum.at(row, side, np.abs(stations - foot))
    return gaps.T


def _without_pinches(cell: Indices, sides: Network, neighbours: Indices, outline: Outline, pinch: float) -> Indices:
    """With cells merged over each side that passes close to the outline without meeting it, and so makes a neck."""
    is_near = ~outline.clears(sides.segments.at(0.5), sides.segments.lengths / 2 + pinch)
    sides = sides.only(is_near)
    neighbours = neighbours[is_near]
    gaps = _gaps(sides.segments, outline, pinch)

    midway = gaps[:, 1:-1]
    is_lowest = midway < np.minimum(gaps[:, :-2], gaps[:, 2:]) + 1e-6
    pinches_midway = (is_lowest & (midway < pinch)).any(axis=1)
    at_posts = gaps[:, [0, -1]]
    leads_on = (gaps[:, [1, -2]] < at_posts) | (at_posts < _TOUCHING)

    while True:  # To take a wall away may leave its post standing free.
        standing = cell[neighbours[:, 0]] != cell[neighbours[:, 1]]
        # A post is a neck unless one of its walls leads on towards the outline.
        is_tied = np.zeros(len(sides.vertices), bool)
        is_tied[sides.ends[standing[:, None] & leads_on]] = True
        side, end = np.nonzero(standing[:, None] & (at_posts < pinch) & ~is_tied[sides.ends])
        _, one_to_a_post = np.unique(sides.ends[side, end], return_index=True)
        pinching = np.append(np.flatnonzero(standing & pinches_midway), side[one_to_a_post])
        if not len(pinching):
            return cell
        _, merged = components(int(cell.max()) + 1, cell[neighbours[pinching]])
        cell = merged[cell]
