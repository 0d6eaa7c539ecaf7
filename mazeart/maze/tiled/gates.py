"""Where a tiled maze can be entered: by a gap in its frame or its outline, or by a channel through a solid wall."""

from collections.abc import Sequence

import numpy as np

from mazeart.maze.bounds import Bounds
from mazeart.maze.ends import Gates
from mazeart.maze.model import End
from mazeart.maze.visibility import Walls
from truchet.arrays import Flags, Indices, Points, Reals, sorted_set
from truchet.geometry.box import Box
from truchet.geometry.network import Network
from truchet.geometry.outline import Outline
from truchet.geometry.paths import Paths
from truchet.geometry.regions import distance_round, frame_round
from truchet.geometry.segments import Segments
from truchet.geometry.shaping import with_gaps
from truchet.tiling import Tiling

LEAST_CHORD = 0.7
"""Of a gap's length along its curve or its frame, neither of which turns more than a right angle within it."""
_ROOMY = 0.45
"""A gate is a first choice if it has this share of the room of the roomiest."""
_SET_BACK = 0.15
"""In smallest tiles: how far from the frame a lane may stop and still have a gate. Hexagons need 0.144."""
_CHANNEL = 0.7
"""The width of a way through a solid wall, as a share of the room that it leads to."""
_CHANNEL_SIDES = np.array([-0.62, 0, 0.62])
"""In its widths: lines along its middle and just beyond its edges, none of which may meet a second wall."""
_STRAIGHT_ENOUGH = 0.2
"""In its widths: how far an outline may bend away from the posts of a gate."""


def _posts(box: Box, curves: Network) -> Points:
    """Where curves end on the frame."""
    return curves.vertices[(curves.degrees > 0) & box.touches(curves.vertices)]


def box_frame(box: Box, curves: Network, openings: Sequence[End]) -> Paths:
    """With a vertex wherever a curve ends on it, and a gap at each opening."""
    posts = _posts(box, curves)
    frame = Paths.single(frame_round(Segments.lines(posts, posts), box), closed=True)
    middles = np.array([end.opening for end in openings], complex)
    widths = np.array([end.width for end in openings])
    return with_gaps(frame, np.zeros(len(openings), np.int64), distance_round(box, middles), widths)


def _room_at(box: Box, curves: Network, points: Points) -> Reals:
    """How wide an opening can be at each point of the frame before it meets a curve."""
    lap = 2 * (box.width + box.height)
    posts = np.sort(distance_round(box, _posts(box, curves)))
    posts = np.concatenate([[-np.inf], posts - lap, posts, posts + lap, [np.inf]])
    along = distance_round(box, points)
    after = np.searchsorted(posts, along)
    to_nearest = np.minimum(posts[after] - along, along - posts[after - 1])
    return np.asarray(np.minimum(2 * to_nearest, 1))


def _all_on_frame(box: Box, curves: Network, cells: Indices, places: Points, within: float) -> Gates:
    near = within + 1e-6
    across = 1.0 * (places.real > box.right - near) - (places.real < near)
    down = 1.0 * (places.imag > box.bottom - near) - (places.imag < near)
    beside = np.flatnonzero((across != 0) | (down != 0))
    outward = across[beside] + 1j * down[beside]
    points = box.clamp(places[beside] + outward)
    return Gates(cells[beside], points, outward / np.abs(outward), _room_at(box, curves, points))


def _on_a_side(gates: Gates) -> Flags:
    """As against in a corner."""
    return np.asarray(gates.outward.real * gates.outward.imag == 0)


def frame_gates(
    tiling: Tiling, curves: Network, cells: Indices, places: Points, thickness: float, *, on_every_side: bool
) -> Gates:
    """Of those cells that lie at the frame: the roomy ones of each side, or of the whole. With too few, all."""
    gates = _all_on_frame(tiling.box, curves, cells, places, tiling.tile_set.lane_inset * tiling.smallest)
    roomiest = np.full(len(gates.cells), gates.widths.max(initial=0))
    if on_every_side:
        for side in sorted_set(gates.outward):
            roomiest[gates.outward == side] = gates.widths[gates.outward == side].max()
    roomy = (gates.widths > _ROOMY * roomiest) & _on_a_side(gates)
    return gates.only(roomy if roomy.sum() >= 2 else gates.widths > thickness)


def cramped_frame_gates(tiling: Tiling, curves: Network, cells: Indices, places: Points, thickness: float) -> Gates:
    """All that the walls leave open, however small the tile."""
    tile_set = tiling.tile_set
    within = max(tile_set.lane_inset, min(tile_set.traits.frame_gap, _SET_BACK)) * tiling.smallest
    gates = _all_on_frame(tiling.box, curves, cells, places, within)
    return gates.only(_on_a_side(gates) & (gates.widths > thickness))


def _leading_somewhere(gates: Gates, bounds: Bounds, outline: Outline, unit: float) -> Gates:
    """Those that lead out of a shape or into its clearing, and not into some other hole."""
    outer = (outline.rings.areas > 0)[outline.way_round(gates.points)[0]]
    central = bounds.clearing.grown(unit).holds(gates.points) if bounds.clearing else gates.onto_clearing
    return gates._replace(central=central & ~outer).only(central | outer)


def channel_gates(
    tiling: Tiling,
    curves: Network,
    rooms: tuple[Indices, Points, Reals],
    thickness: float,
    bounds: Bounds,
    outline: Outline,
) -> Gates:
    """Straight ways out that break through just one wall. `rooms` gives their cells, places and radii."""
    cells, places, radii = rooms
    points = outline.nearest(places)
    depth = np.abs(points - places)
    shallow = depth < 4 * radii + tiling.smallest + thickness
    if not bounds.shaped:  # The outer edge is the frame, which has gates of its own.
        shallow &= ~tiling.box.touches(points)
    places = places[shallow]
    outward = (points[shallow] - places) / depth[shallow]
    gates = Gates(cells[shallow], points[shallow], outward, 2 * _CHANNEL * radii[shallow])
    walls = Walls(curves.segments)
    sound = np.ones(len(places), bool)
    for aside in _CHANNEL_SIDES[:, None] * 1j * outward * gates.widths:
        mouth = gates.points + aside + outward * gates.widths
        sound &= walls.crossings(places + aside, mouth) == 1
        sound &= ~outline.holds(mouth)
    return _leading_somewhere(gates.only(sound), bounds, outline, tiling.smallest)


def outline_gates(places: Points, curves: Network, bounds: Bounds, reach: float, least: float, unit: float) -> Gates:
    """Gaps at least so wide in an outline that is a line. Each faces a lane within `reach`, and meets no curve."""
    outline = bounds.outline
    walls = Walls(curves.segments)
    cells = np.flatnonzero(~outline.clears(places, np.full(len(places), reach)))
    points = outline.nearest(places[cells])
    outward = (points - places[cells]) / np.abs(points - places[cells])
    room = np.minimum(2 * walls.distance(points), 2 * least)
    in_sight = ~walls.block(places[cells], points)
    gates = Gates(cells, points, outward, room).only((room > least) & in_sight)
    posts = gates.points + np.array([[0.6j], [-0.6j]]) * gates.outward * gates.widths
    bend = np.abs(outline.distance(posts.ravel())).reshape(2, -1).max(axis=0, initial=0)
    facing_out = ~outline.holds(gates.points + gates.outward * least)
    sound = (bend < _STRAIGHT_ENOUGH * gates.widths) & facing_out
    return _leading_somewhere(gates.only(sound), bounds, outline, unit)
