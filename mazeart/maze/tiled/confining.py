"""Which of a tiling's ports a corridor may use, if it is to stay inside a shape and be in one piece."""

from collections.abc import Callable
from itertools import combinations

import numpy as np

from mazeart.base.errors import InputError
from mazeart.maze.bounds import Bounds
from mazeart.maze.bridges import bridging_cells
from mazeart.maze.fineness import unsuitable
from truchet.arrays import Flags, Indices, Points, Reals, as_pairs
from truchet.geometry.forest import components
from truchet.ports import Ports
from truchet.tiling import Tiling

MARGIN = 0.2
"""The thinnest wall between the corridor and the outline, in smallest tiles, besides the width of their lines."""
_CRUMB = 4
"""A group of fewer nodes is not worth a bridge, unless it is all that a piece of the shape has."""
_BAND = 0.6
"""The half width of a lane that no motif changes, as a share of its length."""
_WAIST = 0.7
"""The half width of the way between two ports, as a share of the radius of the smaller."""


def usable_ports(tiling: Tiling, ports: Ports, bounds: Bounds, thickness: float) -> Flags:
    usable = clear_ports(tiling, ports, bounds.clears, thickness)
    return _in_one_piece(tiling, ports, bounds, usable)


def port_pairs(node: Indices) -> Indices:
    return np.array(list(combinations(range(node.shape[1]), 2)))


def clear_ports(
    tiling: Tiling, ports: Ports, clears: Callable[[Points, Reals | float], Flags], thickness: float
) -> Flags:
    """Those whose rooms have wall all round them. `clears` says which points are inside by so much."""
    margin = MARGIN * tiling.smallest + thickness
    pairs = port_pairs(ports.node)
    inside = np.ones(ports.node_count + 1, bool)
    inside[ports.node[~clears(ports.places, ports.radii + margin)]] = False
    lanes = ports.lanes.segments
    is_cramped = ~clears(lanes.at(0.5), _BAND * lanes.lengths + margin)
    inside[ports.of_vertex[ports.lanes.ends[is_cramped, 0]]] = False
    inside[-1] = False
    usable = inside[ports.node]
    # Two ports may be inside though the way between them is not.
    way_is_clear = clears(ports.places[:, pairs].mean(axis=2), _WAIST * ports.radii[:, pairs].min(axis=2) + margin)
    could_join = usable[:, pairs].all(axis=2)
    tile_is_clear = (way_is_clear | ~could_join).all(axis=1) & clears(tiling.centres, margin)
    return np.asarray(usable & tile_is_clear[:, None])


def _in_one_piece(tiling: Tiling, ports: Ports, bounds: Bounds, usable: Flags) -> Flags:
    """Less the crumbs, and with bridges between the rest. A link is a pair of one tile's ports."""
    pairs = port_pairs(ports.node)
    links = ports.node[:, pairs].reshape(-1, 2)
    is_open = usable[:, pairs].all(axis=2).ravel()
    if not is_open.any():
        problem = "leaves no room for a corridor; raise the columns, or use a bolder shape or thinner lines"
        raise InputError(problem, bounds.setting)
    places = np.zeros(ports.node_count + 1, complex)  # The last takes the ports that are cut away.
    places[ports.node] = ports.places
    kept = np.append(_worth_joining(places[:-1], links[is_open], bounds), False)
    usable &= kept[ports.node]
    is_open &= kept[links[:, 0]]

    # A bridge stays off the border of the tiles, where its nodes would be cut open.
    is_inland = tiling.box.grown(-1e-3).holds(places[links]).all(axis=1)
    possible = np.flatnonzero((links >= 0).all(axis=1) & (is_open | is_inland))
    bridges = possible[bridging_cells(places[:-1], links[possible], is_open[possible], kept[:-1], bounds)]
    tile, pair = np.divmod(bridges, len(pairs))
    usable[tile[:, None], pairs[pair]] = True
    return usable


def _worth_joining(places: Points, links: Indices, bounds: Bounds) -> Flags:
    """The nodes of each group that is no crumb, or is the largest in its piece of the shape."""
    import shapely

    _, group = components(len(places), links)
    size = np.bincount(group)[group]
    nodes = np.unique(links)
    largest_last = nodes[np.argsort(size[nodes], kind="stable")]
    pieces = shapely.get_parts(bounds.outline.area)
    piece = shapely.STRtree(pieces).nearest(shapely.points(as_pairs(places[largest_last])))
    largest = dict(zip(piece, group[largest_last], strict=True))
    if len(largest) < len(pieces):
        unsuitable("has details too fine for the tiles; raise truchet.columns to keep them", bounds.setting)
    return np.asarray((size >= _CRUMB) | np.isin(group, list(largest.values())))
