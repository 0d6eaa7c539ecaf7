"""A cell round each site, cut on a true outline.

Voronoi cells are convex, so the way from a site through the middle of a side to the next site meets no wall.
Only the outline can spoil that. It may leave a piece of a cell with no site, which then joins a neighbour, and it may
stand in the way to a side, which is then no door.
"""

from dataclasses import replace

import numpy as np
import shapely

from mazeart.base.errors import InputError
from mazeart.maze.bounds import Bounds
from mazeart.maze.ends import Gates
from mazeart.maze.grid.carving import BoundedGrid
from mazeart.maze.grid.grids import Grid
from mazeart.maze.grid.raster import settled
from truchet.arrays import Flags, Indices, Points, Reals, as_pairs, offsets_of, run_offsets
from truchet.chance import uniform
from truchet.geometry.box import Box
from truchet.geometry.cutting import Cut
from truchet.geometry.forest import components, spanning_forest
from truchet.geometry.mesh import delaunay
from truchet.geometry.network import Network
from truchet.geometry.outline import Outline, Polygons
from truchet.geometry.paths import Paths
from truchet.geometry.segments import Segments

_JITTER = 1e-3
"""Four sites on one circle could be triangulated in two ways, between which the last bits would choose."""
_DOOR = 0.55
"""The shortest side that may be opened, as a share of the size of the smaller of its cells."""
_SMALL = 0.62
"""Smaller cells need the doors of one of this size, which a pen can still draw."""
_STEP = 0.25
"""The longest piece of the outline, so that a gate can be part of a cell's stretch of it."""
_GATE, _NARROWEST_GATE = 1.1, 0.6
_FROM_POST = 0.36
_CLEAR_OF_EDGE = 0.24
"""How far a way keeps from the outline."""


