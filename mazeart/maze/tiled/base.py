"""A tiling as the corridors that it happens to have. Each maze mode builds on this."""

from dataclasses import asdict
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mazeart.maze.bridges import Bounds
from mazeart.maze.clearance import Stops
from mazeart.maze.corridors import Neck, Walled
from mazeart.maze.ends import EndRequest, Gates, choose_ends, longest_way
from mazeart.maze.graph import Graph
from mazeart.maze.model import End, Maze
from mazeart.maze.tiled.corners import corner_areas
from mazeart.maze.visibility import Walls, cell_at
from truchet.arrays import Flags, Indices, Points, Reals, as_pairs
from truchet.geometry.box import Box
from truchet.geometry.network import Network
from truchet.geometry.outline import Outline
from truchet.geometry.paths import Paths
from truchet.geometry.regions import distance_round, frame_round
from truchet.geometry.segments import Segments
from truchet.geometry.shaping import with_gaps
from truchet.tiling import Tiling
from truchet.topology import Topology
from truchet.trimmed import Trimmed

_ROOMY_GATE = 0.45
"""A gate is offered only if it has this share of the room of the roomiest, unless too few have."""


class Brief(NamedTuple):
    """What a maze is made from."""

    tiling: Tiling
    seed: int
    thickness: float
    """Of the walls as drawn."""
    ends: tuple[EndRequest, EndRequest]
    bounds: Bounds | None = None
    figure: Outline | None = None
    """For the route to paint."""


