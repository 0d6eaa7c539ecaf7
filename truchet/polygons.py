"""The three shapes of tile, centred on the origin, and the names of the points on their rims.

        N                 N                  N
    NW .--. NE        NW / \\ NE          NW / \\ NE
     W |  | E          W |   | E           /   \\
    SW '--' SE        SW \\ / SE        SW '-----' SE
        S                 S                  S

Neighbours in a row are 1 apart, so a triangle's side is 2.
"""

from collections.abc import Mapping
from fractions import Fraction
from functools import cached_property

import numpy as np

from truchet.arrays import Flags, Indices, Points, Reals
from truchet.records import Record

_HAIR = 1e-7


class Polygon(Record):
    name: str
    corners: Points
    """Clockwise. Side k runs from corner k to the next."""
    side_names: tuple[str, ...]
    corner_names: Mapping[str, int]
    turn: complex
    """The least that takes it to itself."""
    divisions: int
    """A side is divided into so many steps, each of which lies on the lattice that joins curves."""

    def __len__(self) -> int:
        return len(self.corners)

    @cached_property
    def spans(self) -> Points:
        """From the start of each side to its end."""
        return np.roll(self.corners, -1) - self.corners

    @property
    def side(self) -> float:
        return float(abs(self.spans[0]))

    def depths(self, points: Points) -> Reals:
        """A row for each point: how far inside each side it is."""
        return np.asarray(((points[:, None] - self.corners) / self.spans).imag * self.side)

    def on_rim(self, points: Points, within: float = _HAIR) -> Flags:
        return np.asarray(np.abs(self.depths(points).min(axis=1)) < within)

    def places(self, points: Points) -> tuple[Indices, Reals]:
        """For points at the rim: the side of each, and its share of the way along that, clockwise."""
        side = self.depths(points).argmin(axis=1)
        return side, ((points - self.corners[side]) / self.spans[side]).real.clip(0, 1)

    def steps(self, points: Points) -> Indices:
        """For points at the rim: how many divisions clockwise from the first corner each lies."""
        side, share = self.places(points)
        steps = side * self.divisions + np.rint(share * self.divisions).astype(np.int64)
        return steps % (len(self) * self.divisions)

    def at_steps(self, steps: Indices) -> Points:
        side, along = np.divmod(steps % (len(self) * self.divisions), self.divisions)
        return np.asarray(self.corners[side] + self.spans[side] * (along / self.divisions))

    def as_written(self, side: int) -> tuple[complex, complex]:
        """The ends of a side, in the order in which people measure it: from the left, or else from the top."""
        ends = complex(self.corners[side]), complex(self.corners[(side + 1) % len(self)])
        first, last = sorted(ends, key=lambda point: (round(point.real, 9), point.imag))
        return first, last

    def name_of(self, point: complex) -> str:
        """Of a point on the rim, as a curve's text would have it."""
        side = int(self.places(np.array([point]))[0][0])
        first, last = self.as_written(side)
        share = ((point - first) / (last - first)).real
        simple = Fraction(share).limit_denominator(24)
        if simple == Fraction(1, 2) and abs(simple - share) < 1e-3:
            return self.side_names[side]
        return f"{self.side_names[side]}:{simple if abs(simple - share) < 1e-3 else round(share, 3)}"


def _regular(count: int, radius: float) -> Points:
    """Point up."""
    return np.asarray(-1j * radius * np.exp(2j * np.pi * np.arange(count) / count))


SQUARE = Polygon(
    "square",
    np.array([-0.5 - 0.5j, 0.5 - 0.5j, 0.5 + 0.5j, -0.5 + 0.5j]),
    ("N", "E", "S", "W"),
    {"NW": 0, "NE": 1, "SE": 2, "SW": 3},
    turn=1j,
    divisions=5040,
)
HEXAGON = Polygon(
    "hex",
    _regular(6, 1 / np.sqrt(3)),
    ("NE", "E", "SE", "SW", "W", "NW"),
    {"N": 0, "S": 3},
    turn=complex(np.exp(1j * np.pi / 3)),
    divisions=840,
)
TRIANGLE = Polygon(
    "triangle",
    _regular(3, 2 / np.sqrt(3)),
    ("NE", "S", "NW"),
    {"N": 0, "SE": 1, "SW": 2},
    turn=complex(np.exp(2j * np.pi / 3)),
    divisions=840,
)
