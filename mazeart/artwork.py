"""The one pipeline: a preset is built into an artwork, which is verified, solved, saved or plotted."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

import msgspec
import numpy as np

from mazeart import render
from mazeart.colours import Colour
from mazeart.drawing import overlays
from mazeart.drawing.model import Drawing, Layer, Placement, Stroke
from mazeart.errors import InputError, blaming, log
from mazeart.files import StrPath, format_of, same_file, write_bytes
from mazeart.maze.model import End, Maze
from mazeart.maze.verification import Report, on_cycles, verify
from mazeart.preset import schema
from mazeart.preset.loading import Preset
from mazeart.preset.relevance import idle_settings, unseen_colours
from mazeart.solution import Solution
from mazeart.solvers import SOLVERS
from mazeart.subjects.base import MazeSubject, Subject
from truchet import TilingError

if TYPE_CHECKING:
    from mazeart.plot import Plot

Point = tuple[float, float]
Ends = Point | Sequence[Point]
_SEALED = ("#e4572e", "#f3a712", "#a23b72", "#d98e73", "#c1292e")
_CYCLE = "#0a7fd6"


def build(preset: Preset) -> "Artwork":
    """Make the tiling, maze or sudoku that a preset describes."""
    with reporting(preset.origin):
        subject = _subject(preset)
    for sentence in (*idle_settings(preset), *unseen_colours(preset)):
        log.warning("%s: %s", preset.origin, sentence)
    return Artwork(preset, subject)


def _subject(preset: Preset) -> Subject:
    # Each is imported on use, as a poster's time is mostly start-up.
    if preset.truchet:
        from mazeart.subjects.tiling import TilingSubject

        return TilingSubject(preset)
    if preset.maze and preset.maze.file:
        from mazeart.subjects.text_maze import TextMazeSubject

        return TextMazeSubject.of_file(preset)
    if preset.maze:
        from mazeart.subjects.generated_maze import GeneratedMaze

        return GeneratedMaze(preset)
    from mazeart.subjects.sudoku import SudokuSubject

    return SudokuSubject(preset)


@contextmanager
def reporting(origin: str) -> Iterator[None]:
    """Errors name the preset, and a tiling's errors name its section."""
    with blaming(origin):
        try:
            yield
        except TilingError as error:
            raise InputError(error.problem, f"truchet.{error.setting}") from None


