"""Strands and walls as strokes: coloured by piece, made into ribbons, cut flush with a border."""

from collections.abc import Callable

import numpy as np

from truchet.arrays import Indices, Points, Reals, as_pairs, owners, ranges
from truchet.chance import uniform
from truchet.geometry.forest import components
from truchet.geometry.network import FINE, Network
from truchet.geometry.outline import Outline
from truchet.geometry.paths import Paths
from truchet.geometry.segments import Segments
from truchet.geometry.shaping import offset


def specks(points: Points, length: float = 1e-4) -> Paths:
    """Lines so short that only their round caps show."""
    return Paths.apart(Segments.lines(points, points + length))


def at_both_ends(segments: Segments, read: Callable[[Points], Reals]) -> Reals:
    """A row for each, as a stroke's taper has."""
    return np.column_stack([read(segments.start), read(segments.end)])


def divided_taper(taper: Reals, counts: Indices) -> Reals:
    """For the same segments, when each is divided into so many parts."""
    parent = owners(counts)
    along = (ranges(0, counts)[:, None] + np.array([0, 1])) / counts[parent, None]
    first, last = taper[parent].T
    return np.asarray(first[:, None] + (last - first)[:, None] * along)


def shares_along(paths: Paths) -> Reals:
    """How far along its path the middle of each segment lies, from 0 to 1."""
    middles = paths.travelled + paths.segments.lengths / 2
    return np.asarray(middles / paths.lengths[paths.owner].clip(1e-12))


def joined_up(walls: Paths, smallest: float) -> Network:
    """With the ends that all but meet made one. `smallest` is the least tile or cell."""
    return Network.on_lattice(walls.segments, complex(FINE, FINE) * smallest * np.sqrt(2))


def colours_by_strand(strands: Paths, colours: int, seed: int) -> Indices:
    spot = np.rint(as_pairs(strands.segments[strands.offsets[:-1]].at(0.5)) * 1024).astype(np.int64)
    return (uniform(seed, "strand colour", spot[:, 0], spot[:, 1]) * colours).astype(np.int64)


def piece_ranks(walls: Paths, smallest: float = 1) -> Indices:
    """A number for each path, shared by all that touch. The largest pieces come first."""
    network = joined_up(walls, smallest)
    count, piece = components(len(network.vertices), network.ends)
    piece = piece[network.ends[walls.offsets[:-1], 0]]
    by_size = np.argsort(-np.round(np.bincount(piece, walls.lengths, count), 6), kind="stable")
    return np.asarray(np.argsort(by_size)[piece])


def run_on(paths: Paths, border: Outline, distance: float) -> Paths:
    """With the ends that meet the border aslant carried on beyond it, ready to be cut flush."""
    firsts, lasts = paths.segments[paths.offsets[:-1]], paths.segments[paths.offsets[1:] - 1]
    before, after = np.exp(1j * firsts.heading(0)), np.exp(1j * lasts.heading(1))
    heads = np.flatnonzero(~paths.closed & border.meets_aslant(firsts.start, before))
    tails = np.flatnonzero(~paths.closed & border.meets_aslant(lasts.end, after))
    if not len(heads) + len(tails):
        return paths
    lead_in = Segments.lines((firsts.start - before * distance)[heads], firsts.start[heads])
    lead_out = Segments.lines(lasts.end[tails], (lasts.end + after * distance)[tails])
    owner = np.concatenate([heads, paths.owner, tails])
    order = np.argsort(owner, kind="stable")
    longer = Paths.runs(Segments.concat([lead_in, paths.segments, lead_out])[order], owner[order])
    return Paths(longer.segments, longer.offsets, paths.closed)


def ribbons(strands: Paths, lines: int, span: float | Reals) -> Paths:
    """Parallel copies, the outermost `span` apart. That may be given for each segment's start and end."""
    return Paths.concat(offset(strands, share * span) for share in np.linspace(-0.5, 0.5, lines).tolist())
