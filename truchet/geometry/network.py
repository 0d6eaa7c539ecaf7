"""Segments that know which vertices they share.

Edge e has two darts: 2e runs along it and 2e + 1 back, so `dart ^ 1` is the opposite dart.
"""

from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from truchet.arrays import (
    Flags,
    Indices,
    Points,
    Reals,
    next_in_run,
    numbers_among,
    offsets_of,
    owners,
    ranges,
    renumbered,
    rows_of,
)
from truchet.geometry.chains import Chains, follow
from truchet.geometry.forest import Merger
from truchet.geometry.paths import Paths
from truchet.geometry.segments import Segments
from truchet.records import Record

FINE = 1 / 5040
"""A lattice on which every simple fraction lies."""
_FULL_TURN = 1 << 26
_BLOCK = 1 << 16
"""Segments worked on at a time, to keep the temporary arrays small."""


def at_opposites(values: Indices) -> Indices:
    """For each dart, the value of the opposite dart."""
    swapped = np.empty_like(values)
    swapped[::2], swapped[1::2] = values[1::2], values[::2]
    return swapped


class Fans(NamedTuple):
    """The darts leaving vertex v are `darts[offsets[v]:offsets[v + 1]]`, clockwise."""

    darts: Indices
    offsets: Indices

    @classmethod
    def sort(cls, origins: Indices, headings: Reals, count: int) -> "Fans":
        keys = np.rint(headings * (_FULL_TURN / (2 * np.pi))).astype(np.int64)
        keys &= _FULL_TURN - 1
        keys += origins * np.int64(_FULL_TURN)
        darts = np.argsort(keys, kind="stable").astype(np.int32)
        return cls(darts, offsets_of(np.bincount(origins, minlength=count)))

    def clockwise(self) -> Indices:
        """For each dart, the next one round its vertex."""
        following = np.empty_like(self.darts)
        following[self.darts] = self.darts[next_in_run(self.offsets)]
        return following

    def anticlockwise(self) -> Indices:
        preceding = np.empty_like(self.darts)
        preceding[self.darts[next_in_run(self.offsets)]] = self.darts
        return preceding


