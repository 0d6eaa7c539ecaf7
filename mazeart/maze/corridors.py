"""What the pipeline may ask of anything that can be walked through. Lengths are in its own units."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mazeart.base.errors import InputError
from mazeart.maze.clearance import Stops
from mazeart.maze.model import End, Maze
from mazeart.maze.reveal import shares
from truchet.arrays import Indices
from truchet.geometry.box import Box
from truchet.geometry.network import Network
from truchet.geometry.outline import Outline
from truchet.geometry.paths import Paths
from truchet.geometry.segments import Segments

_BOLD = 0.84
"""Of the room between the walls, what a route that paints a figure takes."""


class Neck(NamedTuple):
    """A tight place, between the centre lines of two walls."""

    gap: float
    at_frame: bool = False
    """Whether one of them is the frame."""
    within: Box | None = None
    """Where to find it, in a maze without loops."""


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
    lies_on_paper = False
    """Whether, of two colours, its corridors are all the paper's."""
    crossing_count = 0
    """Of strands, or of passages."""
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
        return max(self.maze.corridor - self.thickness, 0.15 * self.maze.corridor)

    def route_width(self) -> float:
        return _BOLD * self.free_width() if self.figure else min(0.55 * self.free_width(), 0.34 * self.maze.corridor)

    def wash_width(self) -> float:
        return 0.8 * self.free_width() * (1 if self.maze.clearance is None else 0.5)

    def marker_radius(self) -> float:
        return 0.46 * self.free_width()

    def facts(self) -> dict[str, int | None]:
        """What the report should add."""
        return {}

    def revealed(self) -> dict[str, float]:
        """How well its own route paints its figure, if it has one."""
        if self.figure is None:
            return {}
        maze, on_route = self.maze, np.zeros(len(self.maze.graph), bool)
        on_route[
            np.append(maze.start, maze.graph.origins[maze.graph.shortest_route(maze.start, maze.goals[0]) ^ 1])
        ] = True
        return shares(on_route, self.figure.holds(maze.graph.positions))

    def as_text(self, maze: Maze, route: Indices | None, layout: str | None) -> str:
        raise InputError(NOT_TEXT)


NOT_TEXT = "only a maze on a square grid can be written as text; use .png, .svg or .pdf"


class Walled(Corridors):
    """Corridors whose walls are geometry, and not pixels."""

    necks_are_exact = False
    """Whether the tightest of `necks` must really be passed. If not, they only say that nothing is tighter."""
    spacing = 1.0
    """How near the centre lines of two corridors come, where a wall is between them."""

    @abstractmethod
    def locate(self, point: complex) -> int:
        """The cell of `maze.whole` at a point."""

    @abstractmethod
    def areas(self, maze: Maze) -> tuple[Network, Indices]:
        """Edges that part the floor into areas, and the cell on the right of each dart."""

    @abstractmethod
    def necks(self) -> list[Neck]: ...

    def stops(self) -> Stops:
        return Stops(self.maze.places, np.ones(len(self.maze.places), bool))

    def doorways(self) -> Segments:
        """Across each opening, from post to post, with the maze on the right."""
        halves = [(end.opening or 0, 0.5j * end.outward * end.width) for end in self.maze.openings]
        return Segments.of(*((middle - half, middle + half) for middle, half in halves))

    def route_room(self, maze: Maze) -> float:
        """A route comes no nearer than this to the centre line of a wall."""
        return 0

    def end_at(self, point: complex) -> End:
        return End(self.locate(point))
