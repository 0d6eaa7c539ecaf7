"""Laying one floor of a grid in its outline and on its page. There are four ways:

- `_by_cells` keeps the whole cells that lie inside;
- `_smooth` cuts the cells on the outline;
- `_to_the_edge` does so on the page's trim. Cropping a larger maze would cut its corridors;
- `_on_outline` is for grids that are built to fit their outline and their picture.
"""

import math
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from mazeart.base.errors import InputError
from mazeart.base.limits import limits
from mazeart.maze.bounds import Bounds
from mazeart.maze.fineness import count_is_automatic, unsuitable
from mazeart.maze.grid.carving import BoundedGrid
from mazeart.maze.grid.grids import GRIDS, Grid, GridRequest
from mazeart.maze.grid.shapes import CLEARED, bridged, cells_in, cleared_cells, scale_within
from mazeart.maze.grid.wall_styles import WALL_STYLES
from mazeart.preset import schema
from mazeart.readers.clip_art import CLIP_ART
from mazeart.styling.scheme import gradient_of
from mazeart.styling.sheet import Sheet
from mazeart.subjects.figures import Figure
from mazeart.subjects.grid.counts import Counts, shading_of
from mazeart.subjects.grid.floors import wall_thickness
from mazeart.subjects.grid.scene import GridFit, fitted
from mazeart.subjects.inset import with_clearing
from truchet import Gradient
from truchet.geometry.box import Box
from truchet.geometry.outline import Curves, Rectangle
from truchet.geometry.paths import Paths

if TYPE_CHECKING:
    from mazeart.subjects.tones import Tones

_FEWEST_PER_EM, _MOST_PER_EM = 9, 75
_THIN_STROKE, _WIDE_STROKE = 2, 3
"""In cells. A letter's stroke under the first has no room to fork, and is given the second."""
_RIM, _FITTED_RIM = 1.5, 2.0
"""In cells: the least of the maze that is left round a clearing, on a lattice and on a grid that is built to fit."""
_BRIDGE, _BRIDGE_ROOM = 1.3, 0.3
"""In cells: the width of a bridge between the pieces of a shape, and how far one may stand out beyond the shape."""
_SPARE = 2
"""Cells on each side of an outline, on a grid that is to be cut."""


class Laid(NamedTuple):
    floor: BoundedGrid
    fit: GridFit
    bounds: Bounds | None
    tones: "Tones | None" = None
    """If they were needed to lay it."""


def laid(sheet: Sheet, options: schema.Maze, figure: Figure | None, counts: Counts) -> Laid:
    """`options` has only the counts that were asked for or are needed."""
    if GRIDS[options.grid].fits_outline:
        return _on_outline(sheet, options, figure, counts)
    if not is_smooth(sheet, options, figure):
        return _by_cells(sheet, options, figure, counts)
    return _to_the_edge(sheet, options, counts) if sheet.to_the_edge else _smooth(sheet, options, figure, counts)


def is_smooth(sheet: Sheet, options: schema.Maze, figure: Figure | None) -> bool:
    """Whether cells are cut. In whole ones a child would not know a drawing; in cut ones a closed line has no room."""
    if GRIDS[options.grid].fits_outline:
        return False
    one_line = WALL_STYLES[options.walls].one_line
    if sheet.to_the_edge and not one_line:
        return True
    usual = "smooth" if options.shape in CLIP_ART and not one_line else "cells"
    return (options.outline or usual) == "smooth" and bool(figure or sheet.settings.inset)


def own_edge(options: schema.Maze, box: Box) -> Bounds:
    """Of a grid that is in no shape."""
    if not GRIDS[options.grid].round:
        return Bounds(Rectangle(box), "inset")
    return Bounds(Curves(Paths.circles(np.array([box.centre]), box.shorter_side / 2)), "inset")


def tones_over(settings: schema.Settings, options: schema.Maze, extent: Box) -> "Tones | None":
    if not options.image:
        return None
    from mazeart.subjects.tones import Tones

    return Tones(settings, "maze.image", options.image, extent, 1)


def _by_cells(sheet: Sheet, options: schema.Maze, figure: Figure | None, counts: Counts) -> Laid:
    settings = sheet.settings
    whole = _lattice(options, counts, settings.seed)
    inside = None
    if figure:
        scale = _scale(options, figure, whole.box)
        inside = cells_in(figure.outline, whole, scale, figure.setting)
    floor = BoundedGrid.of(whole, inside)
    fit = fitted(sheet, floor.grid.box, whole.corridor, whole.tightest)
    if not (settings.inset or settings.reveal):
        return Laid(floor, fit, None)
    bounds = figure.within(whole.box, scale) if figure else own_edge(options, whole.box)
    bounds = with_clearing(bounds, sheet, fit.placement, _RIM + CLEARED)
    if bounds.clearing is None:
        return Laid(floor, fit, bounds)
    clearing = cleared_cells(bounds.clearing, whole)
    inside = bridged(whole, ~clearing if inside is None else inside & ~clearing)
    return Laid(BoundedGrid.of(whole, inside, clearing & ~inside), fit, bounds)


