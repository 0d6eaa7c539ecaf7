"""A finished piece and its solutions, as the library's users see them."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

import numpy as np

from mazeart import render
from mazeart.base.errors import InputError
from mazeart.base.files import StrPath
from mazeart.maze.verification import Report
from mazeart.pipeline import exporters, geometry, views
from mazeart.pipeline.piece import Goals, Piece, Point
from mazeart.pipeline.sources import open_source
from mazeart.preset.loading import Overrides, Preset, load
from mazeart.preset.schema import ShapeSettings
from mazeart.solvers.trace import Outcome
from truchet import Paths, Tiling
from truchet.arrays import as_pairs
from truchet.geometry.bending import Map

if TYPE_CHECKING:
    from mazeart.pipeline.attempt import Attempt
    from mazeart.plot import Plot

_NOTEBOOK_PIXELS = 900
_BESIDE_A_TILING = ("maze", "frame", "start", "end", "difficulty", "image", *ShapeSettings.__struct_fields__)
"""The settings of [truchet] that do not choose tiles."""


def build(preset: Preset | StrPath, tiling: Tiling | None = None, *, warp: Map | None = None) -> "Artwork":
    """Make the tiling, maze or sudoku that a preset describes. A name or a path is loaded first.

    With a `tiling`, the preset gives only the page, the style and any maze mode, and there is no recipe.
    Nor is there with a `warp`: a function that moves points of the page, as complex numbers in millimetres.
    """
    preset = preset if isinstance(preset, Preset) else load(preset)
    if tiling is None:
        return Artwork(Piece.of(preset, warp=warp))
    if not isinstance(tiling, Tiling):
        raise InputError("must be a truchet.Tiling; make one with truchet.generate or truchet.from_layout", "tiling")
    kept = {key: getattr(preset.truchet, key) for key in _BESIDE_A_TILING} if preset.truchet else {}
    own = {"truchet": kept | {"border": "lobes" if tiling.border == "lobes" else "cut"}, "maze": None, "sudoku": None}
    return Artwork(Piece.of(preset.changed(own), tiling, warp))


def read(
    source: StrPath | BinaryIO,
    overrides: Overrides | None = None,
    *,
    walls: str | None = None,
    threshold: int | None = None,
) -> "Artwork":
    """A preset, a picture of a maze or a text maze, from a name or an open binary file.

    In a picture, `walls` is "dark" or "light", and `threshold` is the grey level at which light
    begins. Both are found automatically. Giving either reads the pixels even if there is a recipe.
    In a text, `walls` names the characters that are wall.
    """
    return Artwork(open_source(source, overrides, walls, threshold))


class Artwork:
    """A finished piece. Make one with `build` or `read`."""

    def __init__(self, piece: Piece) -> None:
        self._piece = piece
        self.preset = piece.preset

    def verify(self, start: Point | None = None, end: Goals = ()) -> Report:
        """Measure the graph and the ink, and say whether it is a valid maze, and a perfect one."""
        return self._piece.report(start, end)

    def solve(self, solver: str | None = None, start: Point | None = None, end: Goals = ()) -> "Solution":
        """Walk from `start` to any `end`. What is left out comes from the preset, or the maze itself."""
        return Solution(self._piece, self._piece.attempt(solver, start, end))

    def save(self, path: StrPath, *, separations: bool = False) -> list[Path]:
        """Write PNG, SVG or PDF, by the extension; a maze as `.html` to play; a square one as `.txt` or `.json`.

        Panels, and with `separations` a plate for each ink, are numbered files or the pages of a PDF. Gives the
        files written.
        """
        return exporters.save(self._piece, path, separations=separations)

    def animate(self, path: StrPath) -> None:
        """Write a film as MP4, GIF or WebP, as `[motion]` asks. A name that ends in `/` is a folder for its frames."""
        exporters.animate(self._piece, path)

    def save_findings(self, path: StrPath, start: Point | None = None, end: Goals = ()) -> None:
        """Write the piece with what `verify` found: sealed areas in warm colours, and cycles in blue."""
        self._piece.write(views.findings(self._piece, self._piece.maze(start, end)), path)

    def plot(self) -> "Plot":
        """The piece as pen strokes, ready to be saved for a plotter."""
        return self._piece.plot()

    @property
    def strands(self) -> Paths:
        """The middles of a tiling's curves, less any doors."""
        return geometry.lines_of(self._piece.scene, "strand")

    @property
    def walls(self) -> Paths:
        """The middles of all that cannot be crossed: a grid's walls, or a tiling's strands and frame."""
        return geometry.lines_of(self._piece.scene, "strand", "frame", "wall")

    @property
    def regions(self) -> Paths:
        """The outline of each region and of its holes. In a grid, a region is a connected piece of floor."""
        return geometry.regions_of(self._piece.scene)

    @property
    def graph(self) -> geometry.Graph:
        """The cells and passages that `verify` counts."""
        return geometry.graph_of(self._piece.scene, self._piece.maze())

    def _repr_png_(self) -> bytes:
        return render.encode(self._piece.drawing().within(_NOTEBOOK_PIXELS), "png")


