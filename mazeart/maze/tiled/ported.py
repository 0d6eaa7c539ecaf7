"""A perfect maze, or a single line, from any tiles that have ports, in a rectangle or in a shape."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from mazeart.maze.corridors import Neck
from mazeart.maze.ends import NO_GATES, Gates
from mazeart.maze.graph import Graph
from mazeart.maze.model import End, Maze
from mazeart.maze.tiled.base import Brief, TiledMaze
from mazeart.maze.tiled.confining import MARGIN, usable_ports
from mazeart.maze.tiled.corners import corner_areas
from mazeart.maze.tiled.rims import CAP_ROOM, caps
from mazeart.maze.tiled.tree import turned
from mazeart.maze.visibility import Walls
from truchet.arrays import Indices, Points, Reals, as_pairs
from truchet.geometry.areas import as_lines
from truchet.geometry.box import Box
from truchet.geometry.cutting import NUDGE
from truchet.geometry.forest import components
from truchet.geometry.mesh import Mesh
from truchet.geometry.network import FINE, Network, part_of
from truchet.geometry.outline import Outline, Polygons, Rectangle
from truchet.geometry.paths import Paths
from truchet.geometry.regions import outlines_by_label
from truchet.geometry.segments import Segments
from truchet.ports import Ports, wirings
from truchet.tiling import Tiling
from truchet.topology import Topology
from truchet.trimmed import Trimmed

_CHANNEL = 0.7
"""The width of a way through the outer wall, as a share of the room that it leads to."""
_SEARCHED = 3
"""How many of the smallest tiles round the tightest one hold all its necks, and a stop beyond each."""
_BOLDEST = 0.32
"""The width that a corridor among tiles of several sizes is taken to have, unless the tiles are all larger."""


class Ported(TiledMaze):
    is_maze, _lanes_are_traced, lies_on_paper, has_rooms = True, False, True, True

    def __init__(self, brief: Brief, fixed: Indices | None = None, ends: Sequence[tuple[End, complex]] = ()) -> None:
        """`fixed` gives each tile a variant whose joins must be kept. `ends` are a draft's, and their places."""
        self._given_ends, self.painted = ends, dict[str, float]()
        super().__init__(brief)
        self.by_corners, tiling = self.traits.corner_cells, brief.tiling
        self.ports = ports = Ports.of(tiling)
        self.usable = usable_ports(tiling, ports, brief.bounds, brief.thickness) if brief.bounds else ports.node >= 0
        self._base = Topology(turned(tiling, ports, brief.seed, self.usable, fixed))
        self._inside = self.usable.any(axis=1)
        self.tiles_turned = int((self._base.tiling.variant != tiling.variant)[self._inside].sum())

    @cached_property
    def _lanes(self) -> tuple[Network, Indices, Indices]:
        """Those of the corridor; the ports that lie on a vertex of them, by their flat places; and those vertices."""
        lanes, ports = self._base.lanes, np.flatnonzero(self.usable)
        clear = self.tiling.box.grown(-self.tiling.tile_set.lane_inset * self.unit)
        places = clear.clamp(self.ports.lanes.vertices[self.ports.vertex.ravel()[ports]])
        span = int(self.tiling.columns / (FINE * self.unit)) + 2
        keys, wanted = (
            np.rint(as_pairs(points) / (FINE * self.unit) + 0.25).astype(np.int64) @ [1, span]
            for points in (lanes.vertices, places)
        )
        order = np.argsort(keys, kind="stable")
        vertex = order[np.searchsorted(keys[order], wanted).clip(max=len(order) - 1)]
        ports, vertex = ports[keys[vertex] == wanted], vertex[keys[vertex] == wanted]
        piece = components(len(lanes.vertices), lanes.ends)[1]
        mine = piece == np.bincount(piece[vertex]).argmax()
        return part_of(lanes, mine), ports[mine[vertex]], (np.cumsum(mine) - 1)[vertex[mine[vertex]]]

    @cached_property
    def _whole(self) -> Graph | Network:
        return Graph.of_lanes(self._lanes[0]) if self.by_corners else self._lanes[0]

    @cached_property
    def _curves(self) -> Network:
        """Those that bound the corridor."""
        if not self._brief.bounds:
            return self._base.curves
        regions, curves = self._base.regions, self._base.curves
        corridor = regions.at(self._lanes[0].vertices[:1])[0]
        return curves.only(regions.sides[: len(curves), 1] == corridor)

    @cached_property
    def _outline(self) -> Outline:
        """It swells round the corridor wherever that has had to leave it, as over a bridge."""
        import shapely

        bounds, curves = self._brief.bounds, self._curves.segments
        assert bounds is not None
        wall = MARGIN * self.unit + self.thickness
        stations = np.column_stack([curves.at(t) for t in (0, 0.25, 0.5, 0.75)])
        astray = curves[np.flatnonzero(~bounds.clears(stations, wall / 2).all(axis=1))]
        if not len(astray):
            return bounds.outline
        swelling = shapely.union_all(
            shapely.buffer(as_lines(Paths.apart(astray), wall / 20), self.unit + wall, quad_segs=6)
        )
        area = shapely.union_all([bounds.outline.area, swelling.buffer(-self.unit, quad_segs=6)])
        return Polygons(area if bounds.shaped else area.intersection(bounds.outer.area))

    def _trimmed(self, outline: Outline, curves: Network) -> Trimmed:
        def ink() -> Paths:
            """All but the corridor."""
            # It is cut again on the outline, which may be the same box, and two cuts must not coincide.
            box = outline.box.grown(1) if self._closed else self.tiling.box.grown(-5 * NUDGE)
            regions = Trimmed(self.tiling, Rectangle(box), curves, Paths.empty).regions
            inked = np.isin(regions.right, regions.sides[: len(curves), 0]) & (regions.right >= 0)
            return outlines_by_label(regions.network, inked - 1).get(0, Paths.empty())

        return Trimmed(self.tiling, outline, curves, ink)

    @property
    def _closed(self) -> bool:
        """Whether the curves go right round the corridor."""
        return self._brief.bounds is not None and self._brief.bounds.shaped

    @property
    def tiling(self) -> Tiling:
        return self._base.tiling

    @cached_property
    def topology(self) -> Topology:
        if not self._brief.bounds:
            return self._base
        area = self._outline.area
        for end in self._channels:
            area = area.difference(_strip(complex(self.maze.places[end.cell]), end, MARGIN * self.unit))
        return self._trimmed(Polygons(area), self._curves)

    @property
    def _channels(self) -> list[End]:
        """The openings that are cut through a wall, and not just left in the frame."""
        return [
            end for end in self.maze.openings if self._closed or not self.tiling.box.touches(np.array([end.opening]))[0]
        ]

    def _ends_among(self, gates: Gates) -> tuple[End, End]:
        if not self._given_ends:
            return super()._ends_among(gates)
        _, _, vertex = self._lanes
        start, end = (
            end._replace(cell=int(vertex[np.abs(self._lanes[0].vertices[vertex] - place).argmin()]))
            for end, place in self._given_ends
        )
        return start, end

    def revealed(self) -> dict[str, float]:
        return self.painted or super().revealed()

    def node_at(self, cell: int) -> int:
        """The room that is nearest to a cell on foot."""
        _, ports, vertex = self._lanes
        return int(self.ports.node.ravel()[ports[self._unreduced.distances(cell)[vertex].argmin()]])

    def marker_radius(self) -> float:
        return min([super().marker_radius(), *(0.5 * end.width for end in self.maze.openings)])

    def _walls_to_see_by(self) -> Segments:
        return self._curves.segments

    def _posts(self) -> Points:
        curves = self._curves
        return curves.vertices[(curves.degrees > 0) & self.tiling.box.touches(curves.vertices)]

    def _ends(self) -> tuple[End, End]:
        gates = [] if self._closed else [self._frame_gates()]
        return self._ends_among(Gates.joined(gates + ([self._channel_gates()] if self._brief.bounds else [])))

    def _frame_gates(self) -> Gates:
        cells = np.unique(self._lanes[2])
        inset = self.tiling.tile_set.lane_inset * self.unit
        gates = self._border_gates(self._lanes[0].vertices[cells], inset, on_every_side=True)
        return gates._replace(cells=cells[gates.cells])

    def _channel_gates(self) -> Gates:
        """Straight ways out from the rooms of ports, that break through just one wall and pass close to no other."""
        lanes, ports, vertex = self._lanes
        vertex, first = np.unique(vertex, return_index=True)
        places, radii = lanes.vertices[vertex], self.ports.radii.ravel()[ports[first]]
        points = self._outline.nearest(places)
        depth = np.abs(points - places)
        near = np.flatnonzero(
            (depth < 4 * radii + self.unit + self.thickness) & (self._closed | ~self.tiling.box.touches(points))
        )
        outward, walls, widths = (
            (points - places)[near] / depth[near],
            Walls(self._curves.segments),
            2 * _CHANNEL * radii[near],
        )
        sound = np.ones(len(near), bool)
        for aside in np.array([-0.62, 0, 0.62])[:, None] * 1j * outward * widths:
            mouth = points[near] + aside + outward * widths
            sound &= (walls.crossings(places[near] + aside, mouth) == 1) & ~self._outline.holds(mouth)
        found = Gates(vertex[near], points[near], outward, widths)
        return self._offered(found.only(sound), self._outline)

    def frame(self) -> Paths:
        return (
            Paths.empty()
            if self._closed
            else self._box_frame([e for e in self.maze.openings if e not in self._channels])
        )

    def rim(self) -> Paths:
        if not isinstance(self.topology, Trimmed):
            return Paths.empty()
        rim, regions, inner = self.topology.cut.rim, self.topology.regions, len(self.topology.cut.source)
        walled = ~np.isin(regions.sides[inner:, 0], regions.sides[:inner, 1])
        return rim.subset(walled & (self._closed | self.tiling.box.grown(-9 * NUDGE).holds(rim.segments.at(0.5))))

    def areas(self, maze: Maze) -> tuple[Network, Indices]:
        if self.by_corners and not self._brief.bounds:
            return corner_areas(self._base, maze.graph.positions)
        mesh, walls = Mesh.along(self.topology.regions.network, self.unit / 3)
        centres = mesh.corners.mean(axis=1)
        floor = self._outline.holds(centres) if self._brief.bounds else np.ones(len(centres), bool)
        return mesh.shared_out(walls, maze.graph.positions, floor)

    def _typical_width(self) -> float:
        return max(self.unit * 0.4, _BOLDEST) if self.traits.divides else super()._typical_width()

    def _hindrances(self) -> Segments:
        return Segments.concat([self.topology.curves.segments, self.frame().segments, self.rim().segments])

    @cached_property
    def _tile_necks(self) -> Reals:
        tiling = self.tiling
        necks = np.array([wiring.necks for wiring in wirings(tiling.tile_set)])[self.ports.colouring, tiling.variant]
        return np.where(self._inside, necks * 0.5 ** tiling.level.astype(float), np.inf)

    @cached_property
    def tightest(self) -> float:
        return float(min(self._tile_necks.min(), 2 * self.ports.radii.min()))

    def necks(self) -> list[Neck]:
        inner, at_frame = super().necks()
        centres = self.tiling.centres
        # Of the tightest tiles, the one that is farthest from the frame.
        spot = centres[(self._tile_necks + 1e-9 * np.abs(centres - self.tiling.box.centre)).argmin()]
        posts = [Neck(end.width * 0.7, at_frame=True) for end in self.maze.openings]
        inner = inner._replace(within=Box.around(np.array([spot])).grown(_SEARCHED * self.unit))
        return [inner, at_frame][: 2 - self._closed] + posts

    def facts(self) -> dict[str, int | None]:
        return super().facts() | {"tiles": int(self._inside.sum())}


