"""From a preset's [maze] to a carved grid."""

import math
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import msgspec
import numpy as np

from mazeart.base.errors import InputError
from mazeart.base.limits import limits
from mazeart.maze.bridges import Bounds
from mazeart.maze.ends import CORNER_TO_CORNER
from mazeart.maze.fineness import count_is_automatic, unsuitable, with_suitable_count
from mazeart.maze.grid.carving import BoundedGrid, Carved, carve
from mazeart.maze.grid.grids import GRIDS, Grid, GridRequest
from mazeart.maze.grid.maze import finished, grid_design
from mazeart.maze.grid.shapes import CLEARED, bridged, cells_in, cleared_cells, scale_within
from mazeart.maze.grid.wall_styles import WALL_STYLES
from mazeart.preset import schema
from mazeart.readers.clip_art import CLIP_ART
from mazeart.styling.scene import Scene
from mazeart.styling.sheet import Sheet, filling_count
from mazeart.subjects.edge import off_the_corners, page_within
from mazeart.subjects.ends import end_requests, long_enough, off_the_gaps
from mazeart.subjects.figures import Figure, figure_of
from mazeart.subjects.grid import floors, irregular
from mazeart.subjects.grid.scene import GridFit, checked_sheet, fitted
from mazeart.subjects.inset import inscribed, with_clearing
from mazeart.subjects.request import request_of
from mazeart.subjects.reveal import Hidden
from mazeart.subjects.roomy_ends import roomy
from mazeart.subjects.widths import never_shut
from truchet.geometry.box import Box
from truchet.geometry.outline import Curves, Rectangle
from truchet.geometry.paths import Paths

if TYPE_CHECKING:
    from mazeart.subjects.tones import Tones

_CELLS_PER_EM, _FEWEST_PER_EM, _MOST_PER_EM = 30, 9, 75
_THIN_STROKE, _WIDE_STROKE = 2, 3
"""In cells. A letter's stroke under the first has no room to fork, and is given the second."""
_FOR_A_FACE, _FOR_A_FACE_ON_FLOORS = 100, 64
"""Cells across. On floors, each must be large enough to hold the sign of a stair."""
_RIM = 1.5
"""The least of the maze that is left round a clearing, in cells."""
_BRIDGE_ROOM = 0.3
"""How far a bridge may stand out beyond the shape."""
_Laid = tuple[BoundedGrid, GridFit, Bounds | None]


def generated_scene(settings: schema.Settings) -> Scene:
    assert settings.maze is not None
    automatic = settings.maze.refit and not (settings.maze.columns or settings.maze.rows)
    return with_suitable_count(partial(_scene, settings), automatic=automatic)