def diagram(sites: Points, box: Box) -> tuple[Network, Indices]:
    """The sides of the sites' cells, and the sites on the right and the left of each. The cells cover the box.

    Numbers past the last site are of guards far outside the box, which close the outer cells.
    """
    number = np.arange(len(sites) + 4)
    points = np.append(sites, box.grown(2 * (box.width + box.height)).corners)
    points += _JITTER * (uniform(0, "site x", number) + 1j * uniform(0, "site y", number))
    # Triangles are put in an order of our own, since Qhull promises none.
    triangles = np.sort(delaunay(points).simplices, axis=1).astype(np.int64)
    triangles = triangles[np.lexsort((triangles[:, 2], triangles[:, 0] * len(points) + triangles[:, 1]))]
    pairs = triangles[:, [0, 1, 0, 2, 1, 2]].reshape(-1, 2)
    keys = pairs[:, 0] * len(points) + pairs[:, 1]
    order = np.argsort(keys, kind="stable")
    shared = np.flatnonzero(np.diff(keys[order]) == 0)
    one, other = order[shared], order[shared + 1]
    cells = pairs[one]
    apex = triangles[one // 3, 2 - one % 3]
    backwards = ((points[apex] - points[cells[:, 0]]) / (points[cells[:, 1]] - points[cells[:, 0]])).imag > 0
    cells[backwards] = cells[backwards, ::-1]
    ends = np.column_stack([one // 3, other // 3]).astype(np.int32)
    return Network(_circumcentres(points[triangles]), ends, np.zeros(len(ends))), cells


def _circumcentres(corners: Points) -> Points:
    """In real arithmetic, which is the same on every machine."""
    one, other = (corners[:, 1:] - corners[:, :1]).T
    one_square, other_square = (side.real * side.real + side.imag * side.imag for side in (one, other))
    area = 2 * (one.real * other.imag - one.imag * other.real)
    x = (other.imag * one_square - one.imag * other_square) / area
    y = (one.real * other_square - other.real * one_square) / area
    return np.asarray(corners[:, 0] + x + 1j * y)


def have_room(sites: Points, bounds: Bounds) -> Flags:
    """Pixels miss the tip of a cleft, such as a heart's, which may all but touch a site."""
    return bounds.clears(sites, _CLEAR_OF_EDGE)


def voronoi_grid(sites: Points, sizes: Reals, bounds: Bounds) -> Grid:
    """Cell i is that of site i, and about `sizes[i]` across. The bounds must be in one piece."""
    if not len(sites):
        raise InputError("is too thin to hold a single cell; raise maze.columns", bounds.setting)
    outline = Polygons(bounds.outline.area.segmentize(_STEP))
    sides, between = diagram(sites, outline.box)
    cut = Cut.of(sides, outline)
    cells = _cells(cut, sites, between[cut.source])
    kept = cells[:, 0] != cells[:, 1]
    grid = Grid(sites, cut.network.only(kept), cells[kept], corridor=1, neck=0, spacing=0.6 * sizes.min(), ways=_ways)
    return replace(grid, doors=_doors(grid, sizes, outline))


def _whole_cells_of_rim(cut: Cut, between: Indices) -> Indices | None:
    """The cell of each edge of the rim, if that is one ring which passes no cell twice, and so parts none."""
    # Where a side meets the rim, the rim goes on in the cell on the left of the dart that leaves it.
    on_the_left = np.full(len(cut.network.vertices), -1)
    on_the_left[cut.inner.origins] = between[:, ::-1].ravel()
    entered = on_the_left[cut.network.ends[len(cut.source) :, 0]]
    cells = entered[entered >= 0]
    if cut.ring.any() or not len(cells) or len(np.unique(cells)) < len(cells):
        return None
    return np.asarray(cells[np.cumsum(entered >= 0) - 1])


def _cells(cut: Cut, sites: Points, between: Indices) -> Indices:
    """The cells on each hand of the cut's sides. A piece with no site goes to one over its longest sides."""
    if (of_rim := _whole_cells_of_rim(cut, between)) is not None:
        return np.vstack([between, np.column_stack([of_rim, np.full(len(of_rim), -1)])]).astype(np.int32)
    regions = cut.regions()
    inner = len(cut.source)
    site_of = np.zeros(regions.count, np.int64)
    site_of[regions.sides[:inner]] = between
    parted = np.bincount(site_of, minlength=len(sites)) > 1
    homes = np.zeros(len(sites), np.int64)
    homes[site_of] = np.arange(regions.count)
    if parted.any():
        homes[parted] = regions.at(sites[parted])
    to_root = np.column_stack([homes, np.full(len(sites), regions.count)])
    costs = np.append(np.full(len(sites), -np.inf), -settled(cut.inner.segments.lengths))
    joins = spanning_forest(regions.count + 1, np.vstack([to_root, regions.sides[:inner]]), costs)[len(sites) :]
    count, territory = components(regions.count, regions.sides[:inner][joins])
    cell = np.empty(count, np.int32)
    cell[territory[homes]] = np.arange(len(sites))
    return np.asarray(np.append(cell[territory], -1)[regions.sides], np.int32)


def _corners_of_ways(grid: Grid, sides: Flags | Indices) -> Points:
    """A row for each: a site, a place on the side, and the other site. It is straight if that clears the posts."""
    posts = grid.sides.only(sides).segments
    one, other = grid.centres[grid.cells[sides]].T
    share = (((one + other) / 2 - posts.start) / (posts.end - posts.start)).real
    margin = np.minimum(_FROM_POST / posts.lengths, 0.45)
    return np.column_stack([one, posts.at(share.clip(margin, 1 - margin)), other])


def _ways(grid: Grid, sides: Flags) -> Paths:
    corners = _corners_of_ways(grid, sides)
    parts = Segments.lines(corners[:, :2].ravel(), corners[:, 1:].ravel())
    return Paths(parts, offsets_of(np.full(len(corners), 2)), np.zeros(len(corners), bool))


def beside_rim(grid: Grid) -> Flags:
    """The sides of the cells that touch it."""
    touches = np.zeros(len(grid.centres) + 1, bool)
    touches[grid.cells[~grid.inner, 0]] = True
    return np.asarray(touches[grid.cells[:, 0]] | touches[grid.cells[:, 1]])


def _doors(grid: Grid, sizes: Reals, outline: Outline) -> Flags:
    """One good side for each pair of cells that has one, and the best of the rest where they are needed."""
    inner = np.flatnonzero(grid.inner)
    cells = grid.cells[inner]
    merit = settled(grid.sides.only(inner).segments.lengths) / np.minimum(*sizes[cells.T]).clip(_SMALL)
    at_rim = np.flatnonzero(beside_rim(grid)[inner])
    ways = shapely.linestrings(as_pairs(_corners_of_ways(grid, inner[at_rim])).reshape(-1, 3, 2))
    grazing, _ = outline.sides.query(ways, "dwithin", _CLEAR_OF_EDGE)
    merit[at_rim[grazing]] /= 10
    is_door = merit > _DOOR
    # Only the outline can give two cells more than one side between them.
    best_first = at_rim[np.argsort(-merit[at_rim], kind="stable")]
    pair = np.sort(cells[best_first], axis=1).astype(np.int64) @ [len(sizes), 1]
    is_door[np.delete(best_first, np.unique(pair, return_index=True)[1])] = False
    count, piece = components(len(sizes), cells[is_door])
    apart = np.flatnonzero(piece[cells[:, 0]] != piece[cells[:, 1]])
    is_door[apart] = spanning_forest(count, piece[cells[apart]], -merit[apart])
    doors = np.zeros(len(grid.cells), bool)
    doors[inner] = is_door
    return doors


def with_gates(grid: Grid, bounds: Bounds) -> BoundedGrid:
    """Each stretch of outline that one cell has to itself offers a gap in its middle, if it is straight enough."""
    rim = np.flatnonzero(~grid.inner)
    edges = grid.sides.only(rim).segments
    cell = grid.cells[rim, 0]
    ring = np.cumsum(edges.start != np.roll(edges.end, 1))
    ring -= ring[0]
    runs = run_offsets(cell.astype(np.int64) * (ring[-1] + 1) + ring)
    stretches = Paths(edges, runs, np.zeros(len(runs) - 1, bool))
    run = stretches.owner
    before = np.cumsum(edges.lengths) - edges.lengths
    from_middle = before + edges.lengths / 2 - before[runs[run]] - stretches.lengths[run] / 2
    gap = np.flatnonzero(settled(np.abs(from_middle)) < _GATE / 2)
    gaps = Paths.runs(edges[gap], run[gap])
    first = gap[gaps.offsets[:-1]]
    across = Segments.lines(gaps.starts, gaps.ends)
    points = across.at(0.5)
    outward = -1j * np.exp(1j * across.heading(0.5))
    outer = (Paths.runs(edges, ring, closed=True).areas > 0)[ring[first]]
    central = ~outer & bounds.clearing.grown(_STEP).holds(points) if bounds.clearing else np.zeros(len(points), bool)
    straight = across.lengths > np.maximum(0.93 * gaps.lengths, _NARROWEST_GATE)
    way_in = points - grid.centres[cell[first]]
    squarely = ((way_in / outward).real > 0.7 * np.abs(way_in)) & (np.abs(way_in) < 2 * _GATE)
    sound = (outer | central) & straight & squarely & ~bounds.outline.holds(points + outward / 2)
    gate = np.full(len(grid.cells), -1)
    gate[rim[gap]] = np.where(sound, np.cumsum(sound) - 1, -1)[gaps.owner]
    return BoundedGrid(grid, gate, Gates(cell[first], points, outward, across.lengths, central).only(sound))
