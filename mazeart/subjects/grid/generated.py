"""From a preset's [maze] to a carved grid."""

from pathlib import Path

import numpy as np

from mazeart.base.errors import InputError, blaming, log
from mazeart.base.limits import limits
from mazeart.drawing.lettering import BLACK_WEIGHT, open_font
from mazeart.maze.grid.carving import BoundedGrid, carve
from mazeart.maze.grid.grids import GRIDS, Grid
from mazeart.maze.grid.maze import GridMaze
from mazeart.maze.grid.shapes import cells_in
from mazeart.preset import schema
from mazeart.styling.scene import Scene
from mazeart.styling.sheet import filling_count
from mazeart.subjects.ends import CORNER_TO_CORNER, end_requests, long_enough
from mazeart.subjects.grid.scene import checked_sheet, fitted, grid_scene
from truchet.geometry.box import Box
from truchet.geometry.outline import Curves, Outline, Silhouette
from truchet.geometry.paths import Paths

_CELLS_PER_EM, _FEWEST_PER_EM = 30, 9


def generated_scene(settings: schema.Settings) -> Scene:
    assert settings.maze is not None
    options, sheet, shape = settings.maze, checked_sheet(settings), _shape(settings.maze)
    bounded = _bounded(options, shape, sheet.room)
    fit = fitted(settings, sheet, bounded.grid.box, bounded.grid.corridor)
    usual = CORNER_TO_CORNER
    if GRIDS[options.grid].round and not shape:
        usual = ("centre", "top") if options.start == "centre" else ("top", "centre")
    ends = end_requests(options, fit.placement, usual)

    def build(seed: int) -> Scene:
        passages = carve(bounded.grid, options.algorithm, seed, braid=options.braid, newest=options.newest)
        return grid_scene(settings, fit, GridMaze.between_places(bounded, passages, fit.style, fit.line_width, ends))

    return long_enough(build, settings.seed, options.min_length, "maze")


def _bounded(options: schema.Maze, shape: Outline | None, room: Box) -> BoundedGrid:
    grid = _grid(options, shape.box if shape else room, shaped=shape is not None)
    if not shape:
        return BoundedGrid.of(grid)
    if options.text and grid.box.width < _FEWEST_PER_EM * shape.box.width:
        log.warning("the letters have too few cells to be read; raise maze.columns, or leave it out")
    with blaming(setting="maze.text" if options.text else "maze.mask"):
        return BoundedGrid.of(grid, cells_in(shape, grid, round_grid=GRIDS[options.grid].round))


def _shape(options: schema.Maze) -> Outline | None:
    if options.mask and options.text:
        raise InputError("cannot be used together with mask; remove one of them", "maze.text")
    if options.mask:
        from mazeart.readers.images import silhouette

        with blaming(setting="maze.mask"):
            return Silhouette(silhouette(Path(options.mask)))
    if options.text is None:
        return None
    with blaming(setting="maze.font"):
        font = open_font(options.font or BLACK_WEIGHT)
    with blaming(setting="maze.text"):
        lines = [font.shape(line.strip(), 0.01) for line in options.text.splitlines()]
        outlines = Paths.concat(paths.placed(1, -width / 2 + 0.86j * row) for row, (paths, width) in enumerate(lines))
        if not len(outlines):
            raise InputError("has no letters; give a word, or remove it")
    return Curves(outlines)


def grid_counts(options: schema.Maze, room: Box, *, shaped: bool) -> tuple[int, int]:
    """Columns and rows. One left out is as many as fit the room, or as cover the shape."""
    kind, columns, rows = GRIDS[options.grid], options.columns, options.rows
    usual_width = room.width * _CELLS_PER_EM if options.text else 60 if shaped else 30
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


def _grid(options: schema.Maze, room: Box, *, shaped: bool) -> Grid:
    kind, (columns, rows) = GRIDS[options.grid], grid_counts(options, room, shaped=shaped)
    if (count := kind.cells(columns, rows)) > limits().cells:
        raise InputError(
            f"{count:,} cells are more than the limit of {limits().cells:,}; lower columns or rows", "maze.columns"
        )
    if columns < kind.fewest_columns and rows > 2:
        raise InputError(
            f"so few columns of this grid do not join up; use at least {kind.fewest_columns}", "maze.columns"
        )
    return kind.build(columns, rows)
