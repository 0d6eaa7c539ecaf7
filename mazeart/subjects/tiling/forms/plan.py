"""Where a form lies: its outline, its poles and its hubs, and the rows of tiles that it takes to fill them.

Lengths are in the largest tile that shows.
"""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mazeart.base.errors import InputError
from mazeart.drawing.model import Placement
from mazeart.maze.bounds import Bounds
from mazeart.preset.automatic import TilingSettings
from mazeart.styling.sheet import Sheet
from mazeart.subjects.figures import bundled_shape, figure_of
from mazeart.subjects.inset import roomiest
from truchet.arrays import Points
from truchet.forms import FORMS
from truchet.forms.mapping import FormMap
from truchet.forms.tube import Tube
from truchet.geometry.outline import Outline, Polygons, Rectangle

_POLES_APART = 0.38
"""Of the art's diagonal."""
_ALONG_A_SIDE, _ROOMY = 1.3, 0.8
"""Poles that lie level or upright are so much farther apart. The first way with this share of the most room wins."""
_ABOUT_CENTRAL = 0.02
"""A pole within this share of the art's width from its middle goes exactly there, so that a mandala is symmetric."""
_GAP_IN_PENS, _MAZE_GAP_IN_PENS = 1.5, 3.5
"""At an automatic hub: how far apart the nearest two lines are, middle to middle."""
_KNOT_IN_PENS = 7
_FINEST_MAZE_GAP = 1.2
"""In millimetres, whatever the pen: a finer corridor cannot be followed by eye."""
_OF_A_TILE = 0.25
"""Lines that come nearer than this share of a tile do so only here and there, and in a pattern may touch."""
_LEAST_HUB, _MOST_AUTOMATIC, _INSET_HUB, _MOST_HUB = 0.002, 0.4, 0.3, 0.85
"""Of the largest hub that would fit."""
_STATIONS = 400
_SPARE_ROWS = 2


class Plan(NamedTuple):
    form: FormMap
    bounds: Bounds
    hubs: tuple[Outline, ...]
    rows: int
    finest: float
    """No tile divides into smaller ones than this."""


def plan_of(tiled: TilingSettings, sheet: Sheet, tube: Tube) -> Plan:
    bounds = _bounds(tiled, sheet)
    poles = _poles(tiled, bounds)
    millimetres = float(FormMap(tube.turn, poles).scale(_along(bounds.outer)).max())
    outer = bounds.outer.placed(1 / millimetres, 0)
    form = FormMap(tube.turn, tuple(pole / millimetres for pole in poles), tube.margin)
    least = least_tile(tiled, sheet) / millimetres
    # Tiles stop dividing as they near a hub, unless they must repeat inwards.
    finest = 0 if tube.period or not tiled.depth else least
    at_hub = least if finest else least * 2**tiled.depth
    hubs = _hubs(tiled, sheet, form, outer, millimetres, at_hub)
    clearing = Polygons(hubs[0].area.union(hubs[-1].area))
    bounds = replace(bounds, outer=Polygons(outer.area), clearing=clearing)
    top, bottom = form.heights(np.concatenate([_along(each) for each in (outer, *hubs)]))
    row_height = tube.tile_set.row_height
    rows = 2 * math.ceil((bottom - top) / row_height / 2) + 2 * _SPARE_ROWS + (tube.period or 0)
    return Plan(form.shifted(1j * (_SPARE_ROWS * row_height - top)), bounds, hubs, rows + rows % 2, finest)


def room_round_poles(tiled: TilingSettings, sheet: Sheet) -> float:
    """In millimetres."""
    bounds = _bounds(tiled, sheet)
    return float(bounds.outer.distance(np.array(_poles(tiled, bounds))).min())


def _along(outline: Outline) -> Points:
    rings = outline.rings.segments
    return rings.divided(np.ceil(rings.lengths * _STATIONS / rings.lengths.sum()).clip(1).astype(np.int64)).start


