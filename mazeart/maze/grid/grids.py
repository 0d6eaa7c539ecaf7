"""Grids, each described by its faces. Adjacency, walls and borders are derived from those.

Neighbouring cells' centres lie about 1 apart.
"""

import operator
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mazeart.base.lazy import imported_on_use
from mazeart.maze.bounds import Bounds
from truchet.arrays import Flags, Indices, Points, Reals, offsets_of, owners, ranges, rows_of
from truchet.fields import Sites
from truchet.geometry.box import Box
from truchet.geometry.network import Network
from truchet.geometry.outline import Rectangle
from truchet.geometry.paths import Paths
from truchet.geometry.segments import Segments, wrapped
from truchet.records import Record

_ROOT3 = float(np.sqrt(3))


class Grid(Record):
    centres: Points
    sides: Network
    cells: Indices
    """The cells on the right and on the left of each side. Only the left one can be -1, for none."""
    corridor: float
    """The width of a typical way through."""
    neck: float = 1
    """Where a way through is not narrowed by its own side, the least width between the walls."""
    even: bool = False
    """Whether no side is shorter than that."""
    route_room: float = 0
    """How near to a wall a route comes."""
    spacing: float = 1
    """How near two ways come, where a wall is between them."""
    columns: int = 0
    """If it is made of unit squares."""
    ways: Callable[["Grid", Flags], Paths] | None = None
    """Gives the centre line from cell to cell through each of some sides, unless they are straight."""
    doors: Flags | None = None
    """Where cells have been cut, the only sides that may be opened."""
    opens_with: Indices | None = None
    """There, too, the door that each side is part of, or else itself."""
    costs: Reals | None = None
    """Of opening each side, if some would suit the picture better than others. Those that cost 0 are opened first."""

    @classmethod
    def of_faces(cls, centres: Points, vertices: Points, corners: Indices, counts: Indices, corridor: float) -> "Grid":
        """`corners` lists each cell's vertices clockwise, and `counts` says how many it has."""
        offsets = offsets_of(counts)
        following = np.roll(corners, -1)
        following[offsets[1:] - 1] = corners[offsets[:-1]]
        keys = np.minimum(corners, following).astype(np.int64)
        keys *= len(vertices)
        keys += np.maximum(corners, following)
        order = np.argsort(keys, kind="stable")
        keys = keys[order]
        fresh = np.flatnonzero(np.append(True, keys[1:] != keys[:-1]))
        del keys
        # A side comes once for each of its cells: twice, or at the border once.
        first, last = order[fresh], order[np.append(fresh[1:], len(order)) - 1]
        del order, fresh
        face = np.repeat(np.arange(len(counts), dtype=np.int32), counts)
        cells = np.column_stack([face[first], np.where(first == last, -1, face[last])])
        sides = Network(vertices, np.column_stack([corners[first], following[first]]), np.zeros(len(first)))
        return cls(centres, sides, cells, corridor)

    @cached_property
    def inner(self) -> Flags:
        """The sides that have a cell on each hand."""
        return np.asarray(self.cells[:, 1] >= 0)

    @property
    def tightest(self) -> float:
        """No way through is narrower."""
        return self.neck if self.even else min(self.neck, self.spacing)

    @property
    def openable(self) -> Flags:
        return self.inner if self.doors is None else self.doors

    @property
    def square(self) -> bool:
        return self.columns > 0 and self.doors is None

    @cached_property
    def box(self) -> Box:
        return Paths.apart(self.sides.only(~self.inner).segments).bounds

    def only(self, keep: Flags) -> tuple["Grid", Indices]:
        """Just these cells, and the number here of each side that remains."""
        number = np.append(np.where(keep, np.cumsum(keep) - 1, -1), -1).astype(np.int32)
        cells = number[self.cells]
        kept = np.flatnonzero(cells.max(axis=1) >= 0)
        cells, sides = cells[kept], self.sides.only(kept)
        # A side that has lost the cell on its right is turned round.
        turn = cells[:, :1] < 0
        ends = np.where(turn, sides.ends[:, ::-1], sides.ends)
        sweep = np.where(turn[:, 0], -sides.sweep, sides.sweep)
        cells = np.where(turn, cells[:, ::-1], cells)
        smaller = replace(
            self,
            centres=self.centres[keep],
            sides=Network(sides.vertices, ends, sweep),
            cells=cells,
            doors=None if self.doors is None else self.doors[kept] & (cells[:, 1] >= 0),
            opens_with=None if self.opens_with is None else np.searchsorted(kept, self.opens_with[kept]),
            costs=None if self.costs is None else self.costs[kept],
        )
        return smaller, kept

    def beyond(self, sides: Indices, cells: Indices) -> Indices:
        """For each cell, the neighbour through each side in its row of them."""
        return np.asarray(self.cells[sides].sum(axis=2) - cells[:, None])

    def centre_lines(self, sides: Flags) -> Paths | None:
        return self.ways(self, sides) if self.ways else None


