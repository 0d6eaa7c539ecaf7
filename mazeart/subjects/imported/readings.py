"""One way to read a picture as a maze: its graph, its ends, and what is doubtful about a route. Units are pixels."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from mazeart.base.errors import InputError
from mazeart.base.limits import limits
from mazeart.maze.corridors import Doubt
from mazeart.maze.ends import longest_way
from mazeart.maze.graph import Graph
from mazeart.maze.model import End, Maze
from mazeart.readers.images import rim
from mazeart.readers.pictures.marks import Mark
from mazeart.readers.pictures.measures import box_of
from mazeart.readers.pictures.opening import Picture
from mazeart.readers.pictures.skeleton import pixel_links
from mazeart.subjects.imported.found_ends import FoundEnds, corner_cells
from truchet.arrays import Indices, Points, as_pairs, run_offsets
from truchet.geometry.box import Box
from truchet.geometry.paths import Paths

_MOST_GAPS = 100
_MOST_POINTERS = 6
"""The rest of the list of candidates is left for the corners."""
_OPEN_RIM = 0.4
"""A ring of cells with more floor than this is no outer wall."""
_LEAST_MARK = 0.12
"""Of a corridor. A smaller patch of colour is a speck."""
_RULED = 6
"""A route that crosses more faint lines than this lies on ruled or creased paper."""


class Guess(NamedTuple):
    light: bool
    """Whether the walls are the lighter tone."""
    plain: bool = False
    """Whether faint lines are left out."""
    fenced: bool = False
    """Whether the edge of the maze is a wall, though none is drawn."""
    points: tuple[complex, ...] = ()
    """Given ones, which say which of the picture's mazes and rooms is meant."""


class Reading(ABC):
    in_pixels, unit = False, 1.0
    maze: Maze
    found: FoundEnds
    breaks: int
    """In its outer wall."""
    is_open: bool
    """Whether it seems to have no outer wall."""

    def __init__(self, picture: Picture, guess: Guess) -> None:
        self.guess, self.walls, self.extent = guess, picture.walls(guess.light), Box(0, 0, *picture.image.size)
        self.floods = bool(rim(self.walls.plain).all())
        """Whether the wall's tone is that of the whole border, which is likelier to be the page."""

    @property
    @abstractmethod
    def coherence(self) -> float:
        """The share of the floor that lies in its largest piece."""

    @abstractmethod
    def end_at(self, point: complex) -> End: ...

    @abstractmethod
    def pixel_labels(self, maze: Maze, labels: Indices) -> Indices:
        """The label of each pixel, given those of the cells."""

    @abstractmethod
    def route_line(self, maze: Maze, darts: Indices) -> Paths: ...

    def doubts(self, route: Paths) -> list[Doubt]:
        return []

    @property
    def is_solved(self) -> bool:
        """Whether ends were found, and a route joins them."""
        return bool(self.found.how) and joins(self.maze)

    def _hints(self) -> list[complex]:
        """Likelier ends than the corners, to offer if none are found."""
        return []

    def _settle(self, marks: list[tuple[Mark, End]], gaps: list[End], centre: End | None) -> None:
        """`marks` are those that name a place in the maze."""
        corners = [] if len(gaps) == 2 else [*self._hints(), *corner_cells(self.maze, self.extent)]
        self.found = FoundEnds.in_picture(
            [(mark.colour, end) for mark, end in marks], gaps, centre, corners, self.maze.places, 2 * self.unit
        )
        if self.found.start and self.found.goals:
            self.maze = self.maze.between(self.found.start, self.found.goals)
        else:
            whole = self.maze.whole
            first, last = longest_way(whole if isinstance(whole, Graph) else Graph.of_lanes(whole))
            self.maze = self.maze.between(first, [last])