def _bounds(tiled: TilingSettings, sheet: Sheet) -> Bounds:
    """In millimetres."""
    figure = figure_of(tiled.options, "truchet")
    return figure.within(sheet.room) if figure else Bounds(Rectangle(sheet.room), "truchet.columns")


def _poles(tiled: TilingSettings, bounds: Bounds) -> tuple[complex, ...]:
    assert tiled.options.form is not None
    outer, box = bounds.outer, bounds.outer.box
    if tiled.mode.turns and outer.area.geom_type != "Polygon" and len(outer.area.geoms) > 1:
        raise InputError(
            "is in several pieces, which a form's maze or line cannot join; use a shape in one", bounds.setting
        )
    middle = roomiest(outer) if tiled.shaped else box.centre
    if abs(middle - box.centre) < _ABOUT_CENTRAL * box.width:
        middle = box.centre
    if FORMS[tiled.options.form].poles == 1:
        return (middle,)
    # They lie along the diagonal or, in a shape that has little room there, level or upright.
    reach = _POLES_APART / 2 * np.array([box.size, _ALONG_A_SIDE * box.width, _ALONG_A_SIDE * 1j * box.height])
    depths = np.minimum(outer.distance(middle - reach), outer.distance(middle + reach))
    if depths.max() <= 0:
        raise InputError('has no room for two poles; use a fuller shape, or form = "spiral"', bounds.setting)
    best = complex(reach[(depths >= _ROOMY * depths.max()).argmax()])
    return middle - best, middle + best


def _hubs(
    tiled: TilingSettings, sheet: Sheet, form: FormMap, outer: Outline, millimetres: float, tile: float
) -> tuple[Outline, ...]:
    """A unit is so many millimetres. An automatic hub begins where a whole tile has the side `tile`."""
    inset = tiled.settings.inset
    asked, setting = tiled.options.hub, "truchet.hub"
    if inset and inset.size is not None:
        asked, setting = inset.size, "inset.size"
    shape = bundled_shape(inset.shape if inset else "circle")
    heart = roomiest(shape) if inset and inset.shape != "circle" else 0
    shape = shape.placed(1 / shape.box.width, -heart / shape.box.width)
    poles = np.array(form.poles)
    room = float(outer.distance(poles).min())
    if len(poles) == 2:
        room = min(room, abs(poles[1] - poles[0]) / 2)
    largest = room / float(np.abs(shape.rings.segments.start).max())
    if asked is None:
        width = 2 * tile / form.rate
        width = float(np.clip(width, (_INSET_HUB if inset else _LEAST_HUB) * largest, _MOST_AUTOMATIC * largest))
    else:
        width = sheet.in_units(asked, Placement(millimetres))
        if not _LEAST_HUB * largest <= width <= _MOST_HUB * largest:
            least, most = math.ceil(_LEAST_HUB * largest * millimetres), int(_MOST_HUB * largest * millimetres)
            raise InputError(f"must leave art all round it; use from {least}mm to {most}mm", setting)
    return tuple(shape.placed(width, pole) for pole in form.poles)


def least_tile(tiled: TilingSettings, sheet: Sheet) -> float:
    """In millimetres: the side of a tile whose lines the pen can just keep apart."""
    pen = sheet.length(tiled.settings.plot.pen_width)
    if tiled.mode.is_maze:
        ribbon = 2 * tiled.lines - 1
        return max(_MAZE_GAP_IN_PENS * pen * ribbon, _FINEST_MAZE_GAP) / tiled.narrowest
    if tiled.interlaced:  # A gap on each side of every crossing, and something left of the line between.
        return _KNOT_IN_PENS * pen * tiled.lines
    if tiled.traits.band_lines:
        return _GAP_IN_PENS * pen * tiled.lines / tiled.tile_set.polygon.side
    return _GAP_IN_PENS * pen * tiled.lines / max(tiled.narrowest, _OF_A_TILE, tiled.traits.frame_gap)
