"""A tiling's topology within an outline."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from truchet.geometry.cutting import Cut, area_inside
from truchet.geometry.forest import components
from truchet.geometry.mesh import Mesh
from truchet.geometry.network import Network, part_of
from truchet.geometry.outline import Outline
from truchet.geometry.paths import Paths
from truchet.geometry.regions import Regions
from truchet.tiling import Tiling
from truchet.topology import Census, Topology

_SPACING = 0.2
"""Of the smallest tile: how finely walls are sampled to find the middles of their corridors."""
_SHUT = 0.4
"""Of the narrowest corridor: a gap under this is taken for a corner, and gets no lane."""


class Trimmed(Topology):
    """Of these curves, which may be just some of the tiling's or more, and of this ink."""

    def __init__(self, tiling: Tiling, outline: Outline, curves: Network, ink: Callable[[], Paths]) -> None:
        super().__init__(tiling)
        self.outline, self._ink, self._whole = outline, ink, curves

    @cached_property
    def cut(self) -> Cut:
        return Cut.of(self._whole, self.outline)

    @cached_property
    def _framed(self) -> tuple[Network, int]:
        return self.cut.network, len(self.cut.source)

    @cached_property
    def regions(self) -> Regions:
        return self.cut.regions()

    @cached_property
    def ink(self) -> Paths:
        return area_inside(self._ink(), self.outline)

    @cached_property
    def lanes(self) -> Network:
        smallest = self.tiling.smallest
        mesh, _ = Mesh.along(self.cut.network, _SPACING * smallest)
        is_floor = self.outline.holds(mesh.corners.mean(axis=1))
        lanes = mesh.centre_lines(is_floor, _SHUT * self.tiling.tile_set.narrowest * smallest)
        # Each region keeps the piece that most of its vertices are in: a pocket would pass for a region of its own.
        region = self.regions.at(lanes.vertices)
        lanes = lanes.only(region[lanes.ends[:, 0]] == region[lanes.ends[:, 1]])
        piece = components(len(lanes.vertices), lanes.ends)[1]
        pairs, counts = np.unique(np.column_stack([region, piece]), axis=0, return_counts=True)
        regions, pieces = pairs[np.argsort(counts, kind="stable")].T
        chosen = np.zeros(self.regions.count + 1, np.int64)
        chosen[regions] = pieces
        return part_of(lanes, (piece == chosen[region]) & (region >= 0))

    @cached_property
    def census(self) -> Census:
        tiles = int(self.outline.holds(self.tiling.centres).sum())
        pieces, _ = components(len(self.curves.vertices), self.curves.ends)
        return self._counted(tiles, self.regions.count, pieces)
