"""The built-in tile sets, by name."""

from truchet.sets.hexagons import HEX
from truchet.sets.knots import KNOT
from truchet.sets.lines import ARC, CHORD, DIAGONAL
from truchet.sets.multiscale import MULTISCALE
from truchet.sets.triangles import TRIANGLE
from truchet.tiling import TileSet

__all__ = ["ARC", "CHORD", "DIAGONAL", "HEX", "KNOT", "MULTISCALE", "TILE_SETS", "TRIANGLE"]

TILE_SETS: dict[str, TileSet] = {each.name: each for each in (ARC, CHORD, DIAGONAL, TRIANGLE, HEX, MULTISCALE, KNOT)}
