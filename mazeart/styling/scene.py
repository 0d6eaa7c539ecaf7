"""A scene: what a subject is, with no colours. Lengths are in its own units, which `placement` puts on the page.

Parts that take time are functions, so that a job pays only for those that it uses.
"""

from collections.abc import Callable, Hashable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mazeart.base.colours import Colour
from mazeart.drawing.model import Cap, Placement
from mazeart.maze.corridors import Corridors
from mazeart.maze.model import Maze
from truchet import Tiling
from truchet.arrays import Indices, Points, Reals
from truchet.crossings import Crossings
from truchet.geometry.box import Box
from truchet.geometry.network import Network
from truchet.geometry.outline import Outline
from truchet.geometry.paths import Paths
from truchet.records import Record, Value

if TYPE_CHECKING:
    from mazeart.drawing.emblem import Emblem


class Lines(Value):
    role: Literal["strand", "frame", "wall"]
    paths: Callable[[], Paths]
    width: float
    """Of one line. 0 where only a change of colour shows it."""
    cap: Cap = "round"
    count: int = 1
    span: float = 0
    """A ribbon has `count` lines, the outermost so far apart."""
    border: Outline | None = None
    """Where they end."""
    flush: bool = False
    """Whether their ink is cut off at the border."""
    outset: float = 0
    """How far to the left a frame lies, where it only has to overlap the fills."""
    weight: Callable[[Points], Reals] | None = None
    """The share of their width that they have at each place."""
    leaves: float = 0
    """If that was fitted to the room at each of their own points, the gap that it is sure to leave."""
    pieces: Callable[[], Indices] | None = None
    """For each path, the rank by size of the connected wall that it is part of. Without it, each stands alone."""
    crossings: Callable[[], Crossings] | None = None
    """Where they go under each other."""
    drawn: "Callable[[], Lines] | None" = None
    """For ribbons that hide one another: the single lines that show, which are drawn in their place."""
    colouring: Callable[[int], Indices] | None = None
    """For paths that are parts of strands: which of so many colours each has."""
    stretches: Reals | None = None
    """For the same: between which shares of its strand each lies. Round a loop, the shares run to 2."""
    rolled: Callable[[Paths], Paths] | None = None
    """For lines that are styled flat: the same on their form."""
    clip: Outline | None = None
    """Where their ink is then cut off."""
    is_even: bool = False
    """Whether they keep their width where the scale changes."""
    most_scale: float = 1
    """If not, they thicken with it only so far."""

    def as_seen(self) -> "Lines":
        return self.drawn() if self.drawn else self


class Paintwork(NamedTuple):
    """What drawn motifs show in colours of their own."""

    network: Network
    right: Indices
    """The number of the colour on the right of each dart, or -1."""
    colours: list[Colour]
    lines: list[tuple[Colour, float, Paths]]
    """With their widths."""


class Partition(NamedTuple):
    """The floor, parted into regions."""

    network: Network
    right: Indices
    """The region on the right of each dart, or -1."""
    colouring: Callable[[Sequence[Hashable]], Indices]
    """For each region, its place in a palette."""


class Photo(NamedTuple):
    """A picture that is the subject itself, with a pixel to the unit."""

    pixels: Callable[[], NDArray[np.uint8]]
    labels: Callable[[Maze, Indices], Indices]
    """The label of each pixel, given those of the cells."""


class Words(NamedTuple):
    text: str
    anchor: complex
    """The middle of its baseline."""
    size: float
    font: str


class Signs(NamedTuple):
    """Marks in the corridors, which nothing may hide."""

    words: tuple[Words, ...]
    shapes: Paths


class Digits(NamedTuple):
    """A sudoku."""

    puzzle: str
    answer: str | None
    line_width: float


class Scene(Record, kw_only=True):
    placement: Placement
    extent: Box
    unit: float = 1
    """The smallest tile, or a cell."""
    tiling: Tiling | None = None
    """The tiles, if it has any."""
    corridors: Corridors | None = None
    lines: tuple[Lines, ...] = ()
    local_scale: Callable[[Points], Reals] | None = None
    """Where its tiles shrink: the share of their width that lines, casings and routes have at each place."""
    lines_name: str = "lines"
    """What their layer is called."""
    rounded: bool = False
    """Whether walls are drawn with their corners cut off."""
    widest_casing: float = np.inf
    """That the corridors have room for."""
    passages: float = 0
    """The width of the passages, where they are drawn instead of the lines."""
    ink: Callable[[], Paths] = Paths.empty
    """The darker of two colours."""
    regions: Callable[[], Partition] | None = None
    paintwork: Callable[[float], Paintwork] | None = None
    """Given the width above which a stroke is wanted as an area."""
    solid: Callable[[], Paths] = Paths.empty
    """Wall that is an area and not a line."""
    one_stroke: bool = False
    """Whether the point of it is that a pen never lifts."""
    picture: Callable[[Points, Colour], Reals] | None = None
    """The red, green and blue of the picture that it follows, at each place, made to suit that paper."""
    folded: Callable[[Points], Points] = np.asarray
    """Where to read a colour for each place, so that it is as symmetric as the art."""
    bridges: Crossings | None = None
    """Where passages go under others."""
    bridge_width: float = 0
    signs: Signs | None = None
    clearing: Outline | None = None
    """Of an inset."""
    words: tuple[Words, ...] = ()
    emblem: "Emblem | None" = None
    photo: Photo | None = None
    digits: Digits | None = None
    sources: tuple[Path, ...] = ()
    """Files that it was read from, beyond those that its settings name."""

    def line_paths(self) -> Paths:
        """The middles of all its lines, frames included."""
        return Paths.concat(lines.paths() for lines in self.lines)
