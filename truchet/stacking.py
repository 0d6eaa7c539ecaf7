"""Ribbons that lie over one another, as lines with the hidden parts cut out and as the areas that show.

Each passage of a strand through a tile has a height, and loses what lies under the ribbon of any higher one. A tiling
has only a few kinds of overlap, so each kind is worked out once and its result is given to all the rest.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from truchet.arrays import Flags, Indices, Points, Reals, as_pairs, offsets_of, owners, ranges
from truchet.chance import uniform
from truchet.crossings import Crossings
from truchet.geometry.cutting import Cut, meetings
from truchet.geometry.forest import components
from truchet.geometry.hiding import Covers
from truchet.geometry.network import Network
from truchet.geometry.outline import Outline
from truchet.geometry.paths import Paths
from truchet.geometry.segments import Segments, finishes
from truchet.geometry.shaping import joints, offset
from truchet.records import Record
from truchet.tiling import Tiling

_HAIR = 1e-6
_GRAIN = 1 << 20
"""Shapes that agree to one part in so many of a tile are of a kind."""
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class Seen(NamedTuple):
    """Lines, none of which crosses another."""

    paths: Paths
    strand: Indices
    """The strand that each runs along."""
    stretches: Reals
    """Where each begins and finishes, as shares of its strand's length. On a loop it may finish beyond 1."""


def unbroken_strands(tiling: Tiling) -> Paths:
    """Of whole tiles that cover the box, with no vertex where they cross."""
    tile_set = tiling.tile_set
    shapes = [(motif.unbroken or motif.curves).placed(tile_set.turn**turns) for motif, turns in tile_set.variants]
    network = Network.on_lattice(tile_set.covering(tiling).stamped(dict(enumerate(shapes))), tile_set.step)
    return network.paths(network.strands())


def heights_by_chance(strands: Paths, tiling: Tiling, seed: int, folded: Callable[[Points], Points]) -> Reals:
    """From 0 to 1 for each segment, and level through each tile. Places that are `folded` together get the same."""
    parts = strands.segments
    # A segment goes on in the same tile if it starts inside one. The starts of open strands count as outside.
    goes_on = ~tiling.tile_set.on_sides(parts.start)
    goes_on[strands.offsets[:-1][~strands.closed]] = False
    following = joints(strands)[0]
    passage = np.cumsum(~goes_on | (np.diff(strands.owner, prepend=-1) > 0)) - 1
    lasts = strands.offsets[1:] - 1
    round_the_loop = lasts[goes_on[following[lasts]]]
    renamed = np.arange(passage[-1] + 1)
    renamed[passage[round_the_loop]] = passage[following[round_the_loop]]
    passage = renamed[passage]
    chances = np.zeros(len(parts))
    for share in (0.25, 0.75):  # Two straight bands in one tile have the same middle.
        spot = np.rint(as_pairs(folded(parts.at(share))) * 1021 + 0.137).astype(np.int64)
        chances += uniform(seed, "height", spot[:, 0], spot[:, 1])
    # Mirror images in one tile draw the same chance, and one must still be on top.
    return np.asarray(np.bincount(passage, chances)[passage] % 1 + passage * 1e-13)


def interlaced(strands: Paths, heights: Reals, crossings: Crossings) -> tuple[Paths, Reals]:
    """With the heights on either side of each crossing set so that the strands go over and under by turns."""
    from scipy.spatial import KDTree

    if not len(crossings.points):
        return strands, heights
    tree = KDTree(as_pairs(crossings.points))

    def crossing_at(points: Points) -> Indices:
        return np.asarray(tree.query(as_pairs(points), distance_upper_bound=_HAIR)[1])

    between_two = (crossing_at(strands.segments.start) < tree.n) & (crossing_at(strands.segments.end) < tree.n)
    strands = strands.divided(1 + between_two)
    heights = np.repeat(heights, 1 + between_two)
    for share in (0, 1):
        crossing = crossing_at(strands.segments.at(share))
        at = np.flatnonzero(crossing < tree.n)
        way = np.exp(1j * strands.segments.heading(share)[at])
        over = np.abs((way / crossings.upper[crossing[at]]).imag) < np.abs((way / crossings.lower[crossing[at]]).imag)
        heights[at] += np.where(over, 1, -1)
    return strands, heights


