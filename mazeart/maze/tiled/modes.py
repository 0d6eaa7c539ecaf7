"""The ways of making a tiling a maze. Each is one entry here."""

import json
from collections.abc import Callable
from typing import NamedTuple

from mazeart.base.lazy import imported_on_use
from mazeart.maze.design import Design
from mazeart.maze.request import Request
from mazeart.maze.tiled.floor import Ground, plain
from truchet.ports import lacking_motif
from truchet.tiling import TileSet


class Mode(NamedTuple):
    build: Callable[[Ground, Request], Design]
    objection: Callable[[TileSet, bool], str] = lambda tile_set, takes_doors: ""
    is_maze: bool = True
    framed: bool = False
    """Whether its border must be closed."""
    turns: bool = False
    """Whether it changes tiles, so that none may be empty, and one of the two colours is wall."""
    opens_walls: bool = False
    """Whether it cuts gaps in the lines, which must then be drawn."""
    one_stroke: bool = False
    """Whether it is one closed curve, which turns back beyond the tiles."""
    for_knots: "Mode | None" = None
    """What it is instead, where strands cross."""

    def obstacle(self, tile_set: TileSet, *, on_form: bool = False) -> str:
        """Why it cannot be done with a tile set, and what can. A form takes no doors."""
        return self.objection(tile_set, not on_form and tile_set.traits.strands != "edges")

    def on(self, tile_set: TileSet) -> "Mode":
        return self.for_knots if self.for_knots and tile_set.traits.crossing_motif else self


def _against_turning(tile_set: TileSet, takes_doors: bool) -> str:
    or_doors = ', or use maze = "doors"' if takes_doors else ""
    if tile_set.traits.crossing_motif:
        return f'cannot join corridors through a crossing; use "single-line" for one strand{or_doors}'
    if not tile_set.traits.anchors:
        instead = 'maze = "doors"' if takes_doors else "arc, chord, hex or multiscale tiles"
        return f"needs curves that end apart on the sides of a tile, unlike {tile_set.name} tiles; use {instead}"
    if tile_set.traits.corner_cells or not (curves := lacking_motif(tile_set)):
        return ""
    return f"needs a motif that these tiles lack; add one with the curves {json.dumps(curves)}{or_doors}"


def _against_doors(tile_set: TileSet, takes_doors: bool) -> str:
    if takes_doors:
        return ""
    return f'needs walls to open, and {tile_set.name} tiles have none; use tiles = "diagonal" with maze = "doors"'


_knot = imported_on_use("mazeart.maze.tiled.knotted", "knot")
_perfect_maze = imported_on_use("mazeart.maze.tiled.turning", "perfect_maze")
_with_doors = imported_on_use("mazeart.maze.tiled.doors", "with_doors")
_single_line = imported_on_use("mazeart.maze.tiled.turning", "single_line")
_KNOT = Mode(_knot, is_maze=False, turns=True, one_stroke=True)
MODES = {
    "none": Mode(plain, is_maze=False),
    "turn": Mode(_perfect_maze, _against_turning, framed=True, turns=True),
    "doors": Mode(_with_doors, _against_doors, framed=True, opens_walls=True),
    "single-line": Mode(
        _single_line,
        _against_turning,
        turns=True,
        one_stroke=True,
        for_knots=_KNOT,
    ),
}