def _strip(place: complex, end: End, beyond: float) -> Any:
    import shapely

    line = as_pairs(np.array([place, (end.opening or 0) + end.outward * (end.width + beyond)]))
    return shapely.LineString(line).buffer(end.width / 2, cap_style="flat")


class PortedLine(Ported):
    """Where the corridor reaches the border it is closed outside the tiles, so that one curve goes all round it."""

    _closed = True

    @cached_property
    def topology(self) -> Topology:
        bounds, curves = self._brief.bounds, self._curves
        if bounds and bounds.shaped:
            return self._trimmed(self._outline, curves)
        step = complex(FINE, FINE) * self.unit / 7
        closed = Segments.concat([curves.segments, caps(_along_their_edges(curves), self.tiling.box)])
        room = Rectangle(self.tiling.box.grown(2 * CAP_ROOM))
        outline = replace(bounds, outer=room).outline if bounds else room
        return self._trimmed(outline, Network.on_lattice(closed, step))

    def _ends(self) -> tuple[End, End]:
        return self._ends_among(NO_GATES)

    def _end_in(self, cell: int) -> End:
        return End(cell)

    def _walls_to_see_by(self) -> Segments:
        return self.strands().segments

    def frame(self) -> Paths:
        return Ported.rim(self)

    def rim(self) -> Paths:
        return Paths.empty()

    def _hindrances(self) -> Segments:
        return self.strands().segments


def _along_their_edges(curves: Network) -> Paths:
    """Strands that run the way that their edges do, with the ink on their right."""
    chains = curves.strands()
    return curves.paths(chains).flipped(chains.order[chains.offsets[:-1]] % 2 == 1)