class Network(Record):
    vertices: Points
    ends: Indices
    """The two vertices of each edge."""
    sweep: Reals

    @classmethod
    def on_lattice(cls, segments: Segments | Sequence[Segments], step: complex) -> "Network":
        """Join segments whose ends lie on a lattice with the spacings `step.real` and `step.imag`.

        Ends are matched by their whole-number lattice coordinates, never by nearness. Several parts are joined
        without the memory that putting them together would take.
        """
        parts = [segments] if isinstance(segments, Segments) else segments
        blocks = [part[low : low + _BLOCK] for part in parts for low in range(0, len(part), _BLOCK)]
        bounds = list(pairwise(accumulate((2 * len(block) for block in blocks), initial=0)))

        def ranks(axis: Callable[[Points], Reals], spacing: float) -> tuple[Indices, int]:
            whole = np.empty(2 * sum(map(len, parts)), np.int64)
            for block, (low, high) in zip(blocks, bounds, strict=True):
                whole[low:high:2] = np.rint(axis(block.start) / spacing)
                whole[low + 1 : high : 2] = np.rint(axis(block.end) / spacing)
            whole -= whole.min() if len(whole) else 0
            return renumbered(whole)

        down, rows = ranks(np.imag, step.imag)
        across, columns = ranks(np.real, step.real)
        down = down.astype(np.int32 if rows * columns < 2**31 else np.int64, copy=False)
        down *= columns
        down += across
        ends, count = renumbered(down)
        del down, across
        vertices = np.empty(count, complex)
        for block, (low, high) in zip(blocks, bounds, strict=True):
            vertices[ends[low:high]] = np.column_stack([block.start, block.end]).ravel()
        sweep = parts[0].sweep if len(parts) == 1 else np.concatenate([part.sweep for part in parts])
        return cls(vertices, ends.reshape(-1, 2), sweep)

    def __len__(self) -> int:
        return len(self.ends)

    @property
    def origins(self) -> Indices:
        """The vertex that each dart leaves."""
        return self.ends.reshape(-1)

    @property
    def degrees(self) -> Indices:
        return np.bincount(self.origins, minlength=len(self.vertices))

    @property
    def segments(self) -> Segments:
        return Segments(self.vertices[self.ends[:, 0]], self.vertices[self.ends[:, 1]], self.sweep)

    def only(self, edges: Flags | Indices | slice) -> "Network":
        """With all the vertices but just these edges."""
        return Network(self.vertices, rows_of(self.ends, edges), self.sweep[edges])

    def compacted(self) -> "Network":
        """Without the vertices that no edge has. The others keep their order."""
        return part_of(self, self.degrees > 0)

    def divided(self, counts: Indices) -> "Network":
        """Each edge in so many equal parts. The vertices keep their numbers."""
        pieces = self.segments.divided(counts)
        parent, step = owners(counts), ranges(0, counts)
        first = np.where(step, len(self.vertices) + np.cumsum(step > 0) - 1, self.ends[parent, 0])
        last = np.roll(first, -1)
        last[offsets_of(counts)[1:] - 1] = self.ends[:, 1]
        return Network(np.append(self.vertices, pieces.start[step > 0]), np.column_stack([first, last]), pieces.sweep)

    def along(self, darts: Indices) -> Segments:
        start, end = (self.vertices.take(self.origins.take(each)) for each in (darts, darts ^ 1))
        if not self.sweep.any():
            return Segments.lines(start, end)
        sweep = self.sweep[darts >> 1]
        return Segments(start, end, np.negative(sweep, out=sweep, where=(darts & 1).astype(bool)))

    def paths(self, chains: Chains) -> Paths:
        """Chains of darts as geometry."""
        return Paths(self.along(chains.order), chains.offsets, chains.closed)

    def headings(self) -> Reals:
        """The direction in which each dart leaves its vertex."""
        chords = self.vertices.take(self.ends[:, 1])
        chords -= self.vertices.take(self.ends[:, 0])
        # A trace of the curvature orders darts that leave at a tangent.
        lean = self.sweep * (0.5 - 1e-5 / np.maximum(np.abs(chords), 1e-3)) if self.sweep.any() else 0
        angle = np.angle(chords)
        headings = np.empty(2 * len(self))
        headings[::2], headings[1::2] = angle - lean, angle + np.pi + lean
        return headings

    def fans(self) -> Fans:
        return Fans.sort(self.origins, self.headings(), len(self.vertices))

    def faces(self) -> Chains:
        """Closed walks of darts, each round the area on its right."""
        return follow(at_opposites(self.fans().anticlockwise()))

    def strands(self, *, fewest: bool = False) -> Chains:
        """Every edge once, in chains that go as straight as they can through each vertex.

        With `fewest`, loops are also spliced into whatever they touch, which leaves the least
        number of chains that can cover the edges.
        """
        partner = self._straightest_partners()
        chains = chains_through(partner)
        if not (fewest and chains.closed.any() and (self.degrees > 2).any()):
            return chains
        self._splice_loops(partner, chains)
        return chains_through(partner)

    def runs_through(self, passing: Flags) -> Chains:
        """Every edge once, in chains that go on through just these vertices, which must have two edges each."""
        darts = np.flatnonzero(passing[self.origins])
        pairs = darts[np.argsort(self.origins[darts], kind="stable")].reshape(-1, 2)
        partner = np.full(2 * len(self), -1, np.int32)
        partner[pairs] = pairs[:, ::-1]
        return chains_through(partner)

    def _straightest_partners(self) -> Indices:
        """For each dart, the dart of the same vertex by which a strand goes on, or -1."""
        headings = self.headings()
        darts, offsets = Fans.sort(self.origins, headings, len(self.vertices))
        degrees = np.diff(offsets)
        partner = np.full(len(darts), -1, np.int32)
        for degree in np.flatnonzero(np.bincount(degrees)[2:]) + 2:
            firsts = offsets.take(np.flatnonzero(degrees == degree))
            turn = np.arange(degree)[:, None]
            fan = darts.take(firsts + turn)  # A column for each vertex.
            if degree % 2:
                # Starting after the widest gap leaves the stem of a T as the odd one out.
                gaps = headings.take(fan) - headings.take(np.roll(fan, 1, axis=0))
                gaps -= 2 * np.pi * np.floor(gaps / (2 * np.pi))
                fan = darts.take(firsts + (gaps.round(6).argmax(0) + turn) % degree)
            near, far = fan[: degree // 2], fan[(degree + 1) // 2 :]
            partner[near], partner[far] = far, near
        return partner

    def _splice_loops(self, partner: Indices, chains: Chains) -> None:
        chain = np.empty(len(self), np.int64)
        chain[chains.order >> 1] = owners(chains.counts)
        closed = chains.closed.tolist()
        merger = Merger()
        darts, offsets = self.fans()
        on_loop = np.zeros(len(self.vertices), bool)
        on_loop[self.ends[chains.closed[chain]]] = True
        for vertex in np.flatnonzero(on_loop & (self.degrees > 2)).tolist():
            one, *others = darts[offsets[vertex] : offsets[vertex + 1]].tolist()
            # Twice round, since the first dart's chain may meet the loop only after an open one.
            for other in others * 2:
                mine, theirs = merger.find(int(chain[one >> 1])), merger.find(int(chain[other >> 1]))
                if (closed[mine] or closed[theirs]) and merger.merge(mine, theirs):
                    closed[mine] = closed[mine] and closed[theirs]
                    _swap_partners(partner, one, other)


def _swap_partners(partner: Indices, one: int, other: int) -> None:
    left, right = int(partner[one]), int(partner[other])
    partner[one], partner[other] = other, one
    if left >= 0:
        partner[left] = right
    if right >= 0:
        partner[right] = left


def chains_through(partner: Indices) -> Chains:
    """Chains of darts that pass through vertices as `partner` pairs them, each in one direction only."""
    both_ways = follow(at_opposites(partner))
    opposite = both_ways.labels()[both_ways.firsts ^ 1]
    return both_ways.only(np.arange(len(opposite)) < opposite)


def part_of(network: Network, vertices: Flags) -> Network:
    """Just these vertices, numbered afresh, and the edges between them."""
    edges = network.only(vertices[network.ends[:, 0]] & vertices[network.ends[:, 1]])
    return Network(network.vertices[vertices], numbers_among(vertices)[edges.ends], edges.sweep)
