"""A perfect maze, or a single line, from any tiles that have ports, in a rectangle or in a shape.

The tiles are turned into a tree of their rooms, and that draft is given its ends. Then come the steps that need
the ends, which turn more tiles. Last, the corridor is closed: by a frame, by a solid wall, or by its own curve.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from mazeart.maze.clearance import Stops
from mazeart.maze.design import Design, Neck
from mazeart.maze.ends import NO_GATES, Gates, Site, choose_ends
from mazeart.maze.model import End, Maze
from mazeart.maze.request import Request
from mazeart.maze.tiled.corridor import (
    Corridor,
    along_channels,
    as_one_line,
    corridor_of,
    outline_round,
    rim_of,
    with_channels,
)
from mazeart.maze.tiled.edits import edited_maze
from mazeart.maze.tiled.floor import Floor, Ground, census, maze_on, tile_necks, tiled_design, typical_width
from mazeart.maze.tiled.gates import LEAST_CHORD, box_frame, channel_gates, cramped_frame_gates, frame_gates
from mazeart.maze.tiled.links import TileLinks
from mazeart.maze.tiled.motifs import turned
from mazeart.maze.tiled.revealing import painting_variants
from mazeart.maze.tiled.rooms import Rooms, rooms_of
from truchet.arrays import Indices, Reals
from truchet.geometry.box import Box
from truchet.geometry.mesh import Mesh
from truchet.geometry.network import Network
from truchet.geometry.outline import Outline
from truchet.geometry.paths import Paths
from truchet.geometry.segments import Segments
from truchet.ports import wirings
from truchet.tiling import Tiling
from truchet.topology import Topology

_SEARCHED = 3
"""How many of the smallest tiles round the tightest one hold all its necks, and a stop beyond each."""
_BOLDEST = 0.32
"""The width that a corridor among tiles of several sizes is taken to have, unless the tiles are all larger."""


class _Choice(NamedTuple):
    rooms: Rooms
    corridor: Corridor
    ends: tuple[End, End]
    painted: dict[str, float] | None = None


def perfect_maze(ground: Ground, request: Request) -> Design:
    choice = _chosen(ground, request, _gated_site)
    corridor, bounds = choice.corridor, ground.bounds
    tiling = corridor.floor.tiling
    shaped = bounds is not None and bounds.shaped
    openings = [end for end in choice.ends if end.opening is not None]
    channels = [end for end in openings if _is_channel(ground, end)]
    outline = outline_round(corridor, bounds) if bounds else None

    @cache
    def topology() -> Topology:
        return with_channels(corridor, outline, channels, shaped=shaped) if outline else corridor.whole

    def frame() -> Paths:
        if shaped:
            return Paths.empty()
        return box_frame(tiling.box, corridor.curves, [end for end in openings if end not in channels])

    def rim() -> Paths:
        return rim_of(topology(), framed=not shaped)

    def obstacles() -> Segments:
        return Segments.concat([topology().curves.segments, frame().segments, rim().segments])

    design = _design(ground, request, choice, topology, obstacles, outline, framed=not shaped)
    return replace(design, frame=frame, rim=rim)


def single_line(ground: Ground, request: Request) -> Design:
    choice = _chosen(ground, request, _enclosed_site)
    corridor = choice.corridor
    topology = cache(lambda: as_one_line(corridor, ground.bounds))

    def curve() -> Segments:
        return topology().strands.segments

    floor = replace(corridor.floor, walls=curve, meets_frame=False)
    choice = choice._replace(corridor=corridor._replace(floor=floor))
    outline = outline_round(corridor, ground.bounds) if ground.bounds else None
    design = _design(ground, request, choice, topology, curve, outline, framed=False)
    if choice.rooms.ports is None:
        return design
    return replace(design, frame=lambda: rim_of(topology(), framed=False))


def _chosen(ground: Ground, request: Request, site_of: Callable[[Ground, Rooms, Corridor], Site]) -> _Choice:
    rooms = rooms_of(ground)
    tiling = turned(ground.tiling, rooms, request.seed)
    draft = corridor_of(ground._replace(tiling=tiling), rooms)
    ends = choose_ends(site_of(ground, rooms, draft), request.ends, "truchet")
    if not (request.figure or request.level or request.edits):
        return _Choice(rooms, draft, ends)
    start, goal = (draft.room_near(end.cell) for end in ends)

    def carried_over(end: End, room: int, corridor: Corridor) -> End:
        place = rooms.places[room] if end.opening is None else draft.floor.graph.positions[end.cell]
        return end._replace(cell=corridor.cell_near(complex(place)))

    def with_tiles(tiling: Tiling) -> _Choice:
        corridor = corridor_of(ground._replace(tiling=tiling), rooms)
        return _Choice(rooms, corridor, (carried_over(ends[0], start, corridor), carried_over(ends[1], goal, corridor)))

    def maze_of(tiling: Tiling) -> Maze:
        trial = with_tiles(tiling)
        return Maze(trial.corridor.floor.lanes, trial.ends[0], trial.ends[1:], 1)

    painted = None
    tiles = TileLinks(rooms, ground.tiling)
    channels = (end for end in ends if _is_channel(ground, end))
    at_channels = along_channels(tiling.centres, tiling.sides, draft.floor.graph.positions, channels)
    if request.figure:
        fixed, painted = painting_variants(ground.tiling, rooms, request.figure, start, goal, request.seed)
        tiling = turned(ground.tiling, rooms, request.seed, fixed)
    if request.level:
        tiling = tiles.levelled(tiling, at_channels, request.level, (start, goal), request.seed, maze_of)
    tiling = edited_maze(tiling, tiles, at_channels, request.edits, ground.box, (start, goal))
    return with_tiles(tiling)._replace(painted=painted)


def _is_channel(ground: Ground, end: End) -> bool:
    """Whether it is cut through a wall, and not just left open in the frame."""
    if end.opening is None or ground.bounds is None:
        return False
    return ground.bounds.shaped or not ground.tiling.box.touches(np.array([end.opening]))[0]


def _enclosed_site(ground: Ground, rooms: Rooms, corridor: Corridor) -> Site:
    floor = corridor.floor
    # Among corners, named places are those of the line, which turns back beyond the tiles.
    box = replace(floor.tiling, border="joined").box if rooms.ports is None else ground.box
    return Site(floor.graph, NO_GATES, box, floor.locate)


def _gated_site(ground: Ground, rooms: Rooms, corridor: Corridor) -> Site:
    floor, bounds = corridor.floor, ground.bounds
    cells, first = np.unique(corridor.cells, return_index=True)
    places = floor.graph.positions[cells]
    gates: list[Gates] = []
    cramped = None
    if not (bounds and bounds.shaped):
        at_frame = (floor.tiling, corridor.curves, cells, places, floor.thickness)
        gates.append(frame_gates(*at_frame, on_every_side=True))
        cramped = partial(cramped_frame_gates, *at_frame)
    if bounds and rooms.ports:
        radii = rooms.ports.radii.ravel()[corridor.ports[first]]
        outline = outline_round(corridor, bounds)
        gates.append(
            channel_gates(floor.tiling, corridor.curves, (cells, places, radii), floor.thickness, bounds, outline)
        )
    return Site(floor.graph, Gates.joined(gates), ground.box, floor.locate, cramped)


def _design(
    ground: Ground,
    request: Request,
    choice: _Choice,
    topology: Callable[[], Topology],
    obstacles: Callable[[], Segments],
    outline: Outline | None,
    *,
    framed: bool,
) -> Design:
    rooms, floor = choice.rooms, choice.corridor.floor
    tiling = floor.tiling
    traits = tiling.tile_set.traits
    width = max(typical_width(tiling), _BOLDEST) if traits.divides else typical_width(tiling)
    maze = maze_on(floor, choice.ends, width, None if traits.even_corridors else obstacles)
    inside = rooms.usable.any(axis=1)
    tiles_turned = int((tiling.variant != ground.tiling.variant)[inside].sum())
    design = replace(
        tiled_design(ground, topology, lambda: floor, lambda: maze),
        by_corners=traits.corner_cells,
        figures=lambda: census(topology(), tiles=int(inside.sum()), tiles_turned=tiles_turned),
        # Junctions say little of where a route goes.
        painted=None if traits.corner_cells else choice.painted,
        is_maze=True,
        figure=request.figure,
        has_rooms=True,
    )
    if rooms.ports is None:
        return _with_corner_rooms(design, floor, framed=framed)
    necks = necks_of_tiles(tiling, rooms)
    tightest = float(min(necks.min(), 2 * rooms.ports.radii.min()))
    return replace(
        design,
        areas=lambda maze: shared_floor(topology(), outline, maze),
        necks=lambda: _ported_necks(tiling, necks, tightest, maze, framed=framed),
        tightest=tightest,
    )


def necks_of_tiles(tiling: Tiling, rooms: Rooms) -> Reals:
    of_variants = np.array([wiring.necks for wiring in wirings(tiling.tile_set)])
    necks = of_variants[rooms.colouring, tiling.variant] * tiling.sides
    return np.where(rooms.usable.any(axis=1), necks, np.inf)


def _ported_necks(tiling: Tiling, of_tiles: Reals, tightest: float, maze: Maze, *, framed: bool) -> list[Neck]:
    between_curves, beside_frame = tile_necks(tiling, tightest)
    # Of the tightest tiles, the one that is farthest from the frame.
    centres = tiling.centres
    spot = centres[(of_tiles + 1e-9 * np.abs(centres - tiling.box.centre)).argmin()]
    necks = [between_curves._replace(within=Box.around(np.array([spot])).grown(_SEARCHED * tiling.smallest))]
    if framed:
        necks.append(beside_frame)
    return necks + [Neck(end.width * LEAST_CHORD, at_frame=True) for end in maze.openings]


def shared_floor(topology: Topology, outline: Outline | None, maze: Maze) -> tuple[Network, Indices]:
    mesh, walls = Mesh.along(topology.regions.network, topology.tiling.smallest / 3)
    centres = mesh.corners.mean(axis=1)
    is_floor = outline.holds(centres) if outline else np.ones(len(centres), bool)
    return mesh.shared_out(walls, maze.graph.positions, is_floor)


def _with_corner_rooms(design: Design, floor: Floor, *, framed: bool) -> Design:
    """Corners in a rectangle are so regular that their necks are known exactly, and nothing need be measured."""
    tiling, graph = floor.tiling, floor.graph
    maze = design.maze
    opened = [end.cell for end in maze.openings]

    def necks() -> list[Neck]:
        between_curves, beside_frame = tile_necks(tiling, design.tightest)
        along_frame = tiling.box.touches(graph.positions) & (graph.degrees == 2)
        along_frame[opened] = False
        found = [between_curves, beside_frame] if framed and along_frame.any() else [between_curves]
        for end in maze.openings:
            slant = max(abs(end.outward.real), abs(end.outward.imag))
            found.append(Neck(end.width * slant, at_frame=True))
        return found

    def stops(maze: Maze) -> Stops:
        """The middles of the passages, since a corner on the frame has a wall through it."""
        return Stops(graph.positions[graph.ends].mean(axis=1), np.ones(len(graph.ends), bool))

    def route_room(maze: Maze) -> float:
        """Its first and last turns are tighter than the rest, which matters if they are made at the frame."""
        end_cells = [end.cell for end in (maze.entrance, *maze.exits)]
        beside = graph.ends[np.isin(graph.ends, end_cells).any(axis=1)]
        at_frame = beside[tiling.box.touches(graph.positions[beside])]
        if framed and not np.isin(at_frame, [end.cell for end in maze.openings]).all():
            return 0
        return tiling.tile_set.traits.route_room

    return replace(design, necks=necks, necks_are_exact=True, stops_of=stops, route_room=route_room)
