"""A maze read from a picture, with the picture itself as its floor. Units are pixels."""

from abc import abstractmethod
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from mazeart.base.errors import InputError, blaming, log
from mazeart.base.limits import limits
from mazeart.drawing.model import Placement
from mazeart.maze.corridors import Corridors
from mazeart.maze.ends import longest_way
from mazeart.maze.graph import Graph
from mazeart.maze.model import End, Maze
from mazeart.preset.schema import Settings
from mazeart.readers.ink import Ink, read_ink
from mazeart.readers.skeleton import pixel_links
from mazeart.styling.scene import Photo, Scene
from mazeart.styling.sheet import Sheet
from mazeart.subjects.imported.found_ends import FoundEnds, corner_cells
from truchet.arrays import Indices, Points, run_offsets
from truchet.geometry.box import Box
from truchet.geometry.paths import Paths


class PicturedMaze(Corridors):
    is_maze = is_ours = False
    _maze: Maze
    _found: FoundEnds

    def __init__(self, ink: Ink) -> None:
        self.ink, self.extent = ink, Box(0, 0, *ink.image.size)

    @abstractmethod
    def _end_at(self, point: complex) -> End: ...

    @abstractmethod
    def pixel_labels(self, maze: Maze, labels: Indices) -> Indices:
        """The label of each pixel, given those of the cells."""

    def _find_ends(self, gaps: list[End], centre: End | None) -> None:
        greens, reds = self.ink.greens, self.ink.reds
        start, goals = None, []
        if len(greens) == len(reds) == 1:
            with blaming(setting="a green or red mark"):
                start, goals = self._end_at(greens[0]), [self._end_at(reds[0])]
        if greens and reds and not start:
            self._found = FoundEnds(None, (), "", greens + reds)
        else:
            others = [] if start or len(gaps) == 2 else greens + reds + corner_cells(self._maze, self.extent)
            centre = None if greens or reds else centre  # A lone mark may be the other end.
            self._found = FoundEnds.among(start, goals, "the green and red marks", gaps, centre, others)
        if self._found.start and self._found.goals:
            self._maze = self._maze.between(self._found.start, self._found.goals)
        else:
            whole = self._maze.whole
            first, last = longest_way(whole if isinstance(whole, Graph) else Graph.of_lanes(whole))
            self._maze = self._maze.between(first, [last])

    @property
    def maze(self) -> Maze:
        return self._maze

    def between(self, start: End | None, goals: Sequence[End]) -> Maze:
        return self._found.settle(self._maze, start, goals, self.extent)

    def end_at(self, point: complex) -> End:
        if not (0 <= point.real < self.extent.right and 0 <= point.imag < self.extent.bottom):
            raise InputError(f"is outside the picture, which is {self.extent.right} × {self.extent.bottom} pixels")
        return self._end_at(point)


