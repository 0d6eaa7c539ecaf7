"""From a preset's [maze] to a carved grid."""

from pathlib import Path

import numpy as np

from mazeart.drawing.lettering import BLACK_WEIGHT, open_font
from mazeart.errors import InputError, blaming, log
from mazeart.limits import limits
from mazeart.maze.classic import Ground, carve
from mazeart.maze.ends import choose_ends
from mazeart.maze.grids import GRIDS, Grid, cell_count
from mazeart.maze.model import Maze
from mazeart.maze.shapes import Shape, cells_in
from mazeart.preset import schema
from mazeart.subjects.base import filling_count
from mazeart.subjects.grid_maze import GridSubject
from truchet.box import Box
from truchet.paths import Paths

_CELLS_PER_EM = 30


class GeneratedMaze(GridSubject):
    def __init__(self, settings: schema.Settings) -> None:
        super().__init__(settings)
        options, shape = self.options, _shape(self.options)
        grid = _grid(options, shape.box if shape else self.sheet.room, shaped=shape is not None)
        if shape and options.text and grid.box.width < 9 * shape.box.width:
            log.warning("the letters have too few cells to be read; raise maze.columns, or leave it out")
        with blaming(setting="maze.text" if options.text else "maze.mask"):
            self.ground = Ground.of(grid, cells_in(shape, grid) if shape else None)
        del grid
        self.fit(self.ground.grid.box)
        round_maze = options.grid == "polar" and not shape
        usual = ("top", "centre") if round_maze else ("top-left", "bottom-right")
        if options.start == "centre" and round_maze:
            usual = ("centre", "top")
        wishes = self.wish(options.start, usual[0]), self.wish(options.end, usual[1])
        for seed in self.seeds(options, "maze"):
            self.passages = carve(self.ground.grid, options.algorithm, seed, braid=options.braid, newest=options.newest)
            graph = self.ground.graph(self.passages)
            start, end = choose_ends(graph, self.ground.gates, self.extent, *wishes, self.locate, "maze")
            self._maze = Maze(graph, start, (end,), self.ground.grid.corridor)


def _shape(options: schema.Maze) -> Shape | None:
    if options.mask and options.text:
        raise InputError("cannot be used together with mask; remove one of them", "maze.text")
    if options.mask:
        from mazeart.readers.images import silhouette

        with blaming(setting="maze.mask"):
            return Shape.of_pixels(silhouette(Path(options.mask)))
    if options.text is None:
        return None
    with blaming(setting="maze.font"):
        font = open_font(options.font or BLACK_WEIGHT)
    with blaming(setting="maze.text"):
        lines = [font.shape(line.strip(), 0.01) for line in options.text.splitlines()]
        outlines = Paths.concat(paths.placed(1, -width / 2 + 0.86j * row) for row, (paths, width) in enumerate(lines))
        if not len(outlines):
            raise InputError("has no letters; give a word, or remove it")
    return Shape.of_outlines(outlines)


def grid_counts(options: schema.Maze, room: Box, *, shaped: bool) -> tuple[int, int]:
    """Columns and rows. One left out is as many as fit the room, or as cover the shape."""
    kind, columns, rows = GRIDS[options.grid], options.columns, options.rows
    usual_width = room.width * _CELLS_PER_EM if options.text else 60 if shaped else 30
    if options.grid == "polar":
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
    columns, rows = grid_counts(options, room, shaped=shaped)
    if (count := cell_count(options.grid, columns, rows)) > limits().cells:
        raise InputError(
            f"{count:,} cells are more than the limit of {limits().cells:,}; lower columns or rows", "maze.columns"
        )
    if options.grid == "triangle" and columns == 1 and rows > 2:
        raise InputError("one column of triangles does not join up; use at least 2", "maze.columns")
    return GRIDS[options.grid].build(columns, rows)
