"""The floor of a weave that is drawn by its walls.

Its corridors are narrower than their cells, so that a bridge's sides cut off the passage below:

      |   |
    --+---+--
    --+---+--
      |   |
"""

from typing import NamedTuple

import numpy as np

from mazeart.maze.grid.carving import Carved
from mazeart.maze.grid.storeys import COMPASS, sides_round
from truchet.arrays import Flags, Indices
from truchet.geometry.network import Network
from truchet.geometry.segments import Segments

WOVEN_CORRIDOR = 0.7
_LATTICE = 0.01 + 0.01j


class WovenFloor(NamedTuple):
    edges: Network
    cells: Indices
    """On the right of each dart."""
    is_wall: Flags


class _Edges(NamedTuple):
    """One edge for each side of each cell, as it lies at the cell's east side, from the cell's centre."""

    start: complex
    end: complex
    present: Flags
    right: Indices
    left: Indices
    is_wall: bool = True


def woven_floor(carved: Carved, standing: Flags) -> WovenFloor:
    grid = carved.grid
    half = WOVEN_CORRIDOR / 2
    side = sides_round(grid).ravel()
    cell = np.arange(len(side)) // 4
    way = np.tile(COMPASS, len(grid.centres))
    other = grid.cells[side].sum(axis=1) - cell
    is_open = ~standing[side]
    at_tunnel = np.isin(side, carved.tunnels)
    under = at_tunnel & np.isin(cell, carved.bridges)
    # A tunnel's mouth belongs to the cell that leads into it.
    owner = np.where(under, other, cell)
    beyond = np.where(at_tunnel & np.isin(other, carved.bridges), cell, other)
    nobody = np.full(len(cell), -1)
    kinds = (
        _Edges(half - half * 1j, half + half * 1j, ~is_open | under, cell, np.where(under, other, -1)),
        _Edges(half - half * 1j, 0.5 - half * 1j, is_open, owner, nobody),
        _Edges(0.5 + half * 1j, half + half * 1j, is_open, owner, nobody),
        _Edges(0.5 - half * 1j, 0.5 + half * 1j, is_open & (cell > other), owner, beyond, is_wall=False),
    )
    centres = grid.centres[cell]
    lines = [Segments.lines(centres + way * each.start, centres + way * each.end)[each.present] for each in kinds]
    cells = np.vstack([np.column_stack([each.right, each.left])[each.present] for each in kinds])
    is_wall = np.concatenate([np.full(each.present.sum(), each.is_wall) for each in kinds])
    return WovenFloor(Network.on_lattice(Segments.concat(lines), _LATTICE), cells.ravel(), is_wall)
