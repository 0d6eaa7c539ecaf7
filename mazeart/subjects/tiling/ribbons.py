"""Bands, and any ribbons that overlap: the upper hides the lower."""

import heapq
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from mazeart.drawing import linework
from mazeart.preset.automatic import TilingSettings
from mazeart.styling.scene import Lines, Partition, Scene
from mazeart.styling.styler import Styler
from mazeart.subjects.tiling.repeating import merged_paths
from truchet import Tiling
from truchet.arrays import Indices, Points, Reals
from truchet.geometry.network import Network
from truchet.geometry.outline import Outline
from truchet.geometry.paths import Paths
from truchet.geometry.regions import outline_of
from truchet.repeats import Motion
from truchet.stacking import Stack, heights_by_chance, interlaced, unbroken_strands

_DAYLIGHT = 1.6
"""In line widths, middle to middle: how far short of an upper ribbon lines stop, where touching it would show."""
_SPECK = 2
"""In line widths: what shows of a line is left out if it is shorter."""
_HAIR = 1e-6


def stacked(scene: Scene, tiled: TilingSettings, shown: Tiling, motions: tuple[Motion, ...]) -> Scene:
    """`shown` is the scene's tiling, amid its copies if it wraps."""
    if tiled.lines == 1:
        return scene
    ribbons, *frame = scene.lines
    casing = Styler(scene, tiled.settings).casing
    if tiled.traits.band_lines:
        return _banded(scene, tiled, shown, motions, _gap(tiled, ribbons, casing))
    if not _overlap(tiled, ribbons, shown):
        return scene

    @cache
    def stack() -> Stack:
        strands = ribbons.paths()
        if ribbons.border:
            strands = linework.run_on(strands, ribbons.border, ribbons.span + ribbons.width)
        heights = _heights(scene, tiled, strands, shown)
        if ribbons.crossings:
            strands, heights = interlaced(strands, heights, ribbons.crossings())
        return Stack(strands, heights, ribbons.span, _gap(tiled, ribbons, casing))

    def colouring(colours: int) -> Indices:
        if ribbons.pieces:
            return ribbons.pieces() % colours
        return linework.colours_by_strand(ribbons.paths(), colours, tiled.settings.seed)

    return replace(scene, lines=(_as_seen(ribbons, ribbons.paths, stack, colouring), *frame))


def _overlap(tiled: TilingSettings, ribbons: Lines, tiling: Tiling) -> bool:
    """A maze's ribbons leave its corridors open, and those that are told not to interlace are meant to cross."""
    if tiled.mode.is_maze or tiled.options.interlace is False:
        return False
    tile_set = tiling.tile_set
    if ribbons.span + ribbons.width > tile_set.narrowest * tiling.smallest or tile_set.traits.misfit:
        return True
    crosses = (Network.on_lattice(motif.curves, tile_set.step).degrees.max() > 2 for motif in tile_set.motifs)
    return not ribbons.crossings and any(crosses)


def _gap(tiled: TilingSettings, ribbons: Lines, casing: float) -> float:
    """Lines of one colour end on the edge that hides them. Those of another would blot it."""
    if tiled.stroke.by_piece or tiled.stroke.spreads or ribbons.crossings or casing:
        pitch = ribbons.span / (ribbons.count - 1)
        return max(_DAYLIGHT * ribbons.width, pitch / 2) + casing
    return 0


def _heights(scene: Scene, tiled: TilingSettings, strands: Paths, shown: Tiling) -> Reals:
    """The same in every repeat, and in every mirror image."""
    period = scene.extent

    def folded(points: Points) -> Points:
        if tiled.options.wrap:
            points = (points.real + _HAIR) % period.width + 1j * ((points.imag + _HAIR) % period.height)
        return scene.folded(points)

    return heights_by_chance(strands, shown, tiled.settings.seed, folded)


def _as_seen(
    ribbons: Lines, strands: Callable[[], Paths], stack: Callable[[], Stack], colouring: Callable[[int], Indices]
) -> Lines:
    @cache
    def drawn() -> Lines:
        if not len(strands()):
            return ribbons
        seen = stack().lines(ribbons.count, ribbons.border, _SPECK * ribbons.width)
        # A loop's colours go there and back, so that it has no join.
        laps = 1 + stack().strands.closed[seen.strand, None]
        return replace(
            ribbons,
            paths=lambda: seen.paths,
            cap="round",
            count=1,
            span=0,
            pieces=None,
            crossings=None,
            colouring=lambda colours: colouring(colours)[seen.strand],
            stretches=seen.stretches * laps,
        )

    return replace(ribbons, drawn=drawn)


def _banded(scene: Scene, tiled: TilingSettings, shown: Tiling, motions: tuple[Motion, ...], gap: float) -> Scene:
    """Whole tiles are drawn and then cut on the border, since a band shows there even if its middle is outside."""
    ribbons, *frame = scene.lines
    border = ribbons.border
    assert border is not None
    strands = cache(lambda: unbroken_strands(shown))
    stack = cache(lambda: Stack(strands(), _heights(scene, tiled, strands(), shown), ribbons.span, gap))

    @cache
    def colouring(colours: int) -> Indices:
        band = np.arange(len(strands()))
        if motions:  # Halved, since two straight bands in one tile have the same middle.
            band = merged_paths(strands().divided(np.full(len(strands().segments), 2)), band, motions, 1)
        return _shared_evenly(np.bincount(band, _lengths_inside(strands(), border)).astype(float), colours)[band]

    @cache
    def areas() -> tuple[Network, Indices]:
        if not len(strands()):
            return Network(np.zeros(0, complex), np.zeros((0, 2), np.int32), np.zeros(0)), np.zeros(0, np.int64)
        return replace(stack(), gap=0).areas(border)

    def ink() -> Paths:
        network, band = areas()
        return outline_of(network, band >= 0)

    def fills(palette: Sequence[Hashable]) -> Indices:
        # Where the lines take the palette too, they must not vanish into their own band.
        return (colouring(len(palette)) + tiled.stroke.by_piece) % len(palette)

    lines = (_as_seen(ribbons, strands, stack, colouring), *frame)
    return replace(scene, lines=lines, ink=ink, regions=lambda: Partition(*areas(), fills))


def _lengths_inside(strands: Paths, border: Outline) -> Reals:
    parts = strands.segments
    return strands.sums(parts.lengths * border.holds(parts.at(0.5)))


def _shared_evenly(lengths: Reals, colours: int) -> Indices:
    """Longest first, each band takes the colour that has had the least. By chance, one colour would often swamp all."""
    used = [(0.0, colour) for colour in range(colours)]
    chosen = np.zeros(len(lengths), np.int64)
    rounded = np.round(lengths, 6)
    for band in np.argsort(-rounded, kind="stable").tolist():
        so_far, colour = used[0]
        chosen[band] = colour
        heapq.heapreplace(used, (so_far + float(rounded[band]), colour))
    return chosen
