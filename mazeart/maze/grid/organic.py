"""Cells like those of a leaf: sites are strewn, and each then moves to the middle of its own ground (Lloyd, 1982)."""

import numpy as np
from scipy.spatial import KDTree

from mazeart.maze.grid.grids import Grid, GridRequest
from mazeart.maze.grid.raster import Raster, settled, settled_points
from mazeart.maze.grid.voronoi import have_room, voronoi_grid
from truchet.arrays import Points, Reals, as_pairs
from truchet.chance import uniform
from truchet.fields import Sites

_SMALLEST, _LARGEST = 0.65, 1.95
_ROUNDS = 7
"""More would make a honeycomb of it."""
_FROM_OUTLINE = 0.3
_STRIP = 4
"""In pixels. Sites are counted off along strips, so that no part starts with many more than its share."""


def organic(request: GridRequest) -> Grid:
    outline = request.bounds.outline
    raster = Raster.over(outline.box)
    depth = raster.depth(outline)
    sizes: Reals = np.ones(raster.shape)
    if request.cell_size:
        shares = request.cell_size(Sites(raster.points.ravel(), 1, outline.box, request.seed))
        sizes = settled(_SMALLEST * (_LARGEST / _SMALLEST) ** shares.reshape(raster.shape))
    down, across = np.nonzero(depth > 0)
    strip = down // _STRIP
    order = np.lexsort((down, np.where(strip % 2, -across, across), strip))
    pixels = down[order], across[order]
    ground = raster.points[pixels]
    shares = settled((raster.pixel / sizes[pixels]) ** 2)
    roomy = depth[pixels] > _FROM_OUTLINE
    sites = ground[:0]
    if roomy.any():
        sites = _strewn(ground, shares, request.seed)
        for _ in range(_ROUNDS):
            sites = _centred(sites, ground, shares, request.seed)
    # The middle of ground that bends round a corner may lie outside, or too near the wall.
    sites = sites[(settled(raster.read(depth, sites)) > _FROM_OUTLINE) & have_room(sites, request.bounds)]
    if not len(sites):
        sites = ground[roomy][:1]
    return voronoi_grid(sites, settled(raster.read(sizes, sites)), request.bounds)


def _strewn(ground: Points, shares: Reals, seed: int) -> Points:
    """`shares` says how much of a cell each pixel of the ground is."""
    counted = np.cumsum(shares)
    number = np.arange(max(1, round(counted[-1])))
    places = (number + uniform(seed, "strewn", number)) * counted[-1] / len(number)
    return np.asarray(ground[np.unique(np.searchsorted(counted, places))])


def _centred(sites: Points, ground: Points, shares: Reals, seed: int) -> Points:
    # Without a nudge, some pixels would be just as near to one site as to another.
    number = np.arange(len(sites))
    nudged = sites + 1e-3 * (uniform(seed, "nudge x", number) + 1j * uniform(seed, "nudge y", number))
    owner = KDTree(as_pairs(nudged)).query(as_pairs(ground))[1]
    weights = shares * shares
    mass, x, y = (np.bincount(owner, weights * each, len(sites)) for each in (1, ground.real, ground.imag))
    owning = mass > 0
    return settled_points(x[owning] / mass[owning] + 1j * (y[owning] / mass[owning]))
