"""A finished maze or tiling: its walls, its lanes and its gates, with no page and no colours.

Grids and each mode of tiling make this one record. The parts that take time are functions, which their makers
cache, so that a poster of a plain tiling never traces a lane and `verify` never joins a wall.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from mazeart.maze.clearance import Stops
from mazeart.maze.corridors import Corridors
from mazeart.maze.model import End, Maze
from truchet.arrays import Indices
from truchet.crossings import Crossings
from truchet.geometry.box import Box
from truchet.geometry.network import Network
from truchet.geometry.outline import Outline
from truchet.geometry.paths import Paths
from truchet.geometry.segments import Segments
from truchet.records import Record
from truchet.topology import Topology

_CORNER_MARK, _CORNER_ROOM = 0.27, 0.45
"""In tiles: the radius of a mark in a round room at a tile's corner, and how much of that room it may take."""


class Neck(NamedTuple):
    """A tight place, between the centre lines of two walls."""

    gap: float
    at_frame: bool = False
    """Whether one of them is the frame."""
    within: Box | None = None
    """Where to find it, in a maze without loops."""
    scale: float = 1
    """The share of their width that lines have there."""


def _no_tiles() -> Topology:
    raise TypeError("only a tiling has a topology")


def _every_cell(maze: Maze) -> Stops:
    return Stops(maze.places, np.ones(len(maze.places), bool))


class Design(Corridors, Record, kw_only=True):
    # Walls.
    walls: Callable[[], Paths]
    """A grid's walls or a tiling's strands, as they are drawn."""
    unrounded_walls: Callable[[], Paths]
    """The same where they meet, which tells their connected pieces."""
    frame: Callable[[], Paths] = Paths.empty
    """A tiling's border, open where it is entered and left."""
    rim: Callable[[], Paths] = Paths.empty
    """The edge of a wall that is an area. Unlike a frame, it shows even where no lines are drawn."""
    sharp: bool = False
    """Whether its walls have square corners."""
    thickness: float
    topology: Callable[[], Topology] = _no_tiles
    bridges: Crossings | None = None
    """Where passages go under others."""

    # Lanes and gates.
    lanes: Callable[[], Maze]
    locate: Callable[[complex], End]
    areas: Callable[[Maze], tuple[Network, Indices]]
    """Edges that part the floor into areas, and the cell on the right of each dart."""
    settle_ends: Callable[[End | None, Sequence[End]], Maze] | None = None
    """For someone else's maze, whose own ends may be in doubt."""
    by_corners: bool = False
    """Whether its cells are the round rooms at tiles' corners."""

    # Room.
    necks: Callable[[], list[Neck]]
    necks_are_exact: bool = False
    """Whether the tightest of them must really be passed. If not, they only say that nothing is tighter."""
    tightest: float
    """The narrowest corridor that its tiles or cells make."""
    spacing: float = 1
    """How near the centre lines of two corridors come, where a wall is between them."""
    stops_of: Callable[[Maze], Stops] = _every_cell
    route_room: Callable[[Maze], float] = lambda maze: 0
    """A route comes no nearer than this to the centre line of a wall."""
    corner_room: Callable[[float], tuple[float, float]] | None = None
    """Where turns have a sharp corner inside them: for a route's width, half the corridor's and half its own."""

    # Where edits lie.
    box: Box
    counts: tuple[int, int] = (0, 0)
    """Columns and rows."""

    # What is said of it.
    figures: Callable[[], dict[str, int | None]] = dict
    crossings: Callable[[], int] = int
    painted: dict[str, float] | None = None
    """How well the route paints the figure, where its cells are too few to tell."""
    write_text: Callable[[Maze, Indices | None, str | None], str] | None = None

    # As `Corridors` describes them.
    is_maze: bool = True
    is_ours: bool = True
    unit: float = 1
    figure: Outline | None = None
    has_rooms: bool = False

    @property
    def maze(self) -> Maze:
        return self.lanes()

    def end_at(self, point: complex) -> End:
        return self.locate(point)

    def between(self, start: End | None, goals: Sequence[End]) -> Maze:
        return (self.settle_ends or self.maze.between)(start, goals)

    def stops(self) -> Stops:
        return self.stops_of(self.maze)

    def doorways(self) -> Segments:
        """Across each opening, from post to post, with the maze on the right."""
        halves = [(end.opening or 0, 0.5j * end.outward * end.width) for end in self.maze.openings]
        straight = Segments.of(*((middle - half, middle + half) for middle, half in halves))
        frame = self.frame()
        if not (len(straight) and len(frame)):
            return straight
        # An opening may turn a corner of the frame, whose loose ends are then its posts.
        start = frame.ends[np.abs(frame.ends - straight.start[:, None]).argmin(axis=1)]
        end = frame.starts[np.abs(frame.starts - straight.end[:, None]).argmin(axis=1)]
        in_frame = np.abs(start - straight.start) + np.abs(end - straight.end) < straight.lengths
        return Segments.lines(np.where(in_frame, start, straight.start), np.where(in_frame, end, straight.end))

    def route_line(self, maze: Maze, darts: Indices, width: float) -> Paths:
        """A path for each stretch between stairs."""
        return maze.route_line(darts, self.corner_room(width) if self.corner_room else None)

    def marker_radius(self) -> float:
        radius = min(_CORNER_MARK, _CORNER_ROOM - self.thickness / 2) if self.by_corners else super().marker_radius()
        if self.has_rooms:
            return min([radius, *(end.width / 2 for end in self.maze.openings)])
        return radius

    def facts(self) -> dict[str, int | None]:
        return self.figures()

    def crossing_count(self) -> int:
        return self.crossings()

    def revealed(self) -> dict[str, float]:
        return self.painted or super().revealed()

    def as_text(self, maze: Maze, route: Indices | None, layout: str | None) -> str:
        return (self.write_text or super().as_text)(maze, route, layout)
