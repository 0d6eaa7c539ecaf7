"""The floor of a maze as areas that end at its walls as they are drawn."""

import numpy as np

from mazeart.maze.centring import Surroundings
from mazeart.maze.design import Design
from truchet.arrays import Flags, Indices, owners
from truchet.geometry.network import Network
from truchet.geometry.paths import Paths

_CHORDS = 8
"""To the length of a cell, which keeps a rounded corner within a hundredth of a cell."""
_ON_A_WALL, _ON_A_BEND = 0.01, 0.04
"""In cells, or smallest tiles. The chords of a tight bend stray farther from it."""


def on_walls(edges: Network, walls: Paths, unit: float, *, rounded: bool) -> Flags:
    """The edges whose middles lie on them."""
    room = Surroundings.of_lines(walls, unit / 10).room(edges.segments.at(0.5))
    return np.asarray(room < (_ON_A_BEND if rounded else _ON_A_WALL) * unit)


def within_walls(design: Design, network: Network, right: Indices, *, rounded: bool) -> tuple[Network, Indices]:
    """The edges that part different labels, and the label on the right of each dart.

    A cell's corner would stick out beyond a rounded wall, so edges that lie on a wall are bent to follow it.
    """
    sides = right.reshape(-1, 2)
    parting = sides[:, 0] != sides[:, 1]
    network, sides = network.only(parting), sides[parting]
    if not (rounded and len(network)):
        return network, sides.ravel()
    walls = Surroundings.of_lines(design.walls(), design.unit / 10)
    walled = walls.room(network.segments.at(0.5)) < _ON_A_WALL * design.unit
    counts = np.where(walled, np.ceil(_CHORDS * network.segments.lengths).clip(2), 1).astype(np.int64)
    network, parent = network.divided(counts), owners(counts)
    moved = np.unique(network.ends[walled[parent]])
    vertices = network.vertices.copy()
    vertices[moved] -= walls.nearest(vertices[moved])[1]
    return Network(vertices, network.ends, network.sweep), sides[parent].ravel()
