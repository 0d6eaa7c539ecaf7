"""One solver's attempt at a maze, and the overlays that show it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, partial

import msgspec
import numpy as np

from mazeart.base.colours import Colour
from mazeart.base.errors import log
from mazeart.drawing.model import Layer, Role, Stroke
from mazeart.maze.model import Maze
from mazeart.preset.loading import Preset
from mazeart.solvers import solve
from mazeart.solvers.trace import Task, Trace
from mazeart.styling import overlays
from mazeart.styling.contrast import shades, standing_out
from mazeart.styling.floors import shaded
from mazeart.styling.route import Route, route_colour
from mazeart.styling.styler import SCREEN, Medium, Styler
from truchet.arrays import Indices
from truchet.geometry.paths import Paths

_MOST_DOUBTS = 3
_REGION_ALPHA, _WASH_ALPHA = 0.55, 0.28
"""Faint enough for walls to show through the one, and for the route to stand out on the other."""
_MARK_SIZE = 0.42
"""Of Trémaux's marks, as a share of a corridor."""
_DOUBTFUL = Colour(255, 140, 0)
_EXPLANATIONS = {
    "unreachable": "No route: the start and the finish lie in regions that do not meet.",
    "looped": "It came round to a passage that it had already followed, and would circle for ever. Try tremaux or bfs.",
    "gave-up": "It was still wandering when its steps ran out. Try tremaux or bfs.",
}


def _search(styler: Styler, between: Callable[[], Maze]) -> tuple[Maze, Trace, Route]:
    maze, settings = between(), styler.settings
    assert settings.solution is not None
    behind = None if maze.entrance.opening is None else float(np.angle(maze.entrance.outward))
    trace = solve(settings.solution.solver, Task(maze.graph, maze.start, frozenset(maze.goals), behind, settings.seed))
    return maze, trace, Route(styler.alone(), maze, trace.route if trace.outcome == "solved" else None)


