"""Areas of different colours that meet without a seam.

Every renderer lets a little of the page through where two fills touch. So the whole area is first
painted in one of the colours, and each shared edge is stroked in the colour of one of its sides,
all beneath the fills. The fills themselves stay exact.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from mazeart.base.colours import Colour
from mazeart.drawing.model import Cap, Drawing, Fill, Mark, Seam, Stroke
from truchet.arrays import Flags, Indices, Reals
from truchet.geometry.network import Network
from truchet.geometry.paths import Paths
from truchet.geometry.regions import outlines_by_label
from truchet.geometry.shaping import offset, straightened

_TIP = 0.3
"""Of a seam's width: the last of it is so fine that its corners hardly stand out beyond the silhouette."""


class Underlay(Fill):
    """It helps only where a picture has too few pixels for the strokes. An SVG leaves it out, since whoever hides a
    colour there must find bare paper."""


class SeamTip(Seam):
    """It reaches the silhouette, where a wider one would show."""

    def at_least(self, width: float) -> Seam:
        return self


def without_underlays(drawing: Drawing) -> Drawing:
    layers = (
        replace(layer, marks=tuple(mark for mark in layer.marks if not isinstance(mark, Underlay)))
        for layer in drawing.layers
    )
    return replace(drawing, layers=tuple(layers))


class Mosaic(NamedTuple):
    """Its shapes, which are the same in any colours."""

    marks: list[tuple[int, Callable[[Colour], Mark]]]
    """The number of each one's colour, and the mark that it is in a colour."""

    @classmethod
    def of(
        cls,
        network: Network,
        right: Indices,
        opaque: Sequence[bool],
        *,
        seam: float,
        outline: bool = False,
        cap: Cap = "butt",
    ) -> "Mosaic":
        """Given the number of the colour on the right of each dart, or -1 for none, and which colours are `opaque`.

        `seam` is the width of the hidden strokes: 0 for a pen, which may instead `outline` the areas. Where
        colours meet by threes in the open, a round `cap` on those strokes leaves no pinhole.
        """
        areas = outlines_by_label(network, right)
        fills = [(label, partial(Fill, straightened(paths), outlined=False)) for label, paths in areas.items()]
        low, high = np.sort(right.reshape(-1, 2), axis=1).T
        if outline:
            rims = {label: network.only((high == label) & (low != high)) for label in areas}
            lines = {label: own.paths(own.strands(fewest=True)) for label, own in rims.items()}
            return cls([*fills, *((label, partial(Stroke, paths, width=1e-3)) for label, paths in lines.items())])
        if not seam or len(areas) < 2:
            return cls([*fills])
        solid = np.array([*opaque, False])
        hidden: list[tuple[int, Callable[[Colour], Mark]]] = []
        if under := outlines_by_label(network, np.where(solid[right], 0, -1)):
            first = next(label for label in areas if solid[label])
            hidden.append((first, partial(Underlay, offset(straightened(under[0]), seam / 2))))
        exposed = np.zeros(len(network.vertices), bool)
        exposed[network.ends[solid[low] != solid[high]]] = True
        shared = solid[low] & solid[high] & (low != high)
        for label in np.unique(low[shared]).tolist():
            edges = network.only(shared & (low == label))
            hidden.append((label, partial(Seam, _seam_covers(edges, exposed, seam), width=seam, cap=cap)))
            if len(tips := _seam_tips(edges, exposed, seam)):
                hidden.append((label, partial(SeamTip, tips, width=_TIP * seam, cap="butt")))
        return cls([*hidden, *fills])

    def painted(self, colours: Sequence[Colour]) -> list[Mark]:
        return [mark(colours[label]) for label, mark in self.marks]


def _seam_covers(edges: Network, exposed: Flags, width: float) -> Paths:
    """The edges, stopping short of the silhouette so that no corner of a stroke shows beyond it."""
    at_edge = exposed[edges.ends]
    touching = at_edge[:, 0] | at_edge[:, 1]
    outer = edges.only(touching).segments
    inner = edges.only(~touching).compacted()
    short: Reals = np.minimum(width / outer.lengths, 0.4)[:, None] * at_edge[touching]
    return Paths.concat([inner.paths(inner.strands()), Paths.apart(outer.part(short[:, 0], 1 - short[:, 1]))])


def _seam_tips(edges: Network, exposed: Flags, width: float) -> Paths:
    """What those leave bare, or the page would show there as a tick."""
    tips = edges.along(np.flatnonzero(exposed[edges.origins]))
    reach = width / tips.lengths
    return Paths.apart(tips.part(np.minimum(_TIP * reach / 4, 0.4), np.minimum(1.2 * reach, 0.5)))
