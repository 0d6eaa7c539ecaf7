"""A grid cut on a true outline, with the slivers that this leaves merged into their neighbours."""

from dataclasses import replace
from typing import Any

import numpy as np

from mazeart.maze.bridges import Bounds
from mazeart.maze.ends import Gates
from mazeart.maze.grid.carving import BoundedGrid
from mazeart.maze.grid.grids import Grid
from truchet.arrays import Flags, Indices, Points, Reals, as_pairs, as_points, run_offsets
from truchet.geometry.areas import as_area
from truchet.geometry.cutting import Cut
from truchet.geometry.forest import Merger, components, spanning_forest
from truchet.geometry.network import Network
from truchet.geometry.outline import Polygons
from truchet.geometry.paths import Paths
from truchet.geometry.regions import outlines_by_label
from truchet.geometry.segments import Segments

_SLIVER = 0.5
"""A piece with less of a whole cell's area than this joins its neighbour."""
_DOOR = 0.62
"""A side shorter than this share of a whole one's neck is opened only if there is no other way."""
_BERTH = 0.2
"""How far the way to a door must keep from the cell's other walls."""
_BRIDGE, _STEP = 0.75, 0.1
"""The width of a bridge, and the longest piece of the outline, in cells."""


def smooth_grid(whole: Grid, bounds: Bounds) -> BoundedGrid:
    """`whole` must reach beyond the bounds on every side."""
    bounds = bounds.joined(_BRIDGE)
    cut = Cut.of(whole.sides, Polygons(bounds.outline.area.segmentize(_STEP)))
    regions, inner = cut.regions(), len(cut.source)
    lengths, home = cut.network.segments.lengths, np.zeros(regions.count, np.int64)
    home[regions.sides[:inner]] = whole.cells[cut.source]
    cell = _merged(
        regions.sides[:inner],
        lengths[:inner],
        _areas(cut.network, regions.right) / np.median(_areas(whole.sides, whole.cells.ravel())),
    )
    cells = np.append(cell, -1)[regions.sides].astype(np.int32)
    kept = cells[:, 0] != cells[:, 1]
    sides, cells, lengths = cut.network.only(kept), cells[kept], lengths[kept]
    centres, at_rim = np.zeros(int(cell.max()) + 1, complex), np.unique(cells[cells[:, 1] < 0, 0])
    centres[cell] = whole.centres[home]
    rooms = _rooms(sides, cells, at_rim)
    centres[at_rim] = _middles(rooms[at_rim])
    grid = replace(
        whole, centres=centres, sides=sides, cells=cells, even=False, route_room=0, ways=_through_sides, spacing=0.6
    )
    good = (lengths > _DOOR * whole.neck * (0.7 if whole.ways else 1)) & _in_sight(grid, rooms, sides.segments.at(0.5))
    doors = _doors(cells, lengths, good)
    grid = replace(grid, doors=doors, neck=2 * _BERTH if good[doors].all() else 0)
    return _with_gates(grid, rooms, cut, bounds)


def _areas(network: Network, right: Indices) -> Reals:
    swept = Paths.apart(network.segments).areas
    return np.asarray(np.bincount(right + 1, np.column_stack([swept, -swept]).ravel())[1:], float)


def _merged(pairs: Indices, lengths: Reals, shares: Reals) -> Indices:
    """The cell of each piece. The smallest go first, each over its longest side."""
    merger, size, small = Merger(), shares.tolist(), shares < _SLIVER
    around: dict[int, list[tuple[float, int]]] = {}
    for (one, other), length in zip(
        pairs[small[pairs].any(axis=1)].tolist(), lengths[small[pairs].any(axis=1)].tolist(), strict=True
    ):
        around.setdefault(one, []).append((length, other))
        around.setdefault(other, []).append((length, one))
    for piece in np.flatnonzero(small)[np.argsort(shares[small], kind="stable")].tolist():
        mine = merger.find(piece)
        sides = [(length, merger.find(other)) for length, other in around.get(mine, ()) if merger.find(other) != mine]
        if size[mine] < _SLIVER and sides:
            merger.merge(host := max(sides)[1], mine)
            size[host] += size[mine]
            around[host] = around.get(host, []) + around[mine]
    return np.unique([merger.find(piece) for piece in range(len(size))], return_inverse=True)[1]