def _scene(settings: schema.Settings, finer: float) -> Scene:
    """With so many times the automatic count."""
    assert settings.maze is not None
    sheet = checked_sheet(settings)
    figure = figure_of(settings.maze, "maze")
    room = floors.room_of_one(settings.maze, sheet.room)
    host = figure.outline if figure else _own_edge(settings.maze, room).outer
    hidden = Hidden.of(settings.reveal, host, settings.maze.floors)
    kind = GRIDS[settings.maze.grid]
    options = _enough_for(hidden, irregular.with_portrait_columns(settings, figure, room))
    is_smooth = not kind.fits_outline and _outline(options) == "smooth" and bool(figure or settings.inset)
    fills_page = sheet.to_the_edge and not (kind.fits_outline or WALL_STYLES[options.walls].one_line)
    is_smooth = is_smooth or fills_page
    irregular.check_combination(settings, is_smooth=is_smooth)
    is_flat = not options.weave and options.floors == 1
    if not is_flat:
        floors.check_storeys(settings, options)
        options = floors.for_one_floor(options, room, shaped=figure is not None)
    asked = options
    options = _with_counts(options, figure, room, finer)
    counts = _counts(options, figure, sheet)
    if kind.fits_outline:
        one_floor, fit, bounds, tones = irregular.laid_on_outline(settings, figure, sheet, counts)
    elif fills_page:
        one_floor, fit, bounds = _to_the_edge(settings, options, asked, sheet)
        tones = None
    else:
        one_floor, fit, bounds = (_smooth if is_smooth else _by_cells)(settings, options, figure, sheet)
        tones = None
    whole, fit = (one_floor, fit) if is_flat else floors.laid_out(settings, one_floor, fit)
    if hidden and bounds:
        hidden = hidden.over(bounds.outer, bounds.clearing)
        hidden.check(_cells_across(hidden, options), *_deciding_count(options))
    to_paint = hidden.on_floors(floors.shifts_of(whole.grid, options.floors)) if hidden else None
    ends = end_requests(options, fit.placement, _usual_ends(options, figure, hidden))
    ends = off_the_corners(roomy(ends, settings, fit.placement), sheet, fit.placement)
    ends = off_the_gaps(ends, settings, fit.placement)
    tones = tones or _tones(settings, options, fit.extent if options.floors == 1 else one_floor.grid.box)

    def draft(seed: int) -> Carved:
        if to_paint:
            return floors.all_open(options, whole, to_paint, seed)
        if is_flat:
            return Carved(whole, carve(whole.grid, options.algorithm, seed, braid=options.braid, newest=options.newest))
        return floors.carved_storeys(options, one_floor, whole, seed)

    def build(seed: int) -> Scene:
        request = request_of(settings, seed, ends, to_paint, counts)
        carved, maze = finished(draft(seed), request, fit.style.thickness(whole.grid.corridor, fit.line_width))

        def at_most(widest: float) -> Scene:
            own = fit._replace(line_width=min(fit.line_width, widest))
            design = grid_design(carved, maze, own.style, own.line_width)
            design = replace(design, figure=request.figure, counts=counts)
            scene = irregular.scene_of(settings, own, carved, design, tones)
            return floors.signed(scene, carved, one_floor.grid.box, options.floors) if options.floors > 1 else scene

        return never_shut(at_most, settings) if is_smooth and settings.style.line_width is None else at_most(np.inf)

    scene = long_enough(build, settings.seed, options.min_length, "maze")
    if hidden:
        scene = hidden.judged(scene, settings, _cells_across(hidden, options), _deciding_count(options)[1])
    return inscribed(scene, settings.inset, bounds)


def _with_counts(options: schema.Maze, figure: Figure | None, room: Box, finer: float) -> schema.Maze:
    """Of one floor, which has that room."""
    counts = partial(grid_counts, room=figure.outline.box if figure else room, shaped=figure is not None)
    columns, rows = counts(options)
    if finer != 1 and GRIDS[options.grid].round:
        rows = math.ceil(rows * finer)
    elif finer != 1:
        columns, rows = counts(msgspec.structs.replace(options, columns=math.ceil(columns * finer)))
    return msgspec.structs.replace(options, columns=columns, rows=rows)


def _cells_across(hidden: Hidden, options: schema.Maze) -> float:
    return hidden.host.box.width / GRIDS[options.grid].cell_side


def _deciding_count(options: schema.Maze) -> tuple[int, str]:
    if GRIDS[options.grid].round:
        return options.rows or 0, "maze.rows"
    return options.columns or 0, "maze.columns"


def _usual_ends(options: schema.Maze, figure: Figure | None, hidden: Hidden | None) -> tuple[str, str]:
    if hidden:
        return hidden.usual_ends or CORNER_TO_CORNER
    if GRIDS[options.grid].round and options.floors == 1 and not figure:
        return ("centre", "top") if options.start == "centre" else ("top", "centre")
    return CORNER_TO_CORNER


