"""The walls and floors of mazes with bridges and stairs.

A weave's corridors are narrower than their cells, so that a bridge's sides cut off the passage below:

      |   |
    --+---+--
    --+---+--
      |   |
"""

from dataclasses import replace
from functools import cached_property

import numpy as np

from mazeart.base.errors import InputError
from mazeart.maze.clearance import bottleneck
from mazeart.maze.corridors import Neck
from mazeart.maze.ends import EndRequest, choose_ends
from mazeart.maze.grid.carving import BoundedGrid
from mazeart.maze.grid.maze import GridMaze, WallStyle
from mazeart.maze.grid.storeys import COMPASS, Storeys, sides_round
from mazeart.maze.model import End, Maze
from truchet.arrays import Flags, Indices
from truchet.geometry.network import Network
from truchet.geometry.paths import Paths
from truchet.geometry.segments import Segments

WOVEN_CORRIDOR = 0.7
_LATTICE = 0.01 + 0.01j


class StoreyedMaze(GridMaze):
    def __init__(
        self,
        bounded: BoundedGrid,
        plan: Storeys,
        style: WallStyle,
        line_width: float,
        ends: tuple[EndRequest, EndRequest],
    ) -> None:
        super().__init__(bounded, plan.passages, style, line_width)
        self.plan, self.crossing_count, graph = plan, len(plan.bridges), plan.graph(bounded)
        start, end = choose_ends(graph, bounded.gates, self.grid.box, *ends, self.locate, "maze")
        self._maze = Maze(graph, start, (end,), self.grid.corridor)
        self.necks_are_exact = True  # The ink of one floor, or of one side of a bridge, cannot show what joins.

    def necks(self) -> list[Neck]:
        grid, graph = self.grid, self._maze.graph
        if grid.even:
            return super().necks()
        sides = grid.sides.only(self.passages).segments
        widths = np.append(np.abs(sides.end - sides.start), np.full(graph.stairs, np.inf))
        return [Neck(min(bottleneck(len(graph), graph.ends, widths), grid.neck))]

    def route_line(self, maze: Maze, darts: Indices, width: float) -> Paths:
        """A path for each stretch between stairs."""
        graph, parts, entrance = maze.graph, [], maze.entrance
        for run in np.split(darts, np.flatnonzero(graph.is_stair(darts >> 1)) + 1):
            climbs = bool(len(run) and graph.is_stair(run[-1:] >> 1)[0])
            parts.append(super().route_line(replace(maze, entrance=entrance), run[: len(run) - climbs], width))
            entrance = End(int(graph.origins[run[-1] ^ 1])) if climbs else entrance
        return Paths.concat(parts)

    def as_text(self, maze: Maze, route: Indices | None, layout: str | None) -> str:
        raise InputError("text cannot show bridges or stairs; use .png, .svg or .pdf")


class WovenMaze(StoreyedMaze):
    """Drawn by its walls."""

    @cached_property
    def _floor(self) -> tuple[Network, Indices, Flags]:
        """The edges of the corridors' floors, the cells on their right and left, and which of them are walls."""
        grid, plan, half = self.grid, self.plan, WOVEN_CORRIDOR / 2
        side = sides_round(grid).ravel()
        cell, way = np.arange(len(side)) // 4, np.tile(COMPASS, len(grid.centres))
        other, is_open = grid.cells[side].sum(axis=1) - cell, ~self.standing()[side]
        under = np.isin(side, plan.tunnels) & np.isin(cell, plan.bridges)
        owner, nobody = np.where(under, other, cell), np.full(len(cell), -1)
        edges = (
            (half - half * 1j, half + half * 1j, ~is_open | under, cell, np.where(under, other, -1), True),
            (half - half * 1j, 0.5 - half * 1j, is_open, owner, nobody, True),
            (0.5 + half * 1j, half + half * 1j, is_open, owner, nobody, True),
            (0.5 - half * 1j, 0.5 + half * 1j, is_open & (cell > other), owner, self._across(cell, other, side), False),
        )
        lines = (Segments.lines(*((grid.centres[cell] + way * at)[kept] for at in (a, b))) for a, b, kept, *_ in edges)
        cells = np.vstack([np.column_stack([right, left])[kept] for _, _, kept, right, left, _ in edges])
        walled = np.concatenate([np.full(kept.sum(), wall) for _, _, kept, _, _, wall in edges])
        return Network.on_lattice(Segments.concat(lines), _LATTICE), cells.ravel(), walled

    def _across(self, cell: Indices, other: Indices, side: Indices) -> Indices:
        """Whose floor lies beyond each side: a tunnel's mouth belongs to the cell that leads into it."""
        return np.where(np.isin(side, self.plan.tunnels) & np.isin(other, self.plan.bridges), cell, other)

    def wall_network(self) -> Network:
        return self._floor[0].only(self._floor[2])

    def areas(self, maze: Maze) -> tuple[Network, Indices]:
        return self._floor[:2]

    def necks(self) -> list[Neck]:
        return [Neck(WOVEN_CORRIDOR)]

    def route_room(self, maze: Maze) -> float:
        return WOVEN_CORRIDOR / 2
