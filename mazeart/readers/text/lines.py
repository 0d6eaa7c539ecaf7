"""Mazes whose walls are lines between the cells: posts and dashes, box drawing, or underscores and pipes.

All are read alike. The corners lie on a lattice, and a side is a wall where a line runs along it.
"""

import math
from dataclasses import replace

import numpy as np

from mazeart.readers.text.marks import Marks
from mazeart.readers.text.model import Letters, TextMaze, among, census
from mazeart.readers.text.sheet import Row, Sheet
from mazeart.readers.text.symbols import (
    ARROWS,
    BLOCKS,
    CORNERS,
    FLOORS,
    GOALS,
    LEVEL,
    POSTS,
    RIGHTWARD,
    STARTS,
    UPRIGHT,
    UPWARD,
)
from truchet.arrays import Flags, Indices

_WIDEST, _TALLEST = 10, 5
"""Characters and lines to a cell. Corners further apart belong to a maze with few of them."""


def read(sheet: Sheet) -> TextMaze:
    posts = "".join({row.text[0] for row in sheet.rows if row.text and row.text[0] in POSTS and _has_level(row)})
    if not posts and any("+" in row.text for row in sheet.rows):
        posts = "+"
    sheet = replace(sheet, rows=_without_blanks(sheet, posts))
    letters = sheet.letters()
    odd = {each: count for each, count in census(letters).items() if each not in UPRIGHT + LEVEL + CORNERS + BLOCKS}
    on_walls = "".join(row.text for row in sheet.rows if posts and row.text[:1] in posts)
    # An unknown symbol in a wall is a slip, and no end.
    marks = Marks.among({each: n for each, n in odd.items() if each in STARTS + GOALS or each not in on_walls + " "})
    wide, tall = _pitch(letters, posts, marks)
    if (len(letters) - 1) % tall or len(letters) < 2:
        raise sheet.broken(-1, 0, "the maze ends with no bottom wall; check that the file is whole")
    rows = (len(letters) - 1) // tall
    columns = max(math.ceil((len(sheet.rows[0].text) - 1) / wide), 1)
    if not posts:  # A gap may have left the top wall short.
        columns = max(columns, (letters.shape[1] - 1) // wide)
    letters = sheet.letters(columns * wide + 1)
    _check(sheet, letters, (wide, tall), columns, posts, marks)
    letters = letters[:, : columns * wide + 1]
    spans = letters[:, 1:].reshape(len(letters), columns, wide)[..., :-1] if wide > 1 else letters[:, :-1, None]
    dashes = among(spans[::tall], LEVEL if wide > 1 else RIGHTWARD)
    torn = np.zeros(letters.shape, bool)
    torn[::tall, 1::wide] = dashes.any(axis=2) & ~dashes.all(axis=2)
    sheet.require(~torn, "this wall is only partly drawn; complete it or clear it")

    def cells(marked: Flags) -> list[complex]:
        y, x = np.nonzero(marked)
        at = np.minimum(x // wide, columns - 1) + 1j * (y // tall if tall > 1 else y - 1).clip(0, rows - 1)
        return list(dict.fromkeys((at + 0.5 + 0.5j).tolist()))

    floor = np.asarray(~among(spans[1::tall], BLOCKS).any(axis=2))
    if not floor.any():
        raise sheet.broken(1, 1, "every cell is solid; clear some")
    starts, goals = map(cells, marks.places(sheet, letters, letters != " "))
    across = np.asarray(~dashes.any(axis=2))
    down = ~among(letters[1::tall, ::wide], UPWARD)
    legend = marks.legend("the lines as walls")
    return TextMaze(floor, across, down, "posts" if posts else "lines", starts, goals, legend)


def _has_level(row: Row) -> bool:
    return any(letter in row.text for letter in LEVEL)


def _without_blanks(sheet: Sheet, posts: str) -> list[Row]:
    """A blank line counts only between two rows of posts, where it is a row of open cells."""
    kept: list[Row] = []
    blank = None
    for row in sheet.rows:
        if not row.text:
            blank = row
            continue
        if kept and posts and kept[-1].text[0] in posts and row.text[0] in posts:
            if blank is None:
                raise replace(sheet, rows=[row]).broken(
                    0, 0, "a row of cells is missing above this row of posts; restore it"
                )
            kept.append(blank)
        kept.append(row)
        blank = None
    return kept


def _pitch(letters: Letters, posts: str, marks: Marks) -> tuple[int, int]:
    """Characters and lines from one corner to the next."""
    level, post = among(letters, LEVEL), among(letters, posts)
    post[:, 1:] &= level[:, :-1] | np.roll(level, -1, 1)[:, 1:] | (letters[:, 1:] == "+")  # Not a dot of a route.
    corners = post | among(letters, CORNERS)
    across = np.flatnonzero((corners | among(letters, UPRIGHT)).any(axis=0))
    down = np.flatnonzero((corners | level).any(axis=1))
    # A letter lies in the middle of its cell, which shows the pitch of box drawing with few corners.
    y, x = np.nonzero(among(letters, "" if posts else marks.start + marks.goals))
    return _period(across, 2 * x, 4, _WIDEST), _period(down, 2 * y, 2, _TALLEST)


def _period(places: Indices, hints: Indices, usual: int, most: int) -> int:
    period = int(np.gcd.reduce(places, initial=0))
    if period == 1 and len(places) > 1:
        return int(np.bincount(np.diff(places)).argmax())  # One place is out of line, and will be named.
    if period % usual == 0 and (not 0 < period <= most or np.gcd.reduce(hints, initial=period) == usual):
        return usual
    return period


def _check(sheet: Sheet, letters: Letters, pitch: tuple[int, int], columns: int, posts: str, marks: Marks) -> None:
    wide, tall = pitch
    y, x = np.ogrid[: len(letters), : letters.shape[1]]
    on_level = y % tall == 0
    in_line = x % wide == 0
    beyond = x > columns * wide
    loose = " .*" + "".join(ARROWS) + marks.start + marks.goals
    sheet.require(~beyond | (letters == " "), "this row is longer than the first; even them up")
    at_corners = posts + "+o" if posts else CORNERS + loose
    corner = among(letters, at_corners + UPRIGHT + LEVEL)
    sheet.require(beyond | ~(on_level & in_line) | corner, "a post belongs here")
    sheet.require(~(on_level & ~in_line) | among(letters, LEVEL + loose), "use a level line for a wall, or a space")
    sheet.require(~(~on_level & in_line) | among(letters, UPRIGHT + loose), "use | for a wall, or a space")
    sheet.require(on_level | in_line | among(letters, BLOCKS + FLOORS + loose), "a cell holds a space, S or G")
