"""Where a line's width is part of the maze or of the picture, so that one pass of a pen would lose it.

Weighted lines carry a picture's tones. Walls in the paper's colour show only by the floor that they keep bare.
And a route would hide a passage that was as fine as itself.
"""

import math
from dataclasses import replace

from mazeart.base.errors import InputError
from mazeart.drawing.model import Drawing, Fill, Layer, Mark, Role, Stroke
from mazeart.plot.inking import is_bare, paper_colour, strokes_in

_LINES = (Role.WALLS, Role.STRANDS, Role.PASSAGES)
_LEAST_RANGE = 1.5
"""A picture's heaviest line must be so many pens wide, or its tones cannot be told apart."""
_ROOM_FOR_A_ROUTE = 4
"""In pens: two edges, the route, and paper on both sides of it."""


def needs_true_widths(drawing: Drawing, pen_width: float) -> bool:
    return bool(_weighted(drawing) or _bare_walls(drawing) or _routed_passages(drawing, pen_width))


def check_tones(drawing: Drawing, pen_width: float) -> None:
    heaviest = max((stroke.width for stroke in _weighted(drawing)), default=math.inf)
    if heaviest < _LEAST_RANGE * pen_width:
        finer = math.floor(100 * heaviest / 3) / 100
        problem = f"is too wide to show the picture, whose heaviest lines are {heaviest:.2f}mm"
        raise InputError(f'{problem}; use "{finer:g}mm", fewer columns or a larger page', "plot.pen_width")


def at_true_widths(drawing: Drawing, pen_width: float) -> Drawing:
    """With bare walls and routed passages drawn by their edges. `Inking` sees to weighted lines."""
    walls = _bare_walls(drawing)
    passages = _routed_passages(drawing, pen_width)
    if not (walls or passages):
        return drawing
    from mazeart.plot.bands import hollow, walls_left_bare

    floor, edges = walls_left_bare(_floor(drawing), walls, pen_width) if walls else ([], [])

    def redrawn(layer: Layer) -> list[Mark]:
        if walls and layer.role is Role.FLOOR:
            return [*(mark for mark in layer.marks if isinstance(mark, Stroke)), *floor]
        if walls and layer.role in (Role.WALLS, Role.STRANDS):
            return [*(mark for mark in layer.marks if mark not in walls), *edges]
        if passages and layer.role is Role.PASSAGES:
            return [*(mark for mark in layer.marks if mark not in passages), *hollow(passages, pen_width)]
        return list(layer.marks)

    return replace(drawing, layers=tuple(replace(layer, marks=tuple(redrawn(layer))) for layer in drawing.layers))


def _marks(drawing: Drawing, *roles: Role) -> list[Mark]:
    return [mark for layer in drawing.layers if layer.role in roles for mark in layer.marks]


def _floor(drawing: Drawing) -> list[Fill]:
    fills = (mark for mark in _marks(drawing, Role.FLOOR) if isinstance(mark, Fill))
    return [fill for fill in fills if not is_bare(fill.colour, paper_colour(drawing))]


def _weighted(drawing: Drawing) -> list[Stroke]:
    return [stroke for stroke in strokes_in(drawing, *_LINES) if stroke.taper is not None]


def _bare_walls(drawing: Drawing) -> list[Stroke]:
    if not _floor(drawing):
        return []
    strokes = strokes_in(drawing, Role.WALLS, Role.STRANDS)
    return [stroke for stroke in strokes if is_bare(stroke.colour, paper_colour(drawing))]


def _routed_passages(drawing: Drawing, pen_width: float) -> list[Stroke]:
    """A casing is an edge already, and a picture needs its passages inked."""
    if not _marks(drawing, Role.ROUTE) or _weighted(drawing):
        return []
    strokes = strokes_in(drawing, Role.PASSAGES)
    widths = {round(stroke.width, 6) for stroke in strokes}
    is_cased = len(widths) > 1
    if is_cased or max(widths, default=0) < _ROOM_FOR_A_ROUTE * pen_width:
        return []
    return strokes
