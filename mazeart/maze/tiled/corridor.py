"""The one region of a turned tiling that is walked, and the wall round it.

In a rectangle the frame closes it. In a shape, the tiles near the outline are shut, so that curves go right round
it, and all between those and the outline is solid wall:

    ###########      ### solid wall, whose outer edge is the rim
    ##( o---o )#     ( ) the corridor's own curves
    ##( |  )#####
    ##( o  )====     === a channel to an end
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from mazeart.maze.bounds import Bounds
from mazeart.maze.graph import Graph
from mazeart.maze.model import End
from mazeart.maze.tiled.confining import MARGIN
from mazeart.maze.tiled.floor import Floor, Ground
from mazeart.maze.tiled.rims import CAP_ROOM, caps
from mazeart.maze.tiled.rooms import Rooms
from truchet.arrays import Flags, Indices, Points, Reals, as_pairs, commonest, numbers_among, rows_of
from truchet.geometry.areas import as_lines, straight_lines
from truchet.geometry.box import Box
from truchet.geometry.cutting import NUDGE
from truchet.geometry.forest import components
from truchet.geometry.network import FINE, Network, part_of
from truchet.geometry.outline import Outline, Polygons, Rectangle
from truchet.geometry.paths import Paths
from truchet.geometry.regions import outline_of
from truchet.geometry.segments import Segments
from truchet.tiling import Tiling
from truchet.topology import Topology
from truchet.trimmed import Trimmed


class Corridor(NamedTuple):
    whole: Topology
    """Of all the tiles."""
    floor: Floor
    curves: Network
    """Those that bound it."""
    cells: Indices
    """The cells of its floor at which ports lie."""
    rooms: Indices
    """The room of each of those."""
    ports: Indices
    """And its port, counted through all the tiles."""

    def room_near(self, cell: int) -> int:
        """On foot."""
        return int(self.rooms[self.floor.graph.distances(cell)[self.cells].argmin()])

    def cell_near(self, place: complex) -> int:
        """Of those that every choice of motifs has."""
        return int(self.cells[np.abs(self.floor.graph.positions[self.cells] - place).argmin()])


def corridor_of(ground: Ground, rooms: Rooms) -> Corridor:
    """The ground's tiles must make a tree of the rooms."""
    tiling = ground.tiling
    whole = Topology(tiling)
    lanes: Graph | Network
    if rooms.ports is None:
        lanes = Graph(rooms.places, rows_of(rooms.of_port, tiling.variant == rooms.colouring))
        floor = Floor(tiling, ground.thickness, lanes, lambda: whole.curves.segments)
        every_room = np.arange(len(rooms.places), dtype=np.int32)
        return Corridor(whole, floor, whole.curves, every_room, every_room, every_room[:0])
    traced, ports, cells = _traced(whole, rooms)
    curves = whole.curves
    if ground.bounds:
        region = whole.regions.at(traced.vertices[:1])[0]
        curves = curves.only(whole.regions.sides[: len(curves), 1] == region)
    lanes = Graph.of_lanes(traced) if tiling.tile_set.traits.corner_cells else traced
    floor = Floor(tiling, ground.thickness, lanes, lambda: curves.segments)
    return Corridor(whole, floor, curves, cells, rooms.of_port.ravel()[ports], ports)


def _traced(whole: Topology, rooms: Rooms) -> tuple[Network, Indices, Indices]:
    """The corridor's lanes, the ports that lie on them, and the vertex of each."""
    assert rooms.ports is not None
    tiling, lanes = whole.tiling, whole.lanes
    ports = np.flatnonzero(rooms.usable)
    places = tiling.lane_box.clamp(rooms.ports.lanes.vertices[rooms.ports.vertex.ravel()[ports]])
    vertex = _vertices_at(tiling, lanes.vertices, places)
    ports, vertex = ports[vertex >= 0], vertex[vertex >= 0]
    corridor, vertex = piece_with_most(lanes, vertex)
    return corridor, ports[vertex >= 0], vertex[vertex >= 0]


def piece_with_most(lanes: Network, vertices: Indices) -> tuple[Network, Indices]:
    """The connected piece that holds the most of these vertices, and the number of each in it, or -1."""
    _, piece = components(len(lanes.vertices), lanes.ends)
    kept = piece == commonest(piece[vertices])
    return part_of(lanes, kept), numbers_among(kept)[vertices]


def _vertices_at(tiling: Tiling, vertices: Points, places: Points) -> Indices:
    """Matched on the lattice of the lanes; -1 where there is none."""
    step = FINE * tiling.smallest
    across = int(tiling.columns / step) + 2
    keys, wanted = (np.rint(as_pairs(each) / step + 0.25).astype(np.int64) @ [1, across] for each in (vertices, places))
    order = np.argsort(keys, kind="stable")
    nearest = order[np.searchsorted(keys[order], wanted).clip(max=len(order) - 1)]
    return np.where(keys[nearest] == wanted, nearest, -1)


