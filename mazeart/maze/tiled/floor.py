"""The corridors that a tiling happens to have, and the design that they make. Each maze mode builds on this."""

from collections.abc import Callable
from dataclasses import asdict
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from mazeart.maze.bounds import Bounds
from mazeart.maze.clearance import Stops
from mazeart.maze.design import Design, Neck
from mazeart.maze.ends import longest_way
from mazeart.maze.graph import Graph
from mazeart.maze.model import End, Maze
from mazeart.maze.request import Request
from mazeart.maze.tiled.corners import corner_areas
from mazeart.maze.tiled.gates import box_frame
from mazeart.maze.visibility import Walls, cell_at
from truchet.arrays import Indices, Points, Reals, as_pairs
from truchet.geometry.box import Box
from truchet.geometry.network import Network
from truchet.geometry.paths import Paths
from truchet.geometry.segments import Segments
from truchet.records import Record
from truchet.tiling import Tiling
from truchet.topology import Topology
from truchet.trimmed import Trimmed

_WIDEST_EVEN, _SHARE_OF_TILE, _NARROWEST_MIXED = 0.55, 0.4, 0.2
"""For the width of a typical corridor, which sizes routes and marks: where all are alike, and where they are not."""


class Ground(NamedTuple):
    """What a tiled maze is made on."""

    tiling: Tiling
    thickness: float
    """Of the walls as drawn."""
    bounds: Bounds | None = None

    @property
    def box(self) -> Box:
        return self.bounds.outer.box if self.bounds else self.tiling.box


class Floor(Record):
    """Corridors that have no ends yet."""

    tiling: Tiling
    thickness: float
    lanes: Graph | Network
    """A graph where the cells are tiles' corners; otherwise centre lines, whose junctions are to be the cells."""
    walls: Callable[[], Segments]
    meets_frame: bool = True

    @cached_property
    def graph(self) -> Graph:
        """With a cell at every vertex of the lanes."""
        lanes = self.lanes
        if isinstance(lanes, Graph):
            return lanes
        return Graph(lanes.vertices, lanes.ends, Paths.apart(lanes.segments), uneven=True)

    def locate(self, point: complex) -> int:
        return cell_at(point, self.graph.positions, self.walls(), self.tiling.box, self.thickness)

    def stops(self) -> Stops:
        is_cell = (self.graph.degrees != 2) | isinstance(self.lanes, Graph)
        return Stops(self.tiling.lane_box.clamp(self.graph.positions), is_cell)

    def end_in(self, cell: int) -> End:
        """With no opening. A corner on the frame says which way that lies, so that a route can stop short of it."""
        place = complex(self.graph.positions[cell])
        inward = complex(self.tiling.box.grown(-1e-3).clamp(np.array([place]))[0]) - place
        if inward and self.meets_frame and isinstance(self.lanes, Graph):
            return End(cell, None, -inward / abs(inward))
        return End(cell)


def typical_width(tiling: Tiling) -> float:
    if tiling.tile_set.traits.even_corridors:
        return min(tiling.tile_set.narrowest, _WIDEST_EVEN)
    return max(tiling.smallest * _SHARE_OF_TILE, _NARROWEST_MIXED)


def maze_on(floor: Floor, ends: tuple[End, End], corridor: float, obstacles: Callable[[], Segments] | None) -> Maze:
    """Where corridors vary in width, `obstacles` gives what a route must keep from."""
    start, end = (each if each.opening is not None else floor.end_in(each.cell) for each in ends)
    if obstacles is None:
        return Maze(floor.lanes, start, (end,), corridor)
    segments = cache(obstacles)
    all_walls = cache(lambda: Walls(segments()))

    def clearance(points: Points) -> Reals:
        walls = all_walls() if len(points) > 1 else Walls.near(segments(), complex(points[0]))
        return walls.distance(points) - floor.thickness / 2

    return Maze(floor.lanes, start, (end,), corridor, clearance)


