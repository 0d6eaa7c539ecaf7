"""Mazes written as text, recognised by their content: posts and dashes, blocks, or a MovingAI map."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mazeart.base.errors import InputError
from mazeart.base.limits import limits
from truchet.arrays import Flags

Letters = NDArray[np.str_]
_BLOCKS, _FLOORS = "#█▓■", " .·*+_"
_STARTS, _GOALS = "SsA", "GgEeFfB"


@dataclass(frozen=True, eq=False)
class TextMaze:
    floor: Flags
    """Rows of cells; False where one is solid."""
    across: Flags
    """Open sides between rows, the top and the bottom included."""
    down: Flags
    """Open sides between columns, the left and the right included."""
    kind: str
    """posts, blocks or map."""
    starts: list[complex] = field(default_factory=list)
    goals: list[complex] = field(default_factory=list)
    """The centres of the marked cells."""


class _Row(NamedTuple):
    number: int
    text: str


def _broken(row: _Row, column: int, problem: str) -> InputError:
    return InputError(problem, f"line {row.number}, column {column + 1}")


def parse_maze(text: str) -> TextMaze:
    rows = [_Row(n, line.replace("\u00a0", " ").expandtabs().rstrip()) for n, line in enumerate(text.split("\n"), 1)]
    for place, row in enumerate(rows):
        if re.fullmatch(r"\s*type\s+octile", row.text, re.IGNORECASE):
            return _map([_Row(number, line.strip()) for number, line in rows[place:] if line])
    drawn = [place for place, row in enumerate(rows) if _looks_drawn(row.text)]
    if not drawn:
        raise InputError("holds no maze that can be read; use +---+ walls, # blocks, a MovingAI map, or a preset")
    rows = rows[drawn[0] : drawn[-1] + 1]
    indent = min(len(row.text) - len(row.text.lstrip()) for row in rows if row.text)
    rows = [_Row(number, line[indent:]) for number, line in rows]
    if max(len(row.text) for row in rows) * len(rows) > 9 * limits().cells:
        raise InputError(f"has more than the limit of {limits().cells:,} cells; use a smaller maze")
    try:
        return _posts(rows) if rows[0].text.lstrip()[0] in "+o" else _blocks([row for row in rows if row.text])
    except InputError as error:
        error.setting = re.sub(r"(?<=column )\d+", lambda column: str(int(column[0]) + indent), error.setting)
        raise


def _looks_drawn(line: str) -> bool:
    """Titles and footnotes have words or numbers in them, or are no wall at all."""
    walls = re.match(rf"\s*([+o][- ]{{1,9}}[+o]|\|)|.*[{_BLOCKS}].*[{_BLOCKS}]", line[:2000])
    return bool(walls) and not re.search(rf"(?![{_STARTS}{_GOALS}]{{2}})[^\W_]{{2}}|\s\d\s", line)


def _letters(rows: list[_Row], width: int) -> Letters:
    return np.array([row.text.ljust(width) for row in rows]).view("<U1").reshape(len(rows), width)


def _among(letters: Letters, choices: str) -> Flags:
    return np.isin(letters, list(choices))


def _require(good: Flags, rows: list[_Row], letters: Letters, wanted: str) -> None:
    if not good.all():
        y, x = (int(index) for index in np.argwhere(~good)[0])
        found = "the line ends" if x >= len(rows[y].text) else f'found "{letters[y, x]}"'
        raise _broken(rows[y], x, f"{found}; {wanted}")


def _centres(marked: Flags) -> list[complex]:
    return [complex(x + 0.5, y + 0.5) for y, x in np.argwhere(marked).tolist()]


def _of_cells(terrain: NDArray[np.int8], kind: str, starts: list[complex], goals: list[complex]) -> TextMaze:
    """Neighbours of one terrain are joined. 0 is solid."""
    if terrain.size > limits().cells or not terrain.any():
        raise InputError(f"must have from 1 to the limit of {limits().cells:,} open cells; check the file")
    around = np.pad(terrain, 1, "edge" if kind == "blocks" else "constant")
    across = (around[1:, 1:-1] == around[:-1, 1:-1]) & (around[1:, 1:-1] > 0)
    down = (around[1:-1, 1:] == around[1:-1, :-1]) & (around[1:-1, 1:] > 0)
    return TextMaze(terrain > 0, across, down, kind, starts, goals)


def _blocks(rows: list[_Row]) -> TextMaze:
    letters = _letters(rows, max(len(row.text) for row in rows))
    _require(_among(letters, _BLOCKS + _FLOORS + _STARTS + _GOALS), rows, letters, "use # for a wall, a space, S or E")
    if len(rows) < 2:
        raise _broken(rows[0], 0, "the maze has only one line; check that the file is whole")
    starts = _only_start(_among(letters, _STARTS), rows)
    return _of_cells(
        (~_among(letters, _BLOCKS)).astype(np.int8), "blocks", _centres(starts), _centres(_among(letters, _GOALS))
    )


def _only_start(starts: Flags, rows: list[_Row]) -> Flags:
    if starts.sum() > 1:
        y, x = np.argwhere(starts)[1].tolist()
        raise _broken(rows[y], x, "here is a second start; keep only one S")
    return starts


def _map(rows: list[_Row]) -> TextMaze:
    header = {}
    for row in rows[1:3]:
        if not (match := re.fullmatch(r"(height|width)\s+([1-9][0-9]{0,7})", row.text.lower())):
            raise _broken(row, 0, 'expected "height N" and "width N"; correct the header')
        header[match[1]] = int(match[2])
    if len(header) < 2 or len(rows) < 4 or rows[3].text.lower() != "map":
        raise _broken(rows[:4][-1], 0, 'expected "height N", "width N" and then "map"; correct the header')
    height, width, body = header["height"], header["width"], rows[4:]
    if len(body) != height:
        raise _broken(rows[: height + 5][-1], 0, f"the map has {len(body)} rows, not {height}; check that it is whole")
    for row in body:
        if len(row.text) != width:
            raise _broken(row, min(len(row.text), width), f"this row has {len(row.text)} cells; it needs {width}")
    letters = _letters(body, width)
    _require(_among(letters, ".GS@OTW"), body, letters, "use . G S for ground, @ O T for walls, and W for water")
    return _of_cells((_among(letters, ".GS") + 2 * (letters == "W")).astype(np.int8), "map", [], [])


def _alternating(rows: list[_Row]) -> list[_Row]:
    """Rows of posts and of cells in turn. A blank line counts only where cells are due and none come."""
    kept: list[_Row] = []
    blank = None
    for row in rows:
        if not row.text:
            blank = row
            continue
        if len(kept) % 2 and row.text[0] in "+o":
            if blank is None:
                raise _broken(row, 0, "a row of cells is missing above this row of posts; restore it")
            kept.append(blank)
        kept.append(row)
        blank = None
    if len(kept) % 2 == 0 or len(kept) < 3:
        raise _broken(kept[-1], 0, "the maze ends with no bottom wall; check that the file is whole")
    return kept


def _posts(rows: list[_Row]) -> TextMaze:
    rows = _alternating(rows)
    if not (first := re.match(r"[+o][^+o]{1,9}[+o]", rows[0].text)):
        raise _broken(rows[0], 0, "expected a row of posts, such as +---+; line it up with the rows below")
    pitch, width = first.end() - 1, max(len(row.text) for row in rows)
    columns = max((len(rows[0].text) - 1 + pitch - 1) // pitch, 1)
    letters = _letters(rows, max(width, columns * pitch + 1))
    y, x = np.ogrid[: len(rows), : letters.shape[1]]
    on_posts, in_line, beyond = y % 2 == 0, x % pitch == 0, x > columns * pitch
    marks = _STARTS + _GOALS
    _require(~beyond | (letters == " "), rows, letters, "this row is longer than the first; even them up")
    _require(beyond | ~(on_posts & in_line) | _among(letters, "+o"), rows, letters, "a post (+ or o) belongs here")
    _require(~(on_posts & ~in_line) | _among(letters, "-= .*" + marks), rows, letters, "use - for a wall, or a space")
    _require(~(~on_posts & in_line) | _among(letters, "| .*" + marks), rows, letters, "use | for a wall, or a space")
    _require(
        on_posts | in_line | _among(letters, _BLOCKS + _FLOORS + marks), rows, letters, "a cell holds a space, S or G"
    )
    letters = letters[:, : columns * pitch + 1]
    spans = letters[:, 1:].reshape(len(rows), columns, pitch)[..., :-1]
    dashes = _among(spans[::2], "-=")
    torn = np.zeros(letters.shape, bool)
    torn[::2, 1::pitch] = dashes.any(axis=2) & ~dashes.all(axis=2)
    _require(~torn, rows, letters, "this wall is only partly drawn; complete it or clear it")

    def marked(choices: Flags) -> list[complex]:
        at = np.argwhere(choices)
        cells = np.minimum(at[:, 1] // pitch, columns - 1) + 1j * np.minimum(at[:, 0] // 2, len(rows) // 2 - 1)
        return list(dict.fromkeys((cells + 0.5 + 0.5j).tolist()))

    floor = np.asarray(~_among(spans[1::2], _BLOCKS).any(axis=2))
    if not floor.any():
        raise _broken(rows[1], 1, "every cell is solid; clear some")
    starts, goals = marked(_only_start(_among(letters, _STARTS), rows)), marked(_among(letters, _GOALS))
    return TextMaze(floor, np.asarray(~dashes.any(axis=2)), letters[1::2, ::pitch] != "|", "posts", starts, goals)
