"""Making any tiling a valid maze by cutting one gap fewer than it has regions.

    lane o--.  sill | |  sill  .--o lane
             '--o-- gap --o---'
                    | |

Every curve offers gaps. A spanning tree of the regions picks among them, and each one picked is joined to
a lane on either side, its landings, by a way that passes squarely through it.
"""

from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mazeart.base.errors import InputError
from mazeart.maze.corridors import Neck
from mazeart.maze.ends import Gates
from mazeart.maze.graph import Graph
from mazeart.maze.model import End
from mazeart.maze.tiled.base import Brief, TiledMaze
from mazeart.maze.tiled.rims import squared_off
from mazeart.maze.visibility import Walls
from truchet.arrays import Flags, Indices, Points, Reals, as_pairs
from truchet.chance import uniform
from truchet.geometry.forest import components, spanning_forest
from truchet.geometry.network import Network
from truchet.geometry.outline import Rectangle
from truchet.geometry.paths import Paths
from truchet.geometry.segments import Segments
from truchet.geometry.shaping import joints, with_gaps
from truchet.topology import Topology
from truchet.trimmed import Trimmed

_WIDEST = 0.5
_RIM_GAP = 0.55
"""In a shape, how far walls keep from the outline, in smallest tiles."""
_WIDER_GAPS = (1, 1.15, 1.3, 1.5, 1.8)
"""Tried in turn, where the outline happens to cut off a region too small for a door."""
_SMALLEST = 0.15
"""An outline cuts curves to any length, and those too short for a door of this width get none."""
_SHARE = 0.52
"""Of the curve that it is cut in, so that some is left on each side."""
_SEARCHES = (9, 48)
"""How many lane vertices are looked at round each gap: few, and then more if that leaves a region out."""
_BATCH = 10_000
"""Gaps looked at together, which bounds the memory."""
_ASLANT, _SQUARELY = 0.2, 0.8
"""Cosines: a landing must face its gap by the first, and is awkward below the second."""
_LEAST_CHORD = 0.7
"""Of a gap's length along its curve: no curve bends more than a right angle within one."""


class Gaps(NamedTuple):
    strand: Indices
    along: Reals
    """The distance along the strand to the middle of the gap."""
    width: Reals
    point: Points
    across: Points
    """The direction through it."""

    def only(self, which: Indices) -> "Gaps":
        return Gaps(self.strand[which], self.along[which], self.width[which], self.point[which], self.across[which])


def _candidates(topology: Topology) -> Gaps:
    """The middle of each curve, and each point where one runs on into the next."""
    strands, curves = topology.strands, topology.curves
    parts, owner = strands.segments, strands.owner
    lengths, (following, turn) = parts.lengths, joints(strands)
    reached = np.cumsum(lengths)
    reached -= (reached - lengths)[strands.offsets[owner]]
    runs_on = (curves.degrees[curves.origins[topology.chains.order ^ 1]] == 2) & ~topology.tiling.box.touches(parts.end)
    at_joint = np.minimum(lengths, lengths[following]) / np.maximum(np.cos(turn / 2), _LEAST_CHORD)
    return Gaps(
        np.append(owner, owner[runs_on]),
        np.append(reached - lengths / 2, reached[runs_on]),
        np.minimum(np.append(lengths, at_joint[runs_on]) * _SHARE, _WIDEST),
        np.append(parts.at(0.5), parts.end[runs_on]),
        1j * np.exp(1j * np.append(parts.heading(0.5), (parts.heading(1) + turn / 2)[runs_on])),
    )