def has_even_lanes(ground: Ground) -> bool:
    """In a shape, lanes are found from the walls, and so have kinks to be eased out."""
    return ground.tiling.tile_set.traits.even_corridors and not ground.bounds


def tiled_design(
    ground: Ground, topology: Callable[[], Topology], floor: Callable[[], Floor], maze: Callable[[], Maze]
) -> Design:
    """Of a tiling left as it is. A mode replaces the parts that it changes."""
    tiling = ground.tiling
    traits = tiling.tile_set.traits
    by_corners = traits.corner_cells and not ground.bounds
    tightest = tiling.tile_set.narrowest * tiling.smallest

    def strands() -> Paths:
        return topology().strands

    def frame() -> Paths:
        whole = topology()
        return whole.cut.rim if isinstance(whole, Trimmed) else box_frame(whole.tiling.box, whole.curves, [])

    def areas(maze: Maze) -> tuple[Network, Indices]:
        if by_corners:
            return corner_areas(topology(), maze.graph.positions)
        return _region_areas(topology(), maze.graph)

    def crossings() -> int:
        return int((topology().curves.degrees >= 4).sum()) if traits.strands == "curves" else 0

    return Design(
        walls=strands,
        unrounded_walls=strands,
        frame=frame,
        thickness=ground.thickness,
        topology=topology,
        lanes=maze,
        locate=lambda point: floor().end_in(floor().locate(point)),
        areas=areas,
        by_corners=by_corners,
        necks=lambda: tile_necks(tiling, tightest),
        tightest=tightest,
        stops_of=lambda maze: floor().stops(),
        box=ground.box,
        counts=(tiling.columns, tiling.rows),
        figures=lambda: census(topology()),
        crossings=crossings,
        is_maze=False,
        unit=tiling.smallest,
    )


def tile_necks(tiling: Tiling, tightest: float) -> list[Neck]:
    """Between two curves, and between a curve and the frame."""
    return [Neck(tightest), Neck(tiling.tile_set.traits.frame_gap * tiling.smallest, at_frame=True)]


def census(topology: Topology, **changed: int) -> dict[str, int | None]:
    return asdict(topology.census) | {"tiles_turned": 0, "doors": 0} | changed


def _region_areas(topology: Topology, graph: Graph) -> tuple[Network, Indices]:
    from scipy.spatial import KDTree

    regions = topology.regions
    vertices = topology.lanes.vertices
    # A region may be a mere stretch of one passage, so cells are sought from its lanes.
    cell = np.full(regions.count + 1, -1)
    cell[regions.at(vertices)] = KDTree(as_pairs(graph.positions)).query(as_pairs(vertices))[1]
    cell[regions.at(graph.positions)] = np.arange(len(graph))
    cell[-1] = -1
    return regions.network, cell[regions.right]


def pattern_design(ground: Ground, topology: Callable[[], Topology], lanes: Callable[[], Graph | Network]) -> Design:
    """Of a tiling that is no maze. Its ends are two places far apart in its largest region."""

    def walls() -> Segments:
        return topology().strands.segments

    @cache
    def floor() -> Floor:
        return Floor(topology().tiling, ground.thickness, lanes(), walls)

    @cache
    def maze() -> Maze:
        obstacles = None if has_even_lanes(ground) else walls
        return maze_on(floor(), longest_way(floor().graph), typical_width(ground.tiling), obstacles)

    return tiled_design(ground, topology, floor, maze)


def plain(ground: Ground, request: Request) -> Design:
    @cache
    def topology() -> Topology:
        whole = Topology(ground.tiling)
        if ground.bounds is None:
            return whole
        return Trimmed(whole.tiling, ground.bounds.outline, whole.curves, lambda: whole.ink)

    def lanes() -> Graph | Network:
        if ground.tiling.tile_set.traits.corner_cells and not ground.bounds:
            return Graph.of_lanes(topology().lanes)
        return topology().lanes

    return pattern_design(ground, topology, lanes)
