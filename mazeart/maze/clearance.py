"""The tightest place of a maze, measured on its walls as inked. It knows nothing of grids or tiles.

Points along the walls are triangulated (Delaunay). A disc goes from one triangle to the next only through
the side between them, so that side's length, less the ink at its ends, is the widest disc that passes:

    ====o=====o=====o====      ==== wall
        | \\  |  /  |
        |  \\ | /   |
    ====o=====o=====o====

The answer is the narrowest link of the widest spanning tree among the places that must be reached.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from truchet.arrays import Flags, Indices, Points, Reals, as_pairs, owners, ranges, renumbered
from truchet.geometry.box import Box
from truchet.geometry.forest import components, spanning_forest
from truchet.geometry.mesh import Mesh
from truchet.geometry.segments import Segments

_WINDOW = 12_000
"""Segments triangulated at a time, which keeps memory flat."""
_MARGIN = 4
"""By how many cells or tiles windows overlap: more than any room is wide."""
_GRAIN = 1e-5
"""Points nearer than this are one."""
_SLACK = 1e-3
"""Of the spacing: widths so near each other are the same."""
_REFINEMENTS = 4
_SHUT = -1e9
"""The width of what cannot be passed at all."""


class InkedWalls(NamedTuple):
    segments: Segments
    reach: Reals
    """How far the ink spreads to each side, at the start and at the end of each segment."""

    def only(self, which: Flags | Indices) -> "InkedWalls":
        return InkedWalls(self.segments[which], self.reach[which])

    def divided(self, counts: Indices) -> "InkedWalls":
        parent = owners(counts)
        step = ranges(0, counts)
        shares = np.column_stack([step, step + 1]) / counts[parent, None]
        first, last = self.reach[parent].T
        return InkedWalls(self.segments.divided(counts), first[:, None] + (last - first)[:, None] * shares)


class Stops(NamedTuple):
    """Places in the corridors, clear of every wall. Cells must be reached; the rest join one window to the next."""

    points: Points
    is_cell: Flags


def bottleneck(count: int, links: Indices, widths: Reals) -> float:
    """The narrowest link that must be used to join all the nodes."""
    tree = spanning_forest(count, links, -widths)
    return float(widths[tree].min(initial=np.inf)) if tree.sum() == count - 1 else _SHUT


def _among(count: int, links: Indices, widths: Reals, chosen: Indices) -> tuple[Indices, Reals]:
    """Links between the chosen nodes alone, by their places in `chosen`, that leave every way as wide as it was.

    Each other node goes to the chosen one that it has the widest way to. Chosen twice, a node is its own link.
    """
    places = np.arange(len(chosen))
    roots = np.column_stack([chosen, np.full(len(chosen), count)])
    tree = spanning_forest(count + 1, np.vstack([roots, links]), np.append(np.full(len(chosen), _SHUT), -widths))
    territory = components(count, links[tree[len(chosen) :]])[1]
    owner = np.full(count, -1)
    owner[territory[chosen]] = places
    pairs = np.vstack([owner[territory[links]], np.column_stack([owner[territory[chosen]], places])])
    real = (pairs[:, 0] != pairs[:, 1]) & (pairs[:, 0] >= 0)
    return pairs[real], np.append(widths, np.full(len(chosen), np.inf))[real]


def tightest(walls: InkedWalls, stops: Stops, openings: Segments, spacing: float, at_least: float) -> float:
    """The width of the widest disc that can visit all the cells, without leaving by the `openings`.

    It is 0 or less where ink shuts the way. Walls are sampled every `spacing`, and the search ends early
    on finding a dead end as tight as `at_least`, which nothing can beat.
    """
    walls = walls.divided(np.ceil(walls.segments.lengths / 2).clip(1).astype(np.int64))
    points, is_cell = _indoors(stops, openings)
    middles = walls.segments.at(0.5)
    links, widths = [], []
    room = np.full(len(points), _SHUT)
    for core in _windows(Box.around(np.append(middles, points)), len(middles)):
        mine = np.flatnonzero(core.grown(_MARGIN / 2).holds(points))
        if not len(mine):
            continue
        floor = _triangulated(walls.only(core.grown(_MARGIN).holds(middles)), points[mine], spacing)
        own_room, pairs, passable = floor.cut(points[mine], openings, core.grown(0.75 * _MARGIN)).between_stops()
        room[mine] = np.maximum(room[mine], own_room)
        links.append(mine[pairs])
        widths.append(passable)
        way_out = np.full(len(mine), _SHUT)
        np.maximum.at(way_out, pairs.ravel(), passable.repeat(2))
        if (np.abs(way_out[core.holds(points[mine]) & is_cell[mine]] - at_least) < _SLACK * spacing).any():
            return at_least
    between_cells = _among(len(points), np.vstack(links), np.concatenate(widths), np.flatnonzero(is_cell))
    return min(bottleneck(int(is_cell.sum()), *between_cells), float(room[is_cell].min()))


def tightest_in_tree(walls: InkedWalls, stops: Points, box: Box, spacing: float) -> float:
    """The narrowest way between stops in the box. Where corridors make no loop, it must be passed."""
    segments = walls.segments
    stops = stops[box.holds(stops)]
    near = np.abs(segments.start - box.centre) < segments.lengths + 1.5 * box.width
    if len(stops) < 2 or not near.any():
        return np.inf
    floor = _triangulated(walls.only(near), stops, spacing).cut(stops, segments[:0], box.grown(box.width / 4))
    _, pairs, widths = floor.between_stops()
    return float(widths[spanning_forest(len(stops), pairs, -widths)].min(initial=np.inf))


def _indoors(stops: Stops, openings: Segments) -> Stops:
    """With a cell just inside each opening, in place of any that lie in it. The inside is on their right."""
    for start, end in zip(openings.start.tolist(), openings.end.tolist(), strict=True):
        own = (stops.points - start) / (end - start)
        kept = (np.abs(own - 0.5) > 0.51) | (own.imag > 0)
        inside = start + (end - start) * (0.5 + 0.02j)
        stops = Stops(np.append(stops.points[kept], inside), np.append(stops.is_cell[kept], True))
    return stops


def _windows(box: Box, segments: int) -> Iterator[Box]:
    side = max(float(np.sqrt(box.width * box.height * _WINDOW / max(segments, 1))), 3 * _MARGIN)
    for top in np.arange(box.top, box.bottom + _GRAIN, side).tolist():
        yield from (Box(left, top, left + side, top + side) for left in np.arange(box.left, box.right + _GRAIN, side))


class _Floor(NamedTuple):
    """Triangles. Side k of each lies opposite its corner k."""

    corners: Points
    neighbours: Indices
    widths: Reals
    """What can pass through each side."""
    stops: Indices
    """The triangle that holds each stop."""

    def cut(self, stops: Points, openings: Segments, trusted: Box) -> "_Floor":
        """With no way out through an opening, nor round the ends of walls that the window has cut off."""
        centres = self.corners.mean(axis=1)
        widths = self.widths.copy()
        centres[self.stops] = stops
        beyond = ~trusted.holds(centres)
        widths[beyond[:, None] | beyond[self.neighbours]] = _SHUT
        for start, end in zip(openings.start.tolist(), openings.end.tolist(), strict=True):
            near = np.flatnonzero(np.abs(centres - start) < _MARGIN)
            own = (self.corners[near] - start) / (end - start)
            middles = (own.sum(axis=1, keepdims=True) - own) / 2
            here, there = ((centres[each] - start) / (end - start) for each in (near[:, None], self.neighbours[near]))
            triangle, side = np.nonzero(_crosses(here, middles) ^ _crosses(middles, there))
            widths[near[triangle], side] = _SHUT
        return self._replace(widths=widths)

    def between_stops(self) -> tuple[Reals, Indices, Reals]:
        """The width of each stop's room, pairs of stops with nothing else between them, and the width between."""
        count = len(self.corners)
        triangle, side = np.nonzero(self.widths > _SHUT)
        sides = np.column_stack([triangle, self.neighbours[triangle, side]])
        widths = self.widths[triangle, side]
        # A stop in a corner is reached once its room is: each triangle belongs with the one beyond its longest side.
        spans = np.abs(np.roll(self.corners, -1, axis=1) - np.roll(self.corners, -2, axis=1))
        longest = np.where(self.widths > _SHUT, spans, 0).argmax(axis=1)
        rooms, room = components(count, sides[side == longest[triangle]])
        breadth = np.full(rooms, _SHUT)
        np.maximum.at(breadth, room, self.widths.max(axis=1))
        between = room[sides[:, 0]] < room[sides[:, 1]]
        return breadth[room[self.stops]], *_among(rooms, room[sides[between]], widths[between], room[self.stops])


