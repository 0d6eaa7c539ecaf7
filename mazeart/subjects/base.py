"""What the pipeline needs from any subject."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from mazeart.colours import Colour
from mazeart.drawing.look import Look
from mazeart.drawing.model import Layer, Mark, Placement
from mazeart.drawing.mosaic import mosaic
from mazeart.drawing.sheet import Sheet
from mazeart.errors import InputError
from mazeart.limits import limits
from mazeart.maze.ends import Wish
from mazeart.maze.model import End, Maze
from mazeart.preset.schema import Ends, Settings
from mazeart.progress import tracked
from mazeart.units import INCH, Length
from truchet.arrays import Indices
from truchet.box import Box
from truchet.chance import derived_seed
from truchet.network import Network
from truchet.paths import Paths

_MOST_ATTEMPTS = 200


class Subject(ABC):
    """Layers are in the subject's own units; `placement` puts them on the page."""

    placement: Placement
    extent: Box
    sources: tuple[Path, ...] = ()
    """Files that it was read from, beyond those that its settings name."""

    def __init__(self, settings: Settings) -> None:
        self.settings, self.sheet, self.look = settings, Sheet(settings), Look.of(settings.style)

    @abstractmethod
    def layers(self, *, pen: bool) -> list[Layer]:
        """The floor, then the walls. For a pen, nothing is hidden and no edge comes twice."""

    def as_text(self, maze: Maze | None = None, route: Indices | None = None) -> str:
        raise InputError("only a maze on a square grid can be written as text; use .png, .svg or .pdf")

    def width(self, length: Length, unit: float = 1) -> float:
        """A width from the settings in the subject's own units, where 100% is `unit`."""
        return self.sheet.length(length, unit * self.placement.scale) / self.placement.scale


class MazeSubject(Subject):
    """A subject that has corridors."""

    is_maze = True
    """False for a tiling that makes no claim to be one."""
    thickness = 0.0
    """Of the walls."""
    unit = 1.0
    """The smallest tile, or a cell."""
    in_pixels = False
    """Whether routes are measured in pixels instead of cells."""
    ends_from = ""
    """How the ends of someone else's maze were found."""

    @property
    @abstractmethod
    def maze(self) -> Maze: ...

    @abstractmethod
    def end_at(self, point: complex) -> End:
        """A point as a place to start or finish."""

    @abstractmethod
    def shaded(self, maze: Maze, labels: Indices, colours: Sequence[Colour], *, pen: bool = False) -> list[Mark]:
        """Each cell's floor in the colour that its label names, or bare for -1."""

    @property
    def promises_validity(self) -> bool:
        """Whether it must pass verification before it is written."""
        return self.is_maze

    def between(self, start: End | None, goals: Sequence[End]) -> Maze:
        """The maze with other ends, where any are given."""
        return self.maze.between(start, goals)

    def route_line(self, maze: Maze, darts: Indices) -> Paths:
        return maze.route_line(darts)

    def route_width(self) -> float:
        return min(0.55 * self.free_width(), 0.34 * self.maze.corridor)

    def wash_width(self) -> float:
        return 0.8 * self.free_width() * (1 if self.maze.clearance is None else 0.5)

    def marker_radius(self) -> float:
        return 0.46 * self.free_width()

    def facts(self) -> dict[str, int | None]:
        """What the report should add."""
        return {}

    def free_width(self) -> float:
        """Of a typical corridor, between the walls as drawn."""
        return max(self.maze.corridor - self.thickness, 0.15 * self.maze.corridor)


class BuiltMaze(MazeSubject):
    """One whose floor and walls are geometry, drawn in the preset's style."""

    @abstractmethod
    def locate(self, point: complex) -> int:
        """The cell of `maze.whole` at a point."""

    @abstractmethod
    def areas(self, maze: Maze) -> tuple[Network, Indices]:
        """Edges that part the floor into areas, and the cell on the right of each dart."""

    def end_at(self, point: complex) -> End:
        return End(self.locate(point))

    def trap(self, *, pen: bool) -> float:
        """The width of a stroke that hides a seam: a couple of pixels, if the smallest shapes allow."""
        wanted = max(0.4, 2.5 * INCH / self.sheet.paper.dpi) / self.placement.scale
        return 0 if pen else min(wanted, 0.15 * self.unit)

    def shaded(self, maze: Maze, labels: Indices, colours: Sequence[Colour], *, pen: bool = False) -> list[Mark]:
        network, cells = self.areas(maze)
        return mosaic(network, np.append(labels, -1)[cells], colours, trap=self.trap(pen=pen))

    def distance_steps(self, *, pen: bool) -> tuple[list[Colour], Indices]:
        """A ramp, and each cell's place in it by its distance from the start, or -1."""
        colours, distance = self.look.gradient(pen=pen), self.maze.graph.distances(self.maze.start)
        reached = np.isfinite(distance)
        steps = np.where(reached, distance, -1) * len(colours) / (distance[reached].max() + 1e-6)
        return colours, np.maximum(np.floor(steps), -1).astype(np.int64)

    def distance_fill(self, *, pen: bool) -> list[Mark]:
        colours, steps = self.distance_steps(pen=pen)
        return self.shaded(self.maze, steps, colours, pen=pen)

    def wish(self, wanted: str | tuple[float, float] | None, default: str) -> Wish:
        return self.placement.back(complex(*wanted)) if isinstance(wanted, tuple) else wanted or default

    def seeds(self, ends: Ends, section: str) -> Iterator[int]:
        """Seeds to build with, until `maze` has a route as long as was asked for."""
        yield self.settings.seed
        if ends.min_length == 1:
            return
        longest, cells = 0, len(self.maze.graph)
        attempts = int(np.clip(4 * limits().cells // cells, 3, _MOST_ATTEMPTS)) if ends.min_length <= cells else 1
        for attempt in tracked(range(attempts), "Seeking a long route", attempts):
            if attempt:
                yield derived_seed(self.settings.seed, "longer", attempt)
            longest = max(longest, len(self.maze.graph.shortest_route(self.maze.start, self.maze.goals[0])) + 1)
            if longest >= ends.min_length:
                return
        problem = f"the longest route found has {longest:,} cells"
        raise InputError(
            f'{problem}; ask for fewer, enlarge the maze, or set end = "farthest"', f"{section}.min_length"
        )


def filling_count(room: float, pitch: float, spare: float = 0) -> int:
    """How many rows or columns fit."""
    return max(1, int(min((room - spare) / pitch, 1e12) + 1e-6))