class Stack(Record):
    strands: Paths
    heights: Reals
    """Of each segment."""
    span: float
    """How far apart a ribbon's outermost lines are."""
    gap: float = 0
    """How far short of those the lines that go under it stop."""

    @cached_property
    def _covers(self) -> Covers:
        return Covers.along(self.strands, self.span / 2 + self.gap)

    @cached_property
    def _boxes(self) -> Any:
        """Round each segment's ribbon, as a tree to search. They are a hair small, so that those that touch miss."""
        import shapely

        edges = [offset(self.strands, side * (self.span / 2 + self.gap)).segments for side in (-1, 1)]
        down = np.array([edge.y_ranges() for edge in edges])
        across = np.array([edge.placed(1j).y_ranges() for edge in edges])
        low = (each[:, 0].min(axis=0) + _HAIR / 10 for each in (across, down))
        high = (each[:, 1].max(axis=0) - _HAIR / 10 for each in (across, down))
        return shapely.STRtree(shapely.box(*low, *high))

    @cached_property
    def _overlaps(self) -> tuple[Indices, Indices, Indices, Indices]:
        """The lower and the upper of segments that may overlap, the kind of each pair, and a pair of each kind."""
        lower, upper = self._boxes.query(self._boxes.geometries)
        beneath = self.heights[lower] < self.heights[upper]
        lower, upper = lower[beneath], upper[beneath]
        parts = self.strands.segments
        ends = self._covers.way[:, 2:]
        shape = _fingerprints(parts.end - parts.start, parts.sweep + 0j, ends[:, 0], ends[:, 1])
        keys = _mixed(_mixed(shape[lower]) + shape[upper]) + _fingerprints(parts.start[upper] - parts.start[lower])
        _, example, kind = np.unique(keys, return_index=True, return_inverse=True)
        return lower, upper, kind, example

    def _hidden(self, line: Segments) -> tuple[Indices, Reals, Reals]:
        """Stretches of a line parallel to the strands: the segment, and the shares between which it is hidden."""
        lower, upper, kind, example = self._overlaps
        of_kind, begin, finish = self._covers.only(upper[example]).hidden(line[lower[example]])
        counts = np.bincount(of_kind, minlength=len(example))
        stretch = ranges(offsets_of(counts)[kind], counts[kind])
        return np.repeat(lower, counts[kind]), begin[stretch], finish[stretch]

    def _pieces(self, line: Segments, cuts: Indices, at: Reals) -> tuple[Segments, Indices, Reals, Flags]:
        """A line cut where it goes under and where asked: the pieces, their segments and shares, and which show."""
        segment, begin, finish = self._hidden(line)
        ends_early = finish < 1
        parent = np.concatenate([np.arange(len(line)), cuts, segment, segment[ends_early]])
        start = np.concatenate([np.zeros(len(line)), at, begin, finish[ends_early]])
        # Summed in order, this counts the ribbons over each piece. One that lasts to a segment's end stops at the next.
        change = np.repeat([0, 1, -1], [len(line) + len(cuts), len(segment), int(ends_early.sum())])
        change[1 : len(line)] = -np.bincount(segment[~ends_early], minlength=len(line))[:-1]
        order = np.argsort(parent + start / 2, kind="stable")
        parent, start = parent[order], start[order]
        shows = np.cumsum(change[order]) == 0
        stop = finishes(parent, start)
        real = stop - start > _HAIR
        parent = parent[real]
        start = start[real]
        stop = stop[real]
        shows = shows[real]
        # Hidden pieces are needed only to keep the places of the rest.
        pieces = line[parent]
        partial = np.flatnonzero(shows & (stop - start < 1))
        cut = pieces[partial].part(start[partial], stop[partial])
        pieces.start[partial] = cut.start
        pieces.end[partial] = cut.end
        pieces.sweep[partial] = cut.sweep
        return pieces, parent, np.column_stack([start, stop]), shows

    def lines(self, count: int, outline: Outline | None, shortest: float = 0) -> Seen:
        """What shows of `count` evenly spaced lines along each strand, within an outline, less the specks."""
        near_edge = np.zeros(len(self.heights), bool)
        outside = np.zeros(len(self.heights), bool)
        if outline:
            near_edge[self._boxes.query(outline.sides.geometries, "dwithin", _HAIR)[1]] = True
            outside = ~near_edge & ~outline.holds(self.strands.segments.at(0.5))
        near = np.flatnonzero(near_edge)
        found = []
        for distance in np.linspace(-self.span / 2, self.span / 2, count).tolist():
            line = offset(self.strands, distance).segments
            cuts = near
            at: Reals = np.zeros(0)
            if outline and len(near):
                cuts, at, _, _ = meetings(line[near], outline)
            pieces, parent, shares, shows = self._pieces(line, near[cuts], at)
            shows &= ~outside[parent]
            if outline:
                doubtful = np.flatnonzero(shows & near_edge[parent])
                shows[doubtful] = outline.holds(pieces[doubtful].at(0.5))
            found.append(self._joined(pieces, parent, shares, shows))
        paths = Paths.concat(each.paths for each in found)
        strand = np.concatenate([each.strand for each in found])
        stretches = np.concatenate([each.stretches for each in found])
        long_enough = paths.sums(np.abs(paths.segments.end - paths.segments.start)) > shortest
        return Seen(paths[long_enough], strand[long_enough], stretches[long_enough])

    @cached_property
    def _progress(self) -> tuple[Reals, Reals]:
        """As shares of its strand: where each segment starts, and its length."""
        strands = self.strands
        whole = strands.lengths[strands.owner].clip(_HAIR)
        return strands.travelled / whole, strands.segments.lengths / whole

    def _joined(self, pieces: Segments, parent: Indices, shares: Reals, shows: Flags) -> Seen:
        """A loop is taken from its first hidden piece, so that it breaks nowhere else."""
        strands = self.strands
        offsets = np.searchsorted(parent, strands.offsets)
        counts = np.diff(offsets)
        strand = owners(counts)
        hidden = np.append(np.flatnonzero(~shows), len(shows))
        first_hidden = hidden[np.searchsorted(hidden, offsets[:-1])] - offsets[:-1]
        skipped = np.where(strands.closed & (first_hidden < counts), first_hidden, 0)
        order = ranges(skipped, counts) % counts[strand] + offsets[strand]
        shown = shows[order]
        paths = Paths(pieces[order], offsets, strands.closed).subset(shown)
        first = order[shown][paths.offsets[:-1]]
        last = order[shown][paths.offsets[1:] - 1]
        before, length = self._progress
        begin = before[parent[first]] + shares[first, 0] * length[parent[first]]
        finish = before[parent[last]] + shares[last, 1] * length[parent[last]] + (last < first)
        return Seen(paths, strand[first], np.column_stack([begin, finish]))

    def areas(self, outline: Outline) -> tuple[Network, Indices]:
        """The edges that show within an outline, and the strand whose ribbon shows on the right of each dart, or -1."""
        cut = Cut.of(self._edges(), outline)
        network = cut.network
        faces = network.faces()
        face = faces.labels()
        # Beside the middle of its longest side, a face is at its least likely to be a sliver.
        lengths = np.repeat(network.segments.lengths, 2)
        longest = np.lexsort((lengths, face))[faces.offsets[1:] - 1]
        sides = network.along(longest)
        on_top = self._on_top(sides.at(0.5) + 10j * _HAIR * np.exp(1j * sides.heading(0.5)))
        on_top[face[2 * len(cut.source) + 1 :: 2]] = -1
        return network, on_top[face]

    def _edges(self) -> Network:
        """With a vertex wherever one ends on another, and a bar across each open end."""
        import shapely
        from scipy.spatial import KDTree

        both = [offset(self.strands, side * self.span / 2) for side in (-1, 1)]
        seen = self.lines(2, None).paths
        tips = np.append(seen.starts[~seen.closed], seen.ends[~seen.closed])
        tip, under = self._boxes.query(shapely.points(as_pairs(tips)), "dwithin", _HAIR)
        parts = []
        for edge in both:
            shares = edge.segments[under].shares_at(tips[tip])
            on_it = (shares > 0) & (shares < 1) & (np.abs(edge.segments[under].at(shares) - tips[tip]) < _HAIR)
            pieces, _, _, shows = self._pieces(edge.segments, under[on_it], shares[on_it])
            parts.append(pieces[shows])
        left, right = (edge[~edge.closed] for edge in both)
        parts.append(Segments.lines(np.append(left.starts, left.ends), np.append(right.starts, right.ends)))
        edges = Segments.concat(parts)
        points = np.column_stack([edges.start, edges.end]).ravel()
        count, vertex = components(len(points), KDTree(as_pairs(points)).query_pairs(9 * _HAIR, output_type="ndarray"))
        vertices = np.empty(count, complex)
        vertices[vertex] = points
        ends = vertex.reshape(-1, 2).astype(np.int32)
        return Network(vertices, ends, edges.sweep).only(ends[:, 0] != ends[:, 1])

    def _on_top(self, points: Points) -> Indices:
        import shapely

        point, segment = self._boxes.query(shapely.points(as_pairs(points)), "dwithin", _HAIR)
        held = self._covers.only(segment).hold(points[point])
        point, segment = point[held], segment[held]
        highest_last = np.argsort(self.heights[segment])
        strand = np.full(len(points), -1)
        strand[point[highest_last]] = self.strands.owner[segment[highest_last]]
        return strand


def _mixed(keys: Any) -> Any:
    return (keys ^ (keys >> np.uint64(29))) * _MIXER


def _fingerprints(*columns: Points) -> Any:
    """A 64-bit number for each row, the same for rows that agree."""
    keys = np.zeros(len(columns[0]), np.uint64)
    for column in columns:
        for axis in (column.real, column.imag):
            keys = _mixed(_mixed(keys + np.rint(axis * _GRAIN).astype(np.int64).view(np.uint64)) + _MIXER)
    return keys
