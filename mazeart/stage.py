"""The one pipeline: a subject on its page, to be verified, solved and drawn.

The front ends work with a `Stage`. `Artwork` and `Solution` show users the part of it that is promised.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property

import msgspec
import numpy as np

from mazeart import render
from mazeart.attempt import Attempt
from mazeart.colours import Colour
from mazeart.drawing import overlays
from mazeart.drawing.model import Drawing, Layer, Placement
from mazeart.errors import InputError, blaming, log
from mazeart.files import StrPath, same_file, write_bytes
from mazeart.maze.model import End, Maze
from mazeart.maze.verification import Report, verify
from mazeart.preset import schema
from mazeart.preset.loading import Preset
from mazeart.preset.relevance import idle_settings, likely_slips, unseen_colours
from mazeart.solvers import SOLVERS
from mazeart.subjects import subject_of
from mazeart.subjects.base import MazeSubject, Subject
from truchet import TilingError
from truchet.box import Box

Point = tuple[float, float]
Ends = Point | Sequence[Point]


@contextmanager
def reporting(origin: str) -> Iterator[None]:
    """Errors name the preset, and a tiling's errors name its section."""
    with blaming(origin):
        try:
            yield
        except TilingError as error:
            raise InputError(error.problem, f"truchet.{error.setting}") from None