def _smooth(sheet: Sheet, options: schema.Maze, figure: Figure | None, counts: Counts) -> Laid:
    columns, rows = counts
    spare_rows = _SPARE if GRIDS[options.grid].round else 2 * _SPARE
    whole = _lattice(options, (columns + 2 * _SPARE, rows + spare_rows), sheet.settings.seed)
    room = Box(0, 0, *_size(options, counts))
    room = room.placed(1, whole.box.centre - room.centre)
    bounds = figure.within(room, _scale(options, figure, room)) if figure else own_edge(options, room)
    may_have_bridges = bool(options.mask or options.text)
    return _cut(sheet, options, whole, bounds, bounds.outer.box.grown(_BRIDGE_ROOM * may_have_bridges))


def _to_the_edge(sheet: Sheet, options: schema.Maze, counts: Counts) -> Laid:
    """A count that was not asked for follows the page's shape, to a part of a cell."""
    kind = GRIDS[options.grid]
    shape = sheet.room.height / sheet.room.width
    width, height = _size(options, counts)
    if kind.round:  # Its rings reach the nearer sides, and go on into the corners.
        width *= max(1, 1 / shape)
        height *= max(1, shape)
    elif options.rows is None:
        height = width * shape + 1
    elif options.columns is None:
        width = height / shape + 1
    room = Box(0, 0, width, height)
    page = sheet.page_within(room, wall=fitted(sheet, room, 1).extent.left)
    if kind.round:
        counts = 1, math.ceil(math.hypot(page.width, page.height) / 2) + _SPARE
    else:
        counts = round(page.width / kind.pitch.real) + 2 * _SPARE, round(page.height / kind.pitch.imag) + 2 * _SPARE
    whole = _lattice(options, counts, sheet.settings.seed)
    page = page.placed(1, whole.box.centre - page.centre)
    return _cut(sheet, options, whole, Bounds(Rectangle(page), "page.cover"), page)


def _size(options: schema.Maze, counts: Counts) -> tuple[float, float]:
    kind = GRIDS[options.grid]
    columns, rows = counts
    return (2 * rows, 2 * rows) if kind.round else (columns * kind.pitch.real, rows * kind.pitch.imag)


def _cut(sheet: Sheet, options: schema.Maze, whole: Grid, bounds: Bounds, extent: Box) -> Laid:
    from mazeart.maze.grid.smooth import smooth_grid

    fit = fitted(sheet, extent, whole.corridor)
    bounds = with_clearing(bounds, sheet, fit.placement, _RIM)
    return Laid(smooth_grid(whole, bounds, wall_thickness(options)), fit, bounds)


def _on_outline(sheet: Sheet, options: schema.Maze, figure: Figure | None, counts: Counts) -> Laid:
    from mazeart.maze.grid.voronoi import with_gates

    kind = GRIDS[options.grid]
    columns, rows = counts
    if columns * rows > (most := limits().irregular_cells):
        problem = f"{columns * rows:,} cells are more than this grid's limit of {most:,}; lower columns or rows"
        raise InputError(problem, "maze.columns")
    room = Box(0, 0, columns, rows)
    if sheet.to_the_edge:
        room = sheet.page_within(room)
    from mazeart.maze.bridges import in_one_piece

    if figure:
        bounds = in_one_piece(figure.within(room), _BRIDGE)
    else:
        bounds = Bounds(Rectangle(room), "maze.columns", shaped=False)
    fit = fitted(sheet, bounds.outer.box, 1)
    bounds = with_clearing(bounds, sheet, fit.placement, _FITTED_RIM)
    tones = tones_over(sheet.settings, options, fit.extent)
    darkness = tones.for_engraving[1] if tones and kind.flows else None
    seed, sizes = sheet.settings.seed, _cell_size(options.cell_size)
    request = GridRequest(columns, rows, seed, bounds, darkness, options.flow, shading_of(options), sizes)
    return Laid(with_gates(kind.build(request), bounds), fit, bounds, tones)


def _cell_size(asked: schema.Gradient | None) -> Gradient | None:
    if asked and max(asked.start, asked.end) > 1:
        raise InputError("runs from 0 for the smallest to 1 for the largest; lower from and to", "maze.cell_size")
    return gradient_of(asked) if asked else None


def _lattice(options: schema.Maze, counts: Counts, seed: int) -> Grid:
    kind = GRIDS[options.grid]
    columns, rows = counts
    if (count := kind.cells(columns, rows)) > limits().cells:
        problem = f"{count:,} cells are more than the limit of {limits().cells:,}; lower columns or rows"
        raise InputError(problem, "maze.columns")
    if columns < kind.fewest_columns and rows > 2:
        problem = f"so few columns of this grid do not join up; use at least {kind.fewest_columns}"
        raise InputError(problem, "maze.columns")
    return kind.build(GridRequest(columns, rows, seed))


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
