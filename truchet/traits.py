"""What a tile set can do. Everything that treats sets differently asks here, and never for a name."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class Traits:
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
    frame_gap: float = 0
    """No curve passes nearer to the frame than this, unless it meets it."""
    route_room: float = 0
    """How near to a curve a route from corner to corner comes."""
