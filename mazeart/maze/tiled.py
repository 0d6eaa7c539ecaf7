"""A tiling as a maze, in any of the modes, or as the mere corridors that it happens to have."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from mazeart.maze.doors import Doors, cut_doors, with_doorways
from mazeart.maze.ends import NO_GATES, Gates, Wish, choose_ends, longest_way
from mazeart.maze.graph import Graph
from mazeart.maze.model import End, Maze
from mazeart.maze.sight import Walls, cell_at
from mazeart.maze.turning import corner_areas, even_graph, turned
from truchet.arrays import Flags, Indices, Points, Reals, as_pairs
from truchet.network import Network
from truchet.paths import Paths
from truchet.regions import distance_round, frame_round
from truchet.segments import Segments
from truchet.sets import ARC, CHORD, DIAGONAL, HEX
from truchet.shaping import with_gaps
from truchet.tiling import Tiling
from truchet.topology import Topology

TURNING_MODES = ("turn", "single-line")


class TiledMaze:
    """`thickness` is that of the walls as drawn. Nothing is worked out before it is needed."""

    def __init__(self, tiling: Tiling, mode: str, seed: int, thickness: float, wishes: tuple[Wish, Wish]) -> None:
        self.mode, self._seed, self._thickness, self._wishes = mode, seed, thickness, wishes
        self.by_corners = tiling.tile_set in (ARC, CHORD)
        self.tiling = turned(tiling, seed) if mode in TURNING_MODES else tiling
        self.tiles_turned = int((self.tiling.variant != tiling.variant).sum())
        if mode == "single-line":
            self.tiling = replace(self.tiling, border="joined")
        self.topology = Topology(self.tiling)

    @cached_property
    def _doors(self) -> tuple[Doors, Indices, Paths]:
        return cut_doors(self.topology, self._seed)

    @property
    def doors(self) -> int:
        return len(self._doors[2]) if self.mode == "doors" else 0

    @cached_property
    def _whole(self) -> Graph | Network:
        if self.mode in TURNING_MODES:
            return even_graph(self.tiling)
        lanes = self.topology.lanes
        if self.mode == "none":
            return Graph.of_lanes(lanes) if self.by_corners else lanes
        _, landings, lines = self._doors
        if not self.by_corners:
            return with_doorways(lanes, landings, lines)
        ends = np.vstack([lanes.ends, landings]).astype(np.int32)
        return Graph(lanes.vertices, ends, Paths.concat([Paths.apart(lanes.segments), lines]))

    @cached_property
    def _unreduced(self) -> Graph:
        whole = self._whole
        return (
            whole if isinstance(whole, Graph) else Graph(whole.vertices, whole.ends, Paths.apart(whole.segments), True)
        )

    @cached_property
    def maze(self) -> Maze:
        tile_set, graph = self.tiling.tile_set, self._unreduced
        if self.mode == "none":
            start, end = longest_way(graph)
        else:
            start, end = choose_ends(graph, self._gates(), self.tiling.box, *self._wishes, self.locate, "truchet")
        start, end = (each if each.opening is not None else self.end_in(each.cell) for each in (start, end))
        if tile_set in (ARC, CHORD, DIAGONAL, HEX):
            return Maze(self._whole, start, (end,), min(tile_set.narrowest, 0.55))
        return Maze(self._whole, start, (end,), max(self.tiling.smallest * 0.4, 0.2), self._clearance)

    def end_in(self, cell: int) -> End:
        """With no opening. A cell on the border says which way that lies, so that a route can stop short of it."""
        place, box = complex(self._unreduced.positions[cell]), self.tiling.box
        way = complex(box.grown(-1e-3).clamp(np.array([place]))[0]) - place
        return End(cell, None, -way / abs(way)) if self.by_corners and self.mode != "single-line" and way else End(cell)

    @cached_property
    def _obstacles(self) -> Walls:
        return Walls(self.strands().segments)

    def _clearance(self, points: Points) -> Reals:
        return self._obstacles.distance(points) - self._thickness / 2

    def _room_at(self, points: Points) -> Reals:
        """How wide an opening can be at each point of the border before it meets a curve."""
        box, curves = self.tiling.box, self.topology.curves
        posts = curves.vertices[(curves.degrees > 0) & box.touches(curves.vertices)]
        round_trip = 2 * (box.width + box.height)
        marks = np.sort(distance_round(box, posts))
        marks = np.concatenate([[-np.inf], marks - round_trip, marks, marks + round_trip, [np.inf]])
        along = distance_round(box, points)
        after = np.searchsorted(marks, along)
        return np.asarray(np.minimum(2 * np.minimum(marks[after] - along, along - marks[after - 1]), 1))

    def _gates(self) -> Gates:
        if self.mode == "single-line":
            return NO_GATES
        box = self.tiling.box
        places = self._unreduced.positions[: len(self.topology.lanes.vertices) if self.mode == "doors" else None]
        inset = self.tiling.tile_set.lane_inset * self.tiling.smallest if self.mode == "doors" else 0
        x, y, near = places.real, places.imag, inset + 1e-6
        outward = (1.0 * (x > box.right - near) - (x < near)) + 1j * (1.0 * (y > box.bottom - near) - (y < near))
        cells = np.flatnonzero(outward)
        points, outward = box.clamp(places[cells] + outward[cells]), outward[cells] / np.abs(outward[cells])
        room = self._room_at(points)
        good: Flags = (room > 0.45 * room.max(initial=0)) & (outward.real * outward.imag == 0)
        usable = good if good.sum() >= 2 else room > self._thickness
        return Gates(cells[usable], points[usable], outward[usable])

    def strands(self) -> Paths:
        """The curves as drawn, which is without the doors."""
        if self.mode != "doors":
            return self.topology.strands
        doors, box = self._doors[0], self.tiling.box
        walls = with_gaps(self.topology.strands, doors.strand, doors.along, doors.width + self._thickness)
        # What a door leaves beside the frame may be no more than a bump on it.
        bumps = (box.touches(walls.starts) != box.touches(walls.ends)) & (walls.lengths < self._thickness)
        return walls[~bumps]

    def frame(self) -> Paths:
        """The border, open where a maze is entered and left."""
        box = self.tiling.box
        frame = Paths.single(frame_round(self.topology.curves.segments, box), closed=True)
        ends: tuple[End, ...] = (self.maze.entrance, *self.maze.exits) if self.mode != "none" else ()
        points = np.array([end.opening for end in ends if end.opening is not None], complex)
        return with_gaps(frame, np.zeros(len(points), np.int64), distance_round(box, points), self._room_at(points))

    def locate(self, point: complex) -> int:
        walls: Segments = self.strands().segments
        return cell_at(point, self._unreduced.positions, walls, self.tiling.box, self._thickness)

    def areas(self, maze: Maze) -> tuple[Network, Indices]:
        """Edges that part the tiling into areas, and a cell in the area on the right of each dart."""
        if self.by_corners:
            return corner_areas(self.topology, maze.graph.positions)
        from scipy.spatial import KDTree

        regions, graph = self.topology.regions, maze.graph
        region = regions.at(self.topology.lanes.vertices)
        # A region may be a mere stretch of one passage, so cells are sought from its lanes.
        cell = np.full(regions.count + 1, -1)
        cell[region] = KDTree(as_pairs(graph.positions)).query(as_pairs(self.topology.lanes.vertices))[1]
        cell[regions.at(graph.positions)] = np.arange(len(graph))
        cell[-1] = -1
        return regions.network, cell[regions.right]