def _enough_for(hidden: Hidden | None, options: schema.Maze) -> schema.Maze:
    """With automatic columns that suit the figure, or the picture."""
    if not (hidden or options.image) or options.columns or options.rows:
        return options
    kind = GRIDS[options.grid]
    for_picture = _FOR_A_FACE if options.floors == 1 else _FOR_A_FACE_ON_FLOORS
    across = hidden.cells_across() if hidden else for_picture
    columns = across * kind.cell_side / (1 if kind.round else kind.pitch.real)
    return msgspec.structs.replace(options, columns=math.ceil(columns))


def _tones(settings: schema.Settings, options: schema.Maze, extent: Box) -> "Tones | None":
    if not options.image:
        return None
    from mazeart.subjects.tones import Tones

    return Tones(settings, "maze.image", options.image, extent, 1)


def _outline(options: schema.Maze) -> str:
    """In whole cells, a child would not know a drawing. One closed line has no room in cut cells."""
    is_drawing = options.shape in CLIP_ART and not WALL_STYLES[options.walls].one_line
    return options.outline or ("smooth" if is_drawing else "cells")


def _by_cells(settings: schema.Settings, options: schema.Maze, figure: Figure | None, sheet: Sheet) -> _Laid:
    whole, inside = _grid(options, _counts(options, figure, sheet), settings.seed), None
    if figure:
        scale = _scale(options, figure, whole.box)
        inside = cells_in(figure.outline, whole, scale, figure.setting)
    bounded = BoundedGrid.of(whole, inside)
    fit = fitted(settings, sheet, bounded.grid.box, whole.corridor, whole.tightest)
    if not (settings.inset or settings.reveal):
        return bounded, fit, None
    bounds = figure.within(whole.box, scale) if figure else _own_edge(options, whole.box)
    if not settings.inset:
        return bounded, fit, bounds
    bounds = with_clearing(bounds, settings.inset, sheet, fit.placement, _RIM + CLEARED)
    assert bounds.clearing is not None
    clearing = cleared_cells(bounds.clearing, whole)
    inside = bridged(whole, ~clearing if inside is None else inside & ~clearing)
    return BoundedGrid.of(whole, inside, clearing & ~inside), fit, bounds


def _smooth(settings: schema.Settings, options: schema.Maze, figure: Figure | None, sheet: Sheet) -> _Laid:
    from mazeart.maze.grid.smooth import smooth_grid

    (columns, rows), kind = _counts(options, figure, sheet), GRIDS[options.grid]
    whole = _grid(options, (columns + 4, rows + (2 if kind.round else 4)), settings.seed)
    size = complex(2 * rows, 2 * rows) if kind.round else complex(columns * kind.pitch.real, rows * kind.pitch.imag)
    room = Box(0, 0, size.real, size.imag).placed(1, whole.box.centre - size / 2)
    bounds = figure.within(room, _scale(options, figure, room)) if figure else _own_edge(options, room)
    fit = fitted(
        settings, sheet, bounds.outer.box.grown(_BRIDGE_ROOM * bool(options.mask or options.text)), whole.corridor
    )
    bounds = with_clearing(bounds, settings.inset, sheet, fit.placement, _RIM)
    return smooth_grid(whole, bounds, floors.wall_thickness(options)), fit, bounds


def _to_the_edge(settings: schema.Settings, options: schema.Maze, asked: schema.Maze, sheet: Sheet) -> _Laid:
    """The grid is cut on the page. A count that was not `asked` for follows the page's shape, to a part of a cell."""
    from mazeart.maze.grid.smooth import smooth_grid

    kind = GRIDS[options.grid]
    columns, rows = _counts(options, None, sheet)
    shape = sheet.room.height / sheet.room.width
    width, height = columns * kind.pitch.real, rows * kind.pitch.imag
    if kind.round:  # Its rings reach the nearer sides, and go on into the corners.
        width, height = 2 * rows * max(1, 1 / shape), 2 * rows * max(1, shape)
    elif asked.rows is None:
        height = width * shape + 1
    elif asked.columns is None:
        width = height / shape + 1
    room = Box(0, 0, width, height)
    wall = fitted(settings, sheet, room, 1).extent.left
    page = page_within(room, sheet, wall)
    if kind.round:
        counts = 1, math.ceil(math.hypot(page.width, page.height) / 2) + 2
    else:
        counts = round(page.width / kind.pitch.real) + 4, round(page.height / kind.pitch.imag) + 4
    whole = _grid(options, counts, settings.seed)
    page = page.placed(1, whole.box.centre - page.centre)
    fit = fitted(settings, sheet, page, whole.corridor)
    bounds = with_clearing(Bounds(Rectangle(page), "page.cover"), settings.inset, sheet, fit.placement, _RIM)
    return smooth_grid(whole, bounds, floors.wall_thickness(options)), fit, bounds


