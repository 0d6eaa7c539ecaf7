"""Letting a picture choose the tiles."""

from dataclasses import replace

import numpy as np

from mazeart.base.errors import InputError
from mazeart.preset.automatic import Tiled
from mazeart.subjects.tiling.choice import Edge, chosen_tiling, field, most_tiles, weights_of, with_border
from mazeart.subjects.tones import Tones
from truchet import Tiling, generate
from truchet.arrays import Indices, Reals
from truchet.chance import uniform
from truchet.fields import Field, Sites, read
from truchet.tiling import EMPTY

# The share of a multiscale tile that its figure covers.
_FIGURE = {"arcs": 0.524, "bar": 0.421, "cross": 0.556, "dots": 0.175, "star": 0.651, "frown": 0.349, "tee": 0.536}
_DETAIL = 0.35
"""How much a tile's unevenness counts as darkness, so that it divides for an eye in a pale face."""


def steered(tiled: Tiled, size: tuple[int, int], tones: Tones, seed: int, edge: Edge) -> Tiling:
    return (_by_size if tiled.sized else _STEERING[tiled.traits.follows_picture])(tiled, size, tones, seed, edge)


def _dither(x: Reals | Indices, y: Reals | Indices, seed: int) -> Reals:
    """Thresholds from a low-discrepancy sequence, which spread evenly."""
    return np.asarray((x * 0.7548776662 + y * 0.5698402910 + uniform(seed, "dither")) % 1)


def _by_size(tiled: Tiled, size: tuple[int, int], tones: Tones, seed: int, edge: Edge) -> Tiling:
    """Each level has twice the line of the last, so a tile divides as often as gives its tone."""

    def split(sites: Sites) -> Reals:
        last = sites.side * 2**tiled.depth <= 2
        tone = tones.at(sites.centres, sites.side) + (0 if last else _DETAIL * tones.detail(sites.centres, sites.side))
        wanted, place = (1 + (2**tiled.depth - 1) * tone) * sites.side, sites.centres / sites.side
        return np.asarray(wanted - 1 > _dither(place.real, place.imag, seed), float)

    return chosen_tiling(tiled, size, seed, lambda _: edge(split))


def _by_bend(tiled: Tiled, size: tuple[int, int], tones: Tones, seed: int, edge: Edge) -> Tiling:
    """The inked corner turns to the darkest quarter; where all are alike, chance keeps its say."""
    tiling, corners = chosen_tiling(tiled, size, seed, edge), np.array([-1 + 1j, -1 - 1j, 1 - 1j, 1 + 1j]) / 4
    quarters = np.column_stack([tones.at(tiling.centres + corner, 0.5) for corner in corners])
    turned = (np.ptp(quarters, axis=1) > 0.2) & (tiling.variant != EMPTY)
    variant = np.where(turned, quarters.argmax(axis=1), tiling.variant).astype(np.int8)
    return replace(tiling, variant=variant, bend=np.round(2 * tones.at(tiling.centres, 1) - 1, 2))


def _by_lines(tiled: Tiled, size: tuple[int, int], tones: Tones, seed: int, edge: Edge) -> Tiling:
    """Tiles are left out of the light parts, unless it is the weight of the lines that follows the picture."""
    tiling = chosen_tiling(tiled, size, seed, edge)
    if tiled.options.steer != "empty":
        return tiling
    kept = tones.at(tiling.centres, 1) > _dither(tiling.x, tiling.y, seed)
    return replace(tiling, variant=np.where(kept, tiling.variant, EMPTY).astype(np.int8))


def _by_depth(tiled: Tiled, size: tuple[int, int], tones: Tones, seed: int, edge: Edge) -> Tiling:
    """Tiles divide where the picture has detail, and take the motif whose ink is nearest its tone.

    Colours swap at each level, and a level reaches far lighter or far darker tones, never both.
    So a tile also divides when the next level suits its tone better.
    """
    options = tiled.options
    last, base = options.levels - 1, field(options.split, "split")
    asked = weights_of(tiled)
    if options.bias is not None or isinstance(asked, list):
        raise InputError("chooses the motifs itself; remove bias, or give weights as a table by motif", "truchet.image")
    chances = asked if isinstance(asked, dict) else dict.fromkeys(_FIGURE, 1.0)

    def level_of(sites: Sites) -> int:
        return round(-float(np.log2(sites.side)))

    def figure_wanted(sites: Sites) -> Reals:
        ink = 0.175 + 0.65 * tones.at(sites.centres, sites.side)
        return 1 - ink if level_of(sites) % 2 else ink

    def split(sites: Sites) -> Reals:
        left, keen = last - level_of(sites), read(base, sites)
        unsuited = figure_wanted(sites) > (0.5 if left == 1 else 0.42)
        busy = tones.detail(sites.centres, sites.side) * (0.2 + keen) > (0.2 if left == 1 else 0.035)
        return np.asarray(unsuited | busy | (left > 2) * (keen > 0), float)

    def weight(name: str, chance: Field) -> Field:
        return lambda sites: read(chance, sites) * np.exp(-(((figure_wanted(sites) - _FIGURE[name]) / 0.06) ** 2))

    weights = {name: weight(name, chance) for name, chance in chances.items()}
    empty = field(options.empty, "empty")
    tiling = generate(
        tiled.tile_set,
        *size,
        seed=seed,
        weights=weights,
        empty=empty,
        levels=last + 1,
        split=edge(split),
        most_tiles=most_tiles(tiled.tile_set),
    )
    return with_border(options, tiling)


_STEERING = {"lines": _by_lines, "bend": _by_bend, "depth": _by_depth}
