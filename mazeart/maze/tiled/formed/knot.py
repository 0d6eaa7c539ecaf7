"""A knot of one strand round a form's hub. It is tied flat, across the seam, and then rolled up as any pattern is."""

from dataclasses import replace
from functools import cache

import numpy as np

from mazeart.base.errors import InputError
from mazeart.maze.design import Design
from mazeart.maze.tiled.floor import Ground, pattern_design
from mazeart.maze.tiled.formed.ground import FormGround
from mazeart.maze.tiled.knotted import looping, only_these, spliced, with_room_for_loops
from truchet.arrays import Flags, Indices, commonest
from truchet.chance import uniform
from truchet.geometry.forest import components
from truchet.tiling import Tiling
from truchet.topology import Topology


def _sides(block: Tiling, twist: int) -> Indices:
    """A number for each side of each tile, clockwise from the north, which its neighbour there shares."""

    def tile(x: Indices, y: Indices) -> Indices:
        turns, x = np.divmod(x, block.columns)
        return np.asarray((y - turns * twist) % block.rows * block.columns + x)

    x, y = block.x.astype(np.int64), block.y.astype(np.int64)
    return np.column_stack([2 * tile(x, y), 2 * tile(x + 1, y) + 1, 2 * tile(x, y + 1), 2 * tile(x, y) + 1])


def _inside(ground: FormGround, block: Tiling, sides: Indices) -> Flags:
    """The largest patch of tiles that have room."""
    roomy = with_room_for_loops(block, ground.thickness, ground.clears, ground.tube.margin)
    if not roomy.any():
        raise InputError("are too few for a knot between the rim and the hub; use more", "truchet.columns")
    within_tiles = np.column_stack([sides[roomy, :1].repeat(3, axis=1).ravel(), sides[roomy, 1:].ravel()])
    patch = components(sides.size // 2, within_tiles)[1][sides[:, 0]]
    return np.asarray(roomy & (patch == commonest(patch[roomy])))


def tied(ground: FormGround, block: Tiling, held: Flags, seed: int) -> Design:
    """Of the tube, written out flat. The `held` tiles are changed only if no others will do."""
    sides = _sides(block, ground.tube.twist)
    inside = _inside(ground, block, sides)
    loose = np.where(inside, block.variant, looping(block.x, block.y))
    costs = uniform(seed, "knot", block.x, block.y) + 2 * held
    variant = spliced(loose, sides, inside, costs[inside])
    flat, flags = (ground.with_turn(replace(block, variant=each)).flat for each in (variant, inside.astype(np.int8)))

    @cache
    def topology() -> Topology:
        curves = Topology(flat).curves
        middles = curves.segments.at(0.5)
        in_knot = flags.variant[middles.imag.astype(np.int64) * flat.columns + middles.real.astype(np.int64)] > 0
        piece = components(len(curves.vertices), curves.ends)[1][curves.ends[:, 0]]
        return only_these(flat, curves.only(np.isin(piece, piece[in_knot])))

    return pattern_design(Ground(flat, ground.thickness), topology, lambda: topology().lanes)
