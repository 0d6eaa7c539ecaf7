"""A turned tiling whose route paints a figure."""

import numpy as np

from mazeart.maze.graph import Graph
from mazeart.maze.reveal import EVEN_CELLS, MIXED_CELLS, painted, shares
from mazeart.maze.tiled.base import Brief
from mazeart.maze.tiled.ported import Ported
from truchet.arrays import Indices, Points
from truchet.geometry.paths import Paths
from truchet.geometry.segments import Segments
from truchet.ports import merged, wirings


def revealing(kind: type[Ported], brief: Brief) -> Ported:
    """The maze is made twice: first for its ends, and then round a route between them."""
    draft = kind(brief)
    if brief.figure is None:
        return draft
    ports, ends = draft.ports, (draft.maze.entrance, *draft.maze.exits)
    places, by_size = np.zeros(ports.node_count + 1, complex), np.argsort(ports.radii.ravel(), kind="stable")
    places[ports.node.ravel()[by_size]] = ports.places.ravel()[by_size]  # A room is centred on its largest port.
    tile, port, links = _ways(draft)
    rooms = np.isin(np.arange(ports.node_count), links)
    figure, (start, goal) = brief.figure.holds(places[:-1]) & rooms, (draft.node_at(end.cell) for end in ends)
    graph = Graph(places[:-1], links, _courses(draft, tile, port, places[links]))
    route, paths = painted(graph, figure, start, goal, brief.seed, MIXED_CELLS if draft.traits.divides else EVEN_CELLS)
    made = kind(
        brief,
        _joining(draft, tile[paths], port[paths]),
        [
            (end, complex(draft.maze.places[end.cell] if end.opening is not None else places[node]))
            for end, node in zip(ends, (start, goal), strict=True)
        ],
    )
    if not made.by_corners:  # Its cells are junctions, which say little of where the route goes.
        made.painted = shares(np.isin(np.arange(ports.node_count), [start, *links[route].ravel()]), figure)
    return made


def _ways(draft: Ported) -> tuple[Indices, Indices, Indices]:
    """From each usable port to the next one round its tile, once for each pair of rooms."""
    node, usable = draft.ports.node, draft.usable
    count = node.shape[1]
    tile, port = np.nonzero(
        (usable & np.roll(usable, -1, axis=1) & (node != np.roll(node, -1, axis=1)))[:, : count - (count == 2)]
    )
    links = np.column_stack([node[tile, port], node[tile, (port + 1) % count]])
    once = np.unique(np.sort(links, axis=1).astype(np.int64) @ [draft.ports.node_count, 1], return_index=True)[1]
    return tile[once], port[once], links[once].astype(np.int32)


def _courses(draft: Ported, tile: Indices, port: Indices, ends: Points) -> Paths:
    """Each way goes by points just inside its own tile, so that ways leave a room in their true order."""
    places = draft.ports.places
    own = np.column_stack([places[tile, port], places[tile, (port + 1) % places.shape[1]]])
    inward = own[:, ::-1] + draft.tiling.centres[tile, None] - 2 * own
    points = np.column_stack([ends[:, 0], own + inward / np.abs(inward) * draft.unit / 50, ends[:, 1]])
    return Paths.runs(Segments.lines(points[:, :-1].ravel(), points[:, 1:].ravel()), np.arange(len(tile)).repeat(3))


def _joining(draft: Ported, tile: Indices, port: Indices) -> Indices:
    """For each tile, the variant that joins just these ports to their next."""
    wired, count = wirings(draft.tiling.tile_set), draft.ports.node.shape[1]
    joins = np.bincount(tile, 2**port, len(draft.tiling)).astype(np.int64)

    def variant(code: int) -> int:
        grouping = wired[code % 2].apart
        for each in (each for each in range(count) if code >> (each + 1) & 1):
            grouping = merged(grouping, each, (each + 1) % count)
        return wired[code % 2].groupings.index(grouping)

    codes, which = np.unique(2 * joins + draft.ports.colouring, return_inverse=True)
    return np.array([variant(code) for code in codes.tolist()])[which]
