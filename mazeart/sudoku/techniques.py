"""The techniques of a human solver. Each finds one step, or None."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import combinations

from mazeart.sudoku.board import (
    BOXES,
    COLUMNS,
    DIGITS_IN,
    PEERS,
    ROWS,
    UNITS,
    Board,
    Mark,
    Step,
    Unit,
    listed,
    name,
    named,
)

_SIZES = {2: "pair", 3: "triple"}
_CROSSINGS = [(box, line) for box in BOXES for line in ROWS + COLUMNS if set(box.cells) & set(line.cells)]


def _union(masks: Sequence[int]) -> int:
    union = 0
    for mask in masks:
        union |= mask
    return union


def _removal(removes: Sequence[Mark]) -> str:
    digits = sorted({digit for _, digit in removes})
    return "remove " + "; ".join(f"{digit} from {named(c for c, d in removes if d == digit)}" for digit in digits)


def last_free_cell(board: Board) -> Step | None:
    for unit in UNITS:
        free = [cell for cell in unit.cells if not board.digits[cell]]
        if len(free) == 1:
            digit = 45 - sum(board.digits[cell] for cell in unit.cells)
            text = (
                f"{name(free[0])} is the last empty cell in {unit.name}, which lacks only {digit}. Write {digit} there."
            )
            return Step("last-free-cell", text, [(free[0], digit)], units=[unit])
    return None


def _lone_places(masks: list[int]) -> Iterator[tuple[Unit, int, int]]:
    """Each unit, cell and digit such that the digit has no other place in the unit."""
    for unit in UNITS:
        once = again = 0
        for cell in unit.cells:
            again |= once & masks[cell]
            once |= masks[cell]
        for digit in DIGITS_IN[once & ~again]:
            yield unit, next(cell for cell in unit.cells if masks[cell] >> digit & 1), digit


def last_remaining_cell(board: Board) -> Step | None:
    for unit, cell, digit in _lone_places(board.unseen):
        others = {other for other in unit.cells if other != cell and not board.digits[other]}
        placed = [at for at, held in enumerate(board.digits) if held == digit]
        if not others:
            continue  # That is a last free cell.
        blockers = []
        while others:
            blockers.append(max(placed, key=lambda at: len(PEERS[at] & others)))
            others -= PEERS[blockers[-1]]
        reason = (
            f"the {digit}s at {named(blockers)} rule"
            if len(blockers) > 1
            else f"the {digit} at {named(blockers)} rules"
        )
        text = f"In {unit.name}, {reason} out every empty cell but {name(cell)}. Write {digit} there."
        return Step(
            "last-remaining-cell", text, [(cell, digit)], pattern=[(at, digit) for at in blockers], units=[unit]
        )
    return None


def last_possible_digit(board: Board) -> Step | None:
    for cell, mask in enumerate(board.marks):
        if len(DIGITS_IN[mask]) == 1:
            digit = DIGITS_IN[mask][0]
            earlier = "" if mask == board.unseen[cell] else ", or was removed earlier"
            text = f"Every digit but {digit} is already in the row, column or box of {name(cell)}{earlier}."
            return Step(
                "last-possible-digit",
                f"{text} Write {digit} there.",
                [(cell, digit)],
                units=[unit for unit in UNITS if cell in unit.cells],
            )
    return None


def hidden_single(board: Board) -> Step | None:
    for unit, cell, digit in _lone_places(board.marks):
        text = f"In {unit.name}, only {name(cell)} still has the pencil mark {digit}. Write {digit} there."
        return Step("hidden-single", text, [(cell, digit)], units=[unit])
    return None


def naked_set(size: int, board: Board) -> Step | None:
    for unit in UNITS:
        for cells in combinations([cell for cell in unit.cells if 1 < len(DIGITS_IN[board.marks[cell]]) <= size], size):
            mask = _union([board.marks[cell] for cell in cells])
            if len(DIGITS_IN[mask]) != size:
                continue
            if removes := board.marks_of(mask, (cell for cell in unit.cells if cell not in cells)):
                text = (
                    f"{named(cells)} can hold only {listed(DIGITS_IN[mask])}, so between them they use those digits "
                    f"up in {unit.name}: {_removal(removes)}."
                )
                return Step(f"naked-{_SIZES[size]}", text, (), removes, board.marks_of(mask, cells), [unit])
    return None


def hidden_set(size: int, board: Board) -> Step | None:
    for unit in UNITS:
        places = {digit: board.holding(digit, unit.cells) for digit in range(1, 10)}
        for digits in combinations([digit for digit, cells in places.items() if 1 < len(cells) <= size], size):
            cells = sorted({cell for digit in digits for cell in places[digit]})
            mask = sum(1 << digit for digit in digits)
            if len(cells) == size and (removes := board.marks_of(~mask, cells)):
                text = (
                    f"In {unit.name}, {listed(digits)} fit only in {named(cells)}, so those cells have no room for "
                    f"anything else: {_removal(removes)}."
                )
                return Step(f"hidden-{_SIZES[size]}", text, (), removes, board.marks_of(mask, cells), [unit])
    return None


def locked(technique: str, board: Board) -> Step | None:
    """Pointing goes from a box to a line, and claiming from a line to a box."""
    for box, line in _CROSSINGS:
        source, target = (box, line) if technique == "pointing" else (line, box)
        shared = _union([board.marks[cell] for cell in source.cells if cell in target.cells])
        elsewhere = _union([board.marks[cell] for cell in source.cells if cell not in target.cells])
        for digit in DIGITS_IN[shared & ~elsewhere]:
            if removes := board.marks_of(1 << digit, (cell for cell in target.cells if cell not in source.cells)):
                pattern = board.marks_of(1 << digit, source.cells)
                text = (
                    f"In {source.name}, {digit} fits only in {named(cell for cell, _ in pattern)}, "
                    f"all in {target.name}. So that is where {target.name} gets its {digit}: {_removal(removes)}."
                )
                return Step(technique, text, (), removes, pattern, [source, target])
    return None


def fish(technique: str, size: int, board: Board) -> Step | None:
    for digit in range(1, 10):
        for bases, covers in ((ROWS, COLUMNS), (COLUMNS, ROWS)):
            places = {line: {line.cells.index(cell) for cell in board.holding(digit, line.cells)} for line in bases}
            for lines in combinations([line for line in bases if 1 < len(places[line]) <= size], size):
                crossed = [covers[place] for place in sorted(set().union(*(places[line] for line in lines)))]
                if len(crossed) != size:
                    continue
                inside = [cell for line in lines for cell in line.cells]
                outside = (cell for line in crossed for cell in line.cells if cell not in inside)
                if removes := board.marks_of(1 << digit, outside):
                    text = (
                        f"In {listed(line.name for line in lines)}, {digit} "
                        f"fits only in {listed(line.name for line in crossed)}. "
                        f"Each of those must get its {digit} where they cross: {_removal(removes)}."
                    )
                    return Step(technique, text, (), removes, board.marks_of(1 << digit, inside), lines)
    return None


def xy_wing(board: Board) -> Step | None:
    marks = board.marks
    pairs = [cell for cell in range(81) if len(DIGITS_IN[marks[cell]]) == 2]
    for pivot in pairs:
        for one, other in combinations([cell for cell in pairs if cell in PEERS[pivot]], 2):
            shared = marks[one] & marks[other]
            if marks[one] ^ marks[other] != marks[pivot]:
                continue
            if removes := board.marks_of(shared, sorted(PEERS[one] & PEERS[other])):
                (x,), (y,), (z,) = DIGITS_IN[marks[one] ^ shared], DIGITS_IN[marks[other] ^ shared], DIGITS_IN[shared]
                text = (
                    f"If {name(pivot)} is {x}, then {name(one)} is {z}; if it is {y}, then {name(other)} is {z}. "
                    f"Either way, a cell that sees both cannot be {z}: {_removal(removes)}."
                )
                return Step("xy-wing", text, (), removes, board.marks_of(~0, (pivot, one, other)))
    return None


TECHNIQUES: dict[str, tuple[str, Callable[[Board], Step | None]]] = {
    "last-free-cell": ("beginner", last_free_cell),
    "last-remaining-cell": ("beginner", last_remaining_cell),
    "last-possible-digit": ("beginner", last_possible_digit),
    "hidden-single": ("beginner", hidden_single),
    "naked-pair": ("intermediate", partial(naked_set, 2)),
    "naked-triple": ("intermediate", partial(naked_set, 3)),
    "hidden-pair": ("intermediate", partial(hidden_set, 2)),
    "hidden-triple": ("intermediate", partial(hidden_set, 3)),
    "pointing": ("intermediate", partial(locked, "pointing")),
    "claiming": ("intermediate", partial(locked, "claiming")),
    "x-wing": ("advanced", partial(fish, "x-wing", 2)),
    "swordfish": ("advanced", partial(fish, "swordfish", 3)),
    "xy-wing": ("advanced", xy_wing),
}
"""Each with its grade, easiest first."""
