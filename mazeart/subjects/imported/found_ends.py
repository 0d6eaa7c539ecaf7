"""The ends of someone else's maze, which may have to be asked for."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mazeart.base.colours import WHITE, Colour
from mazeart.base.errors import InputError
from mazeart.drawing.lettering import SEMIBOLD, lettering
from mazeart.drawing.model import Fill, Layer
from mazeart.maze.model import End, Maze
from truchet.geometry.box import Box
from truchet.geometry.paths import Paths

_MOST_LISTED = 12
_BADGE_RADII = 45
"""So many would span the maze."""


class AmbiguousEnds(InputError):
    """`badges` numbers the candidates, in the subject's own units."""

    badges: Layer


class FoundEnds(NamedTuple):
    start: End | None
    goals: tuple[End, ...]
    how: str
    candidates: list[complex]
    """Where the ends might be, if they were not found."""

    @classmethod
    def among(
        cls,
        start: End | None,
        goals: Sequence[End],
        marks: str,
        gaps: list[End],
        centre: End | None,
        others: list[complex],
    ) -> "FoundEnds":
        """Marks, else two gaps in the outer wall, else one gap and the centre."""
        points = [gap.opening for gap in gaps if gap.opening is not None]
        if start and goals:
            return cls(start, tuple(goals), marks, [])
        if start or goals:
            rest = [gap for gap in gaps if gap.cell not in [end.cell for end in (start, *goals) if end]]
            if len(rest) == 1:
                return cls(start or rest[0], tuple(goals or rest), "a mark and the gap in the outer wall", [])
            if start and rest:
                return cls(start, tuple(rest), "a mark, and any gap in the outer wall", [])
        elif len(gaps) == 2:
            return cls(gaps[0], (gaps[1],), "the two gaps in the outer wall", [])
        elif len(gaps) == 1 and centre:
            return cls(gaps[0], (centre,), "the gap in the outer wall and the centre", [])
        return cls(start, tuple(goals), "", cls.listing(points, others))

    @staticmethod
    def listing(seen: list[complex], others: list[complex]) -> list[complex]:
        """The candidates: all that were seen, and as many others as there is room for."""
        return seen + others[: max(_MOST_LISTED - len(seen), 0)]

    def settle(self, maze: Maze, start: End | None, goals: Sequence[End], extent: Box, scale: float = 1) -> Maze:
        """The maze between the points given, with found ends for the rest."""
        how = self.how
        if start and goals:
            how = "the points given"
        elif start or goals:
            how = f"the point given, and {self.how or 'a mark'}"
        own_start, own_goals = self.start, self.goals
        if own_start and len(own_goals) == 1 and bool(start) != bool(goals):
            # One point stands in for the found end that is nearer to it.
            given = maze.places[(start or goals[0]).cell]
            farther = max(own_start, own_goals[0], key=lambda end: abs(maze.places[end.cell] - given))
            own_start, own_goals = farther, (farther,)
        start, goals = start or own_start, goals or own_goals
        if not start or not goals:
            raise self._question(extent, scale)
        return replace(maze.between(start, goals), ends_from=how)

    def _question(self, extent: Box, scale: float) -> AmbiguousEnds:
        every = math.ceil(len(self.candidates) / _MOST_LISTED) or 1
        named = {f"{int(p.real / scale - 1e-6)},{int(p.imag / scale - 1e-6)}": p for p in self.candidates[::every]}
        points = list(named.values())
        listed = ", ".join(f"{number} at {name}" for number, name in enumerate(named, 1))
        cure = f"give --start X,Y and --end X,Y (candidates: {listed})"
        error = AmbiguousEnds(f"cannot tell where it starts and ends; {cure}")
        radius = extent.longer_side / _BADGE_RADII
        centres = extent.grown(-min(radius, extent.width / 2, extent.height / 2)).clamp(np.array(points, complex))
        numbers = [
            lettering(str(n), c + 0.45j * radius, 1.35 * radius, WHITE, font=SEMIBOLD)
            for n, c in enumerate(centres.tolist(), 1)
        ]
        error.badges = Layer.of("candidates", Fill(Paths.circles(centres, radius), Colour(10, 100, 220)), *numbers)
        return error


def corner_cells(maze: Maze, extent: Box) -> list[complex]:
    """The cells nearest each corner and the centre."""
    nearest = (
        complex(maze.places[np.abs(maze.places - target).argmin()]) for target in (*extent.corners, extent.centre)
    )
    return list(dict.fromkeys(nearest))
