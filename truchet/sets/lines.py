"""The line tiles: Cyril Stanley Smith's arcs (1987), their chords, and the diagonal of "10 PRINT"."""

import numpy as np

from truchet.geometry.segments import Segments
from truchet.sets.compass import NE, NW, QUARTER, SE, SW, E, N, S, W, joined, line, repeated, spokes, spots
from truchet.tiling import Motif, TileSet
from truchet.traits import Traits

_RIM = repeated(line(NW, N, NE), 4)
_BAND = joined(line(NW, SE), spots(NE, SW))
# The lanes bow inwards, to pass the ends of the strands that stop at the tile.
_BLANK = Motif("empty", 1, _RIM, repeated(Segments.of((NW, NE, -1.5)), 4))
_BY_CORNERS = Traits(
    anchors=(NW, NE, SE, SW), corner_cells=True, even_corridors=True, frame_gap=0.5, route_room=np.sqrt(0.5) - 0.5
)

ARC = TileSet(
    "arc",
    (Motif("arc", 2, repeated(Segments.of((E, N, QUARTER)), 2), _BAND),),
    narrowest=np.sqrt(2) - 1,
    blank=_BLANK,
    alternating=True,
    traits=_BY_CORNERS,
)

CHORD = TileSet(
    "chord",
    (Motif("chord", 2, repeated(line(E, N), 2), _BAND),),
    narrowest=np.sqrt(0.5),
    blank=_BLANK,
    alternating=True,
    traits=_BY_CORNERS,
)

DIAGONAL = TileSet(
    "diagonal",
    (Motif("diagonal", 2, line(NW, SE), repeated(line(N, NE / 2, E), 2)),),
    narrowest=np.sqrt(0.5),
    blank=Motif("empty", 1, _RIM, spokes(N, E, S, W)),
    two_colour=False,
    corner_walls=True,
    traits=Traits(strands="walls", even_corridors=True, frame_gap=1),
)
