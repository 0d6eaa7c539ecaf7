"""A grid cut on a true outline, with the slivers that this leaves merged into their neighbours."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from mazeart.base.errors import InputError
from mazeart.maze.bridges import Bounds
from mazeart.maze.ends import Gates
from mazeart.maze.grid.carving import BoundedGrid
from mazeart.maze.grid.grids import Grid
from truchet.arrays import Flags, Indices, Points, Reals, as_pairs, as_points, run_offsets
from truchet.geometry.areas import as_area
from truchet.geometry.cutting import NUDGE, Cut
from truchet.geometry.forest import Merger, components, spanning_forest, sparse_links
from truchet.geometry.network import Network
from truchet.geometry.outline import Outline, Polygons
from truchet.geometry.paths import Paths
from truchet.geometry.regions import outlines_by_label
from truchet.geometry.segments import Segments

_SLIVER = 0.5
"""A piece with less of a whole cell's area than this joins its neighbour."""
_DOOR = 0.62
"""A side shorter than this share of a whole one's neck is opened only if there is no other way."""
_BERTH = 0.2
"""How far the way to a door must keep from the cell's other walls."""
_SQUARELY = 0.7
"""The sine of the shallowest angle at which a straight way may meet its door."""
_PINCH = 0.42
"""The narrowest gap that is left between a wall and the outline."""
_LIMB = 0.6
"""A part of the shape thinner than this gets no cells of its own."""
_BRIDGE, _STEP = 0.75, 0.1
"""The width of a bridge, and the longest piece of the outline, in cells."""


def smooth_grid(whole: Grid, bounds: Bounds) -> BoundedGrid:
    """`whole` must reach beyond the bounds on every side."""
    bounds = bounds.joined(_BRIDGE)
    if bounds.outline.grown(-_LIMB / 2).area.is_empty:
        raise InputError("is too thin to hold a single cell; raise maze.columns", bounds.setting)
    cut = Cut.of(whole.sides, Polygons(bounds.outline.area.segmentize(_STEP)))
    regions, inner = cut.regions(), len(cut.source)
    lengths, home = cut.network.segments.lengths, np.zeros(regions.count, np.int64)
    home[regions.sides[:inner]] = whole.cells[cut.source]
    floor = _areas(cut.network, regions.right)
    cut_pieces = np.unique(regions.sides[inner:, 0])
    floor[cut_pieces] = _walkable(_rooms(cut.network, regions.sides, cut_pieces)[cut_pieces], bounds.outline.area)
    cell = _merged(regions.sides[:inner], lengths[:inner], floor / np.median(_areas(whole.sides, whole.cells.ravel())))
    cell = _unpinched(cell, cut.inner, regions.sides[:inner], bounds.outline)
    cells = np.append(cell, -1)[regions.sides].astype(np.int32)
    kept = cells[:, 0] != cells[:, 1]
    sides, cells, lengths = cut.network.only(kept), cells[kept], lengths[kept]
    centres, at_rim = np.zeros(int(cell.max()) + 1, complex), np.unique(cells[cells[:, 1] < 0, 0])
    centres[cell] = whole.centres[home]
    rooms = _rooms(sides, cells, at_rim)
    centres[at_rim] = _middles(rooms[at_rim])
    grid = replace(whole, centres=centres, sides=sides, cells=cells, even=False, route_room=0, spacing=0.6)
    in_sight, joint = _in_sight(grid, rooms), _joints(sides, cells)
    good = np.bincount(joint, lengths)[joint] > _DOOR * whole.neck * (0.7 if whole.ways else 1)
    doors = _doors(cells, lengths, good)
    opens_with = np.arange(len(cells))
    opens_with[joint[doors]] = np.flatnonzero(doors)
    bends = {}
    for side in np.flatnonzero(doors & ~in_sight).tolist():
        there, back = (
            _way_within(rooms[cell], centres[cell], sides.only(np.array([side])).segments.at(0.5)[0])
            for cell in cells[side]
        )
        bends[side] = np.append(there, back[-2::-1])
    grid = replace(grid, doors=doors, opens_with=opens_with[joint], ways=partial(_through_sides, bends), neck=0)
    return _with_gates(grid, rooms, cut, bounds)


def _areas(network: Network, right: Indices) -> Reals:
    swept = Paths.apart(network.segments).areas
    return np.asarray(np.bincount(right + 1, np.column_stack([swept, -swept]).ravel())[1:], float)


def _walkable(pieces: Any, shape: Any) -> Reals:
    """The area of each that is not in a limb too thin for a corridor, such as a leg or a point."""
    import shapely

    body = max(shapely.get_parts(shape.buffer(-_LIMB / 2, quad_segs=4)), key=lambda core: core.area)
    thin = shapely.get_parts(shape.difference(body.buffer(_LIMB / 2 + 0.01, quad_segs=4)))
    piece, limb = shapely.STRtree(thin).query(pieces, "intersects")
    lost = np.bincount(piece, shapely.area(shapely.intersection(pieces[piece], thin[limb])), len(pieces))
    return np.asarray(shapely.area(pieces) - lost)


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


