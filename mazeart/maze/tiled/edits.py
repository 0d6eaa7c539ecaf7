"""An artist's edits to a tiling. A tile that is turned takes the next variant that it can have."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from mazeart.maze.choice.edits import OPEN, TURN, Edit, mended, nearest
from mazeart.maze.choice.links import Links
from mazeart.maze.tiled.floor import Ground
from mazeart.maze.tiled.links import TileLinks
from truchet.arrays import Flags
from truchet.geometry.box import Box
from truchet.repeats import Motion, images_of_variants
from truchet.tiling import Tiling

OUTSIDE = "lies outside the art, or in its clearing; move it"


def tile_at(tiling: Tiling, point: complex) -> int:
    away = tiling.centres - point
    if tiling.level.any():
        return int(np.round(np.maximum(np.abs(away.real), np.abs(away.imag)) * 2.0**tiling.level, 6).argmin())
    return int(np.round(np.abs(away), 6).argmin())


def later_variants(tiling: Tiling, tile: int) -> list[int]:
    """All but its own, beginning with the next."""
    count = len(tiling.tile_set.variants)
    own = int(tiling.variant[tile])
    return [each % count for each in range(own + 1, own + 1 + count) if each % count != own]


def with_variants(tiling: Tiling, variants: dict[int, int]) -> Tiling:
    variant = tiling.variant.copy()
    variant[list(variants)] = list(variants.values())
    return replace(tiling, variant=variant)


def turned_freely(ground: Ground, edits: Sequence[Edit], symmetry: Sequence[Motion]) -> Tiling:
    """Where no maze hangs on the tiles. A tile's images turn with it, so that a symmetry holds."""
    tiling = ground.tiling
    for edit in (edit for edit in edits if edit.do == TURN):
        point = edit.point(ground.box)
        if ground.bounds and ground.bounds.excludes(np.array([point]), tiling.smallest / 2)[0]:
            raise edit.refused(OUTSIDE)
        variants = next(_with_images(tiling, tile_at(tiling, point), symmetry), None)
        if variants is None:
            raise edit.refused("finds no other variant that the tile there can have; move it, or remove it")
        tiling = with_variants(tiling, variants)
    return tiling


def _with_images(tiling: Tiling, tile: int, symmetry: Sequence[Motion]) -> Iterator[dict[int, int]]:
    """Each later variant of the tile, with those of its images. A tile on an axis has to be its own image."""
    images = [tile_at(tiling, complex(motion(tiling.centres[[tile]])[0])) for motion in symmetry]
    tables = [images_of_variants(tiling.tile_set, motion._replace(shift=0)) for motion in symmetry]
    for variant in later_variants(tiling, tile):
        wanted = {(tile, variant), *((image, int(table[variant])) for image, table in zip(images, tables, strict=True))}
        if len(dict(wanted)) == len(wanted):
            yield dict(wanted)


def edited_maze(
    tiling: Tiling, tiles: TileLinks, at_channels: Flags, edits: Sequence[Edit], box: Box, ends: tuple[int, int]
) -> Tiling:
    """It stays perfect. `ends` are rooms."""
    held = at_channels.copy()
    for edit in edits:
        tile, offers = _offers(tiling, tiles, edit, box)
        if at_channels[tile]:
            raise edit.refused("lies at an end, whose way through the outer wall it would spoil; move it in")
        links = tiles.links(tiling, held)
        for variant, states in offers:
            if (is_open := mended(links, tiles.of_tile(tile), states, ends)) is not None:
                tiling = tiles.applied(tiling, links.is_open, is_open)
                tiling = tiling if variant is None else with_variants(tiling, {tile: variant})
                held[tile] = True
                break
        else:
            raise edit.impossible()
    return tiling


def _offers(tiling: Tiling, tiles: TileLinks, edit: Edit, box: Box) -> tuple[int, list[tuple[int | None, Flags]]]:
    """The tile that an edit changes, and the ways in which it may: a variant if that is asked, and its open links."""
    numbers = np.arange(len(tiles.pairs))
    if edit.do == TURN:
        tile = tile_at(tiling, edit.point(box))
        if not tiles.rooms.usable[tile].any():
            raise edit.refused("lies in the solid wall round the maze, or outside it; move it in")
        opened = ((variant, tiles.open_in(tile, variant)) for variant in later_variants(tiling, tile))
        return tile, [(variant, np.isin(numbers, list(own))) for variant, own in opened if own is not None]
    links = tiles.links(tiling, np.zeros(len(tiling), bool))
    wanted = _walls(tiling, tiles, links) if edit.do == OPEN else links.is_open & ~links.pinned
    tile, link = divmod(nearest(tiles.middles, wanted, edit, box), len(numbers))
    return tile, [(None, links.is_open[tiles.of_tile(tile)] ^ (numbers == link))]


def _walls(tiling: Tiling, tiles: TileLinks, links: Links) -> Flags:
    """The shut links whose ports are not joined by others of their tile."""
    joined = links.is_open.reshape(len(tiling), -1)
    group = np.tile(np.arange(tiles.rooms.of_port.shape[1]), (len(tiling), 1))
    for number, (one, other) in enumerate(tiles.pairs):
        merging = joined[:, [number]] & (group == group[:, [other]])
        group = np.where(merging, group[:, [one]], group)
    one, other = np.transpose(tiles.pairs)
    return np.asarray((group[:, one] != group[:, other]).ravel() & ~links.pinned)
