"""Tilings that repeat across their edges, or that are their own reflection or turn."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from truchet.arrays import Flags, Indices, Points, as_pairs, owners, ranges, run_offsets
from truchet.chance import uniform
from truchet.geometry.box import Box
from truchet.geometry.segments import Segments
from truchet.tiling import EMPTY, TileSet, Tiling, TilingError

_SLANT = np.exp(1j)


class Motion(NamedTuple):
    turn: complex = 1
    reflects: bool = False
    """Top to bottom, before the turn."""
    shift: complex = 0

    def __call__(self, points: Points) -> Points:
        return np.asarray((points.conj() if self.reflects else points) * self.turn + self.shift)

    def about(self, centre: complex) -> "Motion":
        return self._replace(shift=centre - complex(self(np.array(centre))))


_MIRROR, _HALF_TURN = Motion(-1, reflects=True), Motion(-1)
SYMMETRIES = {
    "none": (),
    "mirror": (_MIRROR,),
    "double-mirror": (_MIRROR, Motion(reflects=True), _HALF_TURN),
    "half-turn": (_HALF_TURN,),
    "quarter-turn": (Motion(1j), _HALF_TURN, Motion(-1j)),
}
"""All the motions of each, but for keeping still."""


def images_of_variants(tile_set: TileSet, motion: Motion) -> Indices:
    """What each variant becomes. `EMPTY` is the last."""
    sided = tile_set.traits.strands == "edges"

    def shape(curves: Segments) -> set[object]:
        marks = np.round(np.column_stack([curves.start, curves.at(0.5), curves.end]), 3).tolist()
        return {tuple(row) if sided else frozenset(row) for row in marks}

    drawn = [motif.curves.placed(tile_set.turn**turns) for motif, turns in tile_set.variants]
    shapes = [shape(curves) for curves in drawn]
    images = []
    for (motif, turns), curves in zip(tile_set.variants, drawn, strict=True):
        if motif.look:
            turn = motion.turn * tile_set.turn ** (-turns if motion.reflects else turns)
            alike = [
                other.look is not None and motif.look.matches(other.look, turn / tile_set.turn**r, motion.reflects)
                for other, r in tile_set.variants
            ]
        else:
            moved = shape((curves.mirrored().flipped() if motion.reflects else curves).placed(motion.turn))
            alike = [moved == each for each in shapes]
        if not any(alike):
            raise TilingError("symmetry", f"needs the mirror image of the motif {motif.name}; add it, or use a turn")
        images.append(alike.index(True))
    return np.array([*images, EMPTY], np.int8)


def own_images(tile_set: TileSet, motions: Sequence[Motion]) -> Indices:
    """The variants that all the motions leave alone."""
    same = [images_of_variants(tile_set, motion)[:-1] == np.arange(len(tile_set.variants)) for motion in motions]
    return np.flatnonzero(np.all(same, axis=0))


def on_axis(tile_set: TileSet, variant: Indices, tiles: Flags, motions: Sequence[Motion], seed: int) -> Indices:
    """The variants, with another by chance for each of those tiles that is not its own image."""
    fit = own_images(tile_set, motions)
    unfit = np.flatnonzero(tiles & (variant != EMPTY) & ~np.isin(variant, fit))
    variant = variant.copy()
    variant[unfit] = fit[(uniform(seed, "axis", unfit) * len(fit)).astype(np.int64)]
    return variant


def symmetric(tiling: Tiling, motions: tuple[Motion, ...], seed: int) -> Tiling:
    """The first of each set of places that the motions exchange gives its tiles to the rest."""
    if not motions:
        return tiling
    group = [Motion(), *(motion.about(complex(tiling.columns, tiling.rows) / 2) for motion in motions)]
    places = np.array([motion(tiling.centres) for motion in group])
    whole, half = (np.floor(places.imag * n) * tiling.columns * n + np.floor(places.real * n) for n in (1, 2))
    order = whole + 1j * half * (tiling.level > 0)  # Complex numbers sort by their real part first.
    is_unmoved = (order == order[0])[1:].T & (tiling.variant != EMPTY)[:, None]
    axes = is_unmoved @ 2 ** np.arange(len(motions))  # A bit for each motion on whose axis a tile lies.
    variant = tiling.variant
    for code in np.unique(axes[axes > 0]).tolist():
        own = [motion for bit, motion in enumerate(motions) if code >> bit & 1]
        variant = on_axis(tiling.tile_set, variant, axes == code, own, seed)
    kept = order[0] == order.min(axis=0)
    variant = np.concatenate([images_of_variants(tiling.tile_set, motion)[variant[kept]] for motion in group])
    level = np.tile(tiling.level[kept], len(group))
    x, y = np.floor(as_pairs(places[:, kept].ravel() * 2.0**level)).astype(np.int32).T
    return in_order(replace(tiling, variant=variant, x=x, y=y, level=level))


def in_order(tiling: Tiling) -> Tiling:
    """Each tile once, row by row."""
    x, y = (each.astype(np.int64) - each.min() for each in (tiling.x, tiling.y))
    once = np.unique((tiling.level.astype(np.int64) << 56) + (y << 28) + x, return_index=True)[1]
    return replace(tiling, **{name: getattr(tiling, name)[once] for name in ("variant", "x", "y", "level")})


class Surrounded(Tiling):
    """A tiling amid the edges of its own copies, which reach `ring` tiles beyond it."""

    ring: int = 0

    @classmethod
    def of(cls, tiling: Tiling, ring: int) -> Tiling:
        columns = tiling.columns
        rows = tiling.rows
        scale = 1 << tiling.level.astype(np.int32)
        across, down = (np.arange(-ring // count, ring // count + 2) * count for count in (columns, rows))
        x, y = tiling.x + across[:, None] * scale, tiling.y + down[:, None] * scale
        near_x, near_y = ((at >= -ring * scale) & (at < (n + ring) * scale) for at, n in ((x, columns), (y, rows)))
        i, j, tile = np.nonzero(near_x[:, None] & near_y)
        size = columns + 2 * ring, rows + 2 * ring
        tiles = tiling.variant[tile], x[i, tile], y[j, tile], tiling.level[tile]
        return in_order(cls(tiling.tile_set, *size, *tiles, ring=ring))

    @property
    def box(self) -> Box:
        return super().box.placed(1, -self.ring * complex(1, self.tile_set.row_height))


def alike(points: Points, motions: tuple[Motion, ...], tolerance: float) -> Indices:
    """Pairs of points, one of which a motion takes to the other."""
    moved = np.concatenate([motion(points) for motion in motions])
    # Along a slant, on which no two points of a lattice lie level, only a few need be compared.
    along, wanted = ((each * _SLANT).real for each in (points, moved))
    order = np.argsort(along, kind="stable")
    first, after = np.searchsorted(along[order], [wanted - tolerance, wanted + tolerance])
    source = owners(after - first)
    target = order[ranges(first, after - first)]
    distance = np.abs(moved[source] - points[target])
    by_distance = np.lexsort((distance, source))
    nearest = by_distance[run_offsets(source)[:-1]]
    nearest = nearest[distance[nearest] < tolerance]
    return np.column_stack([source[nearest] % max(len(points), 1), target[nearest]])