def _crosses(start: Points, end: Points) -> Flags:
    """Whether each way crosses the real axis between 0 and 1."""
    rise = np.where(start.imag == end.imag, 1, end.imag - start.imag)
    across = start.real - start.imag * (end.real - start.real) / rise
    return np.asarray(((start.imag > 0) != (end.imag > 0)) & (np.abs(across - 0.5) < 0.5))


def _sampled(fine: InkedWalls) -> tuple[Points, Reals, Indices]:
    """The ends of the walls' pieces, the reach of the ink at each, and the pairs that a piece joins."""
    ends = np.column_stack([fine.segments.start, fine.segments.end]).ravel()
    x, y = (np.rint((part - part.min(initial=np.inf)) / _GRAIN + 0.137).astype(np.int64) for part in as_pairs(ends).T)
    number, count = renumbered(y * (x.max(initial=0) + 1) + x)
    points = np.empty(count, complex)
    reach = np.zeros(count)
    points[number] = ends
    np.maximum.at(reach, number, fine.reach.ravel())
    return points, reach, number.reshape(-1, 2)


def _triangulated(walls: InkedWalls, stops: Points, spacing: float) -> _Floor:
    wanted = np.maximum(walls.segments.lengths / spacing, np.abs(walls.segments.sweep) * 2.5)
    # An even number puts a point in the middle of each curve, where it comes nearest to its neighbour.
    counts = np.where(wanted < 0.5, 1, 2 * np.ceil(wanted / 2 - 1e-9)).astype(np.int64)
    for _ in range(_REFINEMENTS):
        walls = walls.divided(counts)
        points, reach, joined = _sampled(walls)
        mesh = Mesh.of(points, joined, Box.around(np.append(points, stops)).grown(_MARGIN))
        # A piece that is no side of a triangle would let through a disc as wide as it is long, less its ink.
        counts = np.where(walls.segments.lengths > walls.reach.sum(axis=1) + _SLACK * spacing, 4, 1)
        counts[mesh.wall[mesh.wall >= 0] >> 1] = 1
        if counts.max(initial=1) == 1:
            break
    return _Floor(mesh.corners, mesh.neighbours, _side_widths(mesh, reach), mesh.holding(stops))


