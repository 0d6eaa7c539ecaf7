"""Reading puzzles: 81-character lines, .sdk, .sdm, .ss, CSV, JSON, and the layouts of qqwing."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

from mazeart.base.errors import InputError, brief

_BLANKS = str.maketrans(dict.fromkeys(".xX_*-?", "0"))
_ONE_LINE = re.compile(r"(?<![0-9A-Za-z.])[0-9.xX_*?-]{81}(?![0-9A-Za-z.])")
_FIELD = re.compile(r"[0-9.xX_*?-]?|[0-9][.,]0+")
_DIGITS = "use 1-9, and 0 or . for empty"
_RULE = re.compile(r"[-+*|=─-╿ ]*")
_COMMENT = re.compile(r'[ "]*(//|#(?!N/A|[A-Z/0]+[!?]))')
"""But not a spreadsheet's error, beside which there may be a puzzle."""
_MOVE = re.compile(r"\s*[A-Z]\d{3,5}\s*")
"""Simple Sudoku saves the player's moves under the puzzle."""
_HEADER = re.compile("".join(rf"[,;\t]{column}" for column in range(9)) + r"\s*")
"""A data frame's column numbers, after the empty name of its index."""
_LINES = re.compile(r"[\s|!+│║┃,;\"'\[\]]")


def parse_puzzles(text: str) -> list[str]:
    """Each as 81 digits. A solution printed after its puzzle is passed over."""
    puzzles: list[str] = []
    for board in _boards(_without_json(text)):
        if not (puzzles and _solves(board, puzzles[-1])):
            puzzles.append(board)
    if not puzzles:
        raise InputError("holds no sudoku; write 81 digits, or nine rows of nine, with 0 or . for an empty cell")
    return puzzles


def _solves(board: str, puzzle: str) -> bool:
    return "0" not in board and all(clue in ("0", digit) for clue, digit in zip(puzzle, board, strict=True))


def _without_json(text: str) -> str:
    """JSON as a line for each row or board in it, wherever they lie. Other text is left as it is."""
    with suppress(ValueError, RecursionError):
        if text.lstrip().startswith(("[", "{")):
            return "\n".join(_json_lines(json.loads(text)))
    return text


def _cell(value: object) -> str:
    return str(value) if value and value != -1 else "0"


def _json_lines(value: object) -> Iterator[str]:
    if isinstance(value, dict):
        parts = ["\n".join(_json_lines(each)) for each in value.values()]
        boards = [list(_boards(part)) for part in parts]
        # An object with a puzzle may also have its solution, before it or after.
        unsolved = [part for part, own in zip(parts, boards, strict=True) if any("0" in board for board in own)]
        yield from unsolved or parts
    elif isinstance(value, list) and len(value) in (9, 81) and all(_FIELD.fullmatch(_cell(v)) for v in value):
        yield "".join(_cell(each)[0] for each in value)
    elif isinstance(value, list):
        for each in value:
            yield from _json_lines(each)
    elif isinstance(value, str) and len(_LINES.sub("", value)) in (9, 81) and not value.isalpha():
        yield value


def _boards(text: str) -> Iterator[str]:
    rows: list[tuple[int, str]] = []
    skipping = indexed = False
    for number, line in enumerate(text.split("\n"), 1):
        if section := re.fullmatch(r"\s*\[([A-Za-z ]+)\]\s*", line):
            skipping = section[1].lower() != "puzzle"  # Saved games also hold the player's state.
        if section or skipping or _COMMENT.match(line) or _MOVE.fullmatch(line):
            continue
        if _HEADER.fullmatch(line):
            indexed = True
            continue
        boards = [each.translate(_BLANKS) for each in _ONE_LINE.findall(line) if each.strip("-*_")]
        cells = None if boards else _cells(re.sub(r"^\d+[,;\t]", "", line) if indexed else line, number)
        if boards or len(cells or "") == 81:
            yield from _grids(rows)
            yield from [board for board in boards if "0" in board] or boards[:1] or [cells or ""]
            rows = []
        elif cells is not None:
            rows.append((number, cells))
    yield from _grids(rows)


def _cells(line: str, number: int) -> str | None:
    """A row or a whole board; "" for a spreadsheet's empty row, and None for a line of words or rules."""
    line = line.replace("\u00a0", " ").strip(" ")
    fields = [field.strip(' "') for field in re.split("[,;\t]", line)]
    odd = [place for place, field in enumerate(fields) if not _FIELD.fullmatch(field)]
    for count in (9, 81):
        if len(fields) >= count and not any(fields[count:]) and not odd:
            return "".join(field[:1] or "0" for field in fields[:count]).translate(_BLANKS) if any(fields) else ""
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
    while len(rows) % 9 and not rows[-1][1]:
        rows = rows[:-1]
    if len(rows) % 9 == 1 and rows[0][1] in ("123456789", "012345678"):
        rows = rows[1:]  # The columns' numbers.
    if len(rows) % 9:
        number = rows[len(rows) // 9 * 9][0]
        raise InputError(f"the grid that begins here has {len(rows) % 9} rows; it needs 9", f"line {number}")
    for first in range(0, len(rows), 9):
        yield "".join(cells or "0" * 9 for _, cells in rows[first : first + 9])