class TiledMaze(Walled):
    """Nothing is worked out before it is needed."""

    is_maze = False
    tiles_turned = 0

    def __init__(self, brief: Brief) -> None:
        self._brief, self.thickness, self.unit = brief, brief.thickness, brief.tiling.smallest
        self.figure = brief.figure
        self.traits = brief.tiling.tile_set.traits
        self.by_corners = self.traits.corner_cells and not brief.bounds

    @property
    def tiling(self) -> Tiling:
        return self._brief.tiling

    @cached_property
    def topology(self) -> Topology:
        whole, bounds = Topology(self._brief.tiling), self._brief.bounds
        return Trimmed(whole.tiling, bounds.outline, whole.curves, lambda: whole.ink) if bounds else whole

    @property
    def box(self) -> Box:
        return self._brief.bounds.outer.box if self._brief.bounds else self.tiling.box

    @cached_property
    def _whole(self) -> Graph | Network:
        return Graph.of_lanes(self.topology.lanes) if self.by_corners else self.topology.lanes

    @cached_property
    def _unreduced(self) -> Graph:
        whole = self._whole
        return (
            whole if isinstance(whole, Graph) else Graph(whole.vertices, whole.ends, Paths.apart(whole.segments), True)
        )

    def _ends(self) -> tuple[End, End]:
        return longest_way(self._unreduced)

    def _ends_among(self, gates: Gates) -> tuple[End, End]:
        return choose_ends(self._unreduced, gates, self.box, *self._brief.ends, self.locate, "truchet")

    @cached_property
    def maze(self) -> Maze:
        start, end = (each if each.opening is not None else self._end_in(each.cell) for each in self._ends())
        clearance = None if self.traits.even_corridors and not self._lanes_are_traced else self._clearance
        return Maze(self._whole, start, (end,), self._typical_width(), clearance)

    @property
    def _lanes_are_traced(self) -> bool:
        """Whether they are found from the walls, and so have kinks to be eased out."""
        return self._brief.bounds is not None

    def _typical_width(self) -> float:
        return min(self.tiling.tile_set.narrowest, 0.55) if self.traits.even_corridors else max(self.unit * 0.4, 0.2)

    @cached_property
    def tightest(self) -> float:
        """The narrowest corridor that the tiles make."""
        return self.tiling.tile_set.narrowest * self.unit

    def end_at(self, point: complex) -> End:
        return self._end_in(self.locate(point))

    def _end_in(self, cell: int) -> End:
        """With no opening. A cell on the border says which way that lies, so that a route can stop short of it."""
        place = complex(self._unreduced.positions[cell])
        way = complex(self.tiling.box.grown(-1e-3).clamp(np.array([place]))[0]) - place
        return End(cell, None, -way / abs(way)) if self.by_corners and way else End(cell)

    @cached_property
    def _obstacles(self) -> Walls:
        return Walls(self._hindrances())

    def _hindrances(self) -> Segments:
        """What a route narrows for."""
        return self.strands().segments

    def _walls_to_see_by(self) -> Segments:
        """Those that stand before the ends are chosen."""
        return self.strands().segments

    def _posts(self) -> Points:
        """Where curves end on the border."""
        curves = self.topology.curves
        return curves.vertices[(curves.degrees > 0) & self.tiling.box.touches(curves.vertices)]

    def _clearance(self, points: Points) -> Reals:
        walls = self._obstacles if len(points) > 1 else Walls.near(self._hindrances(), complex(points[0]))
        return walls.distance(points) - self.thickness / 2

    def _room_at(self, points: Points) -> Reals:
        """How wide an opening can be at each point of the border before it meets a curve."""
        box, posts = self.tiling.box, self._posts()
        round_trip = 2 * (box.width + box.height)
        marks = np.sort(distance_round(box, posts))
        marks = np.concatenate([[-np.inf], marks - round_trip, marks, marks + round_trip, [np.inf]])
        along = distance_round(box, points)
        after = np.searchsorted(marks, along)
        return np.asarray(np.minimum(2 * np.minimum(marks[after] - along, along - marks[after - 1]), 1))

    def _border_gates(self, places: Points, inset: float, *, on_every_side: bool = False) -> Gates:
        """From the places that lie within `inset` of the frame: the roomy ones, of all or of each side."""
        box, x, y, near = self.tiling.box, places.real, places.imag, inset + 1e-6
        outward = (1.0 * (x > box.right - near) - (x < near)) + 1j * (1.0 * (y > box.bottom - near) - (y < near))
        cells = np.flatnonzero(outward)
        points, outward = box.clamp(places[cells] + outward[cells]), outward[cells] / np.abs(outward[cells])
        room = self._room_at(points)
        rivals = outward[:, None] == np.unique(outward) if on_every_side else np.ones((len(room), 1), bool)
        roomiest = rivals @ (rivals * room[:, None]).max(axis=0, initial=0)
        good: Flags = (room > _ROOMY_GATE * roomiest) & (outward.real * outward.imag == 0)
        usable = good if good.sum() >= 2 else room > self.thickness
        return Gates(cells[usable], points[usable], outward[usable], room[usable])

    def _offered(self, gates: Gates, outline: Outline) -> Gates:
        """Those that lead out of a shape or into its clearing, and not into some other hole."""
        bounds = self._brief.bounds
        assert bounds is not None
        central = bounds.clearing.grown(self.unit).holds(gates.points) if bounds.clearing else gates.onto_clearing
        outer = (outline.rings.areas > 0)[outline.way_round(gates.points)[0]]
        return gates._replace(central=central & ~outer).only(central | outer)

    def strands(self) -> Paths:
        """The curves as drawn."""
        return self.topology.strands

    def rim(self) -> Paths:
        """The edge of a wall that is an area. Unlike a frame, it shows even where no lines are drawn."""
        return Paths.empty()

    def frame(self) -> Paths:
        """The border, open where a maze is entered and left."""
        return (
            self.topology.cut.rim
            if isinstance(self.topology, Trimmed)
            else self._box_frame(self.maze.openings if self.is_maze else [])
        )

    def _box_frame(self, openings: list[End]) -> Paths:
        box, posts = self.tiling.box, self._posts()
        frame = Paths.single(frame_round(Segments.lines(posts, posts), box), closed=True)
        points, widths = np.array([end.opening for end in openings], complex), np.array([end.width for end in openings])
        return with_gaps(frame, np.zeros(len(points), np.int64), distance_round(box, points), widths)

    def doorways(self) -> Segments:
        """An opening may turn a corner of the frame, whose loose ends are then its posts."""
        frame, straight = self.frame(), super().doorways()
        if not (len(straight) and len(frame)):
            return straight
        start, end = (
            posts[np.abs(posts - near[:, None]).argmin(axis=1)]
            for posts, near in ((frame.ends, straight.start), (frame.starts, straight.end))
        )
        in_frame = np.abs(start - straight.start) + np.abs(end - straight.end) < straight.lengths
        return Segments.lines(np.where(in_frame, start, straight.start), np.where(in_frame, end, straight.end))

    def locate(self, point: complex) -> int:
        return cell_at(point, self._unreduced.positions, self._walls_to_see_by(), self.tiling.box, self.thickness)

    def areas(self, maze: Maze) -> tuple[Network, Indices]:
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

    def necks(self) -> list[Neck]:
        return [
            Neck(self.tightest),
            Neck(self.traits.frame_gap * self.unit, at_frame=True),
        ]

    def stops(self) -> Stops:
        clear = self.tiling.box.grown(-self.tiling.tile_set.lane_inset * self.unit)
        return Stops(clear.clamp(self.maze.places), (self._unreduced.degrees != 2) | self.by_corners)

    def marker_radius(self) -> float:
        # Corner cells are round rooms, far wider than the necks between them.
        return min(0.27, 0.45 - self.thickness / 2) if self.by_corners else super().marker_radius()

    @cached_property
    def crossing_count(self) -> int:  # type: ignore[override]
        return int((self.topology.curves.degrees >= 4).sum()) if self.traits.strands == "curves" else 0

    def facts(self) -> dict[str, int | None]:
        return {**asdict(self.topology.census), "tiles_turned": self.tiles_turned, "doors": 0}
