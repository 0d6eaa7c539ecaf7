"""Choosing doors: one gap fewer than a tiling has regions.

    lane o--.  sill | |  sill  .--o lane
             '--o-- gap --o---'
                    | |

Every curve offers gaps. A spanning tree of the regions picks among them, and each one picked is joined to
a lane on either side, its landings, by a way that passes squarely through it.
"""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from mazeart.maze.choice.edits import OPEN, Edit, nearest
from mazeart.maze.tiled.gates import LEAST_CHORD
from mazeart.maze.visibility import Walls
from truchet.arrays import Flags, Indices, Points, Reals, as_pairs
from truchet.chance import uniform
from truchet.geometry.box import Box
from truchet.geometry.forest import components, spanning_forest
from truchet.geometry.paths import Paths
from truchet.geometry.segments import Segments
from truchet.geometry.shaping import joints
from truchet.topology import Topology

WIDEST = 0.5
"""Of a door, in tiles."""
_SHARE = 0.52
"""Of the curve that it is cut in, so that some is left on each side."""
_SEARCHES = (9, 48)
"""How many lane vertices are looked at round each gap: few, and then more if that leaves a region out."""
_INSISTED = 1e6
"""A preference that outweighs all others."""
_BATCH = 10_000
"""Gaps looked at together, which bounds the memory."""
_ASLANT, _SQUARELY = 0.2, 0.8
"""Cosines: a landing must face its gap by the first, and is awkward below the second."""
_CRAMPED = 0.25
"""Of a gap's width. A landing that is nearer to the wall leaves no room to turn in."""
_TO_LANDING, _DEEPEST_SILL = 0.6, 0.45
"""A door's way runs straight for that share of its landing's depth, and at most that share of its width."""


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


class Doors(NamedTuple):
    gaps: Gaps
    landings: Indices
    """The two lane vertices that each joins."""
    lines: Paths
    """The centre line of each."""


def _candidates(topology: Topology) -> Gaps:
    """The middle of each curve, and each point where one runs on into the next."""
    strands, curves = topology.strands, topology.curves
    parts, owner = strands.segments, strands.owner
    lengths = parts.lengths
    following, turn = joints(strands)
    reached = np.cumsum(lengths)
    reached -= (reached - lengths)[strands.offsets[owner]]
    runs_on = (curves.degrees[curves.origins[topology.chains.order ^ 1]] == 2) & ~topology.tiling.box.touches(parts.end)
    at_joint = np.minimum(lengths, lengths[following]) / np.maximum(np.cos(turn / 2), LEAST_CHORD)
    return Gaps(
        np.append(owner, owner[runs_on]),
        np.append(reached - lengths / 2, reached[runs_on]),
        np.minimum(np.append(lengths, at_joint[runs_on]) * _SHARE, WIDEST),
        np.append(parts.at(0.5), parts.end[runs_on]),
        1j * np.exp(1j * np.append(parts.heading(0.5), (parts.heading(1) + turn / 2)[runs_on])),
    )


def _landings(gaps: Gaps, places: Points, looked_at: int) -> tuple[Indices, Reals]:
    """For each side of each door, a few lane vertices that face it, best first, and how awkward each is."""
    from scipy.spatial import KDTree

    tree = KDTree(as_pairs(places))
    ranks = list(range(1, min(looked_at, len(places)) + 1))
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
            cramped = np.abs(way.real) < _CRAMPED * gaps.width[batch, None]
            faults = np.where(facing > _ASLANT, 2 * (facing < _SQUARELY) + 3 * cramped, np.inf)
            landings[batch, hand, :kept] = np.take_along_axis(near, best, 1)
            awkward[batch, hand, :kept] = np.take_along_axis(faults, best, 1)
    return landings, awkward


def _ways(gaps: Gaps, landings: Points) -> Points:
    """Each door's centre line: from a lane, squarely through the gap, to the other lane."""
    depth = ((landings - gaps.point[:, None]) / gaps.across[:, None]).real
    step = np.sign(depth) * np.minimum(_TO_LANDING * np.abs(depth), _DEEPEST_SILL * gaps.width[:, None])
    sills = gaps.point[:, None] + step * gaps.across[:, None]
    return np.column_stack([landings[:, 0], sills, landings[:, 1]])


def doors_in(topology: Topology, seed: int, edits: Sequence[Edit], box: Box, least: float = 0) -> Doors | None:
    """Wider than `least`. None if some region has no room for one. Edits are placed in the box."""
    lanes = topology.lanes
    regions, region = components(len(lanes.vertices), lanes.ends)
    walls = Walls(topology.curves.segments)
    candidates = _candidates(topology)
    if least:
        candidates = candidates.only(np.flatnonzero(candidates.width > least))
    spot = np.rint(as_pairs(candidates.point) * 1024).astype(np.int64)
    preference = uniform(seed, "doors", spot[:, 0], spot[:, 1]) - np.round(np.log2(candidates.width), 1)
    for looked_at in _SEARCHES:
        tree = partial(_tree, candidates, places=lanes.vertices, region=region, walls=walls, looked_at=looked_at)
        chosen, landings = tree(preference)
        if len(chosen) == regions - 1:
            break
    else:
        return None
    for edit in edits:
        is_door = np.isin(np.arange(len(preference)), chosen)
        opens = edit.do == OPEN
        preference[nearest(candidates.point, is_door != opens, edit, box)] = -_INSISTED if opens else _INSISTED
        chosen, landings = tree(preference)
        is_door = np.isin(np.arange(len(preference)), chosen)
        if not is_door[preference == -_INSISTED].all():
            raise edit.refused("would only make a loop, or lies where a door has no room; move it a little")
        if is_door[preference == _INSISTED].any():
            raise edit.impossible()
    gaps = candidates.only(chosen)
    ways = _ways(gaps, lanes.vertices[landings])
    lines = Segments.lines(ways[:, :-1].ravel(), ways[:, 1:].ravel())
    return Doors(gaps, landings, Paths.runs(lines, np.arange(len(lines)) // 3))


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
    blocked = np.zeros((len(ways), 2), bool)
    for hand, (lane, sill) in enumerate(((ways[:, 0], ways[:, 1]), (ways[:, 3], ways[:, 2]))):
        short_of_gap = gaps.point + (sill - gaps.point) / 5  # The gap's own wall is still there.
        blocked[:, hand] = walls.block(lane, sill) | walls.block(sill, short_of_gap)
    return blocked