class Stage:
    """Users' points are millimetres on the page or, with `in_cells`, cells of a text or pixels of a picture."""

    def __init__(self, preset: Preset, subject: Subject, *, in_cells: bool = False, remakeable: bool = True) -> None:
        self.preset, self.subject, self.in_cells, self._remakeable = preset, subject, in_cells, remakeable
        self.coordinates = Placement(1, -0.5 - 0.5j) if in_cells else subject.placement
        self._layers: dict[bool, list[Layer]] = {}

    @classmethod
    def of(cls, preset: Preset) -> "Stage":
        with reporting(preset.origin):
            subject = subject_of(preset)
        for sentence in (*idle_settings(preset), *unseen_colours(preset), *likely_slips(preset)):
            log.warning("%s: %s", preset.origin, sentence)
        return cls(preset, subject)

    @property
    def corridors(self) -> MazeSubject:
        if not isinstance(self.subject, MazeSubject):
            raise InputError("is a sudoku, not a maze; use `mazeart sudoku solve`", source=self.preset.origin)
        return self.subject

    @property
    def is_maze(self) -> bool:
        return isinstance(self.subject, MazeSubject) and self.subject.is_maze

    @property
    def art(self) -> Box:
        """Where the subject lies on the page."""
        return self.subject.placement.box(self.subject.extent)

    def maze(self, start: Point | None = None, end: Ends = ()) -> Maze:
        """With its own ends, unless others are given."""
        with reporting(self.preset.origin):
            given = start is not None or len(end)
            return self._between(self._asking(None, start, end)) if given else self.corridors.maze

    def report(self, start: Point | None = None, end: Ends = ()) -> Report:
        maze = self.maze(start, end)
        with reporting(self.preset.origin):
            report = self._own_report if maze is self.maze() else verify(maze.graph, maze.start, maze.goals)
            return replace(report, tiling=self.corridors.facts())

    @cached_property
    def _own_report(self) -> Report:
        maze = self.maze()
        return verify(maze.graph, maze.start, maze.goals)

    def solvers(self, start: Point | None = None, end: Ends = ()) -> list[str]:
        """Those that work here."""
        return [name for name in SOLVERS if name != "routing" or self.maze(start, end).graph.square]

    def attempt(self, solver: str | None = None, start: Point | None = None, end: Ends = ()) -> Attempt:
        with reporting(self.preset.origin):
            preset = self._asking(solver, start, end)
            return Attempt(preset, self.corridors, self._between(preset))

    @cached_property
    def own_attempt(self) -> Attempt | None:
        """The one that the preset itself asks to have drawn."""
        return self.attempt() if self.preset.solution and isinstance(self.subject, MazeSubject) else None

    def _asking(self, solver: str | None, start: Point | None, end: Ends) -> Preset:
        asked = msgspec.to_builtins(self.preset.solution or schema.Solution())
        if solver is not None:
            asked["solver"] = solver
        if start is not None:
            asked["start"] = self._on_page(start)
        if len(end):
            asked["end"] = [self._on_page(point) for point in np.reshape(end, (-1, 2)).tolist()]
        return self.preset.changed({"solution": asked})

    def _on_page(self, point: Sequence[float]) -> list[float]:
        if not self.in_cells:
            return [float(point[0]), float(point[1])]
        placed = self.subject.placement.point(self.coordinates.back(complex(*point)))
        return [round(placed.real, 6), round(placed.imag, 6)]

    def _between(self, preset: Preset) -> Maze:
        assert preset.solution is not None
        subject, solution = self.corridors, preset.solution

        def end_at(name: str, point: Point) -> End:
            own = subject.placement.back(complex(*point))
            shown = self.coordinates.point(own)
            with blaming(setting=f"{name} {round(shown.real, 3) + 0.0:g},{round(shown.imag, 3) + 0.0:g}"):
                return subject.end_at(own)

        start = end_at("start", solution.start) if solution.start else None
        return subject.between(start, [end_at("end", point) for point in solution.end])

    def drawing(self, *, pen: bool = False) -> Drawing:
        """As the preset asks."""
        return self.solved(self.own_attempt, pen=pen) if self.own_attempt else self.unsolved(pen=pen)

    def unsolved(self, *, pen: bool = False) -> Drawing:
        # The point of plotting a single line is that the pen never lifts.
        one_stroke = pen and self.preset.truchet is not None and self.preset.truchet.maze == "single-line"
        return self.compose(over=self.markers(self.maze(), pen=pen) if self.is_maze and not one_stroke else [], pen=pen)

    def solved(self, attempt: Attempt, *, pen: bool = False, also_show: Sequence[str] = ()) -> Drawing:
        with reporting(self.preset.origin):
            under, over = attempt.under_walls(pen=pen), attempt.over_walls(also_show)
        return self.compose(under, over + self.markers(attempt.maze, pen=pen), recipe=attempt.preset, pen=pen)

    def markers(self, maze: Maze, *, pen: bool = False) -> list[Layer]:
        style, usual = self.preset.style, schema.Style()
        names = style.start_colour, style.finish_colour
        if pen and names == (usual.start_colour, usual.finish_colour):
            names = style.ink, style.ink  # Two small marks are not worth two changes of pen.
        start, finish = map(Colour.parse, names)
        return [overlays.markers(maze, start, finish, self.corridors.marker_radius())] if style.markers else []

    def compose(
        self,
        under: Sequence[Layer] = (),
        over: Sequence[Layer] = (),
        *,
        recipe: Preset | None = None,
        pen: bool = False,
    ) -> Drawing:
        """The subject's layers, with overlays under its walls and over them, on the page."""
        subject, preset = self.subject, recipe or self.preset
        with reporting(preset.origin):
            if isinstance(subject, MazeSubject) and subject.promises_validity and not self._own_report.valid:
                verdict = self._own_report.verdict()
                raise InputError(f"came out wrong, so nothing was written; try another seed. {verdict}")
            if pen not in self._layers:
                self._layers[pen] = subject.layers(pen=pen)
            floor, *walls = self._layers[pen]
            layers = [subject.placement.layer(layer) for layer in (floor, *under, *walls, *over)]
            layers.append(subject.sheet.caption(self.art))
            text = preset.recipe_text() if self._remakeable else ""
        return Drawing(subject.sheet.paper, subject.look.background, tuple(layers), text, preset.caption.title)

    def check_output(self, path: StrPath) -> None:
        for source in (*self.preset.files().values(), *self.subject.sources):
            if same_file(source, path):
                raise InputError("is also an input, which would be lost; choose another name", source=path)

    def write(self, drawing: Drawing, path: StrPath) -> None:
        self.check_output(path)
        with blaming(self.preset.origin):
            render.save(drawing, path)

    def write_text(self, path: StrPath, attempt: Attempt | None = None) -> None:
        self.check_output(path)
        with blaming(path):
            text = self.subject.as_text(attempt.maze, attempt.cells) if attempt else self.subject.as_text()
            write_bytes(path, text.encode())
