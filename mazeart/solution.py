"""One solver's attempt at an artwork: its figures, its route, and pictures of both."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from mazeart import render
from mazeart.colours import Colour
from mazeart.drawing import overlays
from mazeart.drawing.model import Drawing, Layer
from mazeart.drawing.panels import side_by_side
from mazeart.errors import blaming, log
from mazeart.files import StrPath, format_of, write_bytes, writing
from mazeart.maze.model import Maze
from mazeart.preset.loading import Preset
from mazeart.progress import tracked
from mazeart.solvers import SOLVERS
from mazeart.solvers.trace import Outcome, Task
from mazeart.subjects.base import MazeSubject
from truchet.arrays import Indices, as_pairs
from truchet.paths import Paths

if TYPE_CHECKING:
    from mazeart.artwork import Artwork

FORMATS = (*render.FORMATS, "gif", "txt")
_FRAMES, _GIF_PIXELS = 48, 800
_EXPLANATIONS = {
    "unreachable": "No route: the start and the finish lie in regions that do not meet.",
    "looped": "It came round to a passage that it had already followed, and would circle for ever. Try tremaux or bfs.",
    "gave-up": "It was still wandering when its steps ran out. Try tremaux or bfs.",
}


class Solution:
    """Made by `Artwork.solve`."""

    def __init__(self, artwork: "Artwork", preset: Preset, subject: MazeSubject, maze: Maze) -> None:
        assert preset.solution is not None
        self._artwork, self._preset, self._subject, self._maze = artwork, preset, subject, maze
        self._options, entrance = preset.solution, maze.entrance
        behind = None if entrance.opening is None else float(np.angle(entrance.outward))
        self.solver: str = self._options.solver
        self._trace = SOLVERS[self.solver](Task(maze.graph, maze.start, frozenset(maze.goals), behind, preset.seed))
        self.outcome: Outcome = self._trace.outcome
        self.steps = len(self._trace.steps)
        for overlay, solver in (("marks", "tremaux"), ("filled", "dead-end")):
            if overlay in self._options.show and self.solver != solver:
                log.warning('showing "%s" has no effect here: it needs the %s solver', overlay, solver)

    @property
    def solved(self) -> bool:
        return self.outcome == "solved"

    @cached_property
    def _line(self) -> Paths:
        return self._subject.route_line(self._maze, self._trace.route) if self.solved else Paths.empty()

    @property
    def length(self) -> int | None:
        """Cells on the route, both ends counted. In a drawn picture, pixels."""
        if not self.solved:
            return None
        return round(float(self._line.lengths.sum())) + 1 if self._subject.in_pixels else len(self._trace.route) + 1

    @property
    def path(self) -> list[list[float]]:
        """Points of the route, close enough that straight lines between them cross no wall."""
        if not self.solved:
            return []
        graph, by_cell = self._maze.graph, self._artwork._in_cells and self._maze.graph.square
        if by_cell or not len(self._line):
            points = graph.positions[np.append(self._maze.start, graph.origins[self._trace.route ^ 1])]
        else:
            points = self._line.flattened(min(self._subject.free_width(), self._subject.unit) / 100).points()[0]
        frame = self._artwork._coordinates
        pairs = np.round(as_pairs(points * frame.scale + frame.shift), 4) + 0.0
        return list((pairs.astype(np.int64) if by_cell else pairs).tolist())

    def as_dict(self) -> dict[str, Any]:
        figures = {"solver": self.solver, "outcome": self.outcome, "steps": self.steps, "length": self.length}
        return figures | ({"ends": self._subject.ends_from} if self._subject.ends_from else {}) | {"path": self.path}

    def __str__(self) -> str:
        if not self.solved:
            return f"{self.solver}: {self.outcome} after {self.steps:,} steps. {_EXPLANATIONS[self.outcome]}"
        unit = "pixels" if self._subject.in_pixels else "cells"
        return f"{self.solver}: solved in {self.steps:,} steps; the route is {self.length:,} {unit} long."

    @property
    def _width(self) -> float:
        asked, subject = self._options.width, self._subject
        return subject.route_width() if asked is None else subject.width(asked, subject.unit)

    def _wash(self, darts: Indices) -> Layer:
        """Over what was explored, or filled."""
        colour = self._subject.look.ink if self._trace.filled else Colour.parse(self._options.colour)
        name = "filled" if self._trace.filled else "visited"
        return overlays.trail(name, self._maze, darts, colour.faded(0.28), self._subject.wash_width())

    def _drawing(self, *, pen: bool = False, show: Sequence[str] = ()) -> Drawing:
        subject, maze, trace, colour = self._subject, self._maze, self._trace, Colour.parse(self._options.colour)
        under, over, show = [], [], (*show, *self._options.show)
        if self.outcome == "unreachable":
            under.append(Layer.of("regions", *subject.shaded(maze, *self._sundered(), pen=pen)))
        elif not self.solved or "visited" in show or ("filled" in show and trace.filled):
            over.append(self._wash(trace.steps))
        stop_short = 1.2 * subject.marker_radius() if self._preset.style.markers else self._width / 2
        over.append(overlays.route(maze, self._line, colour, self._width, stop_short))
        if "marks" in show and trace.marks is not None:
            over.append(overlays.tremaux_marks(maze, trace, subject.look.ink, 0.42 * subject.free_width()))
        return self._artwork._compose(self._preset, under, over + self._artwork._markers(maze, pen=pen), pen=pen)

    def _sundered(self) -> tuple[Indices, list[Colour]]:
        """Labels and colours for the start's region and the finish's."""
        piece, style = self._maze.graph.pieces[1], self._preset.style
        labels = np.where(piece == piece[self._maze.start], 0, np.where(np.isin(piece, piece[self._maze.goals]), 1, -1))
        return labels, [Colour.parse(name).faded(0.55) for name in (style.start_colour, style.finish_colour)]

    def _frames(self) -> Iterator[Drawing]:
        steps, markers = self._trace.steps, self._artwork._markers(self._maze)
        counts = np.unique(np.linspace(0, len(steps), _FRAMES).astype(np.int64)).tolist()
        for before, count in tracked(zip([0, *counts], counts, strict=False), "Animating", len(counts)):
            newest = overlays.trail(
                "newest", self._maze, steps[before:count], Colour.parse(self._options.colour), self._width
            )
            yield self._artwork._compose(self._preset, [], [self._wash(steps[:count]), newest, *markers]).within(
                _GIF_PIXELS
            )
        yield self._drawing(show=["visited"]).within(_GIF_PIXELS)

    def save(self, path: StrPath) -> None:
        """Write the route on the art as PNG, SVG, PDF or text, or the search as an animated GIF."""
        kind = format_of(path, FORMATS)
        self._artwork._check_output(path)
        if kind == "gif":
            from mazeart.render.gif import write_gif

            with writing(path) as file:
                write_gif(self._frames(), file)
        elif kind == "txt":
            with blaming(path):
                cells = np.append(self._maze.start, self._maze.graph.origins[self._trace.route ^ 1])
                write_bytes(path, self._subject.as_text(self._maze, cells).encode())
        else:
            self._artwork._write(self._drawing(), path)

    def _repr_png_(self) -> bytes:
        return render.encode(self._drawing().within(900), "png")


def comparison_table(solutions: Sequence[Solution]) -> str:
    rows = [
        (each.solver, each.outcome, f"{each.steps:,}", f"{each.length:,}" if each.solved else "-") for each in solutions
    ]
    return "\n".join(
        "{:<12}{:<13}{:>11}{:>10}".format(*row) for row in [("solver", "outcome", "steps", "length"), *rows]
    )


def save_comparison(solutions: Sequence[Solution], path: StrPath) -> None:
    """Write several solvers' attempts at one artwork side by side."""
    subject = solutions[0]._subject
    panels = []
    for each in solutions:
        layers = each._drawing(show=["visited"]).layers[:-1]  # The last is the caption.
        figures = f"{each.steps:,} steps, " + (f"route {each.length:,}" if each.solved else each.outcome)
        panels.append((layers, each.solver, figures))
    page = solutions[0]._drawing()
    layers = side_by_side(panels, subject.placement.box(subject.extent), page.paper.trim, subject.look.ink)
    solutions[0]._artwork._write(replace(page, layers=layers), path)