def _lattice(centres: Points, x: Indices, y: Indices, step: complex, corridor: float) -> Grid:
    """A grid whose cells' corners, one cell to a row of `x` and `y`, are whole steps."""
    width = int(x.max()) + 1
    vertices = (np.arange(width) * step.real + 1j * step.imag * np.arange(int(y.max()) + 1)[:, None]).ravel()
    return Grid.of_faces(centres, vertices, (y * width + x).ravel(), np.full(len(x), x.shape[1]), corridor)


def _positions(columns: int, rows: int) -> tuple[Indices, Indices]:
    x, y = np.meshgrid(np.arange(columns, dtype=np.int32), np.arange(rows, dtype=np.int32))
    return x.reshape(-1, 1), y.reshape(-1, 1)


def _steps(*steps: int) -> Indices:
    return np.array(steps, np.int32)


def square(columns: int, rows: int) -> Grid:
    """Just what `_lattice` would give, but with no sort, since the largest mazes are square."""
    vertices = (np.arange(columns + 1) + 1j * np.arange(rows + 1)[:, None]).reshape(rows + 1, -1)
    vertex = np.arange(vertices.size, dtype=np.int32).reshape(vertices.shape)
    cell = np.pad(np.arange(columns * rows, dtype=np.int32).reshape(rows, -1), 1, constant_values=-1)
    # Each vertex has the side to its east, then the one to its south. They run clockwise round their first cell.
    ends, cells = np.empty((2, rows + 1, columns + 1, 2, 2), np.int32)
    east, south = 0, 1
    ends[..., east, 0], ends[..., east, 1] = vertex + 1, vertex
    ends[..., south, 0], ends[..., south, 1] = vertex, vertex + columns + 1
    cells[..., east, 0] = cell[:-1, 1:]
    cells[..., south, 0] = cell[1:, :-1]
    cells[..., 1] = cell[1:, 1:, None]
    # Along the top and the left there is no first cell, so those sides are turned round.
    for table in (ends, cells):
        table[0, :, east] = table[0, :, east, ::-1]
        table[:, 0, south] = table[:, 0, south, ::-1]
    real = cells[..., 0].ravel() >= 0
    sides = Network(vertices.ravel(), rows_of(ends.reshape(-1, 2), real), np.zeros(real.sum()))
    centres = (vertices[:-1, :-1] + (0.5 + 0.5j)).ravel()
    return Grid(centres, sides, rows_of(cells.reshape(-1, 2), real), 1, even=True, route_room=0.5, columns=columns)


def hexagonal(columns: int, rows: int) -> Grid:
    x, y = _positions(columns, rows)
    x, y = 2 * x + y % 2 + 1, 3 * y + 2
    step = complex(0.5, 0.5 / _ROOT3)
    centres = (x * step.real + 1j * y * step.imag).ravel()
    grid = _lattice(centres, x + _steps(0, 1, 1, 0, -1, -1), y + _steps(-2, -1, 1, 2, 1, -1), step, 0.7)
    return replace(grid, neck=1 / _ROOT3, even=True, route_room=0.5 / _ROOT3, spacing=_ROOT3 / 2)


def triangular(columns: int, rows: int) -> Grid:
    x, y = _positions(columns, rows)
    up = (x + y) % 2 == 0
    step = complex(_ROOT3 / 2, 1.5)
    centres = ((x + 1) * step.real + 1j * (y * step.imag + np.where(up, 1, 0.5))).ravel()
    across = np.where(up, _steps(1, 2, 0), _steps(0, 2, 1))
    down = np.where(up, _steps(0, 1, 1), _steps(0, 0, 1))
    return replace(_lattice(centres, x + across, y + down, step, 1), neck=1.5, even=True, route_room=0.5)


def _ring_sizes(rings: int) -> Indices:
    """Rings double their cells when that brings them nearer to square. The first is the centre."""
    return np.asarray(6 * 2 ** np.round(np.log2(np.maximum(np.arange(rings + 1), 1) * 1.05)), np.int64)


