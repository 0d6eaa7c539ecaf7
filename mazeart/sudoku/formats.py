"""Reading puzzles: 81-character lines, .sdk, .sdm, .ss, CSV, and the layouts of qqwing."""

import re
from collections.abc import Iterator

from mazeart.base.errors import InputError, brief

_BLANKS = str.maketrans(dict.fromkeys(".xX_*-?", "0"))
_ONE_LINE = re.compile(r"(?<![0-9A-Za-z.])[0-9.xX_*?-]{81}(?![0-9A-Za-z.])")
_FIELD = re.compile(r"[0-9.xX_*?-]?|[0-9][.,]0+")
_DIGITS = "use 1-9, and 0 or . for empty"
_RULE = re.compile(r"[-+*|=─-╿ ]*")
_LINES = re.compile(r"[\s|!+│║┃,;\"'\[\]]")


def parse_puzzles(text: str) -> list[str]:
    """Each as 81 digits. A solution printed after its puzzle is passed over."""
    puzzles: list[str] = []
    for board in _boards(text):
        if (
            "0" in board
            or not puzzles
            or any(clue not in ("0", digit) for clue, digit in zip(puzzles[-1], board, strict=True))
        ):
            puzzles.append(board)
    if not puzzles:
        raise InputError("holds no sudoku; write 81 digits, or nine rows of nine, with 0 or . for an empty cell")
    return puzzles


def _boards(text: str) -> Iterator[str]:
    rows: list[tuple[int, str]] = []
    skipping = False
    for number, line in enumerate(text.split("\n"), 1):
        if section := re.fullmatch(r"\s*\[([A-Za-z ]+)\]\s*", line):
            skipping = section[1].lower() != "puzzle"  # Saved games also hold the player's state.
        if section or skipping or line.lstrip(' "').startswith(("#", "//")):
            continue
        whole = _ONE_LINE.search(line)
        cells = whole[0].translate(_BLANKS) if whole and whole[0].strip("-*_") else _cells(line, number)
        if cells is not None and len(cells) == 81:
            yield from _grids(rows)
            yield cells
            rows = []
        elif cells is not None:
            rows.append((number, cells))
    yield from _grids(rows)


def _cells(line: str, number: int) -> str | None:
    """A row or a whole board; "" for a spreadsheet's empty row, and None for a line of words or rules."""
    line = line.replace("\u00a0", " ").strip(" ")
    fields = [field.strip(' "') for field in re.split("[,;\t]", line)]
    odd = [place for place, field in enumerate(fields) if not _FIELD.fullmatch(field)]
    if len(fields) >= 9 and not any(fields[9:]) and not odd:
        return "".join(field[:1] or "0" for field in fields[:9]).translate(_BLANKS) if any(fields) else ""
    if len(fields) == 9 and len(odd) == 1 and any(field.isdigit() for field in fields):
        raise InputError(f"found {brief(fields[odd[0]])}; {_DIGITS}", f"line {number}, cell {odd[0] + 1}")
    if _RULE.fullmatch(line):
        return None
    cells = _LINES.sub("", line)
    if len(cells) == 10 and re.match(r"[1-9] {3}\S \S", line):
        cells = cells[1:]  # The row's number, as in our own grids.
    strays = re.findall(r"[^0-9.xX_*?-]", cells)
    if not cells or len(strays) > max(2, len(cells) // 20) or 2 * len(strays) >= len(cells):
        return None
    if strays:
        hint = "a spreadsheet has rounded it; store the puzzle as text" if "E+" in cells.upper() else _DIGITS
        raise InputError(f'found "{strays[0]}"; {hint}', f"line {number}, column {line.index(strays[0]) + 1}")
    if len(cells) not in (9, 81):
        raise InputError(f"has {len(cells)} cells; a row needs 9, and a whole puzzle 81", f"line {number}")
    return cells.translate(_BLANKS)


def _grids(rows: list[tuple[int, str]]) -> Iterator[str]:
    filled = [row for row in rows if row[1]]
    if len(filled) % 9 == 0:
        rows = filled  # The empty rows were only spacing.
    if len(rows) % 9:
        number = rows[len(rows) // 9 * 9][0]
        raise InputError(f"the grid that begins here has {len(rows) % 9} rows; it needs 9", f"line {number}")
    for first in range(0, len(rows), 9):
        yield "".join(cells or "0" * 9 for _, cells in rows[first : first + 9])
