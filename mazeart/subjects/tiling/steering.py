"""Letting a picture steer a tiling.

Tone is how much ink a place should get, from 0 to 1. With light ink on a dark page, that is the
picture's brightness; otherwise its darkness.
"""

from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps
from scipy import ndimage

from mazeart.base.errors import InputError, blaming
from mazeart.base.limits import limits
from mazeart.preset.automatic import Tiled
from mazeart.readers.images import on_white, open_picture
from mazeart.styling.scheme import ColourScheme
from mazeart.subjects.tiling.choice import Edge, chosen_tiling, field, weights_of, with_border
from truchet import Tiling, generate
from truchet.arrays import Points, Reals
from truchet.chance import uniform
from truchet.fields import Field, Sites, read
from truchet.tiling import EMPTY

# The share of a multiscale tile that its figure covers.
_FIGURE = {"arcs": 0.524, "bar": 0.421, "cross": 0.556, "dots": 0.175, "star": 0.651, "frown": 0.349, "tee": 0.536}
_THINNEST = 0.1
"""Of a line whose weight follows a picture, as a share of its full width."""


class Tones:
    """A picture cropped from its centre to cover a tiling."""

    def __init__(self, tiled: Tiled, size: tuple[int, int]) -> None:
        box, colours = tiled.tile_set.box(*size), ColourScheme.of(tiled.settings.style)
        smallest = 0.5**tiled.depth
        with blaming(setting="truchet.image"):
            grey = on_white(open_picture(Path(tiled.options.image or ""))).convert("L")
        self._scale = min(4 / smallest, 2048 / max(box.width, box.height))
        size = (max(1, round(box.width * self._scale)), max(1, round(box.height * self._scale)))
        grey = ImageOps.autocontrast(ImageOps.fit(grey, size, Image.Resampling.BOX), cutoff=1)
        bright = np.asarray(grey, np.float64) / 255
        self._tones = bright if sum(colours.ink[:3]) > sum(colours.paper[:3]) else 1 - bright

    def _read(self, values: Reals, points: Points, side: float) -> Reals:
        smooth = ndimage.uniform_filter(values, max(1, round(side * self._scale)) | 1, mode="nearest")
        where = [points.imag * self._scale - 0.5, points.real * self._scale - 0.5]
        return np.asarray(ndimage.map_coordinates(smooth, where, order=1, mode="nearest"))

    def at(self, points: Points, side: float) -> Reals:
        """The mean tone of a square round each point."""
        return self._read(self._tones, points, side)

    def detail(self, points: Points, side: float) -> Reals:
        """How much the tone varies there, as a standard deviation."""
        return np.sqrt(np.maximum(self._read(self._tones**2, points, side) - self.at(points, side) ** 2, 0))

    def weight(self, points: Points) -> Reals:
        return _THINNEST + (1 - _THINNEST) * self.at(points, 0.6)

    def steer(self, tiled: Tiled, size: tuple[int, int], seed: int, edge: Edge) -> Tiling:
        return _STEERING[tiled.traits.follows_picture](tiled, size, self, seed, edge)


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
    if tiled.weighted:
        return tiling
    # Thresholds from a low-discrepancy sequence spread the empty tiles evenly.
    threshold = (tiling.x * 0.7548776662 + tiling.y * 0.5698402910 + uniform(seed, "dither")) % 1
    kept = tones.at(tiling.centres, 1) > threshold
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
        most_tiles=limits().cells,
    )
    return with_border(options, tiling)


_STEERING = {"lines": _by_lines, "bend": _by_bend, "depth": _by_depth}
