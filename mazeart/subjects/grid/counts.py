"""How many columns and rows a grid has, where its preset does not say."""

import math
from typing import NamedTuple

import numpy as np
from msgspec import structs

from mazeart.base.units import millimetres
from mazeart.maze.grid.flow.choices import SHADINGS
from mazeart.maze.grid.grids import GRIDS, GridKind
from mazeart.maze.grid.wall_styles import WALL_STYLES
from mazeart.preset import schema
from mazeart.styling.sheet import filling_count
from mazeart.subjects.figures import Figure
from mazeart.subjects.reveal import Hidden
from truchet.geometry.box import Box

Counts = tuple[int, int]
"""Columns and rows. A round grid has one column, and its rows are rings."""


class _Portrait(NamedTuple):
    columns: int
    """That a face needs, on an upright page."""
    pens: float
    """To a cell. The tightest place is about 0.3 of one, and the pen must leave it open."""


_ENGRAVED = {"width": _Portrait(140, 4.2), "spacing": _Portrait(160, 4.2)}
_IN_ONE_LINE = _Portrait(130, 6.2)
"""That line runs twice along each corridor."""
_FEWEST_ENGRAVED, _FEWEST_IN_PRINT = 20, 110
_UPRIGHT = 1.458
"""The height of an upright A page within its margins, in widths."""
_NEARLY, _TALLEST = 0.95, 4
"""A crop to this share of the height loses no head; and a taller picture than this is no portrait."""
_FOR_A_FACE, _FOR_A_FACE_ON_FLOORS = 100, 64
"""Cells across, on other grids. On floors, each must be large enough to hold the sign of a stair."""
_CELLS_PER_EM, _IN_A_MASK = 30, 60
_IN_STOREYS = 500
"""Cells in all, in a weave or on floors: few enough for bridges and signs to be read."""
_RINGS_BEYOND = 1.2
"""A round maze is so many times the usual columns across, since it leaves the corners bare."""


def shading_of(options: schema.Maze) -> str:
    return options.shading or ("spacing" if WALL_STYLES[options.walls].one_line else "width")


def has_storeys(options: schema.Maze) -> bool:
    return bool(options.weave) or options.floors > 1


def with_needed_counts(
    settings: schema.Settings, figure: Figure | None, hidden: Hidden | None, room: Box
) -> schema.Maze:
    """With those that a picture, a hidden figure or storeys call for. One floor has that room."""
    options = settings.maze
    assert options is not None
    kind = GRIDS[options.grid]
    if kind.flows and options.image and not options.rows:
        art = figure.within(room).outer.box if figure else _without_beheading(settings, options.image, room)
        columns = options.columns or _portrait_columns(settings, options, art)
        rows = None if figure or art is room else round(columns * art.height / art.width)
        return structs.replace(options, columns=columns, rows=rows)
    if options.columns or options.rows:
        return options
    if hidden or options.image:
        for_picture = _FOR_A_FACE if options.floors == 1 else _FOR_A_FACE_ON_FLOORS
        across = hidden.cells_across() if hidden else for_picture
        return structs.replace(options, columns=math.ceil(_in_columns(across * kind.cell_side, kind)))
    if has_storeys(options) and not options.text:
        slenderness = 1 if kind.round else room.width / room.height
        if figure:
            slenderness = 2  # A shape fills about half its box.
        width = math.sqrt(_IN_STOREYS / options.floors * slenderness)
        return structs.replace(options, columns=max(3, round(_in_columns(width, kind))))
    return options


def _in_columns(width: float, kind: GridKind) -> float:
    return width if kind.round else width / kind.pitch.real


def _without_beheading(settings: schema.Settings, path: str, room: Box) -> Box:
    """A picture taller than the room is shown whole, unless the preset says which part to keep."""
    from mazeart.subjects.tones import height_to_width

    if settings.picture and settings.picture.focus != schema.Picture().focus:
        return room
    width = room.height / min(height_to_width(settings, "maze.image", path), _TALLEST)
    return Box(0, 0, width, room.height) if width < _NEARLY * room.width else room


def _portrait_columns(settings: schema.Settings, options: schema.Maze, art: Box) -> int:
    """Enough for a face, unless the pen could not draw so many on this paper."""
    shading = shading_of(options)
    portrait = _IN_ONE_LINE if WALL_STYLES[options.walls].one_line else _ENGRAVED[shading]
    cell_mm = portrait.pens * millimetres(settings.plot.pen_width, settings.page.dpi)
    # Art of any shape gets as many cells as an upright page.
    for_shape = math.sqrt(_UPRIGHT * art.width / art.height)
    if portrait.columns * for_shape * cell_mm <= art.width:
        return max(1, round(portrait.columns * for_shape))
    # Swelling lines with no pen named are likely for a screen or a press, where the face matters more.
    is_printed = SHADINGS[shading].swells and settings.plot.pen_width == schema.Plot().pen_width
    fewest = round(_FEWEST_IN_PRINT * for_shape) if is_printed else _FEWEST_ENGRAVED
    return max(fewest, int(art.width / cell_mm))


def grid_counts(options: schema.Maze, room: Box, *, shaped: bool, finer: float = 1) -> Counts:
    """One left out is as many as fit the room, or as cover the shape. Automatic ones are so much `finer`."""
    kind = GRIDS[options.grid]
    columns, rows = options.columns, options.rows
    if kind.round:
        reach = float(np.hypot(1, room.height / room.width)) if shaped else _RINGS_BEYOND
        across = columns or _usual_width(options, room, shaped=shaped) * reach
        return 1, math.ceil((rows or max(1, round(across / 2))) * finer)
    if rows is None:
        columns = columns or filling_count(_usual_width(options, room, shaped=shaped), kind.pitch.real)
        columns = math.ceil(columns * finer)
        height = (columns * kind.pitch.real + kind.spare.real) * room.height / room.width
        return columns, filling_count(height, kind.pitch.imag, kind.spare.imag, covers=shaped)
    if columns:
        return math.ceil(columns * finer), rows
    width = (rows * kind.pitch.imag + kind.spare.imag) * room.width / room.height
    return filling_count(width, kind.pitch.real, kind.spare.real, covers=shaped), rows


def _usual_width(options: schema.Maze, room: Box, *, shaped: bool) -> float:
    if options.text:
        return room.width * _CELLS_PER_EM
    if shaped and not (options.shape or options.outline == "smooth"):
        return _IN_A_MASK
    return GRIDS[options.grid].usual_columns
