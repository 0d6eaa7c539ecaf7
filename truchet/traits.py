"""What a tile set can do. Everything that treats sets differently asks here, and never for a name."""

from collections.abc import Callable, Mapping
from dataclasses import field
from typing import TYPE_CHECKING, Literal

from truchet.arrays import Points
from truchet.geometry.segments import Segments
from truchet.records import Value

if TYPE_CHECKING:
    from truchet.tiling import Tiling


class Traits(Value):
    columns: int = 24
    """How many tiles across suit a page."""
    divides: bool = False
    """Whether a tile can split into four of half the side. Its blank is then one of its motifs."""
    subsets: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Named choices among the motifs."""
    filled: bool = False
    """Whether its usual look is two colours and not lines."""
    strands: Literal["curves", "walls", "edges"] = "curves"
    """Curves run on through each vertex; walls branch, and count by connected piece; edges only part two colours."""
    follows_picture: Literal["lines", "bend", "depth"] = "lines"
    """What a picture can change."""
    corner_cells: bool = False
    """Whether each tile joins one pair of opposite corners, so that corners are the cells of its mazes."""
    even_corridors: bool = False
    """Whether corridors are all about as wide as the narrowest."""
    anchors: tuple[complex, ...] = ()
    """Clockwise, a point in each stretch of a tile's border between two curves, starting with one that is not inked."""
    fixed_lanes: "Callable[[Tiling, Points, Points], tuple[Points, Segments]] | None" = None
    """Given ports and the way into their tiles: where their lanes begin, and the lanes that no motif changes."""
    frame_gap: float = 0
    """No curve passes nearer to the frame than this, unless it meets it."""
    route_room: float = 0
    """How near to a curve a route from corner to corner comes."""
    crossing_motif: str = ""
    """If it is knotwork, whose strands go over and under unless told not to: the motif on which they cross."""
    band_lines: int = 0
    """If its strands are bands, nearly as wide as a side: how many lines each has, unless told."""
    misfit: tuple[str, str] | None = None
    """If its lines do not all run on from tile to tile: a motif at fault, and which of its ends misses."""
