"""Lines and arcs taken through a smooth map of the plane, and still lines and arcs.

A segment becomes the arc through the images of its ends and its middle. If its quarter points stray from that arc,
it is divided and tried again. A map that keeps angles hardly ever needs that.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from truchet.arrays import Indices, Points, Reals, offsets_of, owners
from truchet.geometry.network import Network
from truchet.geometry.paths import Paths
from truchet.geometry.segments import Segments

Map = Callable[[Points], Points]
_STRAY = 2e-4
"""Of its chord: how far an arc may be from the true curve. Neighbours then meet within a tenth of a degree."""
_FLAT = 1e-4
"""An arc that turns by less is a line, as its radius would be too large for some programs."""
_WIDEST_SWEEP = 3.4
"""Beyond a half circle, an arc's centre is ill defined by its ends."""
_ROUNDS, _MOST_PARTS = 5, 4
"""A map may have a crease, where no arc fits. Each round divides by at most so many, and then the last try stands."""


def through(segments: Segments, bend: Map) -> Segments:
    """One arc for each, however far it strays."""
    start, middle, end = bend(segments.start), bend(segments.at(0.5)), bend(segments.end)
    sweep = 2 * np.angle((end - middle) * (middle - start).conj())
    sweep[np.abs(sweep) < _FLAT] = 0
    return Segments(start, end, sweep)


def _astray(segments: Segments, arcs: Segments, bend: Map) -> Reals:
    """How far the farther quarter point is from each arc, in chords."""
    chord = arcs.end - arcs.start
    chord[chord == 0] = np.inf
    sine = np.sin(arcs.sweep / 2)
    cosine = np.cos(arcs.sweep / 2)
    worst = np.zeros(len(arcs))
    for share in (0.25, 0.75):
        local = (bend(segments.at(share)) - arcs.start) / chord - 0.5
        worst = np.maximum(worst, np.abs(sine * (np.abs(local) ** 2 - 0.25) - cosine * local.imag))
    return worst


def bent(segments: Segments, bend: Map, longest: float = np.inf) -> tuple[Segments, Indices]:
    """The arcs, and how many each segment has become. None stands for more than `longest` of its segment."""
    counts = np.ceil(segments.lengths / longest).clip(1).astype(np.int64)
    pending = np.arange(len(segments))
    for attempt in range(_ROUNDS):
        pieces = segments[pending].divided(counts[pending])
        arcs = through(pieces, bend)
        # The error falls with the square of the number of parts.
        parts = np.maximum(np.sqrt(_astray(pieces, arcs, bend) / _STRAY), np.abs(arcs.sweep) / _WIDEST_SWEEP)
        finer = np.ones(len(pending))
        np.maximum.at(finer, owners(counts[pending]), parts.clip(max=_MOST_PARTS))
        if attempt == 0 and (finer == 1).all():
            return arcs, counts
        counts[pending] = np.ceil(counts[pending] * finer)
        pending = pending[finer > 1]
    return through(segments.divided(counts), bend), counts


def bent_paths(paths: Paths, bend: Map, longest: float = np.inf) -> Paths:
    arcs, counts = bent(paths.segments, bend, longest)
    return replace(paths, segments=arcs, offsets=offsets_of(counts)[paths.offsets])


def bent_network(network: Network, bend: Map) -> tuple[Network, Indices]:
    """With the edge that each of its edges was part of."""
    arcs, counts = bent(network.segments, bend)
    fine = network.divided(counts) if (counts > 1).any() else network
    return Network(bend(fine.vertices), fine.ends, arcs.sweep), owners(counts)
