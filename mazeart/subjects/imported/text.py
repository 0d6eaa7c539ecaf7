"""A maze read from text, on its page."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from mazeart.base.errors import InputError, blaming, log
from mazeart.base.files import read_bytes
from mazeart.maze.design import Design
from mazeart.maze.ends import NO_GATES, EndRequest, Site, choose_ends, longest_way
from mazeart.maze.grid.carving import BoundedGrid, Carved
from mazeart.maze.grid.grids import Grid, square
from mazeart.maze.grid.maze import grid_design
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
from truchet.geometry.regions import outline_of
from truchet.geometry.shaping import straightened

MOST_BYTES = 150_000_000
_MOST_OPENINGS = 100
"""More could not be told apart as ends."""
_CENTRAL = 0.8
"""In cells from the middle: the four that meet there, or the one that holds it."""


def file_scene(settings: Settings) -> Scene:
    assert settings.maze is not None and settings.maze.file is not None
    with blaming(settings.maze.file):
        text = parse_maze(read_bytes(Path(settings.maze.file), MOST_BYTES), settings.maze.file_walls)
    return text_scene(settings, text)


def text_scene(settings: Settings, text: TextMaze) -> Scene:
    assert settings.maze is not None
    fit = fitted(checked_sheet(settings), Box(0, 0, *text.floor.shape[::-1]), 1)
    asked = None
    if settings.maze.start or settings.maze.end:
        asked = end_requests(settings.maze, fit.placement, ("farthest", "farthest"))
    corridors = _design(text, fit, asked)
    return replace(grid_scene(fit, corridors), solid=partial(_solid_cells, text.floor))


def _solid_cells(floor: Flags) -> Paths:
    if floor.all():
        return Paths.empty()
    whole = square(*floor.shape[::-1])
    is_solid = np.append(~floor.ravel(), False)
    return straightened(outline_of(whole.sides, is_solid[whole.cells.reshape(-1)]))


def _design(text: TextMaze, fit: GridFit, asked: tuple[EndRequest, EndRequest] | None) -> Design:
    rows, columns = text.floor.shape
    bounded = BoundedGrid.of(square(columns, rows), None if text.floor.all() else text.floor.ravel())
    unwalled = _unwalled(text, bounded.grid)
    carved = Carved(bounded, unwalled & bounded.grid.inner)
    gaps = unwalled & bounded.outer
    endless = Maze(carved.graph, End(0), (End(0),), bounded.grid.corridor)
    if asked:
        first, last = choose_ends(Site(carved.graph, NO_GATES, fit.extent, partial(_cell_at, text)), asked, "maze")
        found = FoundEnds(first, (last,), "the preset's start and end", [])
    else:
        found = _found_ends(text, endless, _openings(bounded, gaps), fit.extent)
    has_ends = bool(found.start and found.goals)
    if has_ends:
        maze = endless.between(found.start, found.goals)
    else:
        first, last = longest_way(carved.graph)
        maze = endless.between(first, [last])
    standing = ~carved.passages & ~gaps
    design = grid_design(carved, maze, fit.style, fit.line_width, standing)

    def settle_ends(start: End | None, goals: Sequence[End]) -> Maze:
        settled = found.settle(maze, start, goals, fit.extent)
        legend = f"Read {text.legend}. " if text.legend else ""
        log.info("%sEnds: %s.", legend, settled.ends_from)
        return settled

    def write_blocks(maze: Maze, route: Indices | None, layout: str | None) -> str:
        return LAYOUTS[layout or "blocks"](Written.of(bounded.grid.sides.only(standing), maze, route, text.floor))

    return replace(
        design,
        locate=lambda point: End(_cell_at(text, point)),
        settle_ends=settle_ends,
        write_text=design.write_text if text.kind in ("posts", "lines") else write_blocks,
        is_maze=has_ends,
        is_ours=False,
    )


def _unwalled(text: TextMaze, grid: Grid) -> Flags:
    sides = grid.sides.segments
    middle = sides.at(0.5)
    x, y = middle.real.astype(int), middle.imag.astype(int)
    level = sides.start.imag == sides.end.imag
    unwalled = np.zeros(len(level), bool)
    unwalled[level] = text.across[y[level], x[level]]
    unwalled[~level] = text.down[y[~level], x[~level]]
    return unwalled


def _found_ends(text: TextMaze, maze: Maze, openings: list[End], extent: Box) -> FoundEnds:
    places = maze.graph.positions

    def end_at(point: complex) -> End:
        cell = int(np.abs(places - point).argmin())
        return next((gap for gap in openings if gap.cell == cell), End(cell))

    rows, columns = text.floor.shape
    if text.kind == "posts" and rows == columns and not (openings or text.starts or text.goals):
        central = tuple(End(cell) for cell in np.flatnonzero(np.abs(places - extent.centre) < _CENTRAL).tolist())
        how = "the micromouse convention, from the bottom left to the centre"
        return FoundEnds(end_at(1j * rows), central or (end_at(extent.centre),), how, [])
    start = end_at(text.starts[0]) if text.starts else None
    goals = [end_at(goal) for goal in text.goals]
    corners = corner_cells(maze, extent)
    return FoundEnds.among(start, goals, "the letters in the file", openings, end_at(extent.centre), corners)


def _openings(bounded: BoundedGrid, gaps: Flags) -> list[End]:
    """One for each run of missing outer wall, in reading order."""
    gates = bounded.gates
    open_gates = np.flatnonzero(gaps[bounded.outer])
    sides = bounded.grid.sides.only(gaps)
    run = components(len(sides.vertices), sides.ends)[1][sides.ends[:, 0]]
    members = (open_gates[run == number] for number in np.unique(run)[:_MOST_OPENINGS])
    ends = [gates.end(each[np.abs(gates.points[each] - gates.points[each].mean()).argmin()]) for each in members]
    return sorted(ends, key=lambda end: end.cell)


def _cell_at(text: TextMaze, point: complex) -> int:
    rows, columns = text.floor.shape
    x, y = int(np.floor(point.real)), int(np.floor(point.imag))
    if not (0 <= x < columns and 0 <= y < rows):
        raise InputError(f"is outside the maze; its cells run from 0,0 to {columns - 1},{rows - 1}")
    if not text.floor[y, x]:
        raise InputError("is in a wall; choose an open cell")
    return int(text.floor.ravel()[: y * columns + x].sum())
