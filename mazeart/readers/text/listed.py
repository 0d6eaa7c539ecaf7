"""Mazes stored as data: each cell's four sides in a table, in JSON or in bytes, and MovingAI maps."""

import re
from dataclasses import replace
from itertools import product
from typing import Literal

import msgspec
import numpy as np

from mazeart.base.errors import InputError
from mazeart.readers.text.model import TextMaze, among, broken, check_size, letters_of
from truchet.arrays import Flags, Indices

SIDES = "NESW"
"""In the order of their bits."""
_PACKED_SIDES = (16, 32)
_LONGEST_ROW = 40
"""Characters. Six numbers take fewer, so any other file is passed over at a glance."""


def _of_sides(walls: Flags, kind: Literal["posts", "lines"], floor: Flags | None = None) -> TextMaze | None:
    """From rows, columns and SIDES. None, unless neighbours agree about the walls between them."""
    north, east, south, west = np.moveaxis(walls, 2, 0)
    floor = np.ones(north.shape, bool) if floor is None else floor
    if ((north[1:] != south[:-1]) & floor[1:] & floor[:-1]).any():
        return None
    if ((west[:, 1:] != east[:, :-1]) & floor[:, 1:] & floor[:, :-1]).any():
        return None
    across = np.pad(north & floor, ((0, 1), (0, 0))) | np.pad(south & floor, ((1, 0), (0, 0)))
    down = np.pad(west & floor, ((0, 0), (0, 1))) | np.pad(east & floor, ((0, 0), (1, 0)))
    return TextMaze(floor, ~across, ~down, kind, legend="the walls listed for each cell")


def _bits(masks: Indices) -> Flags:
    return np.asarray(masks[..., None] >> np.arange(len(SIDES)) & 1, bool)


def _agreed(maze: TextMaze | None) -> TextMaze:
    if maze is None:
        raise InputError("lists a wall for one cell that its neighbour lacks; correct the one or the other")
    return maze


def is_packed(data: bytes) -> bool:
    """A micromouse .maz file: a byte for each cell, column by column from the bottom left."""
    return len(data) in [side * side for side in _PACKED_SIDES] and max(data) < 1 << len(SIDES)


def packed(data: bytes) -> TextMaze:
    masks = np.frombuffer(data, np.uint8).reshape(-1, round(len(data) ** 0.5)).T[::-1]
    return _agreed(_of_sides(_bits(masks.astype(np.int64)), "posts"))


def table(text: str) -> TextMaze | None:
    """Two coordinates and four flags to a line, as from pyamaze or a micromouse simulator.

    Only one way to lay the cells out makes neighbours agree, and the border shows whether 1 is wall.
    """
    top, _, rest = text.strip().partition("\n")
    names = "".join(re.findall(r"\b[NESW]\b", top.upper()))
    named = sorted(names) == sorted(SIDES)
    if not named and len(top) >= _LONGEST_ROW:
        return None
    body = re.sub(r"""[,;()"'\t]""", " ", rest if named else text).strip()
    line = re.compile(r" *\d{1,7} +\d{1,7}( +[01]){4} *")
    if not body or not all(line.fullmatch(each) for each in body.split("\n") if each):
        return None
    numbers = np.array(body.split(), np.int64).reshape(-1, 6)
    places = numbers[:, :2] - numbers[:, :2].min(axis=0)
    flags = numbers[:, 2:] > 0
    if not named and places.max() < 2:
        return None  # A narrow matrix of ones and noughts.
    shape = places.max(axis=0) + 1
    if shape.prod() != len(places) or len(np.unique(places @ [shape[1], 1])) != len(places):
        raise InputError(f"does not list each of its {shape[0]} x {shape[1]} cells once; check that it is whole")
    check_size(len(places))
    cells = np.zeros((*shape, len(SIDES)), bool)
    cells[tuple(places.T)] = flags[:, [(names if named else SIDES).index(side) for side in SIDES]]
    for laid, down, across in product((cells, cells.swapaxes(0, 1)), (1, -1), (1, -1)):
        walls = laid[::down, ::across]
        border = np.concatenate([walls[0, :, 0], walls[:, -1, 1], walls[-1, :, 2], walls[:, 0, 3]])
        if maze := _of_sides(walls == (border.mean() > 0.5), "lines" if named else "posts"):
            return maze
    return _agreed(None)


class _Stored(msgspec.Struct):
    walls: list[list[int | None]]
    start: tuple[int, int] | None = None
    goals: list[tuple[int, int]] = []


def from_json(text: str) -> TextMaze | None:
    """As mazeart writes it."""
    if not re.search(rf'"bits"\s*:\s*"{SIDES}"', text):
        return None
    try:
        stored = msgspec.json.decode(text, type=_Stored)
        masks = np.array(stored.walls, float, ndmin=2)
    except (ValueError, OverflowError, RecursionError) as error:
        raise InputError(f"is not a whole maze in JSON ({error}); write it again") from None
    floor = ~np.isnan(masks)
    check_size(masks.size if floor.any() else 0)
    maze = _agreed(_of_sides(_bits(np.nan_to_num(masks).clip(0, 15).astype(np.int64)), "lines", floor))
    starts = [stored.start] if stored.start else []
    for x, y in (*starts, *stored.goals):
        if not (0 <= y < len(floor) and 0 <= x < floor.shape[1] and floor[y, x]):
            raise InputError(f"has an end at {x},{y}, which is no cell; correct it")
    first, last = ([complex(x + 0.5, y + 0.5) for x, y in each] for each in (starts, stored.goals))
    return replace(maze, starts=first, goals=last)


def moving_ai(text: str) -> TextMaze | None:
    if not (found := re.search(r"^[ \t]*type[ \t]+octile[ \t]*$", text, re.IGNORECASE | re.MULTILINE)):
        return None
    lines = enumerate(text[found.start() :].split("\n"), text.count("\n", 0, found.start()) + 1)
    numbers, rows = zip(*((number, line.strip()) for number, line in lines if line.strip()), strict=True)
    header = {}
    for number, row in zip(numbers[1:3], rows[1:3], strict=True):
        if not (match := re.fullmatch(r"(height|width)\s+([1-9][0-9]{0,7})", row.lower())):
            raise broken(number, 0, 'expected "height N" and "width N"; correct the header')
        header[match[1]] = int(match[2])
    if len(header) < 2 or len(rows) < 4 or rows[3].lower() != "map":
        raise broken(numbers[:4][-1], 0, 'expected "height N", "width N" and then "map"; correct the header')
    height = header["height"]
    width = header["width"]
    body = list(rows[4:])
    if len(body) != height:
        raise broken(
            numbers[: height + 5][-1], 0, f"the map has {len(body)} rows, not {height}; check that it is whole"
        )
    for number, row in zip(numbers[4:], body, strict=True):
        if len(row) != width:
            raise broken(number, min(len(row), width), f"this row has {len(row)} cells; it needs {width}")
        if stray := re.search("[^.GS@OTW]", row):
            raise broken(
                number, stray.start(), f'found "{stray[0]}"; use . G S for ground, @ O T for walls, W for water'
            )
    letters = letters_of(body, width)
    return TextMaze.of_cells((among(letters, ".GS") + 2 * (letters == "W")).astype(np.int8), "map")
