"""Which symbols on the floor mark the start and the finish."""

from typing import NamedTuple

import numpy as np

from mazeart.readers.text.model import Letters, among
from mazeart.readers.text.sheet import Sheet
from mazeart.readers.text.symbols import GOALS, LIKELY_STARTS, STARTS
from truchet.arrays import Flags


class Marks(NamedTuple):
    start: str
    goals: str

    @classmethod
    def among(cls, counts: dict[str, int]) -> "Marks":
        """Of the symbols that are neither wall nor floor: the usual letters, and else those that come once."""
        start, goals = ("".join(each for each in counts if each in known) for known in (STARTS, GOALS))
        lone = [each for each, count in counts.items() if count == 1 and each not in STARTS + GOALS]
        lone.sort(key=lambda each: (each not in LIKELY_STARTS, each))
        if goals and not start and len(likely := [each for each in lone if each in LIKELY_STARTS]) == 1:
            return cls(likely[0], goals)
        if len(lone) > (not start) + (not goals):
            return cls(start, goals)
        if lone and not start and (goals or len(lone) == 2 or lone[0] in LIKELY_STARTS):
            start = lone.pop(0)
        return cls(start, goals or "".join(lone))

    def places(self, sheet: Sheet, letters: Letters, floor: Flags, most: int = 1) -> tuple[Flags, Flags]:
        """A start may have `most` letters, where its cell is so wide."""
        starts = among(letters, self.start) & floor
        if starts.sum() > most:
            y, x = np.argwhere(starts)[most].tolist()
            raise sheet.broken(y, x, f"here is a second start; keep only one {self.start[0]}")
        return starts, among(letters, self.goals) & floor

    def legend(self, walls: str) -> str:
        named = ((self.start, "start"), (self.goals, "finish"))
        return ", ".join([walls, *(f'"{symbols}" as {role}' for symbols, role in named if symbols)])
