"""Mazes whose walls are cells, in any symbols."""

from dataclasses import replace

import numpy as np

from mazeart.base.errors import InputError, log
from mazeart.readers.text.marks import Marks
from mazeart.readers.text.model import Letters, TextMaze, among, census
from mazeart.readers.text.sheet import NO_MAZE, Sheet
from mazeart.readers.text.symbols import ARROWS, BLOCKS, FLOORS, GOALS, NEVER_WALLS, STARTS, WALL_LIKE
from truchet.arrays import Flags

_WALLED, _ONE_PIECE, _LEAST_FLOOR = 0.75, 0.45, 0.2
"""Shares: of the border that is wall, of the floor in its largest piece, and of the whole that is floor."""
_WIDEST = 4
"""Characters to a cell."""


def read(sheet: Sheet, walls: str | None) -> TextMaze:
    counts = census(sheet.letters()[[bool(row.text) for row in sheet.rows]])
    inked = replace(sheet, rows=[row for row in sheet.rows if row.text])
    if len(inked.rows) < 2:
        raise sheet.broken(0, 0, "the maze has only one line; check that the file is whole")
    is_given = walls is not None
    wanted = walls or _wall_symbols(inked.letters(), counts)
    walls = "".join(each for each in counts if each in wanted)
    if not walls:
        raise InputError(f'is not in the maze; choose from "{"".join(counts)[:20]}"', "--walls")
    others = [each for each in counts if each not in walls]
    ground = next((each for each in others if each not in STARTS + GOALS or counts[each] > len(inked.rows)), " ")
    sheet = sheet if ground == " " else inked
    letters = sheet.letters()
    solid = among(letters, walls)
    wide, tall = _cell_size(solid)
    odd = {each: -(-counts[each] // (wide * tall)) for each in others if each not in (ground, " ")}
    marks = Marks.among(odd)
    floors = "".join(each for each in others if each not in marks.start + marks.goals)
    if not is_given:
        # Within plain walls, any other symbol is a kind of floor, unless it looks like a wall itself.
        is_plain = set(walls) <= set(BLOCKS) and _encloses(solid)
        kinds = "".join(each for each in floors if is_plain and each not in WALL_LIKE)
        known = among(letters, walls + ground + FLOORS + kinds + "".join(ARROWS) + marks.start + marks.goals)
        sheet.require(known, f'it may be wall or floor, so name the walls, as in --walls "{walls}"')
    starts, goals = marks.places(sheet, letters, ~solid, wide * tall)
    floor = ~solid[::tall, ::wide]
    ends = [_centres(each, wide, tall) for each in (starts, goals)]
    if ground == " " and wide == sheet.stride == 1 and all(ends):
        floor, ends = _with_margins(floor, ends, min(sheet.indent, 1), min(sheet.trail, 1), sheet.indent)
    read_as = [f'"{walls}" as wall']
    if set(floors) - set(ground + FLOORS):
        read_as.append(f'"{floors.replace(" ", "")}" as floor')
    if wide > 1:
        read_as.append(f"{wide} characters to a cell")
    legend = marks.legend(", ".join(read_as))
    return replace(TextMaze.of_cells(floor.astype(np.int8), "blocks"), starts=ends[0], goals=ends[1], legend=legend)


def _wall_symbols(letters: Letters, counts: dict[str, int]) -> str:
    """The usual ones, or else the one that holds the border, if the other then makes a floor."""
    usual = "".join(each for each in counts if each in BLOCKS)
    if usual and sum(counts[each] for each in usual) > 1 and len(usual) < len(counts):
        return usual
    rivals = [each for each in counts if counts[each] > 2 or each in BLOCKS][:2]
    if not (possible := [each for each in rivals if each not in NEVER_WALLS]):
        raise InputError(NO_MAZE)
    if len(possible) == 1:
        return possible[0]
    if enclosing := [each for each in rivals if _encloses(letters == each)]:
        return enclosing[0]
    one, other = rivals
    raise InputError(
        f'has no outer wall to show whether "{one}" or "{other}" is wall; give --walls "{one}" or --walls "{other}"'
    )


def _encloses(solid: Flags) -> bool:
    """An outer wall has its corners and few gaps, and a floor that is mostly in one piece lies within it."""
    from scipy import ndimage

    ring = np.concatenate([solid[0], solid[1:-1, -1], solid[-1, ::-1], solid[-2:0:-1, 0]])
    gaps = (ring & ~np.roll(ring, 1)).sum()
    corners = solid[[0, 0, -1, -1], [0, -1, 0, -1]].sum()
    rooms = np.bincount(ndimage.label(~solid)[0][~solid], minlength=1)
    is_walled = ring.mean() >= _WALLED and corners >= 3 and gaps <= max(2, len(ring) / 12)
    return bool(is_walled and rooms.max() > rooms.sum() * _ONE_PIECE and (~solid).mean() > _LEAST_FLOOR)


def _cell_size(solid: Flags) -> tuple[int, int]:
    """Characters and lines to a cell: what all the lengths of wall and floor have in common."""
    across = np.flatnonzero((solid[:, 1:] != solid[:, :-1]).any(axis=0)) + 1
    down = np.flatnonzero((solid[1:] != solid[:-1]).any(axis=1)) + 1
    wide = int(np.gcd.reduce(across, initial=solid.shape[1]))
    tall = int(np.gcd.reduce(down, initial=solid.shape[0]))
    if len(across) < 2 or not 1 < wide <= _WIDEST:
        return 1, 1
    return wide, tall if len(down) > 1 and tall <= wide else 1


def _centres(marked: Flags, wide: int, tall: int) -> list[complex]:
    return list(dict.fromkeys(complex(x // wide + 0.5, y // tall + 0.5) for y, x in np.argwhere(marked).tolist()))


def _with_margins(
    floor: Flags, ends: list[list[complex]], left: int, right: int, indent: int
) -> tuple[Flags, list[list[complex]]]:
    """Spaces before or after every row are an indent or padding, unless the route needs them."""

    def joins(before: int, after: int) -> bool:
        from scipy import ndimage

        pieces = ndimage.label(np.pad(floor, ((0, 0), (before, after)), constant_values=True))[0]
        start, goals = ({pieces[int(at.imag), int(at.real) + before] for at in each} for each in ends)
        return bool(start & goals)

    if not (left or right) or joins(0, 0):
        return floor, ends
    for before, after in ((0, right), (left, right)):
        if joins(before, after):
            log.warning("the spaces beside every row were read as corridor, since there is no way without them")
            shift = before * indent
            wider = np.pad(floor, ((0, 0), (shift, after)), constant_values=True)
            return wider, [[at + shift for at in each] for each in ends]
    return floor, ends
