"""An A1 multiscale poster from truchet-viewer: 30 × 43 tiles in four levels, about 15,000 in all."""

import sys

from truchet_viewer.carlson import carlson_tiles
from truchet_viewer.tiler import multiscale_truchet

multiscale_truchet(
    tiles=carlson_tiles,
    width=7016,
    height=9933,
    tilew=234,
    nlayers=4,
    chance=0.5,
    seed=1,
    format="png",
    output=sys.argv[1],
)
