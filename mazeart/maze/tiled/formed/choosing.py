"""The rooms of a form, the tiles that make them a tree, and its ends."""

from typing import NamedTuple

import numpy as np

from mazeart.base.errors import InputError
from mazeart.maze.ends import NO_GATES, Gates, Site, Usual, choose_ends
from mazeart.maze.model import End, Maze
from mazeart.maze.request import Request
from mazeart.maze.tiled.confining import clear_ports, port_pairs
from mazeart.maze.tiled.corridor import along_channels, piece_with_most
from mazeart.maze.tiled.edits import edited_maze
from mazeart.maze.tiled.formed.ground import BentFloor, FormGround
from mazeart.maze.tiled.gates import channel_gates
from mazeart.maze.tiled.links import TileLinks
from mazeart.maze.tiled.motifs import turned
from mazeart.maze.tiled.rooms import Rooms, room_centres
from mazeart.maze.visibility import Walls
from truchet.arrays import Flags, Indices, Points, as_pairs, commonest
from truchet.geometry.box import Box
from truchet.geometry.forest import components
from truchet.geometry.network import Network, part_of
from truchet.geometry.segments import Segments
from truchet.ports import Ports
from truchet.repeats import Motion, alike
from truchet.tiling import Tiling
from truchet.topology import Topology

_SAME = 1e-6
_FLAT = Box(0, 0, 1, 1)
"""Shares of this box are flat points themselves."""
_SPARE = 0.1
"""In smallest tiles: more wall round the corridor, since a room's corners reach beyond its radius."""


class _Corridor(NamedTuple):
    ground: FormGround
    lanes: Network
    cells: Indices
    """The vertex of the lanes at each usable port."""

    def curve(self) -> Network:
        """Shut tiles make small loops of their own, and the corridor's is the long one."""
        curves = self.ground.roll.curves(Topology(self.ground.flat).curves)[0]
        piece = components(len(curves.vertices), curves.ends)[1]
        nearest = np.abs(curves.vertices - self.lanes.vertices[self.cells[0]]).argmin()
        return part_of(curves, piece == piece[nearest])


def _joined_ports(ground: FormGround) -> Ports:
    """With one node for each two that lie a turn apart."""
    ports = Ports.of(ground.flat)
    vertices, tube = ports.lanes.vertices, ground.tube
    across = vertices.real - tube.margin
    near = np.flatnonzero((np.abs(across) <= 1) | (np.abs(across - tube.columns) <= 1))
    twins = near[alike(vertices[near], (Motion(shift=tube.turn),), _SAME)]
    node = components(ports.node_count, ports.of_vertex[twins])[1]
    return ports._replace(node=np.append(node, -1)[ports.node], of_vertex=node[ports.of_vertex])


def _rooms(ground: FormGround, own: Flags) -> tuple[Rooms, Points]:
    """Of the tiles of one turn, with their ports flat and the rooms bent; and where each usable port's lanes begin."""
    form = ground.form
    ports = _joined_ports(ground)

    usable = clear_ports(ground.flat, ports, ground.clears, ground.thickness + _SPARE * ground.flat.smallest)[own]
    node = ports.node[own]
    usable = _largest_piece(node, usable, ports.node_count, ground.bounds.setting)
    mine = ports._replace(places=ports.places[own], radii=ports.radii[own], node=node)
    places = np.zeros(ports.node_count, complex)
    places[node] = form(room_centres(mine)[node])
    rooms = Rooms(places, node, usable, ports.colouring[own], mine._replace(places=mine.places - ground.tube.margin))
    return rooms, form(ports.lanes.vertices[ports.vertex[own][usable]])


def _largest_piece(node: Indices, usable: Flags, count: int, setting: str) -> Flags:
    pairs = port_pairs(node)
    links = node[:, pairs][usable[:, pairs].all(axis=2)]
    if not len(links):
        raise InputError("leaves no room for a corridor; raise the columns, or use a smaller hub", setting)
    piece = components(count, links)[1]
    return np.asarray(usable & (piece[node] == commonest(piece[links[:, 0]])))


