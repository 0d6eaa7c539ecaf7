"""The reading that is believed, as a maze: its graph, its ends, and what is doubtful about it. Units are pixels."""

import math
from abc import ABC, abstractmethod

import numpy as np
from scipy import ndimage

from mazeart.base.errors import InputError
from mazeart.base.limits import limits
from mazeart.maze.corridors import Doubt
from mazeart.maze.ends import longest_way
from mazeart.maze.graph import Graph
from mazeart.maze.model import End, Maze
from mazeart.readers.pictures.ink import PAD, Pixel
from mazeart.readers.pictures.lanes import Lanes
from mazeart.readers.pictures.outlines import strays
from mazeart.readers.pictures.skeleton import pixel_links
from mazeart.subjects.imported.evidence import Rival
from mazeart.subjects.imported.found_ends import FoundEnds, corner_cells
from truchet.arrays import Flags, Indices, Points, as_pairs, box_of
from truchet.geometry.box import Box
from truchet.geometry.paths import Paths

_MOST_POINTERS = 6
"""The rest of the list of candidates is left for the corners."""
_RULED = 6
"""A route that crosses more faint lines than this lies on ruled or creased paper."""
_SHORTEST, _LEAST_REACHED = 0.45, 0.55
"""Ends are suspect if the route is under this share of the maze's breadth, or they reach under that of its walls."""
_FAR_ROUND, _FEWEST_PIXELS = 8, 3
"""Corridors that a point may lie from its gap, and pixels across a corridor that blur cannot shut or open."""
_MOST_REACHED = 0.8
"""Ends that do not meet are believed only if they reach so much between them."""


class Reading(ABC):
    maze: Maze
    _rooms: Flags
    """Which of the plan's are part of the maze."""

    def __init__(self, rival: Rival) -> None:
        self.rival = rival
        self.plan = rival.plan
        self.ink = rival.plan.ink

    @abstractmethod
    def end_at(self, pixel: Pixel, way_in: Pixel) -> End: ...

    @abstractmethod
    def route_line(self, maze: Maze, darts: Indices) -> Paths: ...

    def _settle(self, extent: Box) -> None:
        """Between the ends found or, if there are none to believe, any that let the maze be verified."""
        ends = self.rival.ends
        if ends:
            start, finish = (self.end_at(pixel, pixel) for pixel in ends[:2])
        else:
            whole = self.maze.whole
            start, finish = longest_way(whole if isinstance(whole, Graph) else Graph.of_lanes(whole))
        self.maze = self.maze.between(start, [finish])
        if ends and (self.rival.points or self.rival.is_joined or self._is_surely_shut()):
            self.found = FoundEnds(start, (finish,), ends.how, [])
        else:
            self.found = FoundEnds(None, (), "", self._candidates(extent))

    def _candidates(self, extent: Box) -> list[complex]:
        places = self.maze.places
        seen = [self.ink.point_at(pixel) for pixel in (*self.rival.gaps, *self.rival.marks)]
        hints = list(self.ink.pointers(self.plan.rooms > 0)[:_MOST_POINTERS])
        if centre := self.plan.central_room():
            hints.append(self.ink.point_at(centre))
        beside = [complex(places[np.abs(places - hint).argmin()]) for hint in hints]
        return FoundEnds.listing(seen, beside + corner_cells(self.maze, extent))

    def _reached(self) -> float:
        return self.rival.wall_length / max(float(self.plan.wall_lengths[self._rooms].sum()), 1)

    def _is_surely_shut(self) -> bool:
        """Mazes are made to be solved, so no route is believed only of a clean picture whose ends are plain."""
        rival = self.rival
        has_ends = bool(rival.points) or (rival.has_plain_ends and self._reached() > _MOST_REACHED)
        return has_ends and rival.trust == 1 and self.ink.source.is_clean

    def pixel_labels(self, maze: Maze, labels: Indices, size: tuple[int, int]) -> Indices:
        """The label of each pixel of the picture, given those of the cells."""
        by_room = np.full(len(self.plan.areas), -1, np.int8)
        by_room[self.plan.rooms[self.ink.pixels(maze.graph.positions)]] = labels
        _, columns = self.ink.pixels(np.arange(size[0]) + 0.5 + 0j)
        rows, _ = self.ink.pixels(1j * (np.arange(size[1]) + 0.5))
        return np.asarray(by_room[self.plan.rooms][np.ix_(rows, columns)])

    def doubts(self, route: Paths) -> list[Doubt]:
        """With no route to judge, those that bear on whether there is one."""
        if not len(route) and self.rival.is_joined and self.rival.trust < 1:
            route = self.route_line(self.maze, self.maze.graph.shortest_route(self.maze.start, self.maze.goals[0]))
        if len(route):
            return self._doubts_on(route.divided(2 * route.segments.lengths).points()[0], float(route.lengths.sum()))
        if self.rival.is_joined or len(self.rival.stops) < 2 or self._is_surely_shut():
            return []
        return [Doubt(self._thinnest_wall(), "is stopped, but the picture is not clear enough to be sure of that")]

    def _thinnest_wall(self) -> complex:
        """Between the start's room and the finish's."""
        start, finish = (self.plan.rooms == self.plan.rooms[stop] for stop in self.rival.stops[:2])
        distances = ndimage.distance_transform_cdt(~finish)[start]
        return self.ink.point_at(np.argwhere(start)[distances.argmin()])

    def _doubts_on(self, points: Points, length: float) -> list[Doubt]:
        doubts = []
        for floor, way_in in zip(self.rival.floors, self.rival.given, strict=True):
            if floor and way_in and math.dist(floor, way_in) > _FAR_ROUND * self.ink.corridor:
                doubts.append(Doubt(self.ink.point_at(floor), "sets out round the outside, as no gap is near"))
        if self._is_suspect(length):
            doubts.append(Doubt(complex(points[0]), "starts, but the picture can be read in other ways"))
        return doubts

    def _is_suspect(self, length: float) -> bool:
        rival, plan = self.rival, self.plan
        is_blurred = self.ink.corridor < _FEWEST_PIXELS and not self.ink.source.is_clean
        if rival.is_contested or is_blurred:
            return True
        if len(rival.points) > 1 or not rival.ends:
            return False
        if not plan.is_fenced and plan.walled < (0.5 if rival.trust == 1 else 1):
            return True
        is_short = length < _SHORTEST * min(plan.area[box_of(plan.area)].shape) * self.ink.step
        is_one_door = math.dist(*rival.ends[:2]) < 2 * self.ink.corridor
        return not rival.ends.by_colour and (is_short or is_one_door or self._reached() < _LEAST_REACHED)


