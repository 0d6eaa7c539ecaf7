"""Tiles that are divided into labelled patches, laid side by side as one network in which like patches merge."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from truchet.arrays import Indices, Points, next_in_run, run_offsets
from truchet.geometry.cutting import Cut
from truchet.geometry.forest import pair_keys
from truchet.geometry.network import Network
from truchet.geometry.outline import Outline
from truchet.geometry.regions import Regions
from truchet.geometry.segments import Segments
from truchet.tiling import EMPTY, Motif, Tiling

BARE = -1


class Patches(NamedTuple):
    """Of one motif."""

    inner: Segments
    """The edges between unlike patches."""
    sides: Indices
    """The labels on the right and on the left of each."""
    rim_steps: Indices
    """Where each stretch of the rim begins, in the polygon's divisions, ascending."""
    rim_labels: Indices


_BLANK = Patches(Segments.of(), np.zeros((0, 2), np.int64), np.zeros(1, np.int64), np.array([BARE]))


def laid(tiling: Tiling, patches: Mapping[Motif, Patches], outline: Outline) -> tuple[Network, Indices]:
    """Within an outline: the edges, and the label on the right of each dart."""
    tile_set = tiling.tile_set
    polygon = tile_set.polygon
    tiling = tile_set.covering(tiling)
    # Any side can face any other, so every rim is divided wherever one is.
    along = np.concatenate([each.rim_steps for each in (_BLANK, *patches.values())]) % polygon.divisions
    along = np.unique(np.append(along, -along % polygon.divisions))
    stops = (np.arange(len(polygon))[:, None] * polygon.divisions + along).ravel()
    rim = Segments.lines(polygon.at_steps(stops), polygon.at_steps(np.roll(stops, -1)))
    shapes = {}
    sides = []
    on_rim = []
    for variant, (motif, turns) in [*enumerate(tile_set.variants), (EMPTY, (tile_set.blank, 0))]:
        own = patches.get(motif, _BLANK)
        inside_rim = own.rim_labels[np.searchsorted(own.rim_steps, stops, "right") - 1]
        count = int(np.count_nonzero(tiling.variant == variant))
        shapes[variant] = Segments.concat([own.inner, rim]).placed(tile_set.turn**turns)
        rim_sides = np.column_stack([inside_rim, np.full(len(rim), BARE)])
        sides.append(np.tile(np.vstack([own.sides, rim_sides]), (count, 1)))
        on_rim.append(np.tile(np.arange(len(shapes[variant])) >= len(own.inner), count))
    network = Network.on_lattice(tiling.stamped(shapes), tile_set.step)
    labels = np.vstack(sides)
    kept = network.ends[:, 0] != network.ends[:, 1]
    one, other = _twins(network, np.flatnonzero(np.concatenate(on_rim) & kept))
    labels[one, 1] = labels[other, 0]
    kept[other] = False
    whole = Regions(network.only(kept), labels[kept].ravel(), count=0)
    cut = Cut.of(whole.network, outline)
    return cut.network, with_rim_labels(cut, whole.sides, whole.at)


def _twins(network: Network, rim_edges: Indices) -> tuple[Indices, Indices]:
    """The pairs of edges that two neighbours both have."""
    keys = pair_keys(len(network.vertices), network.ends[rim_edges])
    order = np.argsort(keys, kind="stable")
    first = np.flatnonzero(np.diff(keys[order]) == 0)
    return rim_edges[order[first]], rim_edges[order[first + 1]]


def with_rim_labels(cut: Cut, sides: Indices, label_at: Callable[[Points], Indices]) -> Indices:
    """Going round the outline, the label changes to that on the right of each edge that arrives there.

    `sides` are the labels on the right and on the left of the edges that were cut.
    """
    network = cut.network
    inner = sides[cut.source].ravel()
    arriving = np.full(len(network.vertices), -1)
    arriving[network.origins[np.arange(len(inner)) ^ 1]] = np.arange(len(inner))
    dart = arriving[network.ends[len(cut.source) :, 0]]
    offsets = run_offsets(cut.ring)
    # Each edge that has no such dart takes the one before it, looking twice as far back in each round.
    before = np.argsort(next_in_run(offsets))
    for _ in range(len(dart).bit_length()):
        dart = np.where(dart < 0, dart[before], dart)
        before = before[before]
    rim = np.append(inner, BARE)[dart]
    if (within_one_patch := dart < 0).any():
        rim[within_one_patch] = label_at(cut.rim.segments.start[within_one_patch])
    return np.append(inner, np.column_stack([rim, np.full(len(rim), BARE)]))
