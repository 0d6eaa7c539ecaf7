"""What the pipeline may ask of anything that can be walked through. Lengths are in its own units."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mazeart.base.errors import InputError
from mazeart.maze.model import End, Maze
from truchet.arrays import Indices
from truchet.geometry.outline import Outline
from truchet.geometry.paths import Paths

_ROUTE, _BOLD_ROUTE, _WASH, _MARKER = 0.55, 0.84, 0.8, 0.46
"""Of the room between the walls: a route's width, that of one that paints a figure, a wash's, and a mark's radius."""
_LEAST_FREE, _WIDEST_ROUTE = 0.15, 0.34
"""Of a corridor, however thick or thin its walls."""


class Doubt(NamedTuple):
    """A place where a route through someone else's maze may be wrong."""

    point: complex
    reason: str
    """What the route does there."""


class Corridors(ABC):
    is_maze = True
    """False for what makes no claim to be one."""
    is_ours = True
    """Whether mazeart made it, so that it must pass verification."""
    thickness = 0.0
    """Of the walls."""
    unit = 1.0
    """The smallest tile, or a cell."""
    in_pixels = False
    """Whether routes are measured in pixels instead of cells."""
    scale = 1.0
    """Its own units to each pixel in which users give points, where a drawing was enlarged to be read."""
    when_unreachable = ""
    """What else to say if there is no route."""
    figure: Outline | None = None
    """What its route paints."""
    has_rooms = False
    """Whether its corridors swell so far between their necks that no line can fill them."""

    @property
    @abstractmethod
    def maze(self) -> Maze: ...

    @abstractmethod
    def end_at(self, point: complex) -> End:
        """A point as a place to start or finish."""

    def between(self, start: End | None, goals: Sequence[End]) -> Maze:
        """The maze with other ends, where any are given."""
        return self.maze.between(start, goals)

    def route_line(self, maze: Maze, darts: Indices, width: float) -> Paths:
        """The middle of a route that is to be drawn so wide."""
        return maze.route_line(darts)

    def doubts(self, maze: Maze, route: Paths) -> list[Doubt]:
        return []

    def free_width(self) -> float:
        """Of a typical corridor, between the walls as drawn."""
        return max(self.maze.corridor - self.thickness, _LEAST_FREE * self.maze.corridor)

    def route_width(self) -> float:
        if self.figure:
            return _BOLD_ROUTE * self.free_width()
        return min(_ROUTE * self.free_width(), _WIDEST_ROUTE * self.maze.corridor)

    def wash_width(self) -> float:
        is_even = self.maze.clearance is None
        return (_WASH if is_even else _WASH / 2) * self.free_width()

    def marker_radius(self) -> float:
        return _MARKER * self.free_width()

    def facts(self) -> dict[str, int | None]:
        """What the report should add."""
        return {}

    def crossing_count(self) -> int:
        """Of strands, or of passages."""
        return 0

    def revealed(self) -> dict[str, float]:
        """How well its own route paints its figure, if it has one."""
        if self.figure is None:
            return {}
        from mazeart.maze.reveal import shares

        maze = self.maze
        on_route = np.zeros(len(maze.graph), bool)
        on_route[maze.graph.cells_between(maze.start, maze.goals[0])] = True
        return shares(on_route, self.figure.holds(maze.graph.positions))

    def as_text(self, maze: Maze, route: Indices | None, layout: str | None) -> str:
        raise InputError(NOT_TEXT)


NOT_TEXT = "only a maze on a square grid can be written as text; use .png, .svg or .pdf"