class Attempt:
    """`preset` asks for just this solution, and so is its recipe. Layers are in the subject's own units."""

    def __init__(
        self, preset: Preset, styler: Styler, between: Callable[[], Maze], floor: Callable[[], Sequence[Layer]]
    ) -> None:
        """`between` gives the maze with the ends that are asked for."""
        assert preset.solution is not None
        self.preset = preset
        self._options = preset.solution
        self._styler = styler = replace(styler, settings=preset)
        self.corridors = styler.corridors
        self.solver = preset.solution.solver
        self._floor = floor
        asked = msgspec.structs.replace(preset.solution, colour="", show=())
        # A route ends under its markers, which keep off a flooded floor.
        shaping = preset.style.markers, styler.fill.floods, styler.colours.ink.opaque
        self.maze, self.trace, self.route = styler.once("search", partial(_search, styler, between), asked, *shaping)
        self.solved = self.trace.outcome == "solved"
        self.route.warn_if_narrowed()
        self.doubts = [] if self.corridors.is_ours else self.corridors.doubts(self.maze, self.route.line)
        for doubt in self.doubts[:_MOST_DOUBTS]:
            at = doubt.point / self.corridors.scale
            log.warning("at %d,%d the route %s; check it where it is ringed", at.real, at.imag, doubt.reason)
        if len(self.doubts) > _MOST_DOUBTS:
            log.warning("%d more doubtful places are ringed", len(self.doubts) - _MOST_DOUBTS)
        for overlay, solver in (("marks", "tremaux"), ("filled", "dead-end")):
            if overlay in self._options.show and self.solver != solver:
                log.warning('showing "%s" has no effect here: it needs the %s solver', overlay, solver)

    @cached_property
    def _grounds(self) -> list[Colour]:
        return self.route.grounds(self._styler.colours, self._floor(), Colour.parse(self._options.colour))

    @cached_property
    def _colour(self) -> Colour:
        return route_colour(self._options.colour, self._grounds, self._styler.colours.ink)

    @cached_property
    def _notes_colour(self) -> Colour:
        """For what a solver marks on the floor: the ink, unless the floor is of that colour."""
        colours = self._styler.colours
        grounds = self.route.grounds(colours, self._floor(), colours.ink)
        return standing_out(colours.ink, grounds, [colours.paper, *shades(colours.ink)])

    @property
    def cells(self) -> Indices:
        """Of the route, from the start."""
        return np.append(self.maze.start, self.maze.graph.origins[self.trace.route ^ 1])

    @property
    def length(self) -> int | None:
        if not self.solved:
            return None
        if self.corridors.in_pixels:
            return round(float(self.route.line.lengths.sum()) / self.corridors.scale) + 1
        return len(self.trace.route) + 1

    def __str__(self) -> str:
        outcome, steps = self.trace.outcome, len(self.trace.steps)
        if not self.solved:
            more = self.corridors.when_unreachable if outcome == "unreachable" else ""
            return f"{self.solver}: {outcome} after {steps:,} steps. {_EXPLANATIONS[outcome]}{more}"
        unit = "pixels" if self.corridors.in_pixels else "cells"
        kind = "steps between junctions" if self.maze.graph.uneven else "steps"
        return f"{self.solver}: solved in {steps:,} {kind}; the route is {self.length:,} {unit} long."

    def under_walls(self, medium: Medium) -> list[Layer]:
        """A route that floods its rooms; or the start's region and the finish's, if they do not meet."""
        scene = self._styler.scene
        paints_rooms = self.corridors.figure and self.corridors.has_rooms
        is_engraved = scene.picture and not scene.passages and any(lines.leaves for lines in scene.lines)
        if self.solved and (paints_rooms or is_engraved) and medium.overpaints and self._options.width is None:
            # A line that fits the necks would be too thin to paint a figure or to be seen, so it floods its rooms.
            labels = np.where(np.isin(np.arange(len(self.maze.graph)), self.cells), 0, -1)
            return [Layer.of("route", *shaded(self._styler, self.maze, labels, [self._colour]), role=Role.ROUTE)]
        if self.trace.outcome != "unreachable":
            return []
        maze, style = self.maze, self.preset.style
        region = maze.graph.pieces[1]
        labels = np.select([region == region[maze.start], np.isin(region, region[maze.goals])], [0, 1], -1)
        colours = [Colour.parse(name).faded(_REGION_ALPHA) for name in (style.start_colour, style.finish_colour)]
        return [Layer.of("regions", *shaded(replace(self._styler, medium=medium), maze, labels, colours))]

    def over_walls(self, also_show: Sequence[str], medium: Medium = SCREEN) -> list[Layer]:
        trace = self.trace
        show = (*also_show, *self._options.show)
        layers = []
        washed = not self.solved or "visited" in show or ("filled" in show and trace.filled)
        if washed and trace.outcome != "unreachable":
            layers.append(self._wash(trace.steps))
        # A pen leaves most of the paper bare, whatever it hatches.
        grounds = self._grounds if medium.overpaints else [self._styler.colours.paper]
        colour = route_colour(self._options.colour, grounds, self._styler.colours.ink)
        layers.append(self.route.layer(replace(self._styler, medium=medium), colour, grounds))
        if self.doubts:
            rings = Paths.circles(np.array([doubt.point for doubt in self.doubts]), self.corridors.unit)
            layers.append(Layer.of("doubts", Stroke(rings, _DOUBTFUL, self.corridors.unit / 4)))
        if "marks" in show and trace.marks is not None:
            size = _MARK_SIZE * self.corridors.free_width()
            layers.append(overlays.tremaux_marks(self.maze, trace, self._notes_colour, size))
        return layers

    def searching(self, begin: float, finish: float) -> list[Layer]:
        """The search so far, with its steps between two shares of the whole picked out."""
        steps = self.trace.steps
        count = math.ceil(finish * len(steps))
        before = min(int(begin * len(steps)), max(count - 1, 0))
        newest = overlays.trail("newest", self.maze, steps[before:count], self._colour, self.route.width)
        return [self._wash(steps[:count]), newest]

    def _wash(self, darts: Indices) -> Layer:
        """Over what was explored, or filled."""
        name, colour = ("filled", self._notes_colour) if self.trace.filled else ("visited", self._colour)
        return overlays.trail(name, self.maze, darts, colour.faded(_WASH_ALPHA), self.corridors.wash_width())
