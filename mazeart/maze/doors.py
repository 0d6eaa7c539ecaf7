"""Making any tiling a valid maze by cutting one gap fewer than it has regions."""

from typing import NamedTuple

import numpy as np

from mazeart.errors import InputError
from mazeart.maze.sight import Walls
from truchet.arrays import Indices, Points, Reals, as_pairs
from truchet.chance import uniform
from truchet.forest import components, spanning_forest
from truchet.network import Network
from truchet.paths import Paths
from truchet.segments import Segments
from truchet.shaping import joints
from truchet.topology import Topology

_WIDEST = 0.5


class Doors(NamedTuple):
    strand: Indices
    along: Reals
    """The distance along the strand to the middle of the gap."""
    width: Reals
    point: Points
    across: Points
    """The direction through it."""

    def only(self, which: Indices) -> "Doors":
        return Doors(self.strand[which], self.along[which], self.width[which], self.point[which], self.across[which])


def _candidates(topology: Topology) -> Doors:
    """The middle of each curve, and each point where one runs on into the next."""
    strands, curves = topology.strands, topology.curves
    parts, owner = strands.segments, strands.owner
    lengths, (following, turn) = parts.lengths, joints(strands)
    reached = np.cumsum(lengths)
    reached -= (reached - lengths)[strands.offsets[owner]]
    runs_on = (curves.degrees[curves.origins[topology.chains.order ^ 1]] == 2) & ~topology.tiling.box.touches(parts.end)
    at_joint = np.minimum(lengths, lengths[following]) / np.maximum(np.cos(turn / 2), 0.7)
    return Doors(
        np.append(owner, owner[runs_on]),
        np.append(reached - lengths / 2, reached[runs_on]),
        np.minimum(np.append(lengths, at_joint[runs_on]) * 0.52, _WIDEST),
        np.append(parts.at(0.5), parts.end[runs_on]),
        1j * np.exp(1j * np.append(parts.heading(0.5), (parts.heading(1) + turn / 2)[runs_on])),
    )


def _landings(doors: Doors, places: Points, looked_at: int) -> tuple[Indices, Reals]:
    """For each side of each door, a few lane vertices that face it, best first, and how awkward each is."""
    from scipy.spatial import KDTree

    tree, ranks = KDTree(as_pairs(places)), list(range(1, min(looked_at, len(places)) + 1))
    kept = min(looked_at // 3, len(ranks))
    landings = np.zeros((len(doors.point), 2, kept + 1), np.int32)
    awkward = np.full(landings.shape, np.inf, np.float32)  # The last place stands for having run out.
    for low in range(0, len(landings), 100_000):
        batch = slice(low, low + 100_000)
        near = np.sort(tree.query(as_pairs(doors.point[batch]), ranks)[1], axis=1)
        way = (places[near] - doors.point[batch, None]) / doors.across[batch, None]
        for hand, sign in enumerate((1, -1)):
            facing = sign * way.real / np.maximum(np.abs(way), 1e-9)
            remote = np.where(facing > 0.2, np.round(np.abs(way) / np.maximum(facing, 0.2), 7), np.inf)
            best = np.argsort(remote, axis=1, kind="stable")[:, :kept]
            cramped = np.abs(way.real) < 0.25 * doors.width[batch, None]
            faults = np.where(facing > 0.2, 2 * (facing < 0.8) + 3 * cramped, np.inf)
            landings[batch, hand, :kept] = np.take_along_axis(near, best, 1)
            awkward[batch, hand, :kept] = np.take_along_axis(faults, best, 1)
    return landings, awkward


def _ways(doors: Doors, landings: Points) -> Points:
    """Each door's centre line: from a lane, squarely through the gap, to the other lane."""
    depth = ((landings - doors.point[:, None]) / doors.across[:, None]).real
    step = np.sign(depth) * np.minimum(0.6 * np.abs(depth), 0.45 * doors.width[:, None])
    sills = doors.point[:, None] + step * doors.across[:, None]
    return np.column_stack([landings[:, 0], sills, landings[:, 1]])


def cut_doors(topology: Topology, seed: int) -> tuple[Doors, Indices, Paths]:
    """The doors, with the two lane vertices that each joins and its centre line."""
    lanes: Network = topology.lanes
    regions, region = components(len(lanes.vertices), lanes.ends)
    candidates, walls = _candidates(topology), Walls(topology.curves.segments)
    spot = np.rint(as_pairs(candidates.point) * 1024).astype(np.int64)
    whim = uniform(seed, "doors", spot[:, 0], spot[:, 1]) - np.round(np.log2(candidates.width), 1)
    for looked_at in (9, 48):
        options, faults = _landings(candidates, lanes.vertices, looked_at)
        tried, clear = np.zeros((len(whim), 2, 1), np.int8), np.zeros(len(whim), bool)
        while True:
            # Only doors that the tree picks are checked for a clear way, as checking is slow.
            landings = np.take_along_axis(options, tried, 2)[..., 0]
            costs = np.take_along_axis(faults, tried, 2).sum(axis=(1, 2)) + whim
            pool = np.flatnonzero(np.isfinite(costs))
            chosen = pool[spanning_forest(regions, region[landings[pool]], costs[pool])]
            fresh = chosen[~clear[chosen]]
            if not len(fresh):
                break
            doors, clear[fresh] = candidates.only(fresh), True
            ways = _ways(doors, lanes.vertices[landings[fresh]])
            for hand, (lane, sill) in enumerate(((ways[:, 0], ways[:, 1]), (ways[:, 3], ways[:, 2]))):
                blocked = fresh[walls.block(lane, sill) | walls.block(sill, doors.point + (sill - doors.point) / 5)]
                tried[blocked, hand] += 1
                clear[blocked] = False
        if len(chosen) == regions - 1:
            doors = candidates.only(chosen)
            ways = _ways(doors, lanes.vertices[landings[chosen]])
            lines = Segments.lines(ways[:, :-1].ravel(), ways[:, 1:].ravel())
            return doors, landings[chosen], Paths.runs(lines, np.arange(len(lines)) // 3)
    raise InputError(
        'some regions of these tiles are too small for a door; simplify the motifs, or use "none"', "truchet.maze"
    )


def with_doorways(lanes: Network, landings: Indices, lines: Paths) -> Network:
    """The lanes, joined up through the doors."""
    sills = len(lanes.vertices) + np.arange(2 * len(lines)).reshape(-1, 2)
    stops = np.column_stack([landings[:, 0], sills, landings[:, 1]])
    ends = np.stack([stops[:, :-1], stops[:, 1:]], axis=2).reshape(-1, 2)
    vertices = np.append(lanes.vertices, lines.segments.end.reshape(-1, 3)[:, :2])
    return Network(
        vertices, np.vstack([lanes.ends, ends]).astype(np.int32), np.append(lanes.sweep, np.zeros(len(ends)))
    )
