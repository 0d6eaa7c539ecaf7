"""A maze read from text, on its page."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from mazeart.drawing.model import Fill, Mark
from mazeart.errors import InputError, blaming
from mazeart.files import decode, read_bytes
from mazeart.maze.classic import Ground
from mazeart.maze.ends import NO_GATES, choose_ends, longest_way
from mazeart.maze.graph import Graph
from mazeart.maze.grids import square
from mazeart.maze.model import End, Maze
from mazeart.preset.schema import Settings
from mazeart.readers.text import TextMaze, parse_maze
from mazeart.readers.text_out import as_blocks
from mazeart.subjects.found_ends import FoundEnds, corner_cells
from mazeart.subjects.grid_maze import GridSubject
from truchet.arrays import Flags, Indices
from truchet.box import Box
from truchet.forest import components
from truchet.paths import Paths
from truchet.regions import outlines_by_label
from truchet.shaping import straightened

MOST_BYTES = 150_000_000


class TextMazeSubject(GridSubject):
    @classmethod
    def of_file(cls, settings: Settings) -> "TextMazeSubject":
        assert settings.maze is not None and settings.maze.file is not None
        with blaming(settings.maze.file):
            text = parse_maze(decode(read_bytes(Path(settings.maze.file), MOST_BYTES)))
        return cls(settings, text)

    def __init__(self, settings: Settings, text: TextMaze) -> None:
        super().__init__(settings)
        self._text, (rows, columns) = text, text.floor.shape
        self.ground = Ground.of(square(columns, rows), None if text.floor.all() else text.floor.ravel())
        sides = self.ground.grid.sides.segments
        middle, level = sides.at(0.5), sides.start.imag == sides.end.imag
        x, y, unwalled = middle.real.astype(int), middle.imag.astype(int), np.zeros(len(level), bool)
        unwalled[level], unwalled[~level] = text.across[y[level], x[level]], text.down[y[~level], x[~level]]
        self.passages, self._gaps = unwalled & self.ground.grid.inner, unwalled & self.ground.outer
        self.fit(Box(0, 0, columns, rows))
        graph = self.ground.graph(self.passages)
        self._maze = Maze(graph, End(0), (End(0),), 1)
        self._found = self._find_ends(graph)
        start, goals = self._found.start, self._found.goals
        self.is_maze = bool(start and goals)
        if not (start and goals):
            start, *rest = longest_way(graph)
            goals = tuple(rest)
        self._maze = self._maze.between(start, goals)

    @property
    def promises_validity(self) -> bool:
        return False

    def standing(self) -> Flags:
        return ~self.passages & ~self._gaps

    def _find_ends(self, graph: Graph) -> FoundEnds:
        text, gaps, middle = self._text, self._openings(), self.extent.centre
        if self.options.start or self.options.end:
            wishes = self.wish(self.options.start, "farthest"), self.wish(self.options.end, "farthest")
            first, last = choose_ends(graph, NO_GATES, self.extent, *wishes, self.locate, "maze")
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
        return FoundEnds.among(
            start, goals, "the letters in the file", gaps, end_at(middle), corner_cells(self._maze, self.extent)
        )

    def _openings(self) -> list[End]:
        """One for each run of missing outer wall, in reading order."""
        gates, which = self.ground.gates, np.flatnonzero(self._gaps[self.ground.outer])
        sides = self.ground.grid.sides.only(self._gaps)
        run = components(len(sides.vertices), sides.ends)[1][sides.ends[:, 0]]
        members = (which[run == number] for number in np.unique(run)[:100])
        ends = [gates.end(each[np.abs(gates.points[each] - gates.points[each].mean()).argmin()]) for each in members]
        return sorted(ends, key=lambda end: end.cell)

    def between(self, start: End | None, goals: Sequence[End]) -> Maze:
        maze, self.ends_from = self._found.settle(self._maze, start, goals, self.extent)
        return maze

    def locate(self, point: complex) -> int:
        rows, columns = self._text.floor.shape
        x, y = int(np.floor(point.real)), int(np.floor(point.imag))
        if not (0 <= x < columns and 0 <= y < rows):
            raise InputError(f"is outside the maze; its cells run from 0,0 to {columns - 1},{rows - 1}")
        if not self._text.floor[y, x]:
            raise InputError("is in a wall; choose an open cell")
        return int(self._text.floor.ravel()[: y * columns + x].sum())

    def as_text(self, maze: Maze | None = None, route: Indices | None = None) -> str:
        if self._text.kind == "posts":
            return super().as_text(maze, route)
        return as_blocks(self._text.floor, maze or self._maze, route)

    def floor(self, pen: bool) -> list[Mark]:
        """With the solid cells filled in."""
        if self._text.floor.all():
            return super().floor(pen)
        whole = square(*self._text.floor.shape[::-1])
        solid = np.append(np.where(self._text.floor.ravel(), -1, 0), -1)[whole.cells.reshape(-1)]
        blocks: Paths = straightened(outlines_by_label(whole.sides, solid)[0])
        return [*super().floor(pen), Fill(blocks, self.look.ink, outlined=False)]
