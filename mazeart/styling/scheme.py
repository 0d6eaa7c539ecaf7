"""A preset's style, with its colours read."""

from functools import cached_property

import numpy as np

from mazeart.base.blending import differences
from mazeart.base.colours import BLACK, WHITE, Colour, parse_palette, ramp
from mazeart.preset.relevance import ink_is_lost
from mazeart.preset.schema import Gradient, Style
from mazeart.styling.contrast import standing_out
from truchet import fields
from truchet.records import Value

_RAMP_STEPS = 256


def gradient_of(asked: Gradient, *, wraps: bool = False) -> fields.Gradient:
    return fields.Gradient(asked.gradient, asked.start, asked.end, asked.angle, asked.centre, asked.scale, wraps)


def _ink(style: Style) -> Colour:
    """On a dark page, the usual ink and paper change places."""
    usual = Style()
    return Colour.parse(usual.background if style.ink == usual.ink and ink_is_lost(style) else style.ink)


class ColourScheme(Value):
    background: Colour
    ink: Colour
    palette: list[Colour]
    blends: bool

    @classmethod
    def of(cls, style: Style, *, blends: bool = True) -> "ColourScheme":
        return cls(Colour.parse(style.background), _ink(style), parse_palette(style.palette), blends)

    @cached_property
    def gradient(self) -> list[Colour]:
        """The palette as a ramp. Pens cannot blend, so they get its colours as they are."""
        return ramp(self.palette, _RAMP_STEPS) if self.blends else self.palette

    @property
    def paper(self) -> Colour:
        """What tints are mixed with."""
        return self.background if self.background.opaque else WHITE

    @property
    def is_light_on_dark(self) -> bool:
        return sum(self.ink[:3]) > sum(self.paper[:3])

    def on_paper(self, usual: Colour) -> Colour:
        """That colour, or one of the scheme's own that shows better. Nobody knows what a clear page will lie on."""
        if not self.background.opaque:
            return usual
        by_contrast = np.argsort(-differences(self.palette, self.paper), kind="stable")
        return standing_out(usual, [self.paper], [self.palette[by_contrast[0]], WHITE, BLACK])

    def contrasting(self) -> list[Colour]:
        """The palette from its two ends inwards, so that the first few colours differ the most."""
        return [self.palette[place // 2 if place % 2 == 0 else -1 - place // 2] for place in range(len(self.palette))]