def _own_edge(options: schema.Maze, box: Box) -> Bounds:
    disc = Curves(Paths.circles(np.array([box.centre]), min(box.width, box.height) / 2))
    return Bounds(disc if GRIDS[options.grid].round else Rectangle(box), "inset")


def _scale(options: schema.Maze, figure: Figure, room: Box) -> float:
    if figure.lines and room.width < _FEWEST_PER_EM * figure.outline.box.width:
        unsuitable("has letters with too few cells to be read; raise maze.columns, or leave it out", figure.setting)
    scale = scale_within(figure.outline.box, room, round_room=GRIDS[options.grid].round)
    if figure.lines and count_is_automatic():
        _ask_for_wide_strokes(figure, scale)
    return scale


def _ask_for_wide_strokes(word: Figure, per_em: float) -> None:
    """In a light font, the usual count makes each stroke a single corridor, with no choice in it."""
    letters = word.outline.area
    stroke = 2 * letters.area / letters.length * per_em
    factor = min(_WIDE_STROKE / stroke, _MOST_PER_EM / per_em)
    if factor > _WIDE_STROKE / _THIN_STROKE:
        unsuitable("has strokes too thin to hold a maze; use a heavier font_weight", word.setting, factor)


def _counts(options: schema.Maze, figure: Figure | None, sheet: Sheet) -> tuple[int, int]:
    return grid_counts(options, figure.outline.box if figure else sheet.room, shaped=figure is not None)


def grid_counts(options: schema.Maze, room: Box, *, shaped: bool) -> tuple[int, int]:
    """Columns and rows. One left out is as many as fit the room, or as cover the shape."""
    kind, columns, rows = GRIDS[options.grid], options.columns, options.rows
    usual_width = (
        room.width * _CELLS_PER_EM
        if options.text
        else 60
        if shaped and not (options.shape or options.outline == "smooth")
        else kind.usual_columns
    )
    if kind.round:
        reach = float(np.hypot(1, room.height / room.width)) if shaped else 1.2
        columns, rows = 1, rows or max(1, round((columns or usual_width * reach) / 2))
    elif rows is None:
        columns = columns or filling_count(usual_width, kind.pitch.real)
        height = (columns * kind.pitch.real + kind.spare.real) * room.height / room.width
        rows = filling_count(height + shaped * 0.999 * kind.pitch.imag, kind.pitch.imag, kind.spare.imag)
    elif columns is None:
        width = (rows * kind.pitch.imag + kind.spare.imag) * room.width / room.height
        columns = filling_count(width + shaped * 0.999 * kind.pitch.real, kind.pitch.real, kind.spare.real)
    return columns, rows


def _grid(options: schema.Maze, counts: tuple[int, int], seed: int) -> Grid:
    kind, (columns, rows) = GRIDS[options.grid], counts
    if (count := kind.cells(columns, rows)) > limits().cells:
        raise InputError(
            f"{count:,} cells are more than the limit of {limits().cells:,}; lower columns or rows", "maze.columns"
        )
    if columns < kind.fewest_columns and rows > 2:
        raise InputError(
            f"so few columns of this grid do not join up; use at least {kind.fewest_columns}", "maze.columns"
        )
    return kind.build(GridRequest(columns, rows, seed))