def _rooms(sides: Network, cells: Indices, which: Indices) -> Any:
    """Those cells as polygons, in an array that has None for the others."""
    rooms = np.full(int(cells.max()) + 1, None)
    for cell, outline in outlines_by_label(sides, np.where(np.isin(cells, which), cells, -1).ravel()).items():
        rooms[cell] = as_area(outline, 0.01)
    return rooms


def _middles(rooms: Any) -> Points:
    import shapely

    return as_points(shapely.get_coordinates(shapely.get_point(shapely.maximum_inscribed_circle(rooms, 0.01), 0)))


def _sees(rooms: Any, centres: Points, targets: Points) -> Flags:
    """Whether the way from each centre keeps clear of the room's walls until it is nearly at its target."""
    import shapely

    way = targets - centres
    short = centres + way * np.maximum(1 - 2.5 * _BERTH / np.maximum(np.abs(way), 1e-9), 1e-3)
    lines = (
        shapely.linestrings(as_pairs(np.column_stack([centres, end])).reshape(-1, 2, 2))
        for end in (short, centres + 0.97 * way)
    )
    return np.asarray(shapely.covers(shapely.buffer(rooms, -_BERTH), next(lines)) & shapely.covers(rooms, next(lines)))


def _in_sight(grid: Grid, rooms: Any, middles: Points) -> Flags:
    clear = grid.inner.copy()
    for cells in grid.cells.T:
        cut = np.flatnonzero(grid.inner & rooms.astype(bool)[cells])
        clear[cut] &= _sees(rooms[cells[cut]], grid.centres[cells[cut]], middles[cut])
    return clear


def _doors(cells: Indices, lengths: Reals, good: Flags) -> Flags:
    """The sides that may be opened: one good one for each pair of cells, and the best of the rest that are needed."""
    count, inner = int(cells.max()) + 1, np.flatnonzero(cells[:, 1] >= 0)
    inner = inner[np.argsort(-(lengths + 10 * good)[inner], kind="stable")]
    inner = inner[np.unique(np.sort(cells[inner], axis=1), axis=0, return_index=True)[1]]
    doors = np.zeros(len(cells), bool)
    doors[inner[good[inner]]] = True
    doors[inner[spanning_forest(count, components(count, cells[doors])[1][cells[inner]], -lengths[inner])]] = True
    return doors


def _through_sides(grid: Grid, sides: Flags) -> Paths:
    (one, other), middles = grid.centres[grid.cells[sides]].T, grid.sides.only(sides).segments.at(0.5)
    return Paths.polylines(np.column_stack([one, middles, other]).ravel(), np.arange(len(middles)).repeat(3))


def _with_gates(grid: Grid, rooms: Any, cut: Cut, bounds: Bounds) -> BoundedGrid:
    """Each stretch of outline that one cell has to itself offers a gap in its middle."""
    rim, ring = np.flatnonzero(~grid.inner), cut.ring
    edges, cell = grid.sides.only(rim).segments, grid.cells[rim, 0]
    runs = run_offsets(cell.astype(np.int64) * (ring.max() + 1) + ring)
    stretches = Paths(edges, runs, np.zeros(len(runs) - 1, bool))
    run, reached = stretches.owner, np.cumsum(edges.lengths) - edges.lengths / 2
    from_middle = reached - (reached - edges.lengths / 2)[runs[run]] - stretches.lengths[run] / 2
    gap = np.flatnonzero(np.abs(from_middle) < grid.corridor / 2)
    gaps = Paths.runs(edges[gap], run[gap])
    across, first = Segments.lines(gaps.starts, gaps.ends), gap[gaps.offsets[:-1]]
    points, outward = across.at(0.5), -1j * np.exp(1j * across.heading(0.5))
    outer = (cut.rim.areas > 0)[ring[first]]
    central = ~outer & bounds.clearing.grown(_STEP).holds(points) if bounds.clearing else np.zeros(len(points), bool)
    straight = across.lengths > np.maximum(0.93 * gaps.lengths, _DOOR * grid.corridor)
    sound = (outer | central) & straight & ~bounds.outline.holds(points + outward * grid.corridor / 2)
    sound &= _sees(rooms[cell[first]], grid.centres[cell[first]], points - outward * _STEP)
    gate = np.full(len(grid.cells), -1)
    gate[rim[gap]] = np.where(sound, np.cumsum(sound) - 1, -1)[gaps.owner]
    return BoundedGrid(grid, gate, Gates(cell[first], points, outward, across.lengths, central).only(sound))
