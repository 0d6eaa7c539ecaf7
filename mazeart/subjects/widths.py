"""Automatic widths that leave every corridor open."""

from collections.abc import Callable

import numpy as np

from mazeart.preset.schema import Settings
from mazeart.styling.inked import SAFE_SHARE, Clearance
from mazeart.styling.scene import Scene
from mazeart.styling.styler import Styler

SHUTTING = 0.9
"""Ink that takes this share of a corridor's width has as good as shut it."""


def never_shut(at_most: Callable[[float], Scene], settings: Settings) -> Scene:
    """`at_most` gives the scene with lines no wider than a share of a tile or cell. It is limited only if need be."""
    scene = at_most(np.inf)
    clearance = Clearance(Styler(scene, settings))
    if clearance.exceeds((1 - SHUTTING) / SHUTTING * 2 * clearance.reach()):
        return scene
    return at_most(SAFE_SHARE * max(clearance.bare, 0.01 * scene.unit) / scene.unit)
