"""Cells, units and pencil marks.

Cells are 0 to 80, row by row. A set of digits is a mask in which digit d is bit d.
"""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from truchet.records import Value

ALL = 0b1111111110
DIGITS_IN = [tuple(digit for digit in range(1, 10) if mask >> digit & 1) for mask in range(1024)]
LETTERS = "ABCDEFGHI"
_BOX_NAMES = ("top-left", "top", "top-right", "left", "centre", "right", "bottom-left", "bottom", "bottom-right")


class Unit(NamedTuple):
    name: str
    cells: tuple[int, ...]


ROWS = [Unit(f"row {y + 1}", tuple(range(9 * y, 9 * y + 9))) for y in range(9)]
COLUMNS = [Unit(f"column {LETTERS[x]}", tuple(range(x, 81, 9))) for x in range(9)]
BOXES = [
    Unit(f"the {name} box", tuple(cell for cell in range(81) if cell // 27 * 3 + cell % 9 // 3 == box))
    for box, name in enumerate(_BOX_NAMES)
]
UNITS = BOXES + ROWS + COLUMNS
"""Boxes first: people spot things there soonest."""
UNITS_OF = [tuple(place for place, unit in enumerate(UNITS) if cell in unit.cells) for cell in range(81)]
PEERS = [frozenset(peer for unit in UNITS_OF[cell] for peer in UNITS[unit].cells) - {cell} for cell in range(81)]

Mark = tuple[int, int]
"""A cell and a digit."""


def name(cell: int) -> str:
    return f"{LETTERS[cell % 9]}{cell // 9 + 1}"


def listed(items: Iterable[object], last: str = "and") -> str:
    *rest, final = map(str, items)
    return f"{', '.join(rest)} {last} {final}" if rest else final


def named(cells: Iterable[int]) -> str:
    return listed(map(name, sorted(set(cells))))


class Step(Value):
    technique: str
    text: str
    places: Sequence[Mark] = ()
    removes: Sequence[Mark] = ()
    pattern: Sequence[Mark] = ()
    """The digits that the reasoning rests on."""
    units: Sequence[Unit] = ()

    def as_dict(self) -> dict[str, Any]:
        places, removes = (
            [[cell % 9, cell // 9, digit] for cell, digit in marks] for marks in (self.places, self.removes)
        )
        return {"technique": self.technique, "text": self.text, "places": places, "removes": removes}


class Board:
    def __init__(self, puzzle: str) -> None:
        self.digits = [0] * 81
        self.marks = [ALL] * 81
        """Pencil marks, less those that techniques have removed."""
        self.unseen = [ALL] * 81
        """Digits that no placed peer holds: what one knows without pencil marks."""
        for cell, letter in enumerate(puzzle):
            if letter != "0":
                self._place(cell, int(letter))

    def _place(self, cell: int, digit: int) -> None:
        self.digits[cell] = digit
        self.marks[cell] = self.unseen[cell] = 0
        others = ~(1 << digit)
        for peer in PEERS[cell]:
            self.marks[peer] &= others
            self.unseen[peer] &= others

    def apply(self, step: Step) -> None:
        for cell, digit in step.places:
            self._place(cell, digit)
        for cell, digit in step.removes:
            self.marks[cell] &= ~(1 << digit)

    def holding(self, digit: int, cells: Iterable[int]) -> list[int]:
        """Those of the cells that have this pencil mark."""
        return [cell for cell in cells if self.marks[cell] >> digit & 1]

    def marks_of(self, mask: int, cells: Iterable[int]) -> list[Mark]:
        return [(cell, digit) for cell in cells for digit in DIGITS_IN[self.marks[cell] & mask]]


def clash(puzzle: str) -> str | None:
    """A sentence that names every pair of clues that cannot both be right."""
    pairs: dict[str, str] = {}
    for unit in UNITS:
        clues = [puzzle[cell] for cell in unit.cells]
        for digit in sorted({clue for clue in clues if clue != "0" and clues.count(clue) > 1}):
            cells = named(cell for cell in unit.cells if puzzle[cell] == digit)
            pairs.setdefault(cells, f"{cells} each hold {digit} in {unit.name}")
    return f"Clues clash: {'; '.join(pairs.values())}." if pairs else None