def _landings(gaps: Gaps, places: Points, looked_at: int) -> tuple[Indices, Reals]:
    """For each side of each door, a few lane vertices that face it, best first, and how awkward each is."""
    from scipy.spatial import KDTree

    tree, ranks = KDTree(as_pairs(places)), list(range(1, min(looked_at, len(places)) + 1))
    kept = min(looked_at // 3, len(ranks))
    landings = np.zeros((len(gaps.point), 2, kept + 1), np.int32)
    awkward = np.full(landings.shape, np.inf, np.float32)  # The last place stands for having run out.
    for low in range(0, len(landings), _BATCH):
        batch = slice(low, low + _BATCH)
        near = np.sort(tree.query(as_pairs(gaps.point[batch]), ranks)[1], axis=1)
        way = (places[near] - gaps.point[batch, None]) / gaps.across[batch, None]
        for hand, sign in enumerate((1, -1)):
            facing = sign * way.real / np.maximum(np.abs(way), 1e-9)
            remote = np.where(facing > _ASLANT, np.round(np.abs(way) / np.maximum(facing, _ASLANT), 7), np.inf)
            best = np.argsort(remote, axis=1, kind="stable")[:, :kept]
            cramped = np.abs(way.real) < 0.25 * gaps.width[batch, None]
            faults = np.where(facing > _ASLANT, 2 * (facing < _SQUARELY) + 3 * cramped, np.inf)
            landings[batch, hand, :kept] = np.take_along_axis(near, best, 1)
            awkward[batch, hand, :kept] = np.take_along_axis(faults, best, 1)
    return landings, awkward


def _ways(gaps: Gaps, landings: Points) -> Points:
    """Each door's centre line: from a lane, squarely through the gap, to the other lane."""
    depth = ((landings - gaps.point[:, None]) / gaps.across[:, None]).real
    step = np.sign(depth) * np.minimum(0.6 * np.abs(depth), 0.45 * gaps.width[:, None])
    sills = gaps.point[:, None] + step * gaps.across[:, None]
    return np.column_stack([landings[:, 0], sills, landings[:, 1]])


def _cut(topology: Topology, seed: int, least: float = 0) -> tuple[Gaps, Indices, Paths]:
    """The gaps, with the two lane vertices that each joins and its centre line."""
    lanes: Network = topology.lanes
    regions, region = components(len(lanes.vertices), lanes.ends)
    candidates, walls = _candidates(topology), Walls(topology.curves.segments)
    candidates = candidates.only(np.flatnonzero(candidates.width > least)) if least else candidates
    spot = np.rint(as_pairs(candidates.point) * 1024).astype(np.int64)
    preference = uniform(seed, "doors", spot[:, 0], spot[:, 1]) - np.round(np.log2(candidates.width), 1)
    for looked_at in _SEARCHES:
        chosen, landings = _tree(candidates, preference, lanes.vertices, region, walls, looked_at)
        if len(chosen) == regions - 1:
            gaps = candidates.only(chosen)
            ways = _ways(gaps, lanes.vertices[landings])
            lines = Segments.lines(ways[:, :-1].ravel(), ways[:, 1:].ravel())
            return gaps, landings, Paths.runs(lines, np.arange(len(lines)) // 3)
    raise InputError(
        'some regions of these tiles are too small for a door; simplify the motifs, or use "none"', "truchet.maze"
    )


def _tree(
    candidates: Gaps, preference: Reals, places: Points, region: Indices, walls: Walls, looked_at: int
) -> tuple[Indices, Indices]:
    """The gaps that join the regions, and their landings.

    Checking for a clear way is slow, so only gaps that the tree picks are checked. One that is blocked
    moves on to its next landing, and the tree is grown again.
    """
    options, faults = _landings(candidates, places, looked_at)
    tried, clear = np.zeros((len(preference), 2, 1), np.int8), np.zeros(len(preference), bool)
    while True:
        landings = np.take_along_axis(options, tried, 2)[..., 0]
        costs = np.take_along_axis(faults, tried, 2).sum(axis=(1, 2)) + preference
        pool = np.flatnonzero(np.isfinite(costs))
        chosen = pool[spanning_forest(int(region.max()) + 1, region[landings[pool]], costs[pool])]
        if not len(fresh := chosen[~clear[chosen]]):
            return chosen, landings[chosen]
        blocked = _blocked(candidates.only(fresh), places[landings[fresh]], walls)
        tried[fresh, :, 0] += blocked
        clear[fresh] = ~blocked.any(axis=1)


def _blocked(gaps: Gaps, landings: Points, walls: Walls) -> Flags:
    """For each side of each gap, whether a wall stands between it and its landing."""
    ways = _ways(gaps, landings)
    stops = np.column_stack([ways[:, :2], gaps.point, ways[:, 2:]])
    walls = walls.around(((stops[:, 1:] + stops[:, :-1]) / 2).ravel(), float(np.abs(np.diff(stops)).max()) / 2)
    return np.column_stack(
        [
            walls.block(lane, sill) | walls.block(sill, gaps.point + (sill - gaps.point) / 5)
            for lane, sill in ((ways[:, 0], ways[:, 1]), (ways[:, 3], ways[:, 2]))
        ]
    )


def _with_doorways(lanes: Network, landings: Indices, lines: Paths) -> Network:
    """The lanes, joined up through the doors."""
    sills = len(lanes.vertices) + np.arange(2 * len(lines)).reshape(-1, 2)
    stops = np.column_stack([landings[:, 0], sills, landings[:, 1]])
    ends = np.stack([stops[:, :-1], stops[:, 1:]], axis=2).reshape(-1, 2)
    vertices = np.append(lanes.vertices, lines.segments.end.reshape(-1, 3)[:, :2])
    return Network(
        vertices, np.vstack([lanes.ends, ends]).astype(np.int32), np.append(lanes.sweep, np.zeros(len(ends)))
    )


class WithDoors(TiledMaze):
    is_maze = True

    @cached_property
    def _doors(self) -> tuple[Gaps, Indices, Paths]:
        return _cut(self.topology, self._brief.seed)

    @cached_property
    def _whole(self) -> Graph | Network:
        lanes, (_, landings, lines) = self.topology.lanes, self._doors
        if not self.by_corners:
            return _with_doorways(lanes, landings, lines)
        ends = np.vstack([lanes.ends, landings]).astype(np.int32)
        return Graph(lanes.vertices, ends, Paths.concat([Paths.apart(lanes.segments), lines]))

    def _ends(self) -> tuple[End, End]:
        inset = self.tiling.tile_set.lane_inset * self.unit
        return self._ends_among(self._border_gates(self.topology.lanes.vertices, inset))

    def strands(self) -> Paths:
        gaps, box = self._doors[0], self.tiling.box
        walls = with_gaps(self.topology.strands, gaps.strand, gaps.along, gaps.width + self.thickness)
        # What a door leaves beside the frame may be no more than a bump on it.
        bumps = (box.touches(walls.starts) != box.touches(walls.ends)) & (walls.lengths < self.thickness)
        return walls[~bumps]

    def necks(self) -> list[Neck]:
        return self._necks

    @cached_property
    def _necks(self) -> list[Neck]:
        """A gap is measured along its curve, so the way through is only its chord."""
        strands, length = self.topology.strands, float(self._doors[0].width.min(initial=_WIDEST)) + self.thickness
        diameter = 2 * strands.segments.radii[strands.segments.curved].min(initial=_WIDEST * 1e6)
        cornered = np.abs(joints(strands)[1]).max(initial=0) > 1e-3
        gap = diameter * np.sin(min(length / diameter, np.pi / 2)) * (_LEAST_CHORD if cornered else 1)
        posts = [Neck(end.width * _LEAST_CHORD, at_frame=True) for end in self.maze.openings]
        return [*super().necks(), Neck(gap), *posts]

    def facts(self) -> dict[str, int | None]:
        return super().facts() | {"doors": len(self._doors[2])}


class ShapedDoors(WithDoors):
    """In a shape, whose outline is the frame."""

    def __init__(self, brief: Brief) -> None:
        assert brief.bounds is not None
        self._gap = max(_RIM_GAP * brief.tiling.smallest, 2.2 * brief.thickness)
        super().__init__(brief._replace(bounds=(bounds := brief.bounds.joined(1.8 * self._gap))))
        self._outline, whole = bounds.outline, Topology(brief.tiling)
        # At the tiling's own border, curves end as they always do.
        edge = bounds if bounds.shaped else replace(bounds, outer=Rectangle(self.box.grown(1 + 2 * self._gap)))
        for wider in _WIDER_GAPS:
            self.topology = Trimmed(
                whole.tiling,
                self._outline,
                squared_off(whole.curves, edge.outline, wider * self._gap),
                lambda: whole.ink,
            )
            with suppress(*[InputError] * (wider != _WIDER_GAPS[-1])):
                self._doors = _cut(self.topology, brief.seed, _SMALLEST * self.unit)
                break

    def _ends(self) -> tuple[End, End]:
        """A gate faces a lane, and has a stretch of outline to itself."""
        places, walls, width = (
            self.topology.lanes.vertices,
            Walls(self.topology.curves.segments),
            0.8 * self._gap + self.thickness / 2,
        )
        near = np.flatnonzero(~self._outline.clears(places, np.full(len(places), _WIDEST + self._gap)))
        points = self._outline.nearest(places[near])
        outward = (points - places[near]) / np.abs(points - places[near])
        room = np.minimum(2 * walls.distance(points), 2 * width)
        gates = Gates(near, points, outward, room).only((room > width) & ~walls.block(places[near], points))
        posts = gates.points + np.array([[0.6j], [-0.6j]]) * gates.outward * gates.widths
        straight = (np.abs(self._outline.distance(posts.ravel())).reshape(2, -1) < _ASLANT * gates.widths).all(axis=0)
        facing_out = ~self._outline.holds(gates.points + gates.outward * width)
        return self._ends_among(self._offered(gates.only(straight & facing_out), self._outline))

    def _hindrances(self) -> Segments:
        return Segments.concat([self.strands().segments, self.frame().segments])

    def frame(self) -> Paths:
        openings = self.maze.openings
        assert isinstance(self.topology, Trimmed)
        ring, along = self._outline.way_round(np.array([end.opening for end in openings], complex))
        return with_gaps(self.topology.cut.rim, ring, along, np.array([end.width for end in openings]))

    def necks(self) -> list[Neck]:
        return [*super().necks(), Neck(0, at_frame=True)]