def _unpinched(cell: Indices, sides: Network, pairs: Indices, outline: Outline) -> Indices:
    """With cells merged over each side that passes close to the outline without meeting it, and so makes a neck."""
    near = np.flatnonzero(~outline.clears(sides.segments.at(0.5), sides.segments.lengths / 2 + _PINCH))
    sides, pairs = sides.only(near), pairs[near]
    gaps = np.abs(
        outline.distance(np.column_stack([sides.segments.at(t) for t in np.linspace(0, 1, 9)]).ravel())
    ).reshape(-1, 9)
    dips = ((gaps[:, 1:-1] < np.minimum(gaps[:, :-2], gaps[:, 2:]) + 1e-6) & (gaps[:, 1:-1] < _PINCH)).any(axis=1)
    at_post, next_to_post = gaps[:, [0, -1]], gaps[:, [1, -2]]
    while True:
        standing = cell[pairs[:, 0]] != cell[pairs[:, 1]]
        # A post is a neck unless one of its walls leads on towards the outline.
        leads_on = np.zeros(len(sides.vertices), bool)
        leads_on[sides.ends[standing[:, None] & ((next_to_post < at_post) | (at_post < 9 * NUDGE))]] = True
        posts = standing[:, None] & (at_post < _PINCH) & ~leads_on[sides.ends]
        one_each = np.nonzero(posts)[0][np.unique(sides.ends[posts], return_index=True)[1]]
        if not len(pinching := np.append(np.flatnonzero(standing & dips), one_each)):
            return cell
        cell = components(int(cell.max()) + 1, cell[pairs[pinching]])[1][cell]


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


def _in_sight(grid: Grid, rooms: Any) -> Flags:
    """The sides whose middles can be walked to in a straight line from both cells, well clear of their posts."""
    clear, sides = grid.inner.copy(), grid.sides.segments
    for cells in grid.cells.T:
        cut = np.flatnonzero(grid.inner & rooms.astype(bool)[cells])
        centres, middles = grid.centres[cells[cut]], sides[cut].at(0.5)
        squarely = np.abs(np.sin(np.angle((middles - centres) / (sides.end - sides.start)[cut]))) > _SQUARELY
        clear[cut] &= squarely & _sees(rooms[cells[cut]], centres, middles)
    return clear


def _joints(sides: Network, cells: Indices) -> Indices:
    """For each side, the first of those that run on into it between the same two cells. They open as one."""
    keys = np.column_stack([np.sort(cells, axis=1).repeat(2, axis=0), sides.origins])
    posts, post = np.unique(keys, axis=0, return_inverse=True)
    wall = components(len(posts), post.reshape(-1, 2))[1][post[::2]]
    _, first, which = np.unique(wall, return_index=True, return_inverse=True)
    return np.where(cells[:, 1] < 0, np.arange(len(cells)), first[which])


def _doors(cells: Indices, lengths: Reals, good: Flags) -> Flags:
    """The sides that may be opened: one good one for each pair of cells, and the best of the rest that are needed."""
    count, inner = int(cells.max()) + 1, np.flatnonzero(cells[:, 1] >= 0)
    inner = inner[np.argsort(-(lengths + 10 * good)[inner], kind="stable")]
    inner = inner[np.unique(np.sort(cells[inner], axis=1), axis=0, return_index=True)[1]]
    doors = np.zeros(len(cells), bool)
    doors[inner[good[inner]]] = True
    doors[inner[spanning_forest(count, components(count, cells[doors])[1][cells[inner]], -lengths[inner])]] = True
    return doors


def _through_sides(bends: dict[int, Points], grid: Grid, sides: Flags) -> Paths:
    """From centre to centre by the middle of each side, or by the points that `bends` has for it."""
    (one, other), middles = grid.centres[grid.cells[sides]].T, grid.sides.only(sides).segments.at(0.5)
    bent = np.flatnonzero(np.isin(numbers := np.flatnonzero(sides), list(bends)))
    plain = np.setdiff1d(np.arange(len(middles)), bent)
    points = np.concatenate([np.column_stack([one, middles, other])[plain].ravel(), *(bends[n] for n in numbers[bent])])
    owner = np.concatenate([plain.repeat(3), *(np.full(len(bends[numbers[place]]), place) for place in bent)])
    order = np.argsort(owner, kind="stable")
    return Paths.polylines(points[order], owner[order])


def _way_within(room: Any, centre: complex, door: complex) -> Points:
    """The shortest way from a cell's centre to a door that it cannot see, keeping what distance it can from walls."""
    import shapely
    from scipy.sparse.csgraph import dijkstra

    for berth in (_BERTH, _BERTH / 2, _BERTH / 8) if room else ():
        corners = as_points(shapely.get_coordinates(room.buffer(-berth, quad_segs=2).simplify(berth / 5)))
        step = as_points(
            shapely.get_coordinates(shapely.shortest_line(room.buffer(-berth), shapely.Point(door.real, door.imag)))
        )
        points = np.concatenate([[centre, door], corners, step[:1]])
        pairs = np.transpose(np.triu_indices(len(points), 1))
        lines = shapely.linestrings(as_pairs(points[pairs]).reshape(-1, 2, 2))
        floor = room.buffer(-0.7 * berth).union(
            room.buffer(1e-3).intersection(shapely.Point(door.real, door.imag).buffer(1.2 * berth))
        )
        shapely.prepare(floor)
        clear = shapely.covers(floor, lines)
        before = dijkstra(sparse_links(len(points), pairs[clear], shapely.length(lines[clear]) + 1e-9), False, 1, True)[
            1
        ]
        way = [0]
        while before[way[-1]] >= 0:
            way.append(before[way[-1]])
        if way[-1] == 1:
            return points[way]
    return np.array([centre, door])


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
