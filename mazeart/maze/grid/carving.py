"""Mazes on grids."""

from dataclasses import dataclass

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
    """A grid, perhaps cut to a shape, and the places where its outer wall can be opened."""

    grid: Grid
    gate: Indices
    """The gate that each side is part of, or -1."""
    gates: Gates

    @classmethod
    def of(cls, grid: Grid, inside: Flags | None = None, clearing: Flags | None = None) -> "BoundedGrid":
        """With only the cells `inside`, which those of the `clearing` are not."""
        outer, central = ~grid.inner, None
        if inside is not None:
            whole, (grid, kept) = grid, grid.only(inside)
            outer = faces_outside(whole, inside if clearing is None else inside | clearing)[kept]
            if clearing is not None:
                central = np.asarray(np.append(clearing, False)[whole.cells[kept]].any(axis=1))
                outer |= central
        sides, gate = grid.sides.only(outer).segments, np.full(len(outer), -1, np.int32)
        gate[outer] = np.arange(len(sides))
        outward, widths = -1j * np.exp(1j * sides.heading(0.5)), np.abs(sides.end - sides.start)
        return cls(
            grid,
            gate,
            Gates(grid.cells[outer, 0], sides.at(0.5), outward, widths, central if central is None else central[outer]),
        )

    @property
    def outer(self) -> Flags:
        return self.gate >= 0

    def graph(self, passages: Flags) -> Graph:
        """`passages` says which sides are open."""
        grid, lines = self.grid, self.grid.centre_lines(passages)
        return Graph(
            grid.centres,
            rows_of(grid.cells, passages),
            lines,
            square=grid.square,
            merging=lines is not None and grid.doors is None,
        )

    def standing(self, passages: Flags, ends: tuple[End, ...]) -> Flags:
        """The sides that are walls."""
        opened = np.isin(self.gates.points, [end.opening for end in ends if end.opening is not None])
        passages = passages if self.grid.opens_with is None else passages[self.grid.opens_with]
        return np.asarray(~passages & ~np.append(opened, False)[self.gate])


def carve(grid: Grid, algorithm: str, seed: int, *, braid: float = 0, newest: float = 0.5) -> Flags:
    """Which sides of the grid are passages."""
    inner = grid.openable
    short, long = sorted((grid.box.width, grid.box.height))
    carving = Carving(len(grid.centres), rows_of(grid.cells, inner), seed, newest, long / short)
    if algorithm not in GENERATORS:
        chosen = _by_rows(grid, carving, algorithm)
    elif len(carving.links) < carving.count:
        chosen = np.ones(len(carving.links), bool)  # A single file of cells leaves no choice.
    else:
        chosen = GENERATORS[algorithm](carving)
    passages = np.zeros(len(inner), bool)
    passages[inner] = braided(carving, chosen, braid) if braid else chosen
    return passages


def _by_rows(grid: Grid, carving: Carving, algorithm: str) -> Flags:
    if not grid.columns:
        raise InputError(
            f"{algorithm} needs a square grid; use that, or one of {', '.join(GENERATORS)}", "maze.algorithm"
        )
    x: Indices = grid.centres.real.astype(np.int32)
    y: Indices = grid.centres.imag.astype(np.int32)
    east, south = ROW_GENERATORS[algorithm](grid.columns, int(y.max()) + 1, carving.seed)
    one, other = carving.links.T
    corner = np.minimum(y[one], y[other]), np.minimum(x[one], x[other])
    chosen: Flags = np.where(y[one] == y[other], east[corner], south[corner])
    if len(x) == east.size and grid.square:
        return chosen
    # A shape cuts the rectangle's tree into pieces, which the fewest extra passages join again.
    return spanning_forest(
        carving.count, carving.links, ~chosen + uniform(carving.seed, "mend", np.arange(len(chosen)))
    )
