"""A maze read from text, on its page."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from mazeart.base.errors import InputError, blaming, log
from mazeart.base.files import read_bytes
from mazeart.maze.ends import NO_GATES, EndRequest, choose_ends, longest_way
from mazeart.maze.graph import Graph
from mazeart.maze.grid.carving import BoundedGrid
from mazeart.maze.grid.grids import square
from mazeart.maze.grid.maze import GridMaze
from mazeart.maze.grid.text import LAYOUTS, Written
from mazeart.maze.model import End, Maze
from mazeart.preset.schema import Settings
from mazeart.readers.text import TextMaze, parse_maze
from mazeart.styling.scene import Scene
from mazeart.subjects.ends import end_requests
from mazeart.subjects.grid.scene import GridFit, checked_sheet, fitted, grid_scene
from mazeart.subjects.imported.found_ends import FoundEnds, corner_cells
from truchet.arrays import Flags, Indices
from truchet.geometry.box import Box
from truchet.geometry.forest import components
from truchet.geometry.paths import Paths
from truchet.geometry.regions import outlines_by_label
from truchet.geometry.shaping import straightened

MOST_BYTES = 150_000_000


def file_scene(settings: Settings) -> Scene:
    assert settings.maze is not None and settings.maze.file is not None
    with blaming(settings.maze.file):
        text = parse_maze(read_bytes(Path(settings.maze.file), MOST_BYTES), settings.maze.file_walls)
    return text_scene(settings, text)


def text_scene(settings: Settings, text: TextMaze) -> Scene:
    assert settings.maze is not None
    fit = fitted(settings, checked_sheet(settings), Box(0, 0, *text.floor.shape[::-1]), 1)
    asked = settings.maze.start or settings.maze.end
    corridors = _WrittenMaze(
        text, fit, end_requests(settings.maze, fit.placement, ("farthest",) * 2) if asked else None
    )
    return replace(grid_scene(settings, fit, corridors), solid=partial(_solid_cells, text.floor))


def _solid_cells(floor: Flags) -> Paths:
    if floor.all():
        return Paths.empty()
    whole = square(*floor.shape[::-1])
    solid = np.append(np.where(floor.ravel(), -1, 0), -1)[whole.cells.reshape(-1)]
    return straightened(outlines_by_label(whole.sides, solid)[0])


class _WrittenMaze(GridMaze):
    is_ours = False

    def __init__(self, text: TextMaze, fit: GridFit, asked: tuple[EndRequest, EndRequest] | None) -> None:
        self._text, self._extent, (rows, columns) = text, fit.extent, text.floor.shape
        bounded = BoundedGrid.of(square(columns, rows), None if text.floor.all() else text.floor.ravel())
        sides = bounded.grid.sides.segments
        middle, level = sides.at(0.5), sides.start.imag == sides.end.imag
        x, y, unwalled = middle.real.astype(int), middle.imag.astype(int), np.zeros(len(level), bool)
        unwalled[level], unwalled[~level] = text.across[y[level], x[level]], text.down[y[~level], x[~level]]
        super().__init__(bounded, unwalled & bounded.grid.inner, fit.style, fit.line_width)
        self._gaps = unwalled & bounded.outer
        self._found = self._find_ends(self._maze.graph, asked)
        start, goals = self._found.start, self._found.goals
        self.is_maze = bool(start and goals)
        if not (start and goals):
            start, *rest = longest_way(self._maze.graph)
            goals = tuple(rest)
        self._maze = self._maze.between(start, goals)

    def standing(self) -> Flags:
        return ~self.passages & ~self._gaps

    def _find_ends(self, graph: Graph, asked: tuple[EndRequest, EndRequest] | None) -> FoundEnds:
        text, gaps, middle = self._text, self._openings(), self._extent.centre
        if asked:
            first, last = choose_ends(graph, NO_GATES, self._extent, *asked, self.locate, "maze")
            return FoundEnds(first, (last,), "the preset's start and end", [])

        def end_at(point: complex) -> End:
            cell = int(np.abs(graph.positions - point).argmin())
            return next((gap for gap in gaps if gap.cell == cell), End(cell))

        rows, columns = text.floor.shape
        if text.kind == "posts" and rows == columns and not (gaps or text.starts or text.goals):
            central = tuple(End(cell) for cell in np.flatnonzero(np.abs(graph.positions - middle) < 0.8).tolist())
            how = "the micromouse convention, from the bottom left to the centre"
            return FoundEnds(end_at(1j * rows), central or (end_at(middle),), how, [])
        start, goals = end_at(text.starts[0]) if text.starts else None, [end_at(goal) for goal in text.goals]
        corners = corner_cells(self._maze, self._extent)
        return FoundEnds.among(start, goals, "the letters in the file", gaps, end_at(middle), corners)

    def _openings(self) -> list[End]:
        """One for each run of missing outer wall, in reading order."""
        gates, which = self.bounded.gates, np.flatnonzero(self._gaps[self.bounded.outer])
        sides = self.bounded.grid.sides.only(self._gaps)
        run = components(len(sides.vertices), sides.ends)[1][sides.ends[:, 0]]
        members = (which[run == number] for number in np.unique(run)[:100])
        ends = [gates.end(each[np.abs(gates.points[each] - gates.points[each].mean()).argmin()]) for each in members]
        return sorted(ends, key=lambda end: end.cell)

    def between(self, start: End | None, goals: Sequence[End]) -> Maze:
        maze = self._found.settle(self._maze, start, goals, self._extent)
        log.info("%sEnds: %s.", f"Read {self._text.legend}. " * bool(self._text.legend), maze.ends_from)
        return maze

    def locate(self, point: complex) -> int:
        rows, columns = self._text.floor.shape
        x, y = int(np.floor(point.real)), int(np.floor(point.imag))
        if not (0 <= x < columns and 0 <= y < rows):
            raise InputError(f"is outside the maze; its cells run from 0,0 to {columns - 1},{rows - 1}")
        if not self._text.floor[y, x]:
            raise InputError("is in a wall; choose an open cell")
        return int(self._text.floor.ravel()[: y * columns + x].sum())

    def as_text(self, maze: Maze, route: Indices | None, layout: str | None) -> str:
        if self._text.kind in ("posts", "lines"):
            return super().as_text(maze, route, layout)
        return LAYOUTS[layout or "blocks"](Written.of(self.wall_network(), maze, route, self._text.floor))