class Solution:
    """One solver's attempt. Made by `Artwork.solve`."""

    def __init__(self, piece: Piece, attempt: "Attempt") -> None:
        self._piece = piece
        self._attempt = attempt
        self.solver: str = attempt.solver
        self.outcome: Outcome = attempt.trace.outcome
        self.solved: bool = attempt.solved
        self.steps: int = len(attempt.trace.steps)

    def __reduce__(self) -> tuple[Any, ...]:
        return _solved_again, (self._piece, self._attempt.preset)

    @property
    def length(self) -> int | None:
        """Cells on the route, both ends counted. In a drawn picture, pixels."""
        return self._attempt.length

    @property
    def path(self) -> list[list[float]]:
        """Points of the route, close enough that straight lines between them cross no wall."""
        if not self.solved:
            return []
        attempt, corridors = self._attempt, self._attempt.corridors
        frame = self._piece.coordinates
        by_cell = self._piece.in_cells and attempt.maze.graph.square
        if by_cell or not len(attempt.route.line):
            points = frame.points(attempt.maze.graph.positions[attempt.cells])
        else:
            tolerance = min(corridors.free_width(), corridors.unit) / 100
            points = frame(attempt.route.line).flattened(tolerance * frame.scale).points()[0]
        pairs = np.round(as_pairs(points), 4) + 0.0
        return list((pairs.astype(np.int64) if by_cell else pairs).tolist())

    @property
    def doubts(self) -> list[dict[str, Any]]:
        """Where a route through a picture may be wrong: the `point`, and the `reason`."""
        places = ((self._piece.coordinates.point(point), reason) for point, reason in self._attempt.doubts)
        return [{"point": [round(at.real), round(at.imag)], "reason": reason} for at, reason in places]

    def as_dict(self) -> dict[str, Any]:
        figures: dict[str, Any] = {
            "solver": self.solver,
            "outcome": self.outcome,
            "steps": self.steps,
            "length": self.length,
        }
        if ends := self._attempt.maze.ends_from:
            figures |= {"ends": ends, "doubts": self.doubts}
        return figures | {"path": self.path}

    def save(self, path: StrPath, *, separations: bool = False) -> list[Path]:
        """Write the route on the art as PNG, SVG, PDF or text, the search as a film, or the maze to play as HTML."""
        return exporters.save(self._piece, path, self._attempt, separations=separations)

    def __str__(self) -> str:
        return str(self._attempt)

    def _repr_png_(self) -> bytes:
        return render.encode(self._piece.solved(self._attempt).within(_NOTEBOOK_PIXELS), "png")


def _solved_again(piece: Piece, preset: Preset) -> Solution:
    return Solution(piece, piece.attempt_of(preset))