def outline_round(corridor: Corridor, bounds: Bounds) -> Outline:
    """The shape's own, swollen wherever the corridor has had to leave it, as over a bridge."""
    import shapely

    unit = corridor.floor.tiling.smallest
    wall = MARGIN * unit + corridor.floor.thickness
    curves = corridor.curves.segments
    stations = np.column_stack([curves.at(share) for share in (0, 0.25, 0.5, 0.75)])
    astray = curves[np.flatnonzero(~bounds.clears(stations, wall / 2).all(axis=1))]
    if not len(astray):
        return bounds.outline
    # Grown by a tile too much and then shrunk, so that the swelling has no dents.
    grown = shapely.buffer(as_lines(Paths.apart(astray), wall / 20), unit + wall, quad_segs=6)
    swelling = shapely.union_all(grown).buffer(-unit, quad_segs=6)
    area = shapely.union_all([bounds.outline.area, swelling])
    return Polygons(area if bounds.shaped else area.intersection(bounds.outer.area))


def with_channels(corridor: Corridor, outline: Outline, channels: list[End], *, shaped: bool) -> Trimmed:
    """The corridor's topology within an outline, through whose wall the channels are cut."""
    tiling = corridor.floor.tiling
    area = outline.area
    for end in channels:
        area = area.difference(channel(complex(corridor.floor.graph.positions[end.cell]), end, tiling.smallest))
    # The ink is cut on a box and then on the outline, and two cuts must not coincide.
    box = None if shaped else tiling.box.grown(-5 * NUDGE)
    return walled_in(tiling, Polygons(area), corridor.curves, box)


def channel(room: complex, end: End, unit: float) -> Any:
    beyond = (end.opening or 0) + end.outward * (end.width + MARGIN * unit)
    return straight_lines(np.array([room]), np.array([beyond]))[0].buffer(end.width / 2, cap_style="flat")


def along_channels(centres: Points, sides: Reals, places: Points, channels: Iterable[End]) -> Flags:
    """Which tiles a channel passes. It was chosen to break just one of their walls, so they must stay as they are."""
    passed = np.zeros(len(centres), bool)
    for end in channels:
        room = places[end.cell]
        way = (end.opening or 0) - room
        beside = room + way * ((centres - room) / way).real.clip(0, 1)
        passed |= np.abs(centres - beside) < sides / 2 + end.width
    return passed


def as_one_line(corridor: Corridor, bounds: Bounds | None) -> Topology:
    """Where the corridor reaches the border it is closed outside the tiles, so that one curve goes all round it."""
    tiling, curves = corridor.floor.tiling, corridor.curves
    if bounds and bounds.shaped:
        outline = outline_round(corridor, bounds)
        return walled_in(tiling, outline, curves)
    if tiling.tile_set.traits.corner_cells and not bounds:
        return Topology(replace(tiling, border="joined"))
    chains = curves.strands()
    with_ink_on_the_right = curves.paths(chains).flipped(chains.firsts % 2 == 1)
    closed = Segments.concat([curves.segments, caps(with_ink_on_the_right, tiling.box)])
    lattice = complex(FINE, FINE) * tiling.smallest / 7
    room = Rectangle(tiling.box.grown(2 * CAP_ROOM))
    outline = replace(bounds, outer=room).outline if bounds else room
    return walled_in(tiling, outline, Network.on_lattice(closed, lattice))


def walled_in(tiling: Tiling, outline: Outline, curves: Network, box: Box | None = None) -> Trimmed:
    """With all but the corridor for its ink, as far as a box round the outline."""

    def ink() -> Paths:
        regions = Trimmed(tiling, Rectangle(box or outline.box.grown(1)), curves, Paths.empty).regions
        inked = np.isin(regions.right, regions.sides[: len(curves), 0]) & (regions.right >= 0)
        return outline_of(regions.network, inked)

    return Trimmed(tiling, outline, curves, ink)


def rim_of(topology: Topology, *, framed: bool) -> Paths:
    """The stretches of the outline that have solid wall inside them, less those that a frame covers."""
    if not isinstance(topology, Trimmed):
        return Paths.empty()
    rim, sides = topology.cut.rim, topology.regions.sides
    curve_count = len(topology.cut.source)
    walled = ~np.isin(sides[curve_count:, 0], sides[:curve_count, 1])
    if framed:
        walled &= topology.tiling.box.grown(-9 * NUDGE).holds(rim.segments.at(0.5))
    return rim.subset(walled)
