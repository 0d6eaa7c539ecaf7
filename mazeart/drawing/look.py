"""A preset's style, with its colours read."""

from dataclasses import dataclass

from mazeart.colours import WHITE, Colour, parse_palette, ramp
from mazeart.preset.schema import Style

_RAMP_STEPS = 64


@dataclass(frozen=True)
class Look:
    background: Colour
    ink: Colour
    palette: list[Colour]

    @classmethod
    def of(cls, style: Style) -> "Look":
        return cls(Colour.parse(style.background), Colour.parse(style.ink), parse_palette(style.palette))

    @property
    def paper(self) -> Colour:
        """What tints are mixed with."""
        return self.background if self.background.opaque else WHITE

    def gradient(self, *, pen: bool) -> list[Colour]:
        """The palette as a ramp. Pens cannot blend, so they get its colours as they are."""
        return self.palette if pen else ramp(self.palette, _RAMP_STEPS)

    def contrasting(self) -> list[Colour]:
        """The palette from its two ends inwards, so that the first few colours differ the most."""
        return [self.palette[place // 2 if place % 2 == 0 else -1 - place // 2] for place in range(len(self.palette))]
