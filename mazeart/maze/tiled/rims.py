"""What becomes of a tiling's curves where they meet its edge."""

import numpy as np

from truchet.arrays import Flags, next_in_run
from truchet.geometry.box import Box
from truchet.geometry.cutting import Cut
from truchet.geometry.network import FINE, Network
from truchet.geometry.outline import Outline
from truchet.geometry.paths import Paths
from truchet.geometry.regions import distance_round
from truchet.geometry.segments import Segments, wrapped
from truchet.geometry.shaping import biarcs

CAP_ROOM = 0.5
"""How far beyond the tiles a single line may go to turn back."""
_STEEP = 0.55
"""The sine of the shallowest angle at which a wall may run on to the outline; others turn to meet it squarely."""


def caps(strands: Paths, box: Box) -> Segments:
    """Arcs outside the box that close each stretch of corridor along it, so that the strands become one."""
    open_strands = strands[~strands.closed].segments
    ends = strands[~strands.closed].offsets
    first, last = open_strands[ends[:-1]], open_strands[ends[1:] - 1]
    # Ink lies on a strand's right, so the corridor runs anticlockwise along the border from where one leaves.
    places = np.append(distance_round(box, last.end), distance_round(box, first.start))
    order = np.argsort(-places, kind="stable")
    following = np.empty_like(order)
    following[order] = order[next_in_run(np.array([0, len(order)]))]
    first = first[following[: len(last)] - len(last)]
    arcs, second = biarcs(last.end, last.heading(1), first.start, first.heading(0))
    owner, room = np.append(np.arange(len(last)), np.flatnonzero(second)), box.grown(CAP_ROOM)
    stray = np.isin(
        np.arange(len(last)),
        owner[
            ~room.holds(arcs.at(0.5)) | ~room.holds(arcs.end) | ~room.holds(arcs.at(0.25)) | ~room.holds(arcs.at(0.75))
        ],
    )
    chord = (first.start - last.end)[stray]
    turns_corner = np.abs(chord.real * chord.imag) > FINE
    sweep = np.where(turns_corner, 1.25 * np.pi, np.minimum(4 * np.arctan(1.8 * CAP_ROOM / np.abs(chord)), np.pi))
    plain = Segments(last.end[stray], first.start[stray], -sweep)
    return Segments.concat([arcs[~stray[owner]], plain])


def without_crumbs(curves: Network, outline: Outline, shortest: float) -> Network:
    """The curves inside an outline, less the scraps that it leaves along its edge."""
    inner = Cut.of(curves, outline).inner
    chains = inner.strands()
    loose = inner.degrees[inner.origins] == 1
    cut_off: Flags = loose & (inner.origins >= len(curves.vertices))
    tips = np.column_stack([chains.order[chains.offsets[:-1]], chains.order[chains.offsets[1:] - 1] ^ 1])
    crumb = (inner.paths(chains).lengths < shortest) & cut_off[tips].any(axis=1) & loose[tips].all(axis=1)
    return inner.only(np.sort(chains.only(~crumb).order >> 1))


def squared_off(curves: Network, outline: Outline, gap: float) -> Network:
    """Curves that keep `gap` from an outline, except to cross it: they leave no sliver and no hairline beside it."""
    within = outline.grown(-gap)
    if within.area.is_empty:
        return curves.only(slice(0))
    kept = without_crumbs(curves, within, 3 * gap)
    darts = np.flatnonzero((kept.origins >= len(curves.vertices)) & (kept.degrees[kept.origins] == 1))
    tips, onward = kept.vertices[kept.origins[darts]], -np.exp(1j * kept.headings()[darts])
    squarely = outline.nearest(tips) - tips
    # An arc from the curve's own heading bends round to meet the outline, where it is steep enough to do so.
    sweep = 2 * wrapped(np.angle(squarely) - np.angle(onward))
    sweep = np.where(np.cos(sweep / 2) > _STEEP, sweep / 2, 0)
    beyond = len(kept.vertices) + np.arange(len(darts))
    ends = np.vstack([kept.ends, np.column_stack([kept.origins[darts], beyond])]).astype(np.int32)
    return Network(np.append(kept.vertices, tips + 1.05 * squarely), ends, np.append(kept.sweep, sweep))