class Artwork:
    """A finished piece. Make one with `build` or `read`."""

    def __init__(
        self, preset: Preset, subject: Subject, *, cell_coordinates: bool = False, remakeable: bool = True
    ) -> None:
        self.preset, self._subject, self._remakeable = preset, subject, remakeable
        self._in_cells = cell_coordinates
        self._coordinates = Placement(1, -0.5 - 0.5j) if cell_coordinates else subject.placement
        self._layers: dict[bool, list[Layer]] = {}

    @property
    def _corridors(self) -> MazeSubject:
        if not isinstance(self._subject, MazeSubject):
            raise InputError("is a sudoku, not a maze; use `mazeart sudoku solve`", source=self.preset.origin)
        return self._subject

    def verify(self, start: Point | None = None, end: Ends = ()) -> Report:
        """Count what the graph holds, and say whether it is a valid maze, and a perfect one."""
        with reporting(self.preset.origin):
            maze = self._to_verify(start, end)
            report = self._report if maze is self._corridors.maze else verify(maze.graph, maze.start, maze.goals)
            return replace(report, tiling=self._corridors.facts())

    def _to_verify(self, start: Point | None, end: Ends) -> Maze:
        given = start is not None or len(end)
        return self._between(self._asking(None, start, end)) if given else self._corridors.maze

    @cached_property
    def _report(self) -> Report:
        maze = self._corridors.maze
        return verify(maze.graph, maze.start, maze.goals)

    def solve(self, solver: str | None = None, start: Point | None = None, end: Ends = ()) -> Solution:
        """Walk from `start` to any `end`. What is left out comes from the preset, or the maze itself."""
        with reporting(self.preset.origin):
            preset = self._asking(solver, start, end)
            return Solution(self, preset, self._corridors, self._between(preset))

    def _solver_names(self, start: Point | None, end: Ends) -> list[str]:
        """Those that work here."""
        return [name for name in SOLVERS if name != "routing" or self._to_verify(start, end).graph.square]

    def _asking(self, solver: str | None, start: Point | None, end: Ends) -> Preset:
        """The preset that would draw this solution, and so is its recipe."""
        asked = msgspec.to_builtins(self.preset.solution or schema.Solution())
        if solver is not None:
            asked["solver"] = solver
        if start is not None:
            asked["start"] = self._on_page(start)
        if len(end):
            asked["end"] = [self._on_page(point) for point in np.reshape(end, (-1, 2)).tolist()]
        return self.preset.changed({"solution": asked})

    def _on_page(self, point: Sequence[float]) -> list[float]:
        if not self._in_cells:
            return [float(point[0]), float(point[1])]
        placed = self._subject.placement.point(self._coordinates.back(complex(*point)))
        return [round(placed.real, 6), round(placed.imag, 6)]

    def _between(self, preset: Preset) -> Maze:
        assert preset.solution is not None
        subject, solution = self._corridors, preset.solution

        def end_at(name: str, point: Point) -> End:
            own = subject.placement.back(complex(*point))
            shown = self._coordinates.point(own)
            with blaming(setting=f"{name} {round(shown.real, 3) + 0.0:g},{round(shown.imag, 3) + 0.0:g}"):
                return subject.end_at(own)

        start = end_at("start", solution.start) if solution.start else None
        return subject.between(start, [end_at("end", point) for point in solution.end])

    @cached_property
    def _own_solution(self) -> Solution | None:
        """The one that the preset itself asks to have drawn."""
        return self.solve() if self.preset.solution and isinstance(self._subject, MazeSubject) else None

    def _drawing(self, *, pen: bool = False) -> Drawing:
        if self._own_solution:
            return self._own_solution._drawing(pen=pen)
        subject = self._subject
        with reporting(self.preset.origin):
            # The point of plotting a single line is that the pen never lifts.
            one_stroke = pen and self.preset.truchet is not None and self.preset.truchet.maze == "single-line"
            marked = isinstance(subject, MazeSubject) and subject.is_maze and not one_stroke
            return self._compose(
                self.preset, [], self._markers(self._corridors.maze, pen=pen) if marked else [], pen=pen
            )

    def _puzzle_and_answer(self) -> dict[str, Drawing]:
        """The piece as a "view" with no solution and, if it is a puzzle, with one as its "answer"."""
        subject, preset = self._subject, self.preset
        if not isinstance(subject, MazeSubject):
            changes = {"view": None, "answer": msgspec.to_builtins(preset.solution or schema.Solution())}
            return {role: build(preset.changed({"solution": asked}))._drawing() for role, asked in changes.items()}
        view = {"view": self._compose(preset, [], self._markers(subject.maze) if subject.is_maze else [])}
        return view | (
            {"answer": (self._own_solution or self.solve())._drawing()} if subject.is_maze or preset.solution else {}
        )

    def _markers(self, maze: Maze, *, pen: bool = False) -> list[Layer]:
        style, usual = self.preset.style, schema.Style()
        names = style.start_colour, style.finish_colour
        if pen and names == (usual.start_colour, usual.finish_colour):
            names = style.ink, style.ink  # Two small marks are not worth two changes of pen.
        start, finish = map(Colour.parse, names)
        return [overlays.markers(maze, start, finish, self._corridors.marker_radius())] if style.markers else []

    def _compose(self, preset: Preset, under: list[Layer], over: list[Layer], *, pen: bool = False) -> Drawing:
        """The subject's layers, with overlays under its walls and over them, on the page."""
        subject = self._subject
        with reporting(preset.origin):
            if isinstance(subject, MazeSubject) and subject.promises_validity and not self._report.valid:
                raise InputError(f"came out wrong, so nothing was written; try another seed. {self._report.verdict()}")
            if pen not in self._layers:
                self._layers[pen] = subject.layers(pen=pen)
            floor, *walls = self._layers[pen]
            layers = [subject.placement.layer(layer) for layer in (floor, *under, *walls, *over)]
            layers.append(subject.sheet.caption(subject.placement.box(subject.extent)))
            recipe = preset.recipe_text() if self._remakeable else ""
        return Drawing(subject.sheet.paper, subject.look.background, tuple(layers), recipe, preset.caption.title)

    def _check_output(self, path: StrPath) -> None:
        for source in (*self.preset.files().values(), *self._subject.sources):
            if same_file(source, path):
                raise InputError("is also an input, which would be lost; choose another name", source=path)

    def _write(self, drawing: Drawing, path: StrPath) -> None:
        self._check_output(path)
        with blaming(self.preset.origin):
            render.save(drawing, path)

    def save(self, path: StrPath) -> None:
        """Write PNG, SVG or PDF, by the extension. A square maze can also be written as `.txt`."""
        if format_of(path, (*render.FORMATS, "txt")) != "txt":
            return self._write(self._drawing(), path)
        self._check_output(path)
        with blaming(path):
            return write_bytes(path, self._subject.as_text().encode())

    def save_findings(self, path: StrPath, start: Point | None = None, end: Ends = ()) -> None:
        """Write the piece with what `verify` found: sealed areas in warm colours, and cycles in blue."""
        subject, maze = self._corridors, self._to_verify(start, end)
        piece = maze.graph.pieces[1]
        colours = [Colour.parse(name).faded(0.7) for name in _SEALED]
        sealed = subject.shaded(maze, np.where(piece == piece[maze.start], -1, piece % len(colours)), colours)
        rings = overlays.passages(maze.graph, np.flatnonzero(on_cycles(maze.graph)))
        cycles = Layer.of("cycles", Stroke(rings, Colour.parse(_CYCLE), 0.4 * subject.free_width()))
        self._write(self._compose(self.preset, [Layer.of("sealed", *sealed)], [cycles, *self._markers(maze)]), path)

    def plot(self) -> "Plot":
        """The piece as pen strokes, ready to be saved for a plotter."""
        from mazeart.plot import make_plot

        with reporting(self.preset.origin):
            return make_plot(self._drawing(pen=True), self.preset, self._subject.sheet.inside)

    def _repr_png_(self) -> bytes:
        return render.encode(self._drawing().within(900), "png")