class PixelReading(Reading):
    """One pixel to a cell."""

    def __init__(self, rival: Rival, extent: Box) -> None:
        super().__init__(rival)
        self._rooms = self.plan.areas > 0
        self._floor = self.plan.rooms > 0
        if np.count_nonzero(self._floor) > limits().cells:
            raise InputError(f"has more than the limit of {limits().cells:,} cells; use a smaller maze")
        graph = Graph(*pixel_links(self._floor[PAD:-PAD, PAD:-PAD]), square=True)
        self.maze = Maze(graph, End(0), (End(0),), 1)
        self._settle(extent)

    def end_at(self, pixel: Pixel, way_in: Pixel) -> End:
        y, x = way_in
        cell = int(np.count_nonzero(self._floor[:y]) + np.count_nonzero(self._floor[y, :x]))
        return End(cell, self.ink.point_at(way_in) if way_in in self.plan.gaps else None)

    def route_line(self, maze: Maze, darts: Indices) -> Paths:
        return Paths.single(maze.graph.centre_lines(darts).segments)


class DrawnReading(Reading):
    """Corridors of any shape, reduced to their centre lines."""

    def __init__(self, rival: Rival, extent: Box) -> None:
        super().__init__(rival)
        self._lanes = lanes = Lanes(self.plan, [*rival.stops, *(rival.ends[:2] if rival.ends else ())])
        self._rooms = lanes.kept
        self._approaches: dict[complex | None, Points] = {None: np.zeros(0, complex)}
        self.maze = Maze(lanes.network, End(0), (End(0),), lanes.corridor, lanes.clearance)
        self._settle(extent)

    def end_at(self, pixel: Pixel, way_in: Pixel) -> End:
        vertex, way = self._lanes.approach(pixel, int(self.plan.rooms[way_in]))
        self._approaches[complex(way[0])] = way
        return End(vertex, complex(way[0]))

    def route_line(self, maze: Maze, darts: Indices) -> Paths:
        last = int(maze.graph.origins[darts[-1] ^ 1]) if len(darts) else maze.start
        first = self._approaches[maze.entrance.opening]
        final = self._approaches[maze.exits[maze.goals.index(last)].opening]
        points = np.concatenate([first, maze.graph.centre_lines(darts).segments.end, final[-2::-1]])
        return Paths.polyline(self._lanes.smoothed(points)) if len(points) > 1 else Paths.empty()

    def _doubts_on(self, points: Points, length: float) -> list[Doubt]:
        from scipy.spatial import KDTree

        source = self.ink.source
        cleared = (self.ink.on_grid(source.found & ~self.ink.drawn) | self.ink.walls) & ~self.plan.walls
        cleared &= ~strays(self.ink, self.plan.area) | ~self.plan.area
        faint = self._crossings(points, self.ink.on_grid(source.possible & ~source.found))
        doubts = [Doubt(at, "crosses a thin or faint mark") for at in self._crossings(points, cleared)]
        doubts += [Doubt(at, "crosses a faint line") for at in faint if len(faint) <= _RULED]
        doubts += super()._doubts_on(points, length)
        near = KDTree(as_pairs(self._lanes.necks)).query(as_pairs(points))[0] < self.maze.corridor / 6
        squeezed = "passes a neck far narrower than the corridors, as there is no other way"
        return doubts + [Doubt(at, squeezed) for at in self._places(points[near])]

    def _crossings(self, points: Points, lines: Flags) -> list[complex]:
        y, x = self.ink.pixels(points)
        # A route may slip between two pixels of a slanting line.
        slanting = (lines[y, x + 1] | lines[y, x - 1]) & lines[y + 1, x]
        return self._places(points[lines[y, x] | slanting])

    def _places(self, points: Points) -> list[complex]:
        """The middle of each run of points that lie together."""
        runs = np.split(points, np.flatnonzero(np.abs(np.diff(points)) > self.maze.corridor) + 1)
        return [complex(run[len(run) // 2]) for run in runs if len(run)]
