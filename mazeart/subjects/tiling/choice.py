"""From a preset's [truchet] and its counts to a tiling."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from mazeart.base.errors import InputError
from mazeart.base.limits import limits
from mazeart.maze.bounds import Bounds
from mazeart.preset import schema
from mazeart.preset.automatic import TilingSettings
from mazeart.styling.scheme import gradient_of
from truchet import TileSet, Tiling, from_layout, generate
from truchet.arrays import Reals
from truchet.choosing import Weights, weights_for
from truchet.fields import Field, Sites, read
from truchet.geometry.network import FINE

Edge = Callable[[Field], Field]
"""Makes tiles divide along an outline."""
_FEW_CROSSINGS = 6
"""To a tile. With no more, the limit on tiles bounds the work."""
_TOUCHING = 0.8
"""A tile whose centre is within this share of its side from the edge has the edge in it, or all but."""


def following(bounds: Bounds | None) -> Edge:
    if bounds is None:
        return _unmoved

    def edge(split: Field) -> Field:
        def along_edge(sites: Sites) -> Reals:
            is_deep = bounds.clears(sites.centres, _TOUCHING * sites.side)
            is_beyond = bounds.excludes(sites.centres, _TOUCHING * sites.side)
            return np.where(is_deep, read(split, sites), ~is_beyond)

        return along_edge

    return edge


def field(value: float | schema.Gradient, setting: str, most: float = 1, *, wraps: bool = False) -> Field:
    if not isinstance(value, schema.Gradient):
        return value
    if max(value.start, value.end) > most:
        raise InputError(f"is a chance, so from and to must each be at most {most:g}", f"truchet.{setting}")
    return gradient_of(value, wraps=wraps)


def _unmoved(field: Field) -> Field:
    return field


def weights_of(tiled: TilingSettings, moved: Edge = _unmoved) -> Weights | None:
    """A subset or crossings that the tile set has no use for are only warned of, with the other idle settings."""
    options, traits = tiled.options, tiled.traits

    def weight(value: float | schema.Gradient) -> Field:
        return moved(field(value, "weights", np.inf, wraps=options.wrap))

    weights: Weights | None = None
    if isinstance(options.weights, dict):
        weights = {name: weight(value) for name, value in options.weights.items()}
    elif options.weights is not None:
        weights = [weight(value) for value in options.weights]
    crossings = None
    if traits.crossing_motif and options.crossings is not None:
        crossings = moved(field(options.crossings, "crossings", wraps=options.wrap))
    subset = options.subset if traits.subsets else "all"
    return weights_for(tiled.tile_set, bias=options.bias, weights=weights, subset=subset, crossings=crossings)


def most_tiles(tile_set: TileSet) -> int:
    """Fewer, where curves cross so often, or are drawn in so many pieces, that each tile is the work of many."""
    ends = (np.append(motif.curves.start, motif.curves.end) for motif in tile_set.motifs)
    crossings = np.mean([(tile_set.polygon.depths(at).min(axis=1) > FINE).sum() / 4 for at in ends])
    if tile_set.traits.band_lines or any(motif.look for motif in tile_set.motifs):
        crossings = max(crossings, 1)
    elif crossings <= _FEW_CROSSINGS:
        return limits().cells
    return min(int(limits().crossings / crossings), limits().cells)


def chosen_tiling(
    tiled: TilingSettings, size: tuple[int, int], seed: int, edge: Edge, moved: Edge = _unmoved
) -> Tiling:
    """`moved` has each gradient read where the tiles will come to lie."""
    options, tile_set = tiled.options, tiled.tile_set
    if options.layout is not None:
        return with_border(options, laid_out(options, tile_set))
    tiling = generate(
        tile_set,
        *size,
        seed=seed,
        bias=None if options.bias is None else moved(field(options.bias, "bias", wraps=options.wrap)),
        weights=weights_of(tiled, moved),
        empty=moved(field(options.empty, "empty", wraps=options.wrap)),
        levels=options.levels,
        split=edge(moved(field(options.split, "split", wraps=options.wrap))),
        most_tiles=most_tiles(tile_set),
    )
    return with_border(options, tiling)


def with_border(options: schema.Truchet, tiling: Tiling) -> Tiling:
    return replace(tiling, border=options.border) if tiling.tile_set.traits.divides else tiling


def laid_out(options: schema.Truchet, tile_set: TileSet) -> Tiling:
    tiling = from_layout(tile_set, options.layout or ())
    for name in ("columns", "rows"):
        if getattr(options, name) not in (None, actual := getattr(tiling, name)):
            problem = f"the layout has {actual}; say so, or leave this out (or set it to auto)"
            raise InputError(problem, f"truchet.{name}")
    return tiling