def polar(columns: int, rings: int) -> Grid:
    sizes = _ring_sizes(rings)[:rings]
    # Circle r, of radius r + 1, has a vertex wherever the ring outside it has a wall.
    posts = np.append(sizes[1:], sizes[-1])
    first = offsets_of(posts)
    circle = owners(posts)
    vertices = (circle + 1) * np.exp(2j * np.pi * ranges(0, posts) / posts[circle])
    corners = [np.arange(posts[0])]
    counts = [posts[:1]]
    centres = [np.zeros(1, complex)]
    for ring in range(1, rings):
        cell = np.arange(sizes[ring])[:, None]
        ratio = posts[ring] // sizes[ring]
        outer = first[ring] + (cell * ratio + np.arange(ratio + 1)) % posts[ring]
        inner = first[ring - 1] + (cell + np.array([1, 0])) % sizes[ring]
        corners.append(np.hstack([outer, inner]).ravel())
        counts.append(np.full(sizes[ring], ratio + 3))
        centres.append((ring + 0.5) * np.exp(2j * np.pi * (cell[:, 0] + 0.5) / sizes[ring]))
    grid = Grid.of_faces(np.concatenate(centres), vertices, np.concatenate(corners), np.concatenate(counts), 0.8)
    start, end = vertices[grid.sides.ends].T
    sweep = np.where(np.abs(np.abs(start) - np.abs(end)) < 0.5, np.angle(end / start), 0)
    return replace(grid, sides=replace(grid.sides, sweep=sweep), route_room=0.28, spacing=0.72, ways=_polar_lines)


def _polar_lines(grid: Grid, sides: Flags) -> Paths:
    """Along rings and spokes. Arcs stop where a spoke may leave, so that shared stretches match."""
    one, other = grid.centres[grid.cells[sides]].T
    outward = np.abs(other) - np.abs(one)
    inner, outer = np.where(outward < -0.5, other, one), np.where(outward < -0.5, one, other)
    turn = np.where(inner == 0, 0, wrapped(np.angle(outer) - np.angle(inner)))[:, None]
    turned: Reals = turn * np.where(np.abs(outward[:, None]) < 0.5, [0, 0.25, 0.75, 1], [0, 1, 1, 1])
    stops = inner[:, None] * np.exp(1j * turned)
    stops[:, 3] = outer
    parts = Segments(stops[:, :3].ravel(), stops[:, 1:].ravel(), np.diff(turned).ravel())
    real = np.flatnonzero(np.abs(parts.end - parts.start) > 1e-9)
    return Paths.runs(parts[real], real // 3).flipped(outward < -0.5)


def _polar_count(columns: int, rings: int) -> int:
    return 3 * rings**2 if rings > 10_000 else 1 + int(_ring_sizes(rings)[1:rings].sum())


class GridRequest(NamedTuple):
    """What a grid is built from."""

    columns: int
    rows: int
    seed: int = 0
    within: Bounds | None = None
    """For a grid that fits its outline: its shape and its clearing, in one piece."""
    tones: Reals | None = None
    """For corridors to follow, at each pixel of the raster over that shape."""
    flow: str | None = None
    shading: str = "width"
    cell_size: Callable[[Sites], Reals] | None = None

    @property
    def bounds(self) -> Bounds:
        return self.within or Bounds(Rectangle(Box(0, 0, self.columns, self.rows)), "maze.columns", shaped=False)


def regular(build: Callable[[int, int], Grid]) -> Callable[[GridRequest], Grid]:
    """For a grid that its counts settle."""
    return lambda request: build(request.columns, request.rows)


class GridKind(NamedTuple):
    build: Callable[[GridRequest], Grid]
    pitch: complex
    """How much a column adds to the width, and a row to the height."""
    spare: complex = 0j
    """The width and the height beyond that."""
    round: bool = False
    """Whether its rows are rings round a centre, and it has no columns."""
    cells: Callable[[int, int], int] = operator.mul
    """How many it has, given the columns and rows."""
    fewest_columns: int = 1
    """That join up over more than two rows."""
    fits_outline: bool = False
    """Whether it is built in the request's bounds. If not, they are cut from it."""
    flows: bool = False
    """Whether its cells lie in lines that follow a picture, between smooth walls."""
    uneven: bool = False
    """Whether its corridors differ so much in width that ink is fitted to the room at each place."""
    usual_columns: int = 30

    @property
    def cell_side(self) -> float:
        """Of a square as large as a cell."""
        return 1 if self.round else float(np.sqrt(self.pitch.real * self.pitch.imag))


_flow = imported_on_use("mazeart.maze.grid.flow.grid", "flow_grid")
_organic = imported_on_use("mazeart.maze.grid.organic", "organic")
_penrose = imported_on_use("mazeart.maze.grid.penrose", "penrose")
GRIDS = {
    "square": GridKind(regular(square), 1 + 1j),
    "hex": GridKind(regular(hexagonal), complex(1, _ROOT3 / 2), complex(0.5, 0.5 / _ROOT3)),
    "triangle": GridKind(regular(triangular), complex(_ROOT3 / 2, 1.5), complex(_ROOT3 / 2), fewest_columns=2),
    "polar": GridKind(regular(polar), 2 + 2j, round=True, cells=_polar_count),
    "flow": GridKind(
        _flow,
        1 + 1j,
        fits_outline=True,
        flows=True,
        uneven=True,
        usual_columns=44,
    ),
    "organic": GridKind(_organic, 1 + 1j, fits_outline=True, uneven=True),
    "penrose": GridKind(regular(_penrose), 1 + 1j, uneven=True),
}
