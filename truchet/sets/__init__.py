"""The built-in tile sets, by name."""

from collections import UserDict
from importlib import import_module
from typing import Any

from truchet.tiling import TileSet


class _Catalogue(UserDict[str, Any]):
    """An entry is a set, or the module here and the name of one, or of its maker. That is loaded when first needed."""

    def __getitem__(self, name: str) -> TileSet:
        if isinstance(self.data[name], tuple):
            module, member = self.data[name]
            found = getattr(import_module(f"truchet.sets.{module}"), member)
            self.data[name] = found if isinstance(found, TileSet) else found()
        tile_set: TileSet = self.data[name]
        return tile_set


TILE_SETS = _Catalogue(
    {
        "arc": ("lines", "ARC"),
        "chord": ("lines", "CHORD"),
        "diagonal": ("lines", "DIAGONAL"),
        "triangle": ("triangles", "TRIANGLE"),
        "hex": ("hexagons", "HEX"),
        "multiscale": ("multiscale", "MULTISCALE"),
        "knot": ("knots", "KNOT"),
        "bands": ("bands", "square_bands"),
        "hex-bands": ("bands", "hex_bands"),
        "triangle-arcs": ("doubled", "triangle_arcs"),
        "hex-double": ("doubled", "hex_double"),
    }
)
