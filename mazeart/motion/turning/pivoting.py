"""Tiles that are one straight wall each swing about their middles, like needles.

Their round ends reach into other tiles, which turn at other times, so these alone are drawn anew in every frame.
"""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from mazeart.base.blending import nearest
from mazeart.base.colours import Colour
from mazeart.drawing.model import Layer, Role, Stroke
from mazeart.motion.shot import Moving, Shot
from mazeart.motion.turning import timing
from mazeart.render.frames import Frame, as_weights, mixed, packed, painted, sampled
from mazeart.styling.casing import cased
from mazeart.styling.lines import line_marks, stroke
from truchet.arrays import Points, run_offsets
from truchet.geometry.outline import Rectangle
from truchet.geometry.paths import Paths
from truchet.geometry.segments import Segments
from truchet.tiling import EMPTY

_SHORTENING = 0.45
"""Of its length, midway: enough that it clears its neighbours."""
_SHADES = 16
"""Steps from a wall's old colour to its new one. Walls in the same step are drawn together."""


def _backdrop(shot: Shot, of: Shot) -> Frame:
    """All but the walls."""
    drawing = of.unsolved()
    frame_only = replace(of.styler, scene=replace(of.scene, lines=of.scene.lines[1:]))
    frame = of.scene.placement.layer(Layer.of("frame", *line_marks(frame_only)))
    return shot.frame(drawing, (frame if layer.role is Role.STRANDS else layer for layer in drawing.layers))


def _colours(shot: Shot, still: Frame, middles: Points) -> Frame:
    """Of each wall: whichever of the style's own colours shows at its middle."""
    marks = (mark for layer in shot.unsolved().layers if layer.role is Role.STRANDS for mark in layer.marks)
    inks = list({mark.colour: None for mark in marks if isinstance(mark, Stroke)})
    seen = sampled(still, shot.points(middles))
    return packed(inks)[nearest((seen[:, None] >> np.array([16, 8, 0], np.uint32) & 255).astype(float), inks)]


def pivot(shot: Shot, other: Shot, stills: tuple[Frame, Frame]) -> Moving:
    styler, tiling, lines = shot.styler, shot.tiling, shot.scene.lines[0]
    shown = np.flatnonzero((tiling.variant != EMPTY) & (lines.border.holds(tiling.centres) if lines.border else True))
    middles = tiling.centres[shown]
    tile_set = tiling.tile_set
    halves = np.array([motif.curves.end[0] * tile_set.turn**rotation for motif, rotation in tile_set.variants])
    halves = halves[tiling.variant[shown]]
    old, new = (_colours(each, still, middles) for each, still in zip((shot, other), stills, strict=True))
    delays = timing.of_tiles(shot)[shown]
    backdrops = _backdrop(shot, shot), _backdrop(shot, other)
    of_pixels = timing.of_pixels(shot).reshape(stills[0].shape) if (backdrops[0] != backdrops[1]).any() else None
    is_cut = lines.flush or not isinstance(lines.border, Rectangle)
    loose = replace(lines, border=None)

    def at(moment: float) -> Frame:
        share = timing.progress(shot, moment, delays)
        half = halves * tile_set.turn**share * (1 - _SHORTENING * np.sin(np.pi * share))
        colours = mixed(old, new, as_weights(np.rint(share * _SHADES) / _SHADES))
        order = np.argsort(colours, kind="stable")
        walls = Paths.apart(Segments.lines(middles - half, middles + half)[order])
        strokes = []
        for low, high in pairwise(run_offsets(colours[order]).tolist()):
            colour = Colour(*int(colours[order[low]]).to_bytes(4)[1:])
            drawn = stroke(styler, loose, walls[low:high], colour)
            strokes.append(replace(drawn, clip=lines.border if is_cut else None))
        ground = backdrops[0]
        if of_pixels is not None:
            ground = mixed(*backdrops, as_weights(timing.progress(shot, moment, of_pixels)))
        return painted(ground, shot.in_pixels([*cased(styler, strokes), *strokes]))

    return at
