"""A square maze as text that can be read back."""

import numpy as np

from mazeart.maze.model import Maze
from truchet.arrays import Flags, Indices, Points
from truchet.geometry.network import Network


def as_blocks(floor: Flags, maze: Maze, route: Indices | None) -> str:
    """`#` walls, S and E, and a star in each cell of the route."""
    page = np.where(floor, " ", "#")
    for cells, letter in (([] if route is None else route, "*"), (maze.goals, "E"), ([maze.start], "S")):
        points = maze.graph.positions[cells]
        page[points.imag.astype(int), points.real.astype(int)] = letter
    return "".join("".join(row) + "\n" for row in page.tolist())


def as_posts(walls: Network, maze: Maze, route: Indices | None) -> str:
    """`+---+` walls, S and G, a star in each cell of the route, and `###` outside the maze's shape."""
    cells = maze.graph.positions
    corner = complex(cells.real.min(), cells.imag.min()) - (0.5 + 0.5j)
    page = np.full((round(2 * (cells - corner).imag.max()) + 2, round(4 * (cells - corner).real.max()) + 3), " ")

    def put(points: Points, text: str) -> None:
        y, x = np.rint(2 * (points - corner).imag).astype(int), np.rint(4 * (points - corner).real).astype(int)
        for step, letter in enumerate(text, -(len(text) // 2)):
            page[y, x + step] = letter

    page[1::2], sides = "#", walls.segments
    page[1::2, ::4], page[::2, ::4], level = " ", "+", sides.start.imag == sides.end.imag
    put(cells, "   ")
    put(sides[level].at(0.5), "---")
    put(sides[~level].at(0.5), "|")
    put(cells[route] if route is not None else cells[:0], "*")
    put(cells[maze.goals], "G")
    put(cells[[maze.start]], "S")
    return "".join("".join(row).rstrip() + "\n" for row in page.tolist())
