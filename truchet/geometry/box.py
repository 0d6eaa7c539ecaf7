"""Upright rectangles."""

from typing import NamedTuple

import numpy as np

from truchet.arrays import Flags, Points

_HAIR = 1e-7


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, points: Points) -> "Box":
        x, y = points.real, points.imag
        return cls(float(x.min()), float(y.min()), float(x.max()), float(y.max()))

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def size(self) -> complex:
        return complex(self.width, self.height)

    @property
    def longer_side(self) -> float:
        return max(self.width, self.height)

    @property
    def shorter_side(self) -> float:
        return min(self.width, self.height)

    @property
    def origin(self) -> complex:
        return complex(self.left, self.top)

    @property
    def centre(self) -> complex:
        return complex(self.left + self.right, self.top + self.bottom) / 2

    @property
    def corners(self) -> Points:
        """Clockwise from the top left."""
        left, top, right, bottom = self
        return np.array([complex(left, top), complex(right, top), complex(right, bottom), complex(left, bottom)])

    def samples(self, count: int) -> Points:
        """The middles of its parts, when it is cut into so many across and as many down."""
        shares = (np.arange(count) + 0.5) / count
        return np.asarray(self.origin + shares * self.width + 1j * self.height * shares[:, None]).ravel()

    def grown(self, by: float) -> "Box":
        return Box(self.left - by, self.top - by, self.right + by, self.bottom + by)

    def placed(self, scale: float, shift: complex) -> "Box":
        return Box.around(self.corners * scale + shift)

    def holds(self, points: Points) -> Flags:
        """Which points lie inside or on the border."""
        x = points.real
        y = points.imag
        loose = self.grown(_HAIR)
        return (x >= loose.left) & (x <= loose.right) & (y >= loose.top) & (y <= loose.bottom)

    def touches(self, points: Points) -> Flags:
        """Which points lie on the border."""
        touching = ~self.grown(-2 * _HAIR).holds(points)
        touching[touching] = self.holds(points[touching])
        return touching

    def clamp(self, points: Points) -> Points:
        return np.asarray(points.real.clip(self.left, self.right) + 1j * points.imag.clip(self.top, self.bottom))