class PixelReading(Reading):
    """One pixel to a cell."""

    def __init__(self, picture: Picture, guess: Guess) -> None:
        super().__init__(picture, guess)
        walls = self.walls.found
        self._floor, (rows, columns) = np.zeros_like(walls), box_of(walls)
        self._floor[rows, columns] = ~walls[rows, columns]
        if not 0 < np.count_nonzero(self._floor) <= limits().cells:
            raise InputError(f"has no floor, or more than the limit of {limits().cells:,} cells; use a smaller maze")
        self.maze = Maze(Graph(*pixel_links(self._floor), square=True), End(0), (End(0),), 1)
        top, bottom, left, right = rows.start, rows.stop - 1, columns.start, columns.stop - 1
        across, down = np.arange(left, right + 1), np.arange(top, bottom + 1)
        ring = np.concatenate(
            [across[:-1] + 1j * top, right + 1j * down[:-1], across[:0:-1] + 1j * bottom, left + 1j * down[:0:-1]]
        )
        is_open = self._floor[ring.imag.astype(int), ring.real.astype(int)]
        ring, is_open = (np.roll(values, -int(is_open.argmin())) for values in (ring, is_open))
        bounds = run_offsets(is_open)
        middles = ring[((bounds[:-1] + bounds[1:]) // 2)[is_open[bounds[:-1]]]][:_MOST_GAPS] + (0.5 + 0.5j)
        gaps = sorted(End(self.end_at(point).cell, point) for point in middles.tolist())
        self.is_open, self.breaks = bool(is_open.mean() > _OPEN_RIM), 0 if guess.fenced else len(gaps)
        x, y = (left + right) // 2, (top + bottom) // 2
        around = self._floor[max(y - 1, 0) : y + 2, max(x - 1, 0) : x + 2]
        is_room = self._floor[y, x] and (around[1:, 1:] & around[1:, :-1] & around[:-1, 1:] & around[:-1, :-1]).any()
        marks = [mark for mark in picture.marks.found if self._floor[int(mark.point.imag), int(mark.point.real)]]
        centre = self.end_at(complex(x, y)) if is_room else None
        self._settle([(mark, self.end_at(mark.point)) for mark in marks], gaps, centre)

    @property
    def coherence(self) -> float:
        piece = self.maze.graph.pieces[1]
        return float(np.bincount(piece).max() / len(piece))

    def end_at(self, point: complex) -> End:
        x, y = int(point.real), int(point.imag)
        if not self._floor[y, x]:
            raise InputError("is on a wall or outside the maze; choose an open pixel")
        return End(int(np.count_nonzero(self._floor[:y]) + np.count_nonzero(self._floor[y, :x])))

    def pixel_labels(self, maze: Maze, labels: Indices) -> Indices:
        painted = np.full(self._floor.shape, -1, np.int8)
        painted[self._floor] = labels
        return painted

    def route_line(self, maze: Maze, darts: Indices) -> Paths:
        return Paths.single(maze.graph.centre_lines(darts).segments)


class DrawnReading(Reading):
    """Corridors of any shape, reduced to their centre lines."""

    in_pixels = True

    def __init__(self, picture: Picture, guess: Guess) -> None:
        from mazeart.readers.pictures.floor_plan import FloorPlan

        super().__init__(picture, guess)
        walls, ends = (
            self.walls.plain if guess.plain else self.walls.found,
            [mark.point for mark in picture.marks.found],
        )
        self._plan = plan = FloorPlan(walls, guess.points or ends, given=bool(guess.points), fence=guess.fenced)
        self._approaches: dict[complex | None, Points] = {None: np.zeros(0, complex)}
        self.unit, self.breaks, self.is_open = (
            plan.corridor,
            plan.breaks if plan.is_open else len(plan.gaps),
            plan.is_open,
        )
        self.maze = Maze(plan.lanes, End(0), (End(0),), plan.corridor, plan.clearance)
        gaps = {gap: self.end_at(gap) for gap in sorted(plan.gaps, key=lambda gap: gap.real + 1.01 * gap.imag)}
        marks = []
        for mark in (*picture.marks.found, *(Mark(point, "", size) for point, size in plan.dots)):
            if mark.size < _LEAST_MARK * plan.corridor:
                continue
            if plan.room_at(np.array([mark.point]))[0]:
                marks.append((mark, self.end_at(mark.point)))
            elif plan.is_outside(mark.point) and (gap := plan.gap_beside(mark.point, mark.size)) is not None:
                marks.append((mark, gaps[gap]))
        centre = plan.central_room() if len(gaps) == 1 else None
        believed = [] if plan.is_open and len(gaps) <= 2 else list(gaps.values())
        self._settle(marks, believed, None if centre is None else self.end_at(centre))

    @property
    def coherence(self) -> float:
        return self._plan.coherence

    def _hints(self) -> list[complex]:
        lanes, centre = self._plan.lanes.vertices, self._plan.central_room()
        beside = [complex(lanes[np.abs(lanes - point).argmin()]) for point in self._plan.pointers()[:_MOST_POINTERS]]
        return beside if centre is None else [*beside, centre]

    def end_at(self, point: complex) -> End:
        vertex, way = self._plan.approach(point)
        self._approaches[complex(way[0])] = way
        return End(vertex, complex(way[0]))

    def pixel_labels(self, maze: Maze, labels: Indices) -> Indices:
        rooms = self._plan.room_at(maze.graph.positions)
        label = np.full(rooms.max() + 1, -1, np.int8)
        label[rooms] = labels
        across = np.arange(self.extent.right) + 0.5
        return np.array([label[self._plan.room_at(across + 1j * (y + 0.5))] for y in range(int(self.extent.bottom))])

    def route_line(self, maze: Maze, darts: Indices) -> Paths:
        last = int(maze.graph.origins[darts[-1] ^ 1]) if len(darts) else maze.start
        first, final = (self._approaches[end.opening] for end in (maze.entrance, maze.exits[maze.goals.index(last)]))
        points = np.concatenate([first, maze.graph.centre_lines(darts).segments.end, final[-2::-1]])
        return Paths.polyline(self._plan.smoothed(points)) if len(points) > 1 else Paths.empty()

    def doubts(self, route: Paths) -> list[Doubt]:
        """Where it squeezes through a neck, or crosses a line in the picture that was not taken for a wall."""
        from scipy.spatial import KDTree

        points, (height, width) = route.divided(2 * route.segments.lengths).points()[0], self.walls.found.shape
        y, x = points.imag.astype(int).clip(1, height - 2), points.real.astype(int).clip(1, width - 2)
        faint = self.walls.possible & ~(self.walls.plain if self.guess.plain else self.walls.found)
        crossed = self._places(
            points[faint[y, x] | (faint[y, x + 1] & faint[y + 1, x]) | (faint[y, x - 1] & faint[y + 1, x])]
        )
        near = KDTree(as_pairs(self._plan.necks)).query(as_pairs(points))[0] < self.unit / 6
        squeezed = self._places(points[near])
        return [
            *(Doubt(at, "crosses a faint line") for at in crossed if self.guess.plain or len(crossed) <= _RULED),
            *(Doubt(at, "passes a neck far narrower than the corridors, as there is no other way") for at in squeezed),
        ]

    def _places(self, points: Points) -> list[complex]:
        """The middle of each run of points that lie together."""
        runs = np.split(points, np.flatnonzero(np.abs(np.diff(points)) > self.unit) + 1)
        return [complex(run[len(run) // 2]) for run in runs if len(run)]


def read(picture: Picture, guess: Guess) -> Reading:
    return (PixelReading if picture.is_per_pixel(guess.light) else DrawnReading)(picture, guess)


def joins(maze: Maze) -> bool:
    piece = maze.graph.pieces[1]
    return bool(piece[maze.start] in piece[maze.goals])
