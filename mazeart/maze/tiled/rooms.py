"""The cells that a tile set offers to a maze: its rooms, which are the pieces of corridor that no motif can part."""

from typing import NamedTuple

import numpy as np

from mazeart.maze.tiled.confining import usable_ports
from mazeart.maze.tiled.floor import Ground
from truchet.arrays import Flags, Indices, Points, numbers_among
from truchet.ports import Ports
from truchet.tiling import Tiling


class Rooms(NamedTuple):
    places: Points
    of_port: Indices
    """A row for each tile: the room at each of its ports, or -1 where that part of the tile is cut away."""
    usable: Flags
    """Which of those ports the corridor may use."""
    colouring: Indices
    """Which of the set's wirings each tile has."""
    ports: Ports | None
    """None where the rooms are the even corners of a rectangle."""

    @property
    def port_places(self) -> Points:
        return self.ports.places if self.ports else self.places[self.of_port]


def rooms_of(ground: Ground) -> Rooms:
    tiling = ground.tiling
    if tiling.tile_set.traits.corner_cells and not ground.bounds:
        return _even_corners(tiling)
    ports = Ports.of(tiling)
    usable = usable_ports(tiling, ports, ground.bounds, ground.thickness) if ground.bounds else ports.node >= 0
    return Rooms(room_centres(ports), ports.node, usable, ports.colouring, ports)


def room_centres(ports: Ports) -> Points:
    """Each is at the room's largest port."""
    places = np.zeros(ports.node_count + 1, complex)  # The last takes the ports that are cut away.
    by_size = np.argsort(ports.radii.ravel(), kind="stable")
    places[ports.node.ravel()[by_size]] = ports.places.ravel()[by_size]
    return places[:-1]


def _even_corners(tiling: Tiling) -> Rooms:
    """What the ports would give, by counting. The largest tiled mazes are these, and need no lanes traced."""
    across = np.int32(tiling.columns + 1)
    y, x = np.divmod(np.arange(across * (tiling.rows + 1), dtype=np.int32), across)
    even = (x + y) % 2 == 0
    room = numbers_among(even)
    odd = (tiling.x + tiling.y) % 2
    top_left = tiling.y * across + tiling.x
    of_port = room[np.column_stack([top_left + odd, top_left + across + 1 - odd])]
    return Rooms((x + 1j * y)[even], of_port, np.ones(of_port.shape, bool), odd.astype(np.int8), None)
