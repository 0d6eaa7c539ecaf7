"""The ways of making a tiling a maze. Each is one entry here."""

from collections.abc import Callable
from typing import NamedTuple

from mazeart.maze.tiled.base import Brief, TiledMaze
from mazeart.maze.tiled.doors import WithDoors
from mazeart.maze.tiled.turning import SingleLine, Turned
from truchet.tiling import TileSet


class Mode(NamedTuple):
    build: Callable[[Brief], TiledMaze]
    obstacle: Callable[[TileSet], str] = lambda tile_set: ""
    """Why it cannot be done with a tile set, and what can."""
    is_maze: bool = True
    framed: bool = False
    """Whether its border must be closed."""
    turns: bool = False
    """Whether it changes tiles, so that none may be empty, and one of the two colours is wall."""
    opens_walls: bool = False
    """Whether it cuts gaps in the lines, which must then be drawn."""
    one_stroke: bool = False
    """Whether it is one closed curve, which turns back beyond the tiles."""


def _against_turning(tile_set: TileSet) -> str:
    return "" if tile_set.traits.corner_cells else 'needs arc or chord tiles; use those, or maze = "doors"'


def _against_doors(tile_set: TileSet) -> str:
    lacking = f'needs walls to open, and {tile_set.name} tiles have none; use tiles = "diagonal" with maze = "doors"'
    return lacking if tile_set.traits.strands == "edges" else ""


MODES = {
    "none": Mode(TiledMaze, is_maze=False),
    "turn": Mode(Turned, _against_turning, framed=True, turns=True),
    "doors": Mode(WithDoors, _against_doors, framed=True, opens_walls=True),
    "single-line": Mode(SingleLine, _against_turning, turns=True, one_stroke=True),
}
