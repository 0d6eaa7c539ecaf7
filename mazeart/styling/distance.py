"""Colour by the distance from the start, running smoothly along the corridors.

The graph knows the distance on its centre lines. Where a passage is long enough for the colour to change along it,
the floor is cut into triangles too small to tell apart, and the distance spreads to them from the centre lines as
heat would: through every opening, and through no wall.
"""

from functools import partial

import numpy as np

from mazeart.drawing.linework import shares_along
from mazeart.maze.design import Design
from mazeart.maze.graph import Graph
from mazeart.styling.areas import on_walls, within_walls
from mazeart.styling.styler import Styler
from truchet.arrays import Flags, Indices, Points, Reals, as_pairs, owners
from truchet.geometry.areas import as_area
from truchet.geometry.box import Box
from truchet.geometry.forest import components, sparse_links
from truchet.geometry.mesh import Mesh, lattice
from truchet.geometry.network import Network
from truchet.geometry.paths import Paths
from truchet.geometry.regions import outline_of

_UNSEEN = 1.5
"""So many steps of the ramp between two neighbours cannot be seen."""
_MOST_ACROSS = 300
"""Triangles across the art. It bounds the work where every route is short."""
_HOLD = 0.05
"""How firmly a triangle on a centre line keeps its own distance, against 1 for each neighbour."""
_CRACK = 0.01
"""In facets. Walls that all but meet may leave such a gap in the triangles, which is no way through."""
_BRIDGE = 0.45
"""In cells: within this of a crossing, the floor is the upper passage's."""


def _distances(styler: Styler) -> Reals:
    """Of each cell from the start. Infinite where there is no way."""
    maze = styler.corridors.maze
    return styler.once("distances", partial(maze.graph.distances, maze.start))


def _farthest(styler: Styler) -> float:
    distances = _distances(styler)
    return float(distances[np.isfinite(distances)].max()) + 1e-6


def _steps(styler: Styler, distances: Reals) -> Indices:
    """The place of each in the ramp, or -1."""
    count = len(styler.colours.gradient)
    reached = np.isfinite(distances)
    steps = (np.where(reached, distances, 0) * count / _farthest(styler)).astype(np.int64)
    return np.where(reached, steps.clip(0, count - 1), -1)


def cell_steps(styler: Styler) -> Indices:
    """Each cell's place in the ramp, or -1."""
    return _steps(styler, _distances(styler))


def _level(graph: Graph, distances: Reals) -> Indices:
    """The passages that can be reached, less the stairs."""
    passages = np.flatnonzero(np.isfinite(distances[graph.ends[:, 0]]))
    return passages[~graph.is_stair(passages)]


def facet_size(styler: Styler) -> float | None:
    """The length over which one colour may lie. None where no cell is larger than that."""
    graph = styler.corridors.maze.graph
    passages = _level(graph, _distances(styler))
    step = _farthest(styler) / len(styler.colours.gradient)
    if not (styler.medium.overpaints and len(passages)):
        return None
    # Doors leave each region whole, as one area however many cells it has.
    by_cells = styler.corridors.has_rooms or not graph.uneven
    if by_cells and graph.costs[passages].max() <= _UNSEEN * step:
        return None
    pace = _whole_lines(styler).lengths.sum() / graph.costs[passages].sum()
    return float(min(max(step * pace, styler.scene.extent.longer_side / _MOST_ACROSS), 1))


def _whole_lines(styler: Styler) -> Paths:
    """Of the passages on the level."""
    graph = styler.corridors.maze.graph
    return styler.once("centre lines", lambda: graph.centre_lines(2 * _level(graph, _distances(styler))))


def _centre_lines(styler: Styler, size: float) -> tuple[Paths, Reals]:
    """In pieces of that size, with the distance at the middle of each."""
    graph = styler.corridors.maze.graph
    distances = _distances(styler)
    passages = _level(graph, distances)
    lines = _whole_lines(styler)
    lines = lines.divided(lines.segments.lengths / size)
    first, last = distances[graph.ends[passages[lines.owner]]].T
    return lines, first + (last - first) * shares_along(lines)


def lines_by_distance(styler: Styler, size: float) -> tuple[Paths, Indices]:
    """The centre lines in pieces, and the step of the ramp for each."""
    lines, distances = styler.once("lines by distance", partial(_centre_lines, styler, size), size)
    return lines, _steps(styler, distances)


def floor_by_distance(styler: Styler, design: Design, size: float) -> tuple[Network, Indices]:
    """Edges, and the step of the ramp on the right of each dart, or -1."""
    from scipy.spatial import KDTree

    distances = _distances(styler)
    barriers, outline = _barriers(styler, design, np.isfinite(distances), size)
    mesh, walls = Mesh.along(barriers, size, lattice(Box.around(barriers.compacted().vertices), size).ravel())
    lines, known = _centre_lines(styler, size)
    points = lines.segments.at(0.5)
    if design.bridges is not None and len(design.bridges.points):
        in_the_open = KDTree(as_pairs(design.bridges.points)).query(as_pairs(points))[0] > _BRIDGE
        points, known = points[in_the_open], known[in_the_open]
    cells = np.flatnonzero(np.isfinite(distances))
    points = np.append(points, design.maze.graph.positions[cells])
    spread = _spread(mesh, size, outline, points, np.append(known, distances[cells]))
    return mesh.outlined(walls, _steps(styler, spread))


def _barriers(styler: Styler, design: Design, reached: Flags, size: float) -> tuple[Network, Paths]:
    """The edges that colour does not cross, and the outline of all the floor that has any."""
    network, cells = design.areas(design.maze)
    if styler.scene.rounded:
        network, cells = within_walls(design, network, cells, rounded=True)
    # A door is a gap in the middle of an edge, so edges are looked at piece by piece.
    counts = np.ceil(network.segments.lengths / size).clip(1).astype(np.int64)
    network = network.divided(counts)
    floor = np.append(reached, False)[cells.reshape(-1, 2)[owners(counts)]]
    drawn = styler.scene.line_paths()
    walled = on_walls(network, drawn, design.unit, rounded=styler.scene.rounded) & floor.any(axis=1)
    outline = outline_of(network, floor.ravel())
    return network.only(walled | (floor[:, 0] != floor[:, 1])), outline


def _spread(mesh: Mesh, size: float, outline: Paths, points: Points, known: Reals) -> Reals:
    """A distance for each triangle inside the outline, from those known at the points. The rest are infinite."""
    import shapely
    from scipy import sparse
    from scipy.sparse.csgraph import laplacian
    from scipy.sparse.linalg import spsolve

    count = len(mesh.triangles)
    x, y = as_pairs(mesh.corners.mean(axis=1)).T
    inside = shapely.contains_xy(as_area(outline, _CRACK * size), x, y)
    links = mesh.ways(_CRACK * size)[0]
    links = links[inside[links].all(axis=1)]
    rooms, room = components(count, links)
    homes = mesh.holding(points)
    has_colour = np.bincount(room[homes], minlength=rooms) > 0
    floor = np.flatnonzero(inside & has_colour[room])
    joined = sparse.csr_array(sparse_links(count, links), dtype=float)
    held = sparse.diags_array(_HOLD * np.bincount(homes, minlength=count))
    balance = sparse.csr_array(laplacian(joined + joined.T) + held)[floor][:, floor]
    spread = np.full(count, np.inf)
    spread[floor] = spsolve(balance.tocsc(), _HOLD * np.bincount(homes, known, count)[floor])
    return spread
