"""Truchet tilings as exact geometry and topology. No files, pages or colours.

>>> import truchet
>>> tiling = truchet.from_layout("arc", ["0110", "1001", "1001", "0110"])
>>> truchet.Topology(tiling).census
Census(tiles=16, regions=11, strands=10, loops=2)
"""

from truchet.choosing import from_layout, generate
from truchet.fields import Gradient
from truchet.geometry.paths import Paths
from truchet.sets.custom import define_tiles
from truchet.tiling import TileSet, Tiling, TilingError
from truchet.topology import Census, Topology

__all__ = [
    "Census",
    "Gradient",
    "Paths",
    "TileSet",
    "Tiling",
    "TilingError",
    "Topology",
    "define_tiles",
    "from_layout",
    "generate",
]
