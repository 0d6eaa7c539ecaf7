"""A drawing: all that a writer knows. Millimetres from the top left corner of the trim, y down."""

from collections.abc import Iterator
from dataclasses import replace
from enum import Enum, auto
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from mazeart.base.colours import Colour
from mazeart.base.units import INCH
from truchet.arrays import Points, Reals
from truchet.geometry.box import Box
from truchet.geometry.outline import Outline
from truchet.geometry.paths import Paths
from truchet.geometry.shaping import thickened
from truchet.records import Record, Value

Cap = Literal["round", "butt", "square"]
_SEAM_PIXELS, _MOST_WIDENING = 1.5, 4
"""A seam must cover the pixels that two fills share. One widened further would show beside the finest shapes."""


class Fill(Record):
    """Closed paths, filled by the non-zero rule."""

    paths: Paths
    colour: Colour
    outlined: bool = True
    """Whether a pen draws its outline. False where strokes run along it already."""
    solid: bool = False
    """Whether a pen inks it fully, as it should a small mark, instead of hatching it."""


class Lettering(Fill, kw_only=True):
    """The outlines of one line of text, which a pen can write in its own way."""

    text: str
    anchor: complex
    """A point of the baseline, `align` of the way along the text."""
    align: float
    size: float
    font: str


class Stroke(Record):
    paths: Paths
    colour: Colour
    width: float
    cap: Cap = "round"
    """Square caps come with sharp corners; the others with round ones."""
    clip: Outline | None = None
    """Cuts the width of lines flush with a border. The paths themselves lie inside it."""
    taper: Reals | None = None
    """Shares of the width at the start and the end of each segment."""
    multiplies: bool = False
    """Whether it filters what lies under it, as a pen's ink does, instead of hiding it."""

    def tapered(self) -> Paths:
        """The area that a tapering stroke covers."""
        assert self.taper is not None
        return thickened(self.paths, self.taper * self.width, butt=self.cap == "butt")


class Seam(Stroke):
    """It lies under two fills, and shows only where they let the page through."""

    def at_least(self, width: float) -> "Seam":
        return replace(self, width=min(max(self.width, width), _MOST_WIDENING * self.width))


class Raster(Record):
    pixels: NDArray[np.uint8]
    """Rows of red, green and blue."""
    box: Box


Mark = Fill | Stroke | Raster


class Role(Enum):
    """What a layer is for."""

    FLOOR = auto()
    """Fills under the lines, or the picture that a maze was read from."""
    STRANDS = auto()
    """The lines of a pattern that is no maze."""
    WALLS = auto()
    """Of any maze, on a grid or of tiles, with its frame."""
    PASSAGES = auto()
    """Of a maze that is drawn by them, with bare paper for walls."""
    INSET = auto()
    ROUTE = auto()
    MARKERS = auto()
    """Of the start and the finish."""
    SIGNS = auto()
    """On stairs."""
    CAPTION = auto()
    OTHER = auto()


class Layer(Record):
    name: str
    """For people, who see it in an SVG. Code asks for the role."""
    marks: tuple[Mark, ...]
    role: Role = Role.OTHER

    @classmethod
    def of(cls, name: str, *marks: Mark, role: Role = Role.OTHER) -> "Layer":
        """Leaving out the marks that would show nothing."""
        return cls(name, tuple(mark for mark in marks if _shows(mark)), role)


def _shows(mark: Mark) -> bool:
    if isinstance(mark, Raster):
        return True
    return bool(len(mark.paths) and mark.colour.alpha and (isinstance(mark, Fill) or mark.width > 0))


class Paper(Value):
    trim: Box
    media: Box
    """The trim and its bleed."""
    dpi: float
    bled: Box | None = None
    """Where the bleed ends, if the media goes on beyond it to hold a printer's marks."""
    is_covered: bool = False
    """Whether the art ends on its very edge."""

    @classmethod
    def of(cls, width: float, height: float, dpi: float, bleed: float = 0) -> "Paper":
        trim = Box(0, 0, width, height)
        return cls(trim, trim.grown(bleed), dpi)

    @property
    def pixels(self) -> tuple[int, int]:
        return max(1, round(self.media.width * self.dpi / INCH)), max(1, round(self.media.height * self.dpi / INCH))


class Trap(Record):
    """On a plate, the ink spreads by `width`, but is nowhere darker than `room` is."""

    width: float
    room: tuple[Layer, ...]

    @property
    def shifts(self) -> list[complex]:
        """Copies so far apart make the spread, to within a twelfth of its width."""
        return [complex(self.width * np.exp(1j * np.pi * eighth / 4)) for eighth in range(8)]


class Drawing(Record):
    paper: Paper
    background: Colour
    layers: tuple[Layer, ...]
    recipe: str = ""
    title: str = ""
    trap: Trap | None = None

    def marks(self) -> Iterator[Mark]:
        return (mark for layer in self.layers for mark in layer.marks)

    @property
    def segment_count(self) -> int:
        """As painted: a tapering segment has four sides."""
        count = 0
        for mark in self.marks():
            if not isinstance(mark, Raster):
                tapers = isinstance(mark, Stroke) and mark.taper is not None
                count += len(mark.paths.segments) * (4 if tapers else 1)
        return count

    def within(self, pixels: int) -> "Drawing":
        """At the resolution that makes its longer side so many pixels."""
        pixel = self.paper.media.longer_side / pixels

        def suited(mark: Mark) -> Mark:
            return mark.at_least(_SEAM_PIXELS * pixel) if isinstance(mark, Seam) else mark

        layers = tuple(replace(layer, marks=tuple(map(suited, layer.marks))) for layer in self.layers)
        return replace(self, paper=replace(self.paper, dpi=pixels * INCH / self.paper.media.longer_side), layers=layers)


class Placement(Value):
    """How a subject's own units lie on the page. `Warped` is one that also bends them."""

    scale: float = 1
    shift: complex = 0

    @classmethod
    def fitting(cls, extent: Box, room: Box) -> "Placement":
        """As large as fits, centred."""
        scale = min(room.width / extent.width, room.height / extent.height)
        return cls(scale, room.centre - extent.centre * scale)

    def __call__(self, paths: Paths) -> Paths:
        return paths.placed(self.scale, self.shift)

    def point(self, point: complex) -> complex:
        return point * self.scale + self.shift

    def points(self, points: Points) -> Points:
        return points * self.scale + self.shift

    def with_even_lines(self) -> "Placement":
        """For a pen, whose lines keep their width wherever the scale changes."""
        return self

    def back(self, point: complex) -> complex:
        """From the page to the subject."""
        return (point - self.shift) / self.scale

    def points_back(self, points: Points) -> Points:
        return (points - self.shift) / self.scale

    def box(self, box: Box) -> Box:
        return box.placed(self.scale, self.shift)

    def layer(self, layer: Layer) -> Layer:
        return replace(layer, marks=tuple(self.mark(mark) for mark in layer.marks))

    def mark(self, mark: Mark) -> Mark:
        if isinstance(mark, Raster):
            return replace(mark, box=self.box(mark.box))
        if isinstance(mark, Stroke):
            clip = mark.clip and mark.clip.placed(self.scale, self.shift)
            return replace(mark, paths=self(mark.paths), width=mark.width * self.scale, clip=clip)
        if isinstance(mark, Lettering):
            return replace(mark, paths=self(mark.paths), anchor=self.point(mark.anchor), size=mark.size * self.scale)
        return replace(mark, paths=self(mark.paths))
