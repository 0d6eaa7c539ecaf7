"""Cut cells as shapely's polygons, and how to walk in them. All are worked on at once, as there may be thousands."""

from typing import Any

import numpy as np

from truchet.arrays import Flags, Indices, Points, as_pairs, as_points, offsets_of, owners, ranges
from truchet.geometry.areas import as_area, as_lines, straight_lines
from truchet.geometry.forest import from_nearest, way_back
from truchet.geometry.network import Network
from truchet.geometry.paths import Paths
from truchet.geometry.regions import labelled_rings

MARGIN = 0.2
"""How far the way to a door keeps from the room's other walls."""
_DOORSTEP = 2.5
"""In margins: so near to its door, a way need no longer keep its margin."""
_LESSER_MARGINS = (1, 1 / 2, 1 / 8)
"""Shares of the margin, which a way in a cramped room falls back on."""
_TOLERANCE = 0.01


def rim_cells(cells: Indices) -> Indices:
    """Given the two beside each side."""
    return np.unique(cells[cells[:, 1] < 0, 0])


def rooms_of(sides: Network, cells: Indices, which: Indices) -> Any:
    """Those cells as polygons, in an array that has None for the others."""
    import shapely

    rings, cell_of_ring = labelled_rings(sides, np.where(np.isin(cells, which), cells, -1).ravel())
    labels, room_of_ring = np.unique(cell_of_ring, return_inverse=True)
    lines = as_lines(rings.flattened(_TOLERANCE), _TOLERANCE)
    noded = shapely.node(shapely.multilinestrings(lines, indices=room_of_ring))
    faces = shapely.polygonize(noded[:, None])

    rooms = np.full(int(cells.max()) + 1, None)
    is_simple = shapely.get_num_geometries(faces) == 1
    rooms[labels[is_simple]] = shapely.get_geometry(faces[is_simple], 0)
    for cell in labels[~is_simple].tolist():
        rooms[cell] = as_area(rings[cell_of_ring == cell], _TOLERANCE)
    return rooms


def less_thick_walls(rooms: Any, sides: Network, cells: Indices, thickness: float) -> Any:
    """What is left of each when its inner sides are so thick; or all of it, if that is nothing."""
    import shapely

    side, hand = np.nonzero(rooms.astype(bool)[cells] & (cells[:, 1:] >= 0))
    order = np.argsort(cells[side, hand], kind="stable")
    lines = as_lines(Paths.apart(sides.only(side[order]).segments), _TOLERANCE)
    walls = np.full(len(rooms), shapely.MultiLineString())
    if len(lines):
        shapely.multilinestrings(lines, indices=cells[side, hand][order], out=walls)
    floors = shapely.difference(rooms, shapely.buffer(walls, thickness / 2, cap_style="square"))
    return np.where(shapely.is_empty(floors), rooms, floors)


def roomiest_points(rooms: Any) -> Points:
    import shapely

    radii = shapely.maximum_inscribed_circle(rooms, _TOLERANCE)
    return as_points(shapely.get_coordinates(shapely.get_point(radii, 0)))


def sees(rooms: Any, centres: Points, targets: Points, margin: float = MARGIN) -> Flags:
    """Whether the way from each centre keeps clear of the room's walls until it is nearly at its target."""
    import shapely

    way = targets - centres
    to_doorstep = np.maximum(1 - _DOORSTEP * margin / np.maximum(np.abs(way), 1e-9), 1e-3)
    approach = straight_lines(centres, centres + way * to_doorstep)
    keeps_clear = shapely.distance(shapely.boundary(rooms), approach) >= margin
    stays_inside = shapely.covers(rooms, straight_lines(centres, centres + 0.97 * way))
    return np.asarray(keeps_clear & stays_inside)


def ways_within(rooms: Any, centres: Points, doors: Points, margin: float) -> list[Points]:
    """The shortest way from each centre to a door, keeping what distance it can from walls. A whole cell is None."""
    ways = list(np.column_stack([centres, doors]))
    lost = np.flatnonzero(rooms.astype(bool))
    for share in _LESSER_MARGINS:
        if not len(lost):
            break
        found = _ways_round_corners(rooms[lost], centres[lost], doors[lost], share * margin)
        for number, way in found.items():
            ways[lost[number]] = way
        lost = np.delete(lost, list(found))
    return ways


def _ways_round_corners(rooms: Any, centres: Points, doors: Points, margin: float) -> dict[int, Points]:
    """Those that there are with this margin. A shortest way bends only at the corners of the room, shrunk by it."""
    import shapely

    at_doors = shapely.points(as_pairs(doors))
    shrunk = shapely.buffer(rooms, -margin, quad_segs=2)
    corners, room_of_corner = shapely.get_coordinates(shapely.simplify(shrunk, margin / 5), return_index=True)
    doorsteps = shapely.get_point(shapely.shortest_line(shrunk, at_doors), 0)
    steps, room_of_step = shapely.get_coordinates(doorsteps, return_index=True)

    # Each room's points come together: its centre, its door, and the places where a way may bend.
    numbers = np.arange(len(rooms))
    room = np.concatenate([numbers, numbers, room_of_corner, room_of_step])
    order = np.argsort(room, kind="stable")
    points = np.concatenate([centres, doors, as_points(corners), as_points(steps)])[order]
    room = room[order]
    offsets = offsets_of(np.bincount(room))
    following = np.arange(1, len(points) + 1)
    later_in_room = offsets[room + 1] - following
    pairs = np.column_stack([owners(later_in_room), ranges(following, later_in_room)])

    # A little wider than the shrunk room, so that lines along its sides lie on it; and it reaches out to the door.
    # The middle of a curved door lies outside the room's polygon, by as much as its sides were flattened.
    round_door = shapely.buffer(at_doors, 1.2 * margin + _TOLERANCE, quad_segs=4)
    threshold = shapely.intersection(round_door, shapely.buffer(rooms, 2 * _TOLERANCE, quad_segs=1))
    floor = shapely.union(shapely.buffer(rooms, -0.7 * margin, quad_segs=4), threshold)
    shapely.prepare(floor)
    pairs = pairs[shapely.covers(floor[room[pairs[:, 0]]], straight_lines(*points[pairs].T))]

    lengths = np.abs(np.diff(points[pairs]).ravel()) + 1e-9
    _, before, _ = from_nearest(len(points), pairs, offsets[:-1] + 1, lengths)
    reached = np.flatnonzero(before[offsets[:-1]] >= 0)
    return {number: points[way_back(before, int(offsets[number]))] for number in reached.tolist()}
