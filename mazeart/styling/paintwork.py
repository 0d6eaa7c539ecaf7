"""The colours that drawn motifs bring with them."""

from functools import partial

from mazeart.base.colours import Colour
from mazeart.drawing.model import Mark, Stroke
from mazeart.drawing.mosaic import Mosaic
from mazeart.styling.styler import Styler

_WIDEST_PEN_LINE = 0.12
"""In tiles. A pen runs along the middle of a stroke up to so wide, and hatches a wider one as it would a shape."""
_MAZE_TINT = 0.72
"""How far colours are mixed with the paper where one walks on them, so that none can be taken for a wall."""
_WIDEST_SEAM = 0.01
"""In tiles: a drawing's details are much finer than a tile."""


def paintwork_marks(styler: Styler) -> list[Mark]:
    if styler.scene.paintwork is None:
        return []
    on_screen = styler.medium.overpaints
    traced = partial(styler.scene.paintwork, 0 if on_screen else _WIDEST_PEN_LINE)
    network, right, colours, lines = styler.once("paintwork", traced)

    def toned(colour: Colour) -> Colour:
        if not styler.corridors.is_maze:
            return colour
        paper = styler.colours.paper
        return colour.towards(paper, _MAZE_TINT) if paper.opaque else colour.faded(1 - _MAZE_TINT)

    seam = min(styler.seam, _WIDEST_SEAM)
    tones = [toned(colour) for colour in colours]
    opaque = tuple(colour.opaque for colour in tones)
    shapes = partial(Mosaic.of, network, right, opaque, seam=seam, outline=not on_screen)
    areas = styler.once("paintwork's areas", shapes, opaque).painted(tones)
    return [*areas, *(styler.to_scale(Stroke(paths, toned(colour), width)) for colour, width, paths in lines)]
