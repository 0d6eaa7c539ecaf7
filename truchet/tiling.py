"""Tile sets and tilings.

Lengths are in tiles: the largest tile is 1 wide, and a tiling's top left corner is the origin.
Rotation r is r steps clockwise.
"""

from dataclasses import field
from functools import cached_property
from typing import ClassVar, Literal, Protocol

import numpy as np

from truchet.arrays import Flags, Indices, Points, Reals
from truchet.geometry.box import Box
from truchet.geometry.segments import Segments
from truchet.polygons import SQUARE, Polygon
from truchet.records import Record
from truchet.traits import Traits

EMPTY = -1

Border = Literal["cut", "lobes", "joined"]


class TilingError(ValueError):
    """A tiling that cannot be made. `setting` names the argument at fault."""

    def __init__(self, setting: str, problem: str) -> None:
        super().__init__(setting, problem)
        self.setting, self.problem = setting, problem

    def __str__(self) -> str:
        return f"{self.setting}: {self.problem}"


def is_whole(values: Reals) -> Flags:
    return np.asarray(np.abs(values - np.rint(values)) < 1e-7)


class Look(Protocol):
    def matches(self, other: "Look", turn: complex, reflects: bool) -> bool:
        """Whether it is the other, once reflected top to bottom if so asked, and then turned."""


class Motif(Record):
    """A design for a tile whose centre is the origin."""

    name: str
    rotations: int
    """How many of its rotations differ."""
    curves: Segments
    """What is drawn, with the ink of the two-colour form on the right."""
    lanes: Segments
    """Centre lines of the corridors between the curves. One of no length marks a lone spot."""
    unbroken: Segments | None = None
    """The curves before they were split where they cross."""
    look: "Look | None" = None
    """All that it shows, if it is a drawing and so more than its curves."""


class TileSet(Record):
    """Motifs for a square grid. Subclasses lay theirs out in other ways."""

    name: str
    motifs: tuple[Motif, ...]
    narrowest: float
    """The width of the tightest corridor."""
    blank: Motif
    """An empty tile: its rim, split where curves may end, and the lanes across it."""
    two_colour: bool = True
    alternating: bool = False
    """Whether neighbouring corners of a tile differ in colour."""
    corner_walls: bool = False
    """Whether curves end at tile corners, so that lanes may circle a corner that none reaches."""
    step: complex = 0.5 + 0.5j
    """The lattice on which the curves end."""
    traits: Traits = field(default_factory=Traits)

    polygon: ClassVar[Polygon] = SQUARE
    turn: ClassVar[complex] = 1j
    row_height: ClassVar[float] = 1.0
    fewest_columns: ClassVar[int] = 1
    """With fewer, the outer wall leaves a maze next to nothing."""
    overhang: ClassVar[float] = 0.0
    """How much of each row's width is cut away."""
    overruns: ClassVar[bool] = False
    """Whether the box cuts through curves and corridors anywhere, as a shape does."""
    period: ClassVar[tuple[int, int]] = (1, 1)
    """After so many columns and rows, tiles lie as they did."""
    lane_inset: ClassVar[float] = 0.12

    @cached_property
    def variants(self) -> tuple[tuple[Motif, int], ...]:
        """Every motif in every rotation. A tiling holds places in this list."""
        return tuple((motif, rotation) for motif in self.motifs for rotation in range(motif.rotations))

    def box(self, columns: int, rows: int) -> Box:
        return Box(0, 0, columns - self.overhang, rows * self.row_height)

    def centres(self, x: Indices, y: Indices, level: Indices | int) -> Points:
        return np.asarray((x + 0.5 + 1j * (y + 0.5)) * 0.5**level)

    def curves(self, tiling: "Tiling") -> Segments:
        shapes = [
            motif.curves.placed(self.turn**rotation).flipped(self.alternating and rotation % 2 == 1)
            for motif, rotation in self.variants
        ]
        return tiling.stamped(dict(enumerate(shapes)), self.swapped(tiling))

    def swapped(self, tiling: "Tiling") -> Flags | None:
        """The tiles whose two colours change places."""
        return (tiling.x + tiling.y) % 2 == 1 if self.alternating else None

    def on_sides(self, points: Points) -> Flags:
        """Which points lie where one tile meets the next."""
        return is_whole(points.real) | is_whole(points.imag)

    def inverted(self, tiling: "Tiling") -> Flags | None:
        """The tiles that stand on their heads."""
        return None

    def covering(self, tiling: "Tiling") -> "Tiling":
        """With any further tiles that it takes to fill the box."""
        return tiling

    def lanes(self, tiling: "Tiling") -> Segments:
        shapes = [motif.lanes.placed(self.turn**rotation) for motif, rotation in self.variants]
        return tiling.stamped({**dict(enumerate(shapes)), EMPTY: self.blank.lanes})

    def rims(self, tiling: "Tiling") -> Segments:
        """The borders of the empty tiles, where ink must stop."""
        return tiling.stamped({EMPTY: self.blank.curves})


