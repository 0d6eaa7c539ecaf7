"""The map from a flat tiling to the plane of its form. Rows that are lower in the flat lie nearer to the last pole."""

from dataclasses import replace

import numpy as np

from truchet.arrays import Points, Reals
from truchet.records import Value


class FormMap(Value):
    turn: complex
    """The flat step that goes once round."""
    poles: tuple[complex, ...]
    origin: complex = 0
    """The flat point that lies one unit above a single pole, or midway between two."""

    @property
    def rate(self) -> float:
        """In radians to a tile: how fast directions turn and sizes change."""
        return 2 * np.pi / abs(self.turn)

    def __call__(self, flat: Points) -> Points:
        spoke = np.exp(2j * np.pi * (flat - self.origin) / self.turn)
        if len(self.poles) == 1:
            return np.asarray(self.poles[0] - 1j * spoke)
        first, last = self.poles
        return np.asarray((first * spoke + last) / (spoke + 1))

    def _spokes(self, points: Points) -> Points:
        if len(self.poles) == 1:
            return np.asarray(1j * (points - self.poles[0]))
        first, last = self.poles
        return np.asarray((last - points) / (points - first))

    def back(self, points: Points) -> Points:
        """Of the flat points that go there, the one whose column is within a turn to the right of the origin."""
        flat = np.log(self._spokes(points)) * self.turn / (2j * np.pi)
        return np.asarray(self.origin + flat - np.floor(flat.real / self.turn.real) * self.turn)

    def scale(self, points: Points) -> Reals:
        """The size of a tile at each point of the form."""
        reach = np.abs(points - self.poles[0])
        if len(self.poles) == 2:
            first, last = self.poles
            reach *= np.abs(points - last) / abs(last - first)
        return np.asarray(self.rate * reach)

    def heights(self, points: Points) -> tuple[float, float]:
        """The least and the greatest flat y that `back` can give, as far from the poles as these points lie."""
        inward = -np.log(np.abs(self._spokes(points))) / (2 * np.pi)
        at_origin = self.origin.imag + inward * abs(self.turn) ** 2 / self.turn.real
        gained = self.turn.imag
        return float(at_origin.min() + min(gained, 0)), float(at_origin.max() + max(gained, 0))

    def shifted(self, by: complex) -> "FormMap":
        """For a tiling that has been moved so far."""
        return replace(self, origin=self.origin + by)
