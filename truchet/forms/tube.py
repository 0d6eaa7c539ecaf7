"""A tiling whose right edge fits its left, written out flat.

margin | block | block | block | margin       Each block is the last one again, a few rows lower in a spiral.
       ^ seam                  ^ seam         The margins go on in the same way, so that all that needs a tile's
                                              neighbours finds them, and need not know of the seam.
"""

from dataclasses import replace

import numpy as np

from truchet.arrays import Flags, Points
from truchet.records import Value
from truchet.repeats import SYMMETRIES, Motion, images_of_variants, in_order, on_axis, symmetric
from truchet.tiling import TileSet, Tiling

_MIRROR = SYMMETRIES["mirror"]
_HAIR = 1e-6


def steps_of(tile_set: TileSet) -> tuple[int, int]:
    """The columns and the rows by whose multiples a tiling can be moved, and keep its lie and its two colours."""
    is_chequered = tile_set.alternating and not tile_set.overhang
    return (2, 2) if is_chequered else tile_set.period


class Tube(Value):
    tile_set: TileSet
    columns: int
    twist: int
    """The rows gained in one turn."""
    repeats: int = 1
    is_mirrored: bool = False
    period: int | None = None
    """After so many rows, the pattern comes again."""

    @property
    def margin(self) -> int:
        """In columns. Where tiles overhang, the box cuts through the outermost."""
        return 4 if self.tile_set.overhang else 2

    @property
    def turn(self) -> complex:
        return complex(self.columns, self.twist * self.tile_set.row_height)

    @property
    def fall(self) -> complex:
        """The step along it after which the pattern comes again."""
        return 1j * (self.period or 0) * self.tile_set.row_height

    @property
    def motions(self) -> tuple[Motion, ...]:
        """Those that leave the pattern as it is."""
        motions = [Motion(shift=self.turn / self.repeats)]
        if self.period:
            motions.append(Motion(shift=self.fall))
        if self.is_mirrored:
            motions.append(_MIRROR[0].about(self.margin + self.columns / 2))
        return tuple(motions)

    def folded(self, points: Points) -> Points:
        """The same for all the points that its motions exchange."""
        step = self.turn / self.repeats
        points = points - self.margin
        points = points - np.floor((points.real + _HAIR) / step.real) * step
        if self.period:
            points = points - np.floor((points.imag + _HAIR) / self.fall.imag) * self.fall
        if self.is_mirrored:
            points = np.minimum(points.real, step.real - points.real) + 1j * points.imag
        return points

    def written_out(self, block: Tiling, rows: int) -> Tiling:
        """So many rows of one turn and its margins. Beyond its last row, the block begins again."""
        drop = self.twist * block.columns // self.columns
        columns = self.columns + 2 * self.margin
        across = np.arange(-self.margin // block.columns, columns // block.columns + 1)[:, None]
        split = 1 << block.level.astype(np.int32)
        x = block.x + (self.margin + across * block.columns) * split
        y = (block.y + across * drop * split) % (block.rows * split)
        inside = (x >= 0) & (x < columns * split)
        tile, x, y = np.nonzero(inside)[1], x[inside], y[inside]
        y = y + np.arange(-(-rows // block.rows))[:, None] * block.rows * split[tile]
        inside = y < rows * split[tile]
        kept = np.nonzero(inside)[1]
        x = x[kept].astype(np.int32)
        y = y[inside].astype(np.int32)
        tile = tile[kept]
        return in_order(Tiling(self.tile_set, columns, rows, block.variant[tile], x, y, block.level[tile]))

    def one_turn(self, flat: Tiling) -> tuple[Tiling, Flags]:
        """The tiles between the seams, as a block, and which of them they are."""
        split = 1 << flat.level.astype(np.int32)
        x = flat.x - self.margin * split
        own = (x >= 0) & (x < self.columns * split)
        block = replace(flat, columns=self.columns, variant=flat.variant[own], x=x[own])
        return replace(block, y=flat.y[own], level=flat.level[own]), own


def mirrored(block: Tiling, seed: int) -> Tiling:
    """So that, set beside its copies, it is its own reflection in its middle and in its edges."""
    tile_set = block.tile_set
    if not tile_set.overhang:
        return symmetric(block, _MIRROR, seed)
    first_in_row = tile_set.centres(np.zeros_like(block.x), block.y, 0).real
    opposite = np.rint(-block.centres.real - first_in_row).astype(np.int64) % block.columns
    variant = on_axis(tile_set, block.variant, opposite == block.x, _MIRROR, seed)
    images = images_of_variants(tile_set, _MIRROR[0])[variant[block.y * block.columns + opposite]]
    return replace(block, variant=np.where(opposite < block.x, images, variant))