def _side_widths(mesh: Mesh, reach: Reals) -> Reals:
    """What can pass through each side of each triangle, given the reach of the ink at the walls' points."""
    points, apex = mesh.points, mesh.triangles
    one, other = mesh.side_ends
    reach = np.append(reach, np.zeros(4))  # The mesh has four corners of its own.
    walled = mesh.wall >= 0
    widths = np.abs(points[one] - points[other]) - reach[one] - reach[other]
    # Beside a wall, the tightest place may lie between two of its points.
    triangle, side = at = np.nonzero(walled)
    along = points[other[at]] - points[one[at]]
    share = ((points[apex[at]] - points[one[at]]) / along).real.clip(0, 1)
    height = np.abs(points[one[at]] + share * along - points[apex[at]])
    height -= reach[apex[at]] + reach[one[at]] * (1 - share) + reach[other[at]] * share
    np.minimum.at(widths, (triangle, (side + np.where(share < 0.5, 2, 1)) % 3), height)
    facing = (mesh.neighbours[mesh.neighbours] == np.arange(len(apex))[:, None, None]).argmax(axis=2)
    widths = np.minimum(widths, widths[mesh.neighbours, facing])
    widths[walled | (mesh.neighbours < 0)] = _SHUT
    return np.asarray(widths)