class Tiling(Record):
    """One entry in each array for each tile. Tiles of a single size come row by row."""

    tile_set: TileSet
    columns: int
    rows: int
    variant: Indices
    """A place in `tile_set.variants`, or `EMPTY`."""
    x: Indices
    y: Indices
    """Position, counted in tiles of the tile's own size."""
    level: Indices
    """How many times the tile's side has been halved."""
    border: Border = "cut"
    """Cut straight, left with a multiscale tiling's lobes, or with strand ends joined by arcs."""
    bend: Reals | None = None
    """For triangle tiles: from -1, hardly any ink, to 1, nearly all."""

    def __len__(self) -> int:
        return len(self.variant)

    @property
    def smallest(self) -> float:
        """The side of the smallest tile."""
        return 0.5 ** int(self.level.max())

    @property
    def sides(self) -> Reals:
        """Of each tile."""
        return np.asarray(0.5 ** self.level.astype(float))

    @property
    def centres(self) -> Points:
        return self.tile_set.centres(self.x, self.y, self.level if self.level.any() else 0)

    @property
    def box(self) -> Box:
        """The rectangle that holds every curve, with room to pass round any that leave the tiles."""
        room = {"cut": 0, "lobes": 1 / 3, "joined": 1}[self.border]
        return self.tile_set.box(self.columns, self.rows).grown(room)

    @property
    def lane_box(self) -> Box:
        """Lanes are kept inside it, and so clear of the frame."""
        return self.box.grown(-self.tile_set.lane_inset * self.smallest)

    def stamped(self, shapes: dict[int, Segments], swapped: Flags | None = None) -> Segments:
        """A copy of each variant's shape on every tile of that variant, reversed where `swapped`."""
        total = sum(len(shape) * np.count_nonzero(self.variant == variant) for variant, shape in shapes.items())
        made = Segments(np.empty(total, complex), np.empty(total, complex), np.empty(total))
        done = 0
        centres = self.centres
        inverted = self.tile_set.inverted(self)
        for variant, shape in shapes.items():
            chosen = self.variant == variant
            groups = [(chosen, shape)]
            if swapped is not None:
                groups = [(chosen & ~swapped, shape), (chosen & swapped, shape.flipped())]
            for tiles, form in groups:
                side = 0.5 ** self.level[tiles, None].astype(float)
                centre = centres[tiles, None]
                if inverted is not None:
                    side[inverted[tiles]] *= -1
                grid = len(centre), len(form)
                place = slice(done, done + len(centre) * len(form))
                done = place.stop
                for points, into in ((form.start, made.start), (form.end, made.end)):
                    block = into[place].reshape(grid)
                    np.multiply(points, side, out=block)
                    block += centre
                made.sweep[place].reshape(grid)[:] = form.sweep
        return made
