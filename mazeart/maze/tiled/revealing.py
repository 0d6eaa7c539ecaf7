"""A turned tiling whose route paints a figure."""

import numpy as np

from mazeart.maze.graph import Graph
from mazeart.maze.reveal import cells_under, painted, shares
from mazeart.maze.reveal.growth import EVEN_CELLS, MIXED_CELLS
from mazeart.maze.tiled.rooms import Rooms
from truchet.arrays import Indices
from truchet.geometry.forest import first_links
from truchet.geometry.outline import Outline
from truchet.geometry.paths import Paths
from truchet.geometry.segments import Segments
from truchet.ports import merged, wirings
from truchet.tiling import Tiling

_JUST_INSIDE = 1 / 50
"""Of the smallest tile."""


def painting_variants(
    tiling: Tiling, rooms: Rooms, figure: Outline, start: int, goal: int, seed: int
) -> tuple[Indices, dict[str, float]]:
    """For each tile, a variant with the joins of the route and its decoys; and how well the route paints."""
    tile, port, links = _ways(rooms)
    graph = Graph(rooms.places, links, _courses(tiling, rooms, tile, port, links))
    effort = MIXED_CELLS if tiling.tile_set.traits.divides else EVEN_CELLS
    route, paths = painted(graph, figure, start, goal, seed, effort)
    on_route = np.isin(np.arange(len(graph)), np.append(start, links[route]))
    return _joining(tiling, rooms, tile[paths], port[paths]), shares(on_route, cells_under(figure, graph))


def _ways(rooms: Rooms) -> tuple[Indices, Indices, Indices]:
    """From each usable port to the next one round its tile, once for each pair of rooms."""
    next_room = np.roll(rooms.of_port, -1, axis=1)
    possible = rooms.usable & np.roll(rooms.usable, -1, axis=1) & (rooms.of_port != next_room)
    if possible.shape[1] == 2:  # From the second port, the way is the same one back.
        possible[:, 1] = False
    tile, port = np.nonzero(possible)
    links = np.column_stack([rooms.of_port[possible], next_room[possible]])
    once = first_links(len(rooms.places), links)
    return tile[once], port[once], links[once].astype(np.int32)


def _courses(tiling: Tiling, rooms: Rooms, tile: Indices, port: Indices, links: Indices) -> Paths:
    """Each way goes by points just inside its own tile, so that ways leave a room in their true order."""
    places = rooms.port_places
    ports = np.column_stack([places[tile, port], places[tile, (port + 1) % places.shape[1]]])
    inward = ports[:, ::-1] + tiling.centres[tile, None] - 2 * ports
    inside = ports + inward / np.abs(inward) * tiling.smallest * _JUST_INSIDE
    points = np.column_stack([rooms.places[links[:, 0]], inside, rooms.places[links[:, 1]]])
    return Paths.runs(Segments.lines(points[:, :-1].ravel(), points[:, 1:].ravel()), np.arange(len(tile)).repeat(3))


def _joining(tiling: Tiling, rooms: Rooms, tile: Indices, port: Indices) -> Indices:
    """For each tile, the variant that joins just these ports to their next."""
    wired = wirings(tiling.tile_set)
    count = rooms.of_port.shape[1]
    joined_ports = np.bincount(tile, 2**port, len(tiling)).astype(np.int64)

    def variant(bits: int, colouring: int) -> int:
        grouping = wired[colouring].apart
        for each in range(count):
            if bits >> each & 1:
                grouping = merged(grouping, each, (each + 1) % count)
        return wired[colouring].groupings.index(grouping)

    codes, which = np.unique(2 * joined_ports + rooms.colouring, return_inverse=True)
    return np.array([variant(*divmod(code, 2)) for code in codes.tolist()])[which]
