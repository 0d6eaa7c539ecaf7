"""What a piece of art must lie in: a shape or a rectangle, less any clearing."""

import numpy as np

from truchet.arrays import Flags, Points, Reals
from truchet.geometry.outline import Outline, Polygons
from truchet.records import Value


class Bounds(Value):
    """What the art must lie in. Lengths are in tiles or cells."""

    outer: Outline
    setting: str
    """The one that gave it."""
    shaped: bool = True
    """False where the outer edge is the art's own, and only a clearing is cut from it."""
    clearing: Outline | None = None
    baselines: tuple[float, ...] = ()
    em: float = 1
    """Of its letters, if the shape is a word."""

    @property
    def outline(self) -> Outline:
        return Polygons(self.outer.area.difference(self.clearing.area)) if self.clearing else self.outer

    def clears(self, points: Points, room: Reals | float) -> Flags:
        """Which points are inside by so much. The art's own edge does not count."""
        flat = points.ravel()
        needed = np.broadcast_to(room, points.shape).ravel()
        clear = self.outer.clears(flat, needed) if self.shaped else np.ones(len(flat), bool)
        if self.clearing:
            clear &= self.clearing.clears(flat, -needed)
        return clear.reshape(points.shape)

    def excludes(self, points: Points, room: float) -> Flags:
        """Which points are outside by so much."""
        needed = np.full(len(points), room)
        beyond = self.outer.clears(points, -needed) if self.shaped else np.zeros(len(points), bool)
        if self.clearing:
            beyond |= self.clearing.clears(points, needed)
        return beyond
