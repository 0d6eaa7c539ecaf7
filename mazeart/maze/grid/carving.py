"""A grid with its gates, and the passages that a generator carves in it."""

from collections.abc import Sequence
from dataclasses import field, replace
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
from truchet.arrays import Flags, Indices, Reals, rows_of
from truchet.chance import uniform
from truchet.crossings import Crossings
from truchet.geometry.forest import components, spanning_forest
from truchet.geometry.paths import Paths
from truchet.geometry.segments import Segments
from truchet.records import Record

_DEAR = 3
"""A link that costs so much is opened only where there is no cheaper way."""
_NARROWEST_GATE = 0.5
"""Of a corridor. Ink would shut a shorter side, or make it hard to find."""


class BoundedGrid(Record):
    """A grid, perhaps cut to a shape, and the places where its outer wall can be opened."""

    grid: Grid
    gate: Indices
    """The gate that each side is part of, or -1."""
    gates: Gates

    @classmethod
    def of(cls, grid: Grid, inside: Flags | None = None, clearing: Flags | None = None) -> "BoundedGrid":
        """With only the cells `inside`, which those of the `clearing` are not."""
        outer = ~grid.inner
        central: Flags = np.zeros(len(outer), bool)
        if inside is not None:
            whole = grid
            grid, kept = whole.only(inside)
            cleared = np.zeros_like(inside) if clearing is None else clearing
            central = np.asarray(np.append(cleared, False)[whole.cells[kept]].any(axis=1))
            outer = faces_outside(whole, inside | cleared)[kept] | central
        gated = np.flatnonzero(outer)
        sides = grid.sides.only(gated).segments
        widths = np.abs(sides.end - sides.start)
        wide = widths >= _NARROWEST_GATE * grid.corridor
        gated, sides, widths = gated[wide], sides[wide], widths[wide]
        gate = np.full(len(grid.cells), -1, np.int32)
        gate[gated] = np.arange(len(gated))
        outward = -1j * np.exp(1j * sides.heading(0.5))
        return cls(grid, gate, Gates(grid.cells[gated, 0], sides.at(0.5), outward, widths, central[gated]))

    @property
    def outer(self) -> Flags:
        return self.gate >= 0

    def graph(self, passages: Flags) -> Graph:
        """`passages` says which sides are open."""
        grid = self.grid
        lines = grid.centre_lines(passages)
        return Graph(
            grid.centres,
            rows_of(grid.cells, passages),
            lines,
            square=grid.square,
            merging=lines is not None and grid.doors is None,
        )


def _no_pairs() -> Indices:
    return np.zeros((0, 2), np.int64)


class Carved(Record):
    """A grid with its passages, some of which may go under others or up stairs."""

    bounded: BoundedGrid
    passages: Flags
    """The sides that are open, on any level."""
    weave: float = 0
    """How thickly passages are to cross."""
    tunnels: Indices = field(default_factory=_no_pairs)
    """The two sides of a cell between which a passage runs under it."""
    bridges: Indices = field(default_factory=lambda: np.zeros(0, np.int64))
    """Those cells."""
    stairs: Indices = field(default_factory=_no_pairs)
    """The lower cell and the upper."""

    @property
    def grid(self) -> Grid:
        return self.bounded.grid

    @property
    def is_woven(self) -> bool:
        """Whether it is drawn to have room for bridges, even if chance has given it none."""
        return self.weave > 0

    @property
    def is_flat(self) -> bool:
        return not (self.is_woven or len(self.stairs))

    @cached_property
    def graph(self) -> Graph:
        """Its passages are those on the level, in the order of their sides; then tunnels; then stairs."""
        if self.is_flat:
            return self.bounded.graph(self.passages)
        on_the_level = self.passages.copy()
        on_the_level[self.tunnels] = False
        level = self.bounded.graph(on_the_level)
        others = np.vstack([self.grid.beyond(self.tunnels, self.bridges), self.stairs])
        lines = level.lines
        if lines is not None:
            lines = Paths.concat([lines, Paths.apart(Segments.lines(*self.grid.centres[others].T))])
        ends = np.vstack([level.ends, others]).astype(np.int32)
        return replace(level, ends=ends, lines=lines, square=False, flat=False, stairs=len(self.stairs))

    def crossings(self) -> Crossings | None:
        if not len(self.bridges):
            return None
        mouths = self.grid.centres[self.grid.beyond(self.tunnels, self.bridges)]
        lower = np.diff(mouths).ravel() / 2
        return Crossings(self.grid.centres[self.bridges], lower, 1j * lower)

    def standing(self, openings: Sequence[End]) -> Flags:
        """The sides that are walls."""
        opened = np.isin(self.bounded.gates.points, [end.opening or 0 for end in openings])
        passages = self.passages if self.grid.opens_with is None else self.passages[self.grid.opens_with]
        return np.asarray(~passages & ~np.append(opened, False)[self.bounded.gate])


def carve(grid: Grid, algorithm: str, seed: int, *, braid: float = 0, newest: float = 0.5) -> Flags:
    """Which sides of the grid are passages."""
    inner = grid.openable
    short, long = sorted((grid.box.width, grid.box.height))
    carving = Carving(len(grid.centres), rows_of(grid.cells, inner), seed, newest, long / short)
    if algorithm not in GENERATORS:
        chosen = _by_rows(grid, carving, algorithm)
    elif grid.costs is not None:
        chosen = _by_costs(carving, algorithm, grid.costs[inner])
    else:
        chosen = _generated(carving, algorithm)
    passages = np.zeros(len(inner), bool)
    passages[inner] = braided(carving, chosen, braid) if braid else chosen
    return passages


def _generated(carving: Carving, algorithm: str) -> Flags:
    if len(carving.links) < carving.count:
        return np.ones(len(carving.links), bool)  # A single file of cells leaves no choice.
    return GENERATORS[algorithm](carving)


def _by_costs(carving: Carving, algorithm: str, costs: Reals) -> Flags:
    """Links that cost nothing make runs of cells. The generator joins the runs, by the cheapest link between two."""
    jittered = costs + uniform(carving.seed, "costs", np.arange(len(costs)))
    cheapest = spanning_forest(carving.count, carving.links, jittered)
    chosen: Flags = cheapest & (costs == 0)
    count, run = components(carving.count, carving.links[chosen])
    pairs = np.sort(run[carving.links], axis=1)
    offered = np.flatnonzero((pairs[:, 0] != pairs[:, 1]) & (cheapest | (costs < _DEAR)))
    offered = offered[np.argsort(jittered[offered], kind="stable")]
    offered = offered[np.unique(pairs[offered].astype(np.int64) @ [count, 1], return_index=True)[1]]
    chosen[offered] = _generated(replace(carving, count=count, links=pairs[offered]), algorithm)
    return chosen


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
