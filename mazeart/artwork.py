"""A finished piece and its solutions, as the library's users see them."""

from typing import TYPE_CHECKING, Any, BinaryIO, Literal

import numpy as np

from mazeart import render, views
from mazeart.attempt import Attempt
from mazeart.errors import blaming
from mazeart.files import StrPath, format_of, writing
from mazeart.maze.verification import Report
from mazeart.preset.loading import Overrides, Preset
from mazeart.solvers.trace import Outcome
from mazeart.sources import open_source
from mazeart.stage import Ends, Point, Stage
from truchet.arrays import as_pairs

if TYPE_CHECKING:
    from mazeart.plot import Plot

ARTWORK_FORMATS = (*render.FORMATS, "txt")
SOLUTION_FORMATS = (*render.FORMATS, "gif", "txt")
_NOTEBOOK_PIXELS = 900


def build(preset: Preset) -> "Artwork":
    """Make the tiling, maze or sudoku that a preset describes."""
    return Artwork(Stage.of(preset))


def read(
    source: StrPath | BinaryIO,
    overrides: Overrides | None = None,
    *,
    walls: Literal["dark", "light"] | None = None,
    threshold: int | None = None,
) -> "Artwork":
    """A preset, a picture of a maze or a text maze, from a name or an open binary file.

    In a picture, `walls` says which tone is wall, and `threshold` is the grey level at which light
    begins. Both are found automatically. Giving either reads the pixels even if there is a recipe.
    """
    return Artwork(open_source(source, overrides, walls, threshold))


class Artwork:
    """A finished piece. Make one with `build` or `read`."""

    def __init__(self, stage: Stage) -> None:
        self._stage, self.preset = stage, stage.preset

    def verify(self, start: Point | None = None, end: Ends = ()) -> Report:
        """Count what the graph holds, and say whether it is a valid maze, and a perfect one."""
        return self._stage.report(start, end)

    def solve(self, solver: str | None = None, start: Point | None = None, end: Ends = ()) -> "Solution":
        """Walk from `start` to any `end`. What is left out comes from the preset, or the maze itself."""
        return Solution(self._stage, self._stage.attempt(solver, start, end))

    def save(self, path: StrPath) -> None:
        """Write PNG, SVG or PDF, by the extension. A square maze can also be written as `.txt`."""
        if format_of(path, ARTWORK_FORMATS) == "txt":
            self._stage.write_text(path)
        else:
            self._stage.write(self._stage.drawing(), path)

    def save_findings(self, path: StrPath, start: Point | None = None, end: Ends = ()) -> None:
        """Write the piece with what `verify` found: sealed areas in warm colours, and cycles in blue."""
        self._stage.write(views.findings(self._stage, self._stage.maze(start, end)), path)

    def plot(self) -> "Plot":
        """The piece as pen strokes, ready to be saved for a plotter."""
        from mazeart.plot import make_plot

        with blaming(self.preset.origin):
            return make_plot(self._stage.drawing(pen=True), self.preset, self._stage.subject.sheet.inside)

    def _repr_png_(self) -> bytes:
        return render.encode(self._stage.drawing().within(_NOTEBOOK_PIXELS), "png")


class Solution:
    """One solver's attempt. Made by `Artwork.solve`."""

    def __init__(self, stage: Stage, attempt: Attempt) -> None:
        self._stage, self._attempt = stage, attempt
        self.solver: str = attempt.solver
        self.outcome: Outcome = attempt.trace.outcome
        self.solved: bool = attempt.solved
        self.steps: int = len(attempt.trace.steps)

    @property
    def length(self) -> int | None:
        """Cells on the route, both ends counted. In a drawn picture, pixels."""
        return self._attempt.length

    @property
    def path(self) -> list[list[float]]:
        """Points of the route, close enough that straight lines between them cross no wall."""
        if not self.solved:
            return []
        attempt, subject, frame = self._attempt, self._attempt.subject, self._stage.coordinates
        by_cell = self._stage.in_cells and attempt.maze.graph.square
        if by_cell or not len(attempt.line):
            points = attempt.maze.graph.positions[attempt.cells]
        else:
            points = attempt.line.flattened(min(subject.free_width(), subject.unit) / 100).points()[0]
        pairs = np.round(as_pairs(points * frame.scale + frame.shift), 4) + 0.0
        return list((pairs.astype(np.int64) if by_cell else pairs).tolist())

    def as_dict(self) -> dict[str, Any]:
        figures = {"solver": self.solver, "outcome": self.outcome, "steps": self.steps, "length": self.length}
        ends = self._attempt.subject.ends_from
        return figures | ({"ends": ends} if ends else {}) | {"path": self.path}

    def save(self, path: StrPath) -> None:
        """Write the route on the art as PNG, SVG, PDF or text, or the search as an animated GIF."""
        stage, kind = self._stage, format_of(path, SOLUTION_FORMATS)
        if kind == "gif":
            from mazeart.render.gif import write_gif

            stage.check_output(path)
            with writing(path) as file:
                write_gif(views.animation(stage, self._attempt), file)
        elif kind == "txt":
            stage.write_text(path, self._attempt)
        else:
            stage.write(stage.solved(self._attempt), path)

    def __str__(self) -> str:
        return str(self._attempt)

    def _repr_png_(self) -> bytes:
        return render.encode(self._stage.solved(self._attempt).within(_NOTEBOOK_PIXELS), "png")
