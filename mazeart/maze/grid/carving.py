"""Mazes on grids."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mazeart.base.errors import InputError
from mazeart.maze.ends import Gates
from mazeart.maze.graph import Graph
from mazeart.maze.grid.generators import GENERATORS, Carving, braided
from mazeart.maze.grid.grids import Grid
from mazeart.maze.grid.row_generators import ROW_GENERATORS
from mazeart.maze.grid.shapes import faces_outside
from mazeart.maze.model import End
from truchet.arrays import Flags, Indices, rows_of
from truchet.chance import uniform
from truchet.geometry.forest import spanning_forest


@dataclass(frozen=True, eq=False)
class BoundedGrid:
    """A grid, perhaps cut to a shape, and the sides of it that face the outside."""

    grid: Grid
    outer: Flags

    @classmethod
    def of(cls, grid: Grid, inside: Flags | None = None) -> "BoundedGrid":
        if inside is None:
            return cls(grid, ~grid.inner)
        shaped, kept = grid.only(inside)
        return cls(shaped, faces_outside(grid, inside)[kept])

    @cached_property
    def gates(self) -> Gates:
        sides = self.grid.sides.only(self.outer).segments
        return Gates(
            self.grid.cells[self.outer, 0],
            sides.at(0.5),
            -1j * np.exp(1j * sides.heading(0.5)),
            np.abs(sides.end - sides.start),
        )

    def graph(self, passages: Flags) -> Graph:
        """`passages` says which sides are open."""
        grid, lines = self.grid, self.grid.centre_lines(passages)
        return Graph(grid.centres, rows_of(grid.cells, passages), lines, square=grid.square, merging=lines is not None)

    def standing(self, passages: Flags, ends: tuple[End, ...]) -> Flags:
        """The sides that are walls."""
        walls = ~passages
        walls[self.outer] = ~np.isin(self.gates.points, [end.opening for end in ends if end.opening is not None])
        return walls


def carve(grid: Grid, algorithm: str, seed: int, *, braid: float = 0, newest: float = 0.5) -> Flags:
    """Which sides of the grid are passages."""
    inner = grid.inner
    carving = Carving(len(grid.centres), rows_of(grid.cells, inner), seed, newest)
    chosen = GENERATORS[algorithm](carving) if algorithm in GENERATORS else _by_rows(grid, carving, algorithm)
    passages = np.zeros(len(inner), bool)
    passages[inner] = braided(carving, chosen, braid) if braid else chosen
    return passages


def _by_rows(grid: Grid, carving: Carving, algorithm: str) -> Flags:
    if not grid.square:
        raise InputError(
            f"{algorithm} needs a square grid; use that, or one of {', '.join(GENERATORS)}", "maze.algorithm"
        )
    x: Indices = grid.centres.real.astype(np.int32)
    y: Indices = grid.centres.imag.astype(np.int32)
    east, south = ROW_GENERATORS[algorithm](grid.columns, int(y.max()) + 1, carving.seed)
    first, second = carving.links.min(axis=1), carving.links.max(axis=1)
    chosen: Flags = np.where(y[first] == y[second], east[y[first], x[first]], south[y[first], x[first]])
    if len(x) == east.size:
        return chosen
    # A shape cuts the rectangle's tree into pieces, which the fewest extra passages join again.
    return spanning_forest(
        carving.count, carving.links, ~chosen + uniform(carving.seed, "mend", np.arange(len(chosen)))
    )
