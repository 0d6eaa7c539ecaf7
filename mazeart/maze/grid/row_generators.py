"""Generators that need rows and columns. Each says which cells open to the east, and which to the south."""

from collections.abc import Callable

import numpy as np

from mazeart.base.progress import tracked
from truchet.arrays import Flags, owners, ranges
from truchet.chance import stream, uniform
from truchet.geometry.forest import Merger

Openings = tuple[Flags, Flags]


def _tossed_east(columns: int, rows: int, seed: int) -> Flags:
    """By the toss of a coin; but the last row is open all along, and the last column is walled."""
    east = uniform(seed, "coins", np.arange(columns), np.arange(rows)[:, None]) < 0.5
    east[-1] = True
    east[:, -1] = False
    return east


def binary_tree(columns: int, rows: int, seed: int) -> Openings:
    east = _tossed_east(columns, rows, seed)
    return east, ~east


def sidewinder(columns: int, rows: int, seed: int) -> Openings:
    east = _tossed_east(columns, rows, seed)
    last = np.flatnonzero(~east)
    lengths = np.diff(last, prepend=-1)
    south = np.zeros(rows * columns, bool)
    south[last - (uniform(seed, "runs", last) * lengths).astype(np.int64)] = True
    return east, south.reshape(rows, columns)


def division(columns: int, rows: int, seed: int) -> Openings:
    """All the chambers of one depth are cut at once."""
    openings = np.ones((2, rows, columns), bool)
    corner = np.zeros((1, 2), np.int64)
    size = np.array([[columns, rows]])
    depth = 0
    while (wide := size.min(axis=1) > 1).any():
        corner, size = corner[wide], size[wide]
        each = np.arange(len(size))
        depth += 1
        way, place, door = (uniform(seed, name, depth, *corner.T) for name in ("way", "place", "door"))
        axis = (way >= size[:, 0] / size.sum(axis=1)).astype(np.int64)
        cut = 1 + (place * (size[each, axis] - 1)).astype(np.int64)
        length = size[each, 1 - axis]
        wall = owners(length)
        along = ranges(0, length)
        cells = corner[wall]
        cells[np.arange(len(wall)), axis[wall]] += cut[wall] - 1
        cells[np.arange(len(wall)), 1 - axis[wall]] += along
        openings[axis[wall], cells[:, 1], cells[:, 0]] = along == (door * length).astype(np.int64)[wall]
        step = np.eye(2, dtype=np.int64)[axis] * cut[:, None]
        corner, size = np.vstack([corner, corner + step]), np.vstack([np.where(step, step, size), size - step])
    return openings[0], openings[1]


def eller(columns: int, rows: int, seed: int) -> Openings:
    east, south = np.zeros((2, rows, columns), bool)
    draw = stream(seed, "eller").__next__
    sets = list(range(columns))
    for y in tracked(range(rows), "Carving", rows):
        merger = Merger()
        for x in range(columns - 1):
            east[y, x] = (y == rows - 1 or draw() < 0.5) and merger.merge(sets[x], sets[x + 1])
        members: dict[int, list[int]] = {}
        for x in range(columns):
            members.setdefault(merger.find(sets[x]), []).append(x)
        sets = list(range((y + 1) * columns, (y + 2) * columns))
        for name, cells in members.items():
            going_down = [x for x in cells if draw() < 0.5]
            for x in going_down or [cells[int(draw() * len(cells))]]:
                south[y, x] = True
                sets[x] = name
    return east, south


ROW_GENERATORS: dict[str, Callable[[int, int, int], Openings]] = {
    "division": division,
    "binary-tree": binary_tree,
    "sidewinder": sidewinder,
    "eller": eller,
}
