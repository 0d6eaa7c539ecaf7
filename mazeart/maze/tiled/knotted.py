"""A knot of one strand. It is no maze: its crossings shut off every region."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

import numpy as np

from mazeart.base.errors import InputError
from mazeart.maze.bounds import Bounds
from mazeart.maze.bridges import in_one_piece
from mazeart.maze.design import Design
from mazeart.maze.fineness import unsuitable
from mazeart.maze.request import Request
from mazeart.maze.tiled.edits import OUTSIDE, later_variants, tile_at, with_variants
from mazeart.maze.tiled.floor import Ground, census, pattern_design
from mazeart.maze.tiled.gates import box_frame
from truchet.arrays import Flags, Indices, Points, Reals, commonest
from truchet.chance import uniform
from truchet.geometry.forest import components, spanning_forest
from truchet.geometry.network import Network
from truchet.geometry.outline import Rectangle
from truchet.geometry.paths import Paths
from truchet.geometry.regions import outline_of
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


def looping(x: Indices, y: Indices) -> Indices:
    """The variants that make loops round the even corners. Outside a knot, its strands turn back by them."""
    return np.asarray((x + y + 1) % 2)


def with_room_for_loops(
    tiling: Tiling, thickness: float, clears: Callable[[Points, float], Flags], shift: float = 0
) -> Flags:
    """The tiles that have room for a loop round each of their even corners."""
    centres = tiling.centres + shift
    corner = np.where((tiling.x + tiling.y) % 2, 0.5 - 0.5j, 0.5 + 0.5j)
    room = 0.5 + thickness / 2
    return clears(centres + corner, room) & clears(centres - corner, room)


def spliced(variant: Indices, sides: Indices, inside: Flags, costs: Reals) -> Indices:
    """Where two strands share a tile, any other motif there makes them one. Crossings are the last to be changed.

    `sides` numbers each tile's, clockwise from the north, so that neighbours agree. Only the tiles `inside` are
    changed, and each of those has a cost.
    """
    pairs = np.take_along_axis(sides, _PAIRS[variant].reshape(-1, 4), axis=1).reshape(-1, 2)
    count, strand = components(int(pairs.max()) + 1, pairs)
    strands = strand[pairs[:, 0]].reshape(-1, 2)
    chosen = spanning_forest(count, strands[inside], costs + (variant[inside] == _CROSS))
    changed = np.flatnonzero(inside)[chosen]
    variant = variant.astype(np.int8)
    variant[changed] = variant[changed] == 0
    return variant


def _one_strand(tiling: Tiling, inside: Flags, costs: Reals) -> Tiling | None:
    """Each tile has a cost of being changed, infinite if it may not be. None if that leaves several strands."""
    # A rim of tiles is added, so that every strand is closed.
    y, x = np.mgrid[: tiling.rows + 2, : tiling.columns + 2]
    within = np.pad(inside.reshape(tiling.rows, -1), 1).ravel()
    variant = looping(x, y).ravel()
    variant[within] = tiling.variant[inside]
    span = 2 * tiling.columns + 5
    sides = ((2 * y + 1) * span + 2 * x + 1).reshape(-1, 1) + np.array([-span, 1, span, -1])
    tied = spliced(variant, sides, within, costs[inside])
    if np.isinf(costs[inside][(tied != variant)[within]]).any():
        return None
    return replace(tiling, variant=tied.reshape(x.shape)[1:-1, 1:-1].ravel(), border="joined")


def _tied(ground: Ground, inside: Flags, request: Request) -> Tiling:
    loose = ground.tiling
    with_rim = (loose.y.astype(np.int64) + 1) * (loose.columns + 2) + loose.x + 1
    tiling = _one_strand(loose, inside, uniform(request.seed, "knot", with_rim))
    assert tiling is not None
    held = np.zeros(len(loose), bool)
    for edit in request.edits:
        point = edit.point(ground.box)
        tile = tile_at(tiling, point)
        if not inside[tile]:
            raise edit.refused(OUTSIDE)
        held[tile] = True
        costs = np.where(held, np.inf, np.round(np.abs(loose.centres - point), 6))
        trials = (with_variants(tiling, {tile: variant}) for variant in later_variants(tiling, tile))
        if (turned := next(filter(None, (_one_strand(trial, inside, costs) for trial in trials)), None)) is None:
            raise edit.refused("would cut the knot into two strands; move it, or remove an earlier edit beside it")
        tiling = turned
    return tiling


def _inside(tiling: Tiling, bounds: Bounds, thickness: float) -> Flags:
    """The largest patch of tiles that have room."""
    from scipy import ndimage

    roomy = with_room_for_loops(tiling, thickness, in_one_piece(bounds, _BRIDGE).clears)
    if not roomy.any():
        raise InputError("are too few for the shape; use more", "truchet.columns")
    patch = ndimage.label(roomy.reshape(tiling.rows, -1))[0].ravel()
    inside = np.asarray(patch == commonest(patch[roomy]))
    if inside.sum() < _ENOUGH * bounds.outline.area.area:
        unsuitable(f"is mostly lost in the knot; use truchet.columns = {2 * tiling.columns} or more", bounds.setting, 2)
    return inside


def _largest_strand(tiling: Tiling) -> Trimmed:
    """The knot alone, without the rings that stand for the tiles outside its shape."""
    curves = Topology(tiling).curves
    piece = components(len(curves.vertices), curves.ends)[1][curves.ends[:, 0]]
    return only_these(tiling, curves.only(piece == commonest(piece)))


def only_these(tiling: Tiling, knot: Network) -> Trimmed:
    room = Rectangle(tiling.box)

    def ink() -> Paths:
        regions = Trimmed(tiling, room, knot, Paths.empty).regions
        return outline_of(regions.network, np.isin(regions.right, regions.sides[: len(knot), 1]))

    return Trimmed(tiling, room, knot, ink)


def knot(ground: Ground, request: Request) -> Design:
    loose, bounds = ground.tiling, ground.bounds
    inside = _inside(loose, bounds, ground.thickness) if bounds else np.ones(len(loose), bool)
    tiling = _tied(ground, inside, request)
    tiles_turned = int((tiling.variant != loose.variant)[inside].sum())
    topology = cache(lambda: _largest_strand(tiling) if bounds else Topology(tiling))

    def lanes() -> Network:
        """The tiles' own lanes stop at the border, but the region round the knot goes on."""
        return Trimmed(tiling, Rectangle(tiling.box), topology().curves, Paths.empty).lanes

    return replace(
        pattern_design(ground._replace(tiling=tiling), topology, lanes),
        box=ground.box,
        frame=lambda: box_frame(tiling.box, topology().curves, []),
        figures=lambda: census(topology(), tiles=int(inside.sum()), tiles_turned=tiles_turned),
    )
