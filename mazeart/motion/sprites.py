"""The small things that lead a line as it is drawn. Lengths are in pixels."""

from collections.abc import Callable, Sequence

import numpy as np

from mazeart.base.colours import WHITE, Colour
from mazeart.drawing.model import Fill, Mark, Stroke
from truchet.arrays import Points
from truchet.geometry.paths import Paths

Sprite = Callable[[complex, float], Sequence[Mark]]
"""What is drawn at the moving point, given how far it has come into view."""
_LEAST_BEAD = 0.006
"""Of the film's longer side: its radius on the finest route, where it must still catch the eye."""
_HALO, _HALO_RINGS = 3.4, 10
_PEN_LENGTH = 0.13
"""Of the film's longer side."""
_PEN_SLANT = np.exp(-0.3j * np.pi)
_NIB = np.array([0, 0.09 - 0.022j, 0.09 + 0.022j])
_BARREL = np.array([0, 0.2 - 0.05j, 0.97 - 0.05j, 1 - 0.03j, 1 + 0.03j, 0.97 + 0.05j, 0.2 + 0.05j])
_BAND = np.array([0.24 - 0.05j, 0.88 - 0.05j, 0.88 + 0.05j, 0.24 + 0.05j])


def bead(colour: Colour, width: float, side: int) -> Sprite:
    """A glowing dot for the head of a route so wide."""

    def marks(tip: complex, presence: float) -> list[Mark]:
        radius = max(0.8 * width, _LEAST_BEAD * side) * presence

        def disc(share: float, paint: Colour) -> Fill:
            return Fill(Paths.circles(np.array([tip]), radius * share), paint)

        halo = [disc(share, colour.faded(0.055)) for share in np.linspace(_HALO, 1.2, _HALO_RINGS).tolist()]
        return [*halo, disc(1, colour), disc(0.55, colour.towards(WHITE, 0.85))]

    return marks


def pen(ink: Colour, paper: Colour, side: int) -> Sprite:
    def marks(tip: complex, presence: float) -> list[Mark]:
        length = _PEN_LENGTH * side

        def part(corners: Points, slant: complex = _PEN_SLANT) -> Paths:
            return Paths.polyline(tip + corners * slant * length, closed=True)

        return [
            Fill(part(_BARREL, np.exp(-0.12j * np.pi) * 0.9), Colour(0, 0, 0).faded(0.2 * presence)),
            Stroke(part(_BARREL), paper.faded(presence), length / 28),
            Fill(part(_BARREL), WHITE.faded(presence)),
            Fill(Paths.concat([part(_NIB), part(_BAND)]), ink.faded(presence)),
            Stroke(part(_BARREL), ink.faded(presence), length / 90),
        ]

    return marks
