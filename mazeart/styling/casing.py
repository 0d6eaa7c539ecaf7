"""Outlines round lines, and gaps where lines go under others."""

from dataclasses import replace

import numpy as np

from mazeart.base.colours import Colour
from mazeart.drawing.model import Layer, Mark, Stroke
from mazeart.styling.styler import Styler
from truchet.arrays import as_pairs
from truchet.geometry.areas import as_area, as_lines, rings_of
from truchet.geometry.paths import Paths

_DAYLIGHT = 0.09
"""With no casing to part them, how far a lower line stops short of an upper one, in tiles or cells."""
ROUTE_CASING = 0.2
"""The widest that a route's casing is, as a share of the route, which must keep its own colour."""
_CHORDS = 40.0
"""To half a turn of an arc that is to be outlined."""
_HAIR = 1e-3
"""So little that it cannot be seen, and enough that two areas do not touch."""


def clearing(styler: Styler, thickness: float) -> float:
    """How far from the middle of a line so thick another must stop, to pass under it."""
    pen_tip = 0 if styler.medium.overpaints else float(styler.inked(0)) / 2
    return thickness / 2 + (styler.casing + _HAIR if styler.casing else _DAYLIGHT * styler.scene.unit + pen_tip)


def beneath_bridges(styler: Styler, layer: Layer) -> Layer:
    """An overlay that follows the passages, with gaps where they go under others."""
    bridges = styler.scene.bridges
    if bridges is None:
        return layer

    def dipped(mark: Mark) -> Mark:
        if not isinstance(mark, Stroke) or mark.taper is not None:
            return mark
        if styler.scene.passages:
            clear = clearing(styler, styler.scene.passages)
        else:
            clear = styler.scene.bridge_width / 2 + 2 * styler.casing  # The wall's casing, and the overlay's own.
        return replace(mark, paths=bridges.dipped(mark.paths, clear + mark.width / 2))

    return replace(layer, marks=tuple(map(dipped, layer.marks)))


def cased(styler: Styler, strokes: list[Stroke], widest: float = np.inf) -> list[Mark]:
    """The casing of strokes that are alike but for their colours. It goes beneath them."""
    strokes = [each for each in strokes if len(each.paths)]
    colour = styler.casing_colour
    if not (colour and styler.casing and strokes):
        return []
    casing = min(styler.casing, widest if styler.medium.overpaints else float(styler.inked(widest)))
    if styler.medium.overpaints and styler.colours.ink.opaque and all(each.colour.opaque for each in strokes):
        return [_wider(styler, each, 2 * casing, colour) for each in strokes]
    return [Stroke(_outline(strokes, casing / 2), colour, casing, "butt", strokes[0].clip)]


def _wider(styler: Styler, stroke: Stroke, by: float, colour: Colour) -> Stroke:
    scales = styler.scales(stroke.paths.segments)
    if stroke.taper is None:
        by *= float(scales.max())
        taper = None
    else:
        taper = (stroke.taper * stroke.width + by * scales) / (stroke.width + by)
    return replace(stroke, colour=colour, width=stroke.width + by, taper=taper)


def _outline(strokes: list[Stroke], beyond: float) -> Paths:
    """The edge of all their ink, for where one mark cannot hide another. Butt ends are left open."""
    import shapely
    from scipy.spatial import KDTree

    def area(stroke: Stroke) -> object:
        if stroke.taper is not None:
            return as_area(stroke.tapered(), _HAIR).buffer(beyond)
        cap = "flat" if stroke.cap == "butt" else stroke.cap
        join = "mitre" if stroke.cap == "square" else "round"
        segments = stroke.paths.segments
        lines = as_lines(stroke.paths.divided(_CHORDS * segments.curved * np.abs(segments.sweep) / np.pi), _HAIR)
        areas = shapely.buffer(lines, stroke.width / 2 + beyond, quad_segs=16, cap_style=cap, join_style=join)
        return shapely.union_all(areas)

    rings = rings_of(shapely.union_all([area(each) for each in strokes]))
    ends = Paths.concat(each.paths[~each.paths.closed] for each in strokes if each.cap == "butt")
    if not len(ends):
        return rings
    tips = KDTree(as_pairs(np.append(ends.starts, ends.ends)))
    from_a_tip, _ = tips.query(as_pairs(rings.segments.at(0.5)))
    return rings.subset(from_a_tip > beyond / 2)