def _corridor(ground: FormGround, spots: Points) -> _Corridor:
    from scipy.spatial import KDTree

    lanes = ground.roll.lanes(Topology(ground.flat).lanes)
    _, nearest = KDTree(as_pairs(lanes.vertices)).query(as_pairs(spots))
    lanes, cells = piece_with_most(lanes, nearest)
    # Any port that lies on none of its lanes stands for one that does.
    return _Corridor(ground, lanes, np.where(cells >= 0, cells, cells[cells >= 0][0]))


def _gates(corridor: _Corridor, rooms: Rooms, curve: Network, *, from_hub: bool) -> Gates:
    """`from_hub`: the maze is entered from the first of two hubs, and not from outside."""
    assert rooms.ports is not None
    ground = corridor.ground
    cells, first = np.unique(corridor.cells, return_index=True)
    places = corridor.lanes.vertices[cells]
    radii = rooms.ports.radii[rooms.usable][first] * ground.form.scale(places)
    radii = np.minimum(radii, Walls(curve.segments).distance(places))
    bounds, outline = ground.bounds, ground.roll.outline
    gates = channel_gates(ground.flat, curve, (cells, places, radii), ground.thickness, bounds, outline)
    poles = np.array(ground.form.poles)
    at_last = gates.onto_clearing & (np.abs(gates.points[:, None] - poles).argmin(axis=1) == len(poles) - 1)
    at_first = gates.onto_clearing & ~at_last
    entrances = at_first if from_hub else ~gates.onto_clearing
    if not (entrances.any() and at_last.any()):
        problem = "leaves no way between the corridor and a hub or the rim; raise the columns, or use a fuller shape"
        raise InputError(problem, bounds.setting)
    return gates._replace(central=at_last).only(entrances | at_last)


class Choice(NamedTuple):
    rooms: Rooms
    block: Tiling
    corridor: _Corridor
    ends: tuple[End, End]
    tiles_turned: int = 0


def chosen_maze(ground: FormGround, request: Request, *, gated: bool) -> Choice:
    chosen, own = ground.tube.one_turn(ground.flat)
    rooms, spots = _rooms(ground, own)
    block = turned(chosen, rooms, request.seed)
    draft = _corridor(ground.with_turn(block), spots)
    curve = draft.curve()
    floor = BentFloor.of(ground, draft.lanes, lambda: curve.segments)
    from_hub = len(ground.form.poles) == 2 and isinstance(request.ends[0], Usual)
    gates = _gates(draft, rooms, curve, from_hub=from_hub) if gated else NO_GATES
    site = Site(floor.graph, gates, ground.bounds.outer.box, floor.locate)
    ends = choose_ends(site, request.ends, "truchet")
    ports = [int(floor.graph.distances(end.cell)[draft.cells].argmin()) for end in ends]
    start, goal = rooms.of_port[rooms.usable][ports].tolist()

    def with_tiles(block: Tiling) -> Choice:
        corridor = _corridor(ground.with_turn(block), spots)
        entrance, exit = (end._replace(cell=int(corridor.cells[port])) for end, port in zip(ends, ports, strict=True))
        return Choice(rooms, block, corridor, (entrance, exit))

    def maze_of(block: Tiling) -> Maze:
        trial = with_tiles(block)
        return trial.corridor.ground.maze_along(trial.corridor.lanes, trial.ends, Segments.of)

    tiles = TileLinks(rooms, chosen)
    centres = ground.centres_of(block)
    channels = (end for end in ends if end.opening is not None)
    at_channels = along_channels(centres, block.sides * ground.scale(centres), draft.lanes.vertices, channels)
    choice = Choice(rooms, block, draft, ends)
    if request.level:
        block = tiles.levelled(block, at_channels, request.level, (start, goal), request.seed, maze_of)
    if request.level or request.edits:
        block = edited_maze(block, tiles, at_channels, ground.in_block(request.edits), _FLAT, (start, goal))
        choice = with_tiles(block)
    changed = (choice.block.variant != chosen.variant) & rooms.usable.any(axis=1)
    return choice._replace(tiles_turned=int(changed.sum()))