class PixelPicture(PicturedMaze):
    """One pixel to a cell."""

    def __init__(self, ink: Ink) -> None:
        super().__init__(ink)
        rows, columns = np.flatnonzero(ink.walls.any(axis=1)), np.flatnonzero(ink.walls.any(axis=0))
        top, bottom, left, right = int(rows[0]), int(rows[-1]), int(columns[0]), int(columns[-1])
        self._floor = np.zeros_like(ink.walls)
        self._floor[top : bottom + 1, left : right + 1] = ~ink.walls[top : bottom + 1, left : right + 1]
        if np.count_nonzero(self._floor) > limits().cells:
            raise InputError(f"has more than the limit of {limits().cells:,} cells; use a smaller maze")
        self._maze = Maze(Graph(*pixel_links(self._floor), square=True), End(0), (End(0),), 1)
        across, down = np.arange(left, right + 1), np.arange(top, bottom + 1)
        ring = np.concatenate(
            [across[:-1] + 1j * top, right + 1j * down[:-1], across[:0:-1] + 1j * bottom, left + 1j * down[:0:-1]]
        )
        is_open = self._floor[ring.imag.astype(int), ring.real.astype(int)]
        ring, is_open = (np.roll(values, -int(is_open.argmin())) for values in (ring, is_open))
        bounds = run_offsets(is_open)
        middles = ring[((bounds[:-1] + bounds[1:]) // 2)[is_open[bounds[:-1]]]][:100] + (0.5 + 0.5j)
        gaps = sorted(End(self._end_at(point).cell, point) for point in middles.tolist())
        middle = complex(left + right + 1, top + bottom + 1) / 2
        self._find_ends(gaps, End(int(np.abs(self._maze.places - middle).argmin())) if len(gaps) == 1 else None)

    def _end_at(self, point: complex) -> End:
        x, y = int(point.real), int(point.imag)
        if not self._floor[y, x]:
            raise InputError("is on a wall or outside the maze; choose an open pixel")
        return End(int(np.count_nonzero(self._floor[:y]) + np.count_nonzero(self._floor[y, :x])))

    def pixel_labels(self, maze: Maze, labels: Indices) -> Indices:
        painted = np.full(self._floor.shape, -1, np.int8)
        painted[self._floor] = labels
        return painted

    def route_line(self, maze: Maze, darts: Indices, width: float) -> Paths:
        return Paths.single(maze.graph.centre_lines(darts).segments)

    def route_width(self) -> float:
        return 1

    def marker_radius(self) -> float:
        return 0.5


class DrawnPicture(PicturedMaze):
    """Corridors of any shape, reduced to their centre lines."""

    in_pixels = True

    def __init__(self, ink: Ink) -> None:
        from mazeart.readers.floor_plan import FloorPlan

        super().__init__(ink)
        self._plan = plan = FloorPlan(ink.walls, ink.greens + ink.reds)
        self._approaches: dict[complex | None, Points] = {None: np.zeros(0, complex)}
        self.unit, self.gap_rooms = plan.corridor, plan.room_at(np.array(plan.gaps, complex)).tolist()
        self._maze = Maze(plan.lanes, End(0), (End(0),), plan.corridor, plan.clearance)
        gaps = [self._end_at(gap) for gap in sorted(plan.gaps, key=lambda gap: gap.real + 1.01 * gap.imag)[:100]]
        self._find_ends(gaps, self._end_at(plan.centre()) if len(gaps) == 1 and plan.convex else None)

    def _end_at(self, point: complex) -> End:
        vertex, way = self._plan.approach(point)
        self._approaches[complex(way[0])] = way
        return End(vertex, complex(way[0]))

    def pixel_labels(self, maze: Maze, labels: Indices) -> Indices:
        rooms = self._plan.room_at(maze.graph.positions)
        label = np.full(rooms.max() + 1, -1, np.int8)
        label[rooms] = labels
        across = np.arange(self.extent.right) + 0.5
        return np.array([label[self._plan.room_at(across + 1j * (y + 0.5))] for y in range(int(self.extent.bottom))])

    def route_line(self, maze: Maze, darts: Indices, width: float) -> Paths:
        last = int(maze.graph.origins[darts[-1] ^ 1]) if len(darts) else maze.start
        first, final = (
            self._approaches[maze.entrance.opening],
            self._approaches[maze.exits[maze.goals.index(last)].opening],
        )
        points = np.concatenate([first, maze.graph.centre_lines(darts).segments.end, final[-2::-1]])
        return Paths.polyline(self._plan.smoothed(points)) if len(points) > 1 else Paths.empty()


def pictured_maze(ink: Ink) -> PicturedMaze:
    return PixelPicture(ink) if ink.per_pixel else DrawnPicture(ink)


def likeliest_maze(ink: Ink, threshold: int | None) -> PicturedMaze:
    """With the other tone as wall instead, if only that makes a maze."""
    tone = "dark" if ink.light else "light"

    def inverted() -> PicturedMaze:
        return pictured_maze(read_ink(ink.image, tone, threshold))

    try:
        found = pictured_maze(ink)
    except InputError:  # No corridors, or marks that lie outside them: the ink may be the way and not the wall.
        other = inverted()
    else:
        # Thick walls taken for corridors have no gap, since the page round them is then wall.
        if not isinstance(found, DrawnPicture) or found.gap_rooms:
            return found
        try:
            other = inverted()
        except InputError:
            return found
        if not (isinstance(other, DrawnPicture) and len(other.gap_rooms) == 2 and len(set(other.gap_rooms)) == 1):
            return found
    log.info("The %s parts were taken as wall.", tone)
    return other


def picture_scene(settings: Settings, corridors: PicturedMaze, sources: tuple[Path, ...]) -> Scene:
    sheet, extent, image = Sheet(settings), corridors.extent, corridors.ink.image
    return Scene(
        sheet=sheet,
        placement=Placement.fitting(extent, sheet.room),
        extent=extent,
        unit=corridors.unit,
        corridors=corridors,
        photo=Photo(lambda: np.asarray(image.convert("RGB")), corridors.pixel_labels),
        sources=sources,
    )
