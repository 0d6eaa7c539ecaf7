"""A knot of one strand. It is no maze: its crossings shut off every region."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from mazeart.base.errors import InputError
from mazeart.maze.tiled.base import Brief, TiledMaze
from truchet.arrays import Flags, Indices
from truchet.chance import uniform
from truchet.geometry.forest import components, spanning_forest
from truchet.geometry.outline import Rectangle
from truchet.geometry.paths import Paths
from truchet.geometry.regions import outlines_by_label
from truchet.tiling import Tiling
from truchet.topology import Topology
from truchet.trimmed import Trimmed

_PAIRS = np.array([[[0, 1], [2, 3]], [[0, 3], [1, 2]], [[0, 2], [1, 3]]])
"""For each variant, the sides that its two strands join, counted clockwise from the north."""
_CROSS = 2
_BRIDGE, _INSET = 2.2, 0.45
"""In tiles: the width of a bridge between a shape's pieces, and how far inside it a tile's centre must lie."""


def _strands(tiling: Tiling, variant: Indices) -> Indices:
    """The two that cross each tile. The rim of tiles is arcs round the even corners, so that all are closed."""
    span = 2 * tiling.columns + 5
    y, x = np.divmod(np.arange(len(variant)), tiling.columns + 2)
    sides = ((2 * y + 1) * span + 2 * x + 1)[:, None] + [-span, 1, span, -1]
    pairs = np.take_along_axis(sides, _PAIRS[variant].reshape(-1, 4), axis=1).reshape(-1, 2)
    return np.asarray(components(int(pairs.max()) + 1, pairs)[1][pairs[:, 0]].reshape(-1, 2))


def one_strand(tiling: Tiling, inside: Flags, seed: int) -> Tiling:
    """Where two strands share a tile, any other motif there makes them one. Crossings are the last to be changed."""
    y, x = np.mgrid[: tiling.rows + 2, : tiling.columns + 2]
    within = np.pad(inside.reshape(tiling.rows, -1), 1).ravel()
    variant = ((x + y + 1) % 2).ravel()
    variant[within] = tiling.variant[inside]
    strands, tiles = _strands(tiling, variant), np.flatnonzero(within)
    costs = uniform(seed, "knot", tiles) + (variant[tiles] == _CROSS)
    changed = tiles[spanning_forest(int(strands.max()) + 1, strands[tiles], costs)]
    variant[changed] = variant[changed] == 0
    return replace(tiling, variant=variant.reshape(x.shape)[1:-1, 1:-1].ravel().astype(np.int8), border="joined")


class Knotted(TiledMaze):
    def __init__(self, brief: Brief) -> None:
        tiling, bounds, self._inside = brief.tiling, brief.bounds, np.ones(len(brief.tiling), bool)
        if bounds:
            self._inside = bounds.joined(_BRIDGE).clears(tiling.centres, _INSET)
            if not self._inside.any():
                raise InputError("are too few for the shape; use more", "truchet.columns")
        super().__init__(brief._replace(tiling=one_strand(tiling, self._inside, brief.seed)))
        self.tiles_turned = int((self.tiling.variant != tiling.variant)[self._inside].sum())

    @cached_property
    def topology(self) -> Topology:
        whole = Topology(self.tiling)
        if not self._brief.bounds:
            return whole
        curves, room = whole.curves, Rectangle(self.tiling.box)
        piece = components(len(curves.vertices), curves.ends)[1][curves.ends[:, 0]]
        curves = curves.only(piece == np.bincount(piece).argmax())

        def ink() -> Paths:
            regions = Trimmed(self.tiling, room, curves, Paths.empty).regions
            inked = np.isin(regions.right, regions.sides[: len(curves), 1])
            return outlines_by_label(regions.network, inked - 1).get(0, Paths.empty())

        return Trimmed(self.tiling, room, curves, ink)

    def frame(self) -> Paths:
        return self._box_frame([])

    def facts(self) -> dict[str, int | None]:
        return super().facts() | {"tiles": int(self._inside.sum())}
