"""A drawing separated into plates: one for each ink, black where it prints.

A plate is the same marks in the same order, each in the grey that says how much of that ink its colour takes. A mark
that takes none is white, and so knocks out whatever lies under it.

Round the bleed runs a slug, which is cut off: crop marks, registration targets and the name of the ink.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import dropwhile

import numpy as np
from numpy.typing import NDArray

from mazeart.base.colours import BLACK, WHITE, Colour
from mazeart.base.units import INCH
from mazeart.drawing.lettering import REGULAR, lettering, text_width
from mazeart.drawing.model import Drawing, Fill, Layer, Mark, Paper, Raster, Stroke, Trap
from mazeart.drawing.tints import Inks
from truchet.arrays import Reals
from truchet.geometry.paths import Paths
from truchet.geometry.segments import Segments
from truchet.records import Record

_SLUG, _CLEAR, _TARGET, _LINE, _TYPE = 10.0, 2.0, 1.8, 0.2, 3.2
"""Millimetres: the slug's width, the part of it next to the art that stays bare, a target's radius, a line, type."""
_PICTURE_COLOURS = 256


class Plates(Record):
    art: Drawing
    inks: Inks
    names: Sequence[str]
    tints: dict[Colour, Reals]
    """Of each ink, for every colour of the art made opaque."""
    trap: float
    """How far each ink spreads under those that are printed after it."""
    note: str = ""
    """For the top of every plate."""

    def __len__(self) -> int:
        return len(self.names)

    def title(self, ink: int) -> str:
        return ", ".join(filter(None, [self.note, f"plate {ink + 1} of {len(self)}: {self.names[ink]}"]))

    @property
    def paper(self) -> Paper:
        """The slug is a whole number of pixels, so that a plate's pixels lie as the poster's do."""
        art = self.art.paper
        pixel = INCH / art.dpi
        return replace(art, media=art.media.grown(max(1, round(_SLUG / pixel)) * pixel), bled=art.media)

    def spreads(self, ink: int) -> bool:
        """The last has nothing to spread under."""
        return self.trap > 0 and ink < len(self) - 1

    def plate(self, ink: int) -> Drawing:
        drawing = self.in_channels([ink] * 3)
        if not self.spreads(ink):
            return drawing
        with_later_inks = np.outer(np.arange(len(self)) >= ink, np.ones(3))
        room = (*self._art(with_later_inks), self.slug([ink] * 3))
        return replace(drawing, trap=Trap(self.trap, room))

    def in_channels(self, inks: Sequence[int]) -> Drawing:
        """Three plates at once, as red, green and blue, with no trap."""
        layers = (*self._art(np.eye(len(self))[:, inks]), self.slug(inks))
        return Drawing(self.paper, WHITE, layers, self.art.recipe, self.title(inks[0]))

    def _art(self, channels: Reals) -> list[Layer]:
        """`channels` has a row for each ink, which says in which of red, green and blue it is counted."""
        layers: list[Layer] = []
        for layer in self.art.layers:
            marks = [self._separated(mark, channels) for mark in layer.marks]
            if not layers:  # Until something is inked, there is nothing to knock out.
                marks = list(dropwhile(_is_bare, marks))
            if marks:
                layers.append(replace(layer, marks=tuple(marks)))
        return layers

    def _shade(self, colour: Colour, channels: Reals) -> Colour:
        red, green, blue = greys(self.tints[colour.solid] @ channels).tolist()
        return Colour(red, green, blue, colour.alpha)

    def _separated(self, mark: Mark, channels: Reals) -> Mark:
        if not isinstance(mark, Raster):
            return replace(mark, colour=self._shade(mark.colour, channels))
        return replace(mark, pixels=self.picture(mark.pixels, channels))

    def picture(self, pixels: NDArray[np.uint8], channels: Reals) -> NDArray[np.uint8]:
        """Only its chief colours are mixed."""
        from PIL import Image

        image = Image.fromarray(pixels).quantize(_PICTURE_COLOURS, dither=Image.Dither.NONE)
        colours = np.reshape(image.getpalette() or [], (-1, 3)).astype(float)
        return np.asarray(greys(self.inks.tints(colours) @ channels)[np.asarray(image)])

    def slug(self, inks: Sequence[int]) -> Layer:
        bled = self.art.paper.media
        surround = Paths.concat([Paths.rectangle(self.paper.media.grown(1)), Paths.rectangle(bled).flipped()])
        labels = (self._label(ink, inks) for ink in dict.fromkeys(inks))
        note = lettering(self.note, bled.origin + complex(_SLUG, -_CLEAR - _TYPE / 2), _TYPE, BLACK, align=0)
        marks = Stroke(_registration(self.art.paper), BLACK, _LINE, "butt")
        return Layer.of("registration", Fill(surround, WHITE), marks, note, *labels)

    def _label(self, ink: int, inks: Sequence[int]) -> Mark:
        """Each has its own place along the foot, so that all can be read on a proof."""
        paper = self.art.paper
        text = f"{ink + 1}  {self.names[ink]}"
        room = paper.trim.width / len(self)
        size = min(_TYPE, 0.85 * room / text_width(text, REGULAR))
        foot = complex(paper.trim.left + (ink + 0.5) * room, paper.media.bottom + _CLEAR + _TYPE)
        red, green, blue = (0 if each == ink else 255 for each in inks)
        return lettering(text, foot, size, Colour(red, green, blue))


def greys(tints: Reals) -> NDArray[np.uint8]:
    return np.asarray(np.rint(255 * (1 - np.minimum(tints, 1))), np.uint8)


def _is_bare(mark: Mark) -> bool:
    return not isinstance(mark, Raster) and mark.colour[:3] == WHITE[:3]


def _registration(paper: Paper) -> Paths:
    """Crop marks at the corners, and targets on three sides, so that no plate can go in upside down."""
    bleed = paper.trim.left - paper.media.left
    corners = np.tile(paper.trim.corners, 2)
    outward = np.array([-1, 1, 1, -1, -1j, -1j, 1j, 1j])
    crops = Segments.lines(corners + outward * (bleed + _CLEAR), corners + outward * (bleed + _SLUG - _CLEAR))
    ring = paper.media.grown(_SLUG / 2)
    targets = ring.centre + np.array([-1j * ring.height, -ring.width, ring.width]) / 2
    arm = _SLUG / 2 - _CLEAR
    crosses = (Segments.lines(targets - way * arm, targets + way * arm) for way in (1, 1j))
    return Paths.concat([Paths.apart(Segments.concat([crops, *crosses])), Paths.circles(targets, _TARGET)])
