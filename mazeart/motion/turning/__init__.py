"""`turn`: every tile takes its next rotation, and later goes back.

There are two stills, before and after, and three ways from one to the other, to suit the tiles. In each, colours fade
over as the shapes change, so that none jumps when regions join or part.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from mazeart.motion.shot import Moving, Shot
from mazeart.motion.turning.melting import melt
from mazeart.motion.turning.pivoting import pivot
from mazeart.motion.turning.spinning import spin, whole_tiles
from mazeart.render.frames import Frame, packed
from mazeart.styling.lines import is_lined
from truchet import Tiling
from truchet.repeats import SYMMETRIES, symmetric
from truchet.tiling import EMPTY

_GLANCE = 7
"""One pixel in so many is enough to compare colours by."""


def against_turn(shot: Shot) -> str:
    if shot.scene.tiling is None:
        return "needs tiles"
    if shot.is_maze:
        return "would break the maze"
    if (shot.is_form and _way(shot) is not melt) or (shot.is_warped and _way(shot) is spin):
        return "cannot spin tiles that are bent"
    if not shot.is_form and (_turned(shot).variant == shot.tiling.variant).all():
        return "needs tiles that look different when they are turned"
    return ""


def turn(shot: Shot) -> Moving:
    other = shot.retiled(None if shot.is_form else _turned(shot))
    first = shot.frame(shot.unsolved())
    other = _in_like_colours(other, first)
    return _way(shot)(shot, other, (first, other.frame(other.unsolved())))


def _way(shot: Shot) -> Callable[[Shot, Shot, tuple[Frame, Frame]], Moving]:
    tile_set = shot.tiling.tile_set
    traits = tile_set.traits
    if any(motif.look for motif in tile_set.motifs) or traits.band_lines:
        return spin
    # Curves that lie close together in places would run into each other as they melt.
    if tile_set.two_colour and traits.strands == "curves" and (traits.even_corridors or traits.divides):
        return melt
    curves = [motif.curves for motif in tile_set.motifs]
    are_needles = all(len(each) == 1 and not each.curved[0] and each.start[0] == -each.end[0] for each in curves)
    return pivot if are_needles and traits.strands == "walls" and is_lined(shot.styler) else spin


def _turned(shot: Shot) -> Tiling:
    tiling, settings = shot.tiling, shot.styler.settings
    variants = enumerate(tiling.tile_set.variants)
    following = np.array([number - turns + (turns + 1) % motif.rotations for number, (motif, turns) in variants])
    is_free = tiling.variant != EMPTY
    if _way(shot) is spin:
        is_free &= whole_tiles(shot)
    variant = np.where(is_free, following[tiling.variant], tiling.variant).astype(tiling.variant.dtype)
    turned = replace(tiling, variant=variant)
    if settings.truchet and not shot.scene.one_stroke:
        return symmetric(turned, SYMMETRIES[settings.truchet.symmetry], settings.seed)
    return turned


def _in_like_colours(other: Shot, first: Frame) -> Shot:
    """Where regions or strands have a colour each, the palette is dealt out so that the most pixels keep theirs."""
    styler = other.styler
    if not (styler.fill.by_piece or styler.stroke.by_piece):
        return other
    from scipy.optimize import linear_sum_assignment

    palette = list(dict.fromkeys(styler.colours.palette))
    had = first.ravel()[::_GLANCE, None] == packed(palette)
    has = other.frame(other.unsolved()).ravel()[::_GLANCE, None] == packed(palette)
    best = linear_sum_assignment(has.T.astype(float) @ had, maximize=True)[1]
    return other.in_palette([palette[best[palette.index(colour)]] for colour in styler.colours.palette])
