"""Letting a picture choose the tiles."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from mazeart.base.errors import InputError
from mazeart.preset.automatic import TilingSettings
from mazeart.subjects.tiling.choice import Edge, chosen_tiling, field, most_tiles, weights_of, with_border
from mazeart.subjects.tones import Tones
from truchet import Tiling, generate
from truchet.arrays import Flags, Indices, Points, Reals
from truchet.chance import uniform
from truchet.fields import Field, Sites, read
from truchet.tiling import EMPTY

# The share of a multiscale tile that its figure covers.
_FIGURE = {"arcs": 0.524, "bar": 0.421, "cross": 0.556, "dots": 0.175, "star": 0.651, "frown": 0.349, "tee": 0.536}
_DARKEST_BAND, _FIRST_BAND = 0.64, 0.6
"""In a portrait: the tone from which tiles are smallest, and the palest band's width as a share of the others'."""
_INKED = 0.44
"""In a portrait, the tone from which a tile is kept."""
_HIGHLIGHT = 0.2
"""In a portrait, paler tones are all the palest motif, among which a darker one would be a speck."""
_PALEST, _RANGE = 0.175, 0.65
"""The least of a multiscale tile that can be ink, and how much more can."""
_CHOOSY = 0.06
"""A motif whose figure is so far from what is wanted has about a third of its chance."""
_UNEVEN = 0.2
"""A tile whose quarters differ by so much in tone turns to the darkest."""
_DETAIL = 0.35
"""How much a tile's unevenness counts as darkness, so that it divides for an eye in a pale face."""


def steered(tiled: TilingSettings, size: tuple[int, int], tones: Tones, seed: int, edge: Edge) -> Tiling:
    return (_by_size if tiled.sized else _STEERING[tiled.traits.follows_picture])(tiled, size, tones, seed, edge)


def _dither(x: Reals | Indices, y: Reals | Indices, seed: int) -> Reals:
    """Thresholds from a low-discrepancy sequence, which spread evenly."""
    return np.asarray((x * 0.7548776662 + y * 0.5698402910 + uniform(seed, "dither")) % 1)


def _in_company(is_dark: Callable[[Points], Flags], centres: Points, side: float) -> Flags:
    """Dark tiles with a dark one beside them. One alone on a cheek would look like a blemish."""
    beside = [is_dark(centres + side * way) for way in (1, 1j, -1, -1j)]
    return np.asarray(is_dark(centres) & np.any(beside, axis=0))


def _by_size(tiled: TilingSettings, size: tuple[int, int], tones: Tones, seed: int, edge: Edge) -> Tiling:
    """Each level has twice the line of the last, so a tile divides as often as gives its tone."""

    def darkness(centres: Points, side: float) -> Reals:
        is_last = side * 2**tiled.depth <= 2
        return tones.at(centres, side) + (0 if is_last else _DETAIL * tones.detail(centres, side))

    def dithered(sites: Sites) -> Reals:
        wanted = (1 + (2**tiled.depth - 1) * darkness(sites.centres, sites.side)) * sites.side
        place = sites.centres / sites.side
        return np.asarray(wanted - 1 > _dither(place.real, place.imag, seed), float)

    def in_bands(sites: Sites) -> Reals:
        level = -np.log2(sites.side)
        least = _DARKEST_BAND * (level + _FIRST_BAND) / (tiled.depth - 1 + _FIRST_BAND)
        return _in_company(lambda at: darkness(at, sites.side) > least, sites.centres, sites.side).astype(float)

    return chosen_tiling(tiled, size, seed, lambda _: edge(in_bands if tiled.options.portrait else dithered))


def _by_bend(tiled: TilingSettings, size: tuple[int, int], tones: Tones, seed: int, edge: Edge) -> Tiling:
    """The inked corner turns to the darkest quarter; where all are alike, chance keeps its say."""
    tiling = chosen_tiling(tiled, size, seed, edge)
    corners = np.array([-1 + 1j, -1 - 1j, 1 - 1j, 1 + 1j]) / 4
    quarters = np.column_stack([tones.at(tiling.centres + corner, 0.5) for corner in corners])
    turned = (np.ptp(quarters, axis=1) > _UNEVEN) & (tiling.variant != EMPTY)
    variant = np.where(turned, quarters.argmax(axis=1), tiling.variant).astype(np.int8)
    return replace(tiling, variant=variant, bend=np.round(2 * tones.at(tiling.centres, 1) - 1, 2))


def _by_lines(tiled: TilingSettings, size: tuple[int, int], tones: Tones, seed: int, edge: Edge) -> Tiling:
    """Tiles are left out of the light parts, unless it is the weight of the lines that follows the picture."""
    tiling = chosen_tiling(tiled, size, seed, edge)
    if tiled.options.steer != "empty":
        return tiling
    if tiled.options.portrait:
        kept = _in_company(lambda at: tones.at(at, 1) > _INKED, tiling.centres, 1)
    else:
        kept = tones.at(tiling.centres, 1) > _dither(tiling.x, tiling.y, seed)
    return replace(tiling, variant=np.where(kept, tiling.variant, EMPTY).astype(np.int8))


def _by_depth(tiled: TilingSettings, size: tuple[int, int], tones: Tones, seed: int, edge: Edge) -> Tiling:
    """Tiles divide where the picture has detail, and take the motif whose ink is nearest its tone.

    Colours swap at each level, and a level reaches far lighter or far darker tones, never both.
    So a tile also divides when the next level suits its tone better.
    """
    options = tiled.options
    base = field(options.split, "split")
    asked = weights_of(tiled)
    if options.bias is not None or isinstance(asked, list):
        raise InputError("chooses the motifs itself; remove bias, or give weights as a table by motif", "truchet.image")
    chances = asked if isinstance(asked, dict) else dict.fromkeys(_FIGURE, 1.0)

    def level_of(sites: Sites) -> int:
        return round(-float(np.log2(sites.side)))

    def figure_wanted(sites: Sites) -> Reals:
        tone = tones.at(sites.centres, sites.side)
        if options.portrait:
            tone = ((tone - _HIGHLIGHT) / (1 - _HIGHLIGHT)).clip(0)
        ink = _PALEST + _RANGE * tone
        return 1 - ink if level_of(sites) % 2 else ink

    def split(sites: Sites) -> Reals:
        left = tiled.depth - level_of(sites)
        keen = read(base, sites)
        unsuited = figure_wanted(sites) > (0.5 if left == 1 else 0.42)
        busy = tones.detail(sites.centres, sites.side) * (0.2 + keen) > (0.2 if left == 1 else 0.035)
        return np.asarray(unsuited | busy | (left > 2) * (keen > 0), float)

    def weight(name: str, chance: Field) -> Field:
        return lambda sites: read(chance, sites) * np.exp(-(((figure_wanted(sites) - _FIGURE[name]) / _CHOOSY) ** 2))

    weights = {name: weight(name, chance) for name, chance in chances.items()}
    empty = field(options.empty, "empty")
    tiling = generate(
        tiled.tile_set,
        *size,
        seed=seed,
        weights=weights,
        empty=empty,
        levels=options.levels,
        split=edge(split),
        most_tiles=most_tiles(tiled.tile_set),
    )
    return with_border(options, tiling)


_STEERING = {"lines": _by_lines, "bend": _by_bend, "depth": _by_depth}
