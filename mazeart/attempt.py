"""One solver's attempt at a maze, and the overlays that show it."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from mazeart.colours import Colour
from mazeart.drawing import overlays
from mazeart.drawing.model import Layer
from mazeart.errors import log
from mazeart.maze.model import Maze
from mazeart.preset.loading import Preset
from mazeart.progress import tracked
from mazeart.solvers import SOLVERS
from mazeart.solvers.trace import Task
from mazeart.subjects.base import MazeSubject
from truchet.arrays import Indices
from truchet.paths import Paths

_FRAMES = 48
_EXPLANATIONS = {
    "unreachable": "No route: the start and the finish lie in regions that do not meet.",
    "looped": "It came round to a passage that it had already followed, and would circle for ever. Try tremaux or bfs.",
    "gave-up": "It was still wandering when its steps ran out. Try tremaux or bfs.",
}


class Attempt:
    """`preset` asks for just this solution, and so is its recipe. Layers are in the subject's own units."""

    def __init__(self, preset: Preset, subject: MazeSubject, maze: Maze) -> None:
        assert preset.solution is not None
        self.preset, self.subject, self.maze, self._options = preset, subject, maze, preset.solution
        self.solver, self._colour = preset.solution.solver, Colour.parse(preset.solution.colour)
        behind = None if maze.entrance.opening is None else float(np.angle(maze.entrance.outward))
        self.trace = SOLVERS[self.solver](Task(maze.graph, maze.start, frozenset(maze.goals), behind, preset.seed))
        self.solved = self.trace.outcome == "solved"
        for overlay, solver in (("marks", "tremaux"), ("filled", "dead-end")):
            if overlay in self._options.show and self.solver != solver:
                log.warning('showing "%s" has no effect here: it needs the %s solver', overlay, solver)

    @property
    def cells(self) -> Indices:
        """Of the route, from the start."""
        return np.append(self.maze.start, self.maze.graph.origins[self.trace.route ^ 1])

    @cached_property
    def line(self) -> Paths:
        return self.subject.route_line(self.maze, self.trace.route) if self.solved else Paths.empty()

    @property
    def length(self) -> int | None:
        if not self.solved:
            return None
        return round(float(self.line.lengths.sum())) + 1 if self.subject.in_pixels else len(self.trace.route) + 1

    def __str__(self) -> str:
        outcome, steps = self.trace.outcome, len(self.trace.steps)
        if not self.solved:
            return f"{self.solver}: {outcome} after {steps:,} steps. {_EXPLANATIONS[outcome]}"
        unit = "pixels" if self.subject.in_pixels else "cells"
        kind = "steps between junctions" if self.maze.graph.uneven else "steps"
        return f"{self.solver}: solved in {steps:,} {kind}; the route is {self.length:,} {unit} long."

    def under_walls(self, *, pen: bool) -> list[Layer]:
        """The start's region and the finish's, if they do not meet."""
        if self.trace.outcome != "unreachable":
            return []
        maze, style, piece = self.maze, self.preset.style, self.maze.graph.pieces[1]
        labels = np.where(piece == piece[maze.start], 0, np.where(np.isin(piece, piece[maze.goals]), 1, -1))
        colours = [Colour.parse(name).faded(0.55) for name in (style.start_colour, style.finish_colour)]
        return [Layer.of("regions", *self.subject.shaded(maze, labels, colours, pen=pen))]

    def over_walls(self, also_show: Sequence[str]) -> list[Layer]:
        subject, trace, show, layers = self.subject, self.trace, (*also_show, *self._options.show), []
        washed = not self.solved or "visited" in show or ("filled" in show and trace.filled)
        if washed and trace.outcome != "unreachable":
            layers.append(self._wash(trace.steps))
        marker = subject.marker_radius() if self.preset.style.markers else 0
        layers.append(overlays.route(self.maze, self.line, self._colour, self._width, marker))
        if "marks" in show and trace.marks is not None:
            layers.append(overlays.tremaux_marks(self.maze, trace, subject.look.ink, 0.42 * subject.free_width()))
        return layers

    def frames(self) -> Iterator[list[Layer]]:
        """The search as it grows."""
        steps = self.trace.steps
        counts = np.unique(np.linspace(0, len(steps), _FRAMES).astype(np.int64)).tolist()
        for before, count in tracked(zip([0, *counts], counts, strict=False), "Animating", len(counts)):
            newest = overlays.trail("newest", self.maze, steps[before:count], self._colour, self._width)
            yield [self._wash(steps[:count]), newest]

    @property
    def _width(self) -> float:
        asked, subject = self._options.width, self.subject
        return subject.route_width() if asked is None else subject.width(asked, subject.unit)

    def _wash(self, darts: Indices) -> Layer:
        """Over what was explored, or filled."""
        name, colour = ("filled", self.subject.look.ink) if self.trace.filled else ("visited", self._colour)
        return overlays.trail(name, self.maze, darts, colour.faded(0.28), self.subject.wash_width())
