"""A preset's style, with its colours read."""

from dataclasses import dataclass

from mazeart.base.colours import WHITE, Colour, parse_palette, ramp
from mazeart.preset.schema import Style

_RAMP_STEPS = 64


@dataclass(frozen=True)
class ColourScheme:
    background: Colour
    ink: Colour
    palette: list[Colour]
    gradient: list[Colour]
    """The palette as a ramp. Pens cannot blend, so they get its colours as they are."""

    @classmethod
    def of(cls, style: Style, *, blends: bool = True) -> "ColourScheme":
        palette = parse_palette(style.palette)
        gradient = ramp(palette, _RAMP_STEPS) if blends else palette
        return cls(Colour.parse(style.background), Colour.parse(style.ink), palette, gradient)

    @property
    def paper(self) -> Colour:
        """What tints are mixed with."""
        return self.background if self.background.opaque else WHITE

    def contrasting(self) -> list[Colour]:
        """The palette from its two ends inwards, so that the first few colours differ the most."""
        return [self.palette[place // 2 if place % 2 == 0 else -1 - place // 2] for place in range(len(self.palette))]
