"""Knotwork: Smith's arcs, and a tile on which two strands cross."""

from truchet.sets.compass import NE, NW, SE, SW, E, N, line, repeated, spots
from truchet.sets.lines import ARC
from truchet.tiling import Motif, TileSet
from truchet.traits import Traits

KNOT = TileSet(
    "knot",
    (ARC.motifs[0], Motif("cross", 1, repeated(line(E, 0, N), 2), spots(NW, NE, SE, SW))),
    narrowest=ARC.narrowest,
    blank=ARC.blank,
    alternating=True,
    traits=Traits(columns=14, even_corridors=True, frame_gap=0.5, crossing_motif="cross"),
)
