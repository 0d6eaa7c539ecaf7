"""A knot of one strand. It is no maze: its crossings shut off every region."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from mazeart.base.errors import InputError, log
from mazeart.maze.bridges import Bounds
from mazeart.maze.tiled.base import Brief, TiledMaze
from truchet.arrays import Flags, Indices
from truchet.chance import uniform
from truchet.geometry.forest import components, spanning_forest
from truchet.geometry.network import Network
from truchet.geometry.outline import Rectangle
from truchet.geometry.paths import Paths
from truchet.geometry.regions import outlines_by_label
from truchet.tiling import Tiling
from truchet.topology import Topology
from truchet.trimmed import Trimmed

_PAIRS = np.array([[[0, 1], [2, 3]], [[0, 3], [1, 2]], [[0, 2], [1, 3]]])
"""For each variant, the sides that its two strands join, counted clockwise from the north."""
_CROSS = 2
_BRIDGE = 3.2
"""In tiles: the width of a bridge between a shape's pieces."""
_ENOUGH = 0.55
"""A knot that covers less of a shape than this has lost its likeness."""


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


def _inside(tiling: Tiling, bounds: Bounds, thickness: float) -> Flags:
    """The largest patch of tiles that have room for a loop round each of their even corners."""
    from scipy import ndimage

    joined, corner = bounds.joined(_BRIDGE), np.where((tiling.x + tiling.y) % 2, 0.5 - 0.5j, 0.5 + 0.5j)
    roomy = np.all([joined.clears(tiling.centres + way, 0.5 + thickness / 2) for way in (corner, -corner)], axis=0)
    if not roomy.any():
        raise InputError("are too few for the shape; use more", "truchet.columns")
    patch = ndimage.label(roomy.reshape(tiling.rows, -1))[0].ravel()
    inside = np.asarray(patch == np.bincount(patch[roomy]).argmax())
    if inside.sum() < _ENOUGH * bounds.outline.area.area:
        log.warning("the knot leaves out much of its shape; use truchet.columns = %d or more", 2 * tiling.columns)
    return inside


class Knotted(TiledMaze):
    def __init__(self, brief: Brief) -> None:
        tiling, bounds, self._inside = brief.tiling, brief.bounds, np.ones(len(brief.tiling), bool)
        if bounds:
            self._inside = _inside(tiling, bounds, brief.thickness)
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

    @cached_property
    def _whole(self) -> Network:
        """The tiles' own lanes stop at the border, but the region round the knot goes on."""
        return Trimmed(self.tiling, Rectangle(self.tiling.box), self.topology.curves, Paths.empty).lanes

    def frame(self) -> Paths:
        return self._box_frame([])

    def facts(self) -> dict[str, int | None]:
        return super().facts() | {"tiles": int(self._inside.sum())}
