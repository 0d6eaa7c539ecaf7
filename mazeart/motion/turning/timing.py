"""When each tile turns. A delay is in cycles, and in a cycle every tile turns and turns back."""

import numpy as np

from mazeart.motion.shot import Shot
from truchet.arrays import Points, Reals
from truchet.chance import uniform

_CHANGING = 0.4
"""The share of a cycle that a tile takes to turn. In less, two lines would seem to snap together."""
_SECONDS_A_CYCLE = 6
_MOST_WAVES, _TILES_A_WAVE = 0.9, 12
"""Cycles between the middle of the art and its corners. A shorter wave would be half way through a tile at once."""
_SCATTER = 0.55
"""At random: the share of a cycle over which tiles set off."""
_BLUR = 0.25
"""In tiles: how far one tile's delay reaches into its neighbours, where they share their curves."""


def progress(shot: Shot, moment: float, delays: Reals) -> Reals:
    """From 0 to 1 and back, setting off and arriving gently, with a rest at each end."""
    cycles = moment * max(round(shot.motion.seconds / _SECONDS_A_CYCLE), 1) - delays
    there_and_back = 0.5 - np.abs(cycles % 1 - 0.5)
    share = ((there_and_back - 0.25) / _CHANGING + 0.5).clip(0, 1)
    return np.asarray(share * share * (3 - 2 * share))


def _wave(shot: Shot, places: Points) -> Reals:
    """Rings that spread from the middle."""
    extent = shot.scene.extent
    radius = abs(extent.centre - extent.origin)
    waves = min(_MOST_WAVES, radius / _TILES_A_WAVE)
    return np.asarray(waves * np.abs(places - shot.points(np.array([extent.centre]))) / radius / shot.pixels_per_unit)


def of_tiles(shot: Shot) -> Reals:
    if shot.motion.order == "wave":
        return _wave(shot, shot.points(shot.tiling.centres))
    return _SCATTER * uniform(shot.styler.settings.seed, "turning", np.arange(len(shot.tiling)))


def of_pixels(shot: Shot) -> Reals:
    """With no step from one tile to the next."""
    from scipy.ndimage import gaussian_filter

    if shot.motion.order == "wave":
        return _wave(shot, shot.places())
    tile = max(round(shot.pixels_per_unit), 1)
    width, height = shot.size
    chances = uniform(
        shot.styler.settings.seed, "turning", np.arange(width) // tile, np.arange(height)[:, None] // tile
    )
    return np.asarray(_SCATTER * gaussian_filter(chances, _BLUR * tile).ravel())
