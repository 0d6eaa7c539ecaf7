"""A square maze as text that can be read back."""

import json
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mazeart.maze.model import Maze
from truchet.arrays import Flags, Indices, Points
from truchet.geometry.network import Network

_BOX = np.array(list(" ╵╶└╷│┌├╴┘─┴┐┤┬┼"))
"""By the arms of a corner: north 1, east 2, south 4 and west 8."""


class Written(NamedTuple):
    """On a lattice of half cells: cells are at odd places, and corners at even ones."""

    walls: Flags
    floor: Flags
    ends: tuple[Indices, Indices]
    route: Indices
    """Cells, as rows of y and x."""
    has_solid_walls: bool
    """Whether it came from blocks, whose cells need no walls between them."""

    @classmethod
    def of(cls, sides: Network, maze: Maze, route: Indices | None, blocks: Flags | None = None) -> "Written":
        cells = maze.graph.positions
        corner = 0 if blocks is not None else complex(cells.real.min(), cells.imag.min()) - (0.5 + 0.5j)

        def places(points: Points, steps: int = 1) -> Indices:
            moved = steps * (points - corner) + (steps - 1) * (0.5 + 0.5j)
            return np.column_stack([moved.imag, moved.real]).astype(np.int64)

        floor = np.zeros(places(cells).max(axis=0) + 1 if blocks is None else blocks.shape, bool)
        floor[tuple(places(cells).T)] = True
        walls = np.zeros(2 * np.array(floor.shape) + 1, bool)
        walls[tuple(places(sides.segments.at(0.5), 2).T)] = True
        ends = places(cells[[maze.start]]), places(cells[maze.goals])
        return cls(walls, floor, ends, places(cells[:0] if route is None else cells[route]), blocks is not None)

    def marks(self, goal: str) -> NDArray[np.str_]:
        """A letter for each cell."""
        page = np.where(self.floor, " ", "#")
        for cells, letter in ((self.route, "*"), (self.ends[1], goal), (self.ends[0], "S")):
            page[tuple(cells.T)] = letter
        return page


def _lines(page: NDArray[np.str_]) -> str:
    return "".join("".join(row).rstrip() + "\n" for row in page.tolist())


def _lined(maze: Written, corners: NDArray[np.str_] | str, level: str, upright: str) -> str:
    page = np.full((len(maze.walls), 2 * maze.walls.shape[1] - 1), " ")
    page[::2, ::4] = corners
    page[1::2, ::4] = np.where(maze.walls[1::2, ::2], upright, " ")
    for step in (1, 2, 3):
        page[::2, step::4] = np.where(maze.walls[::2, 1::2], level, " ")
        page[1::2, step::4] = np.where(maze.floor, " ", "#")
    page[1::2, 2::4] = maze.marks("G")
    return _lines(page)


def _box(maze: Written) -> str:
    around = np.pad(maze.walls, 1)
    arms = around[:-2:2, 1::2], around[1::2, 2::2], around[2::2, 1::2], around[1::2, :-2:2]
    return _lined(maze, _BOX[np.stack(arms, -1) @ [1, 2, 4, 8]], "─", "│")


def _blocks(maze: Written) -> str:
    if maze.has_solid_walls:
        return "".join("".join(row) + "\n" for row in maze.marks("E").tolist())
    beside = np.pad(maze.floor, 1)
    page = np.full(maze.walls.shape, "#")
    page[::2, 1::2][(beside[1:, 1:-1] | beside[:-1, 1:-1]) & ~maze.walls[::2, 1::2]] = " "
    page[1::2, ::2][(beside[1:-1, 1:] | beside[1:-1, :-1]) & ~maze.walls[1::2, ::2]] = " "
    page[tuple((maze.route[1:] + maze.route[:-1] + 1).T)] = "*"
    page[1::2, 1::2] = maze.marks("E")
    return _lines(page)


def _json(maze: Written) -> str:
    walls = maze.walls
    masks = np.stack([walls[:-1:2, 1::2], walls[1::2, 2::2], walls[2::2, 1::2], walls[1::2, :-1:2]], -1) @ [1, 2, 4, 8]
    start, goals, route = (cells[:, ::-1].tolist() for cells in (*maze.ends, maze.route))
    stored = {"bits": "NESW", "start": start[0], "goals": goals} | ({"route": route} if route else {})
    return json.dumps(stored | {"walls": np.where(maze.floor, masks.astype(object), np.array(None)).tolist()}) + "\n"


LAYOUTS: dict[str, Callable[[Written], str]] = {
    "posts": lambda maze: _lined(maze, "+", "-", "|"),
    "box": _box,
    "blocks": _blocks,
    "json": _json,
}
