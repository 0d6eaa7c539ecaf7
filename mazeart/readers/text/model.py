"""What every layout of a text maze is read into."""

from dataclasses import field
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from mazeart.base.errors import InputError
from mazeart.base.limits import limits
from truchet.arrays import Flags
from truchet.records import Record

Letters = NDArray[np.str_]


class TextMaze(Record):
    floor: Flags
    """Rows of cells; False where one is solid."""
    across: Flags
    """Open sides between rows, the top and the bottom included."""
    down: Flags
    """Open sides between columns, the left and the right included."""
    kind: Literal["posts", "lines", "blocks", "map"]
    """Posts are the lines of a micromouse file, whose ends go without saying."""
    starts: list[complex] = field(default_factory=list)
    goals: list[complex] = field(default_factory=list)
    """The centres of the marked cells."""
    legend: str = ""
    """What was taken as wall, start and finish."""

    @classmethod
    def of_cells(cls, terrain: NDArray[np.int8], kind: Literal["blocks", "map"]) -> "TextMaze":
        """Neighbours of one terrain are joined. 0 is solid."""
        check_size(terrain.size if terrain.any() else 0)
        around = np.pad(terrain, 1, "edge" if kind == "blocks" else "constant")
        across = (around[1:, 1:-1] == around[:-1, 1:-1]) & (around[1:, 1:-1] > 0)
        down = (around[1:-1, 1:] == around[1:-1, :-1]) & (around[1:-1, 1:] > 0)
        return cls(terrain > 0, across, down, kind)


def check_size(cells: float) -> None:
    if not 0 < cells <= limits().cells:
        raise InputError(f"must have from 1 to the limit of {limits().cells:,} open cells; check the file")


def broken(line: int, column: int, problem: str) -> InputError:
    return InputError(problem, f"line {line}, column {column + 1}")


def letters_of(rows: list[str], width: int) -> Letters:
    return np.array([row.ljust(width) for row in rows]).view("<U1").reshape(len(rows), width)


def among(letters: Letters, choices: str) -> Flags:
    return np.isin(letters.view(np.uint32), [ord(each) for each in choices])


def census(letters: Letters) -> dict[str, int]:
    """How often each symbol comes, the commonest first."""
    counts = np.bincount(letters.view(np.uint32).ravel())
    return {chr(code): int(counts[code]) for code in sorted(np.flatnonzero(counts), key=lambda code: -counts[code])}
