"""A grid with its passages and its ends."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mazeart.maze.clearance import bottleneck
from mazeart.maze.corridors import Neck, Walled
from mazeart.maze.ends import EndRequest, choose_ends
from mazeart.maze.graph import Graph
from mazeart.maze.grid.carving import BoundedGrid
from mazeart.maze.grid.text import LAYOUTS, Written
from mazeart.maze.model import End, Maze
from mazeart.maze.reveal import painted
from mazeart.maze.visibility import cell_at
from truchet.arrays import Flags, Indices, rows_of
from truchet.chance import uniform
from truchet.geometry.forest import spanning_forest
from truchet.geometry.network import Network
from truchet.geometry.outline import Outline
from truchet.geometry.paths import Paths
from truchet.geometry.shaping import rounded

_AT_GATE = 0.3
"""A point this near to the middle of an outer side means that side's cell, though it lies on the wall."""
_AMONG_CUT_CELLS = (0.2, 0.13)
"""Half of the tightest corridor and of a route in it, by which turns are rounded where cells are irregular."""
_ROUNDING = 0.5


@dataclass(frozen=True)
class WallStyle:
    """A way of drawing a grid's maze."""

    share: float
    """The automatic width of its lines, as a share of a corridor."""
    rounded: bool = False
    draws_passages: bool = False
    """Whether the lines are the passages, with bare paper for walls."""
    weighted: bool = False
    """Whether a picture sets their weight, which rounds their ends."""


WALL_STYLES = {
    "lines": WallStyle(0.16),
    "rounded": WallStyle(0.26, rounded=True),
    "passages": WallStyle(0.62, draws_passages=True),
}


class GridMaze(Walled):
    """`passages` says which sides are open. Until it is given ends, both lie in the first cell."""

    def __init__(self, bounded: BoundedGrid, passages: Flags, style: WallStyle, line_width: float) -> None:
        self.bounded, self.grid, self.passages, self.style = bounded, bounded.grid, passages, style
        self.thickness = self.grid.corridor - line_width if style.draws_passages else line_width
        self.necks_are_exact, self.spacing = not style.rounded and self.grid.doors is None, self.grid.spacing
        self.sharp = self.grid.square and not (style.rounded or style.weighted)
        self._maze = Maze(bounded.graph(passages), End(0), (End(0),), self.grid.corridor)

    @classmethod
    def between_places(
        cls,
        bounded: BoundedGrid,
        passages: Flags,
        style: WallStyle,
        line_width: float,
        ends: tuple[EndRequest, EndRequest],
    ) -> "GridMaze":
        made = cls(bounded, passages, style, line_width)
        start, end = choose_ends(made.maze.graph, bounded.gates, bounded.grid.box, *ends, made.locate, "maze")
        made._maze = replace(made.maze, entrance=start, exits=(end,))
        return made

    def painting(self, figure: Outline, seed: int, line_width: float) -> "GridMaze":
        """A maze with these ends whose route paints the figure. Every side that can be open must be so here."""
        graph, passages = self._maze.graph, np.zeros_like(self.passages)
        paths = painted(
            Graph(graph.positions, graph.ends),
            figure.holds(graph.positions),
            self._maze.start,
            self._maze.goals[0],
            seed,
        ).paths
        passages[self.passages] = spanning_forest(
            len(graph), graph.ends, uniform(seed, "mend", np.arange(len(paths))) - paths
        )
        made = GridMaze(self.bounded, passages, self.style, line_width)
        made._maze, made.figure = made.maze.between(self._maze.entrance, self._maze.exits), figure
        return made

    @property
    def maze(self) -> Maze:
        return self._maze

    def standing(self) -> Flags:
        """The sides that are walls."""
        return self.bounded.standing(self.passages, (self._maze.entrance, *self._maze.exits))

    def wall_network(self) -> Network:
        return self.grid.sides.only(self.standing())

    def walls(self, *, as_drawn: bool = True) -> Paths:
        """In the fewest paths that cover them."""
        network = self.wall_network()
        chains = network.strands(fewest=True)
        if not (as_drawn and self.style.rounded):
            return network.paths(chains)
        # A corner where a third wall ends must stay, or that wall would fall short.
        plain = network.degrees[network.origins[chains.order ^ 1]] == 2
        return rounded(network.paths(chains), np.where(plain, _ROUNDING, 0))

    def locate(self, point: complex) -> int:
        grid, gates = self.grid, self.bounded.gates
        if abs(gates.points - point).min(initial=np.inf) < _AT_GATE:
            return int(gates.cells[abs(gates.points - point).argmin()])
        near = np.abs(grid.sides.vertices - point) < 4
        walls = grid.sides.only(self.bounded.standing(self.passages, ()) & near[grid.sides.ends[:, 0]]).segments
        return cell_at(point, grid.centres, walls, grid.box, self.thickness)

    def areas(self, maze: Maze) -> tuple[Network, Indices]:
        return self.grid.sides, self.grid.cells.reshape(-1)

    def necks(self) -> list[Neck]:
        return self._necks

    @cached_property
    def _necks(self) -> list[Neck]:
        grid = self.grid
        if grid.even or not grid.neck:
            return [Neck(grid.neck)]
        sides = grid.sides.only(self.passages).segments
        ways = bottleneck(len(grid.centres), rows_of(grid.cells, self.passages), np.abs(sides.end - sides.start))
        return [Neck(min(ways, grid.neck, *(end.width for end in self._maze.openings)))]

    def route_room(self, maze: Maze) -> float:
        return self.grid.route_room

    def route_line(self, maze: Maze, darts: Indices, width: float) -> Paths:
        # Square walls, and passages of any shape, have a sharp corner on the inside of each turn.
        if self.grid.doors is not None:
            return maze.route_line(darts, _AMONG_CUT_CELLS)
        cornered = self.sharp or self.style.draws_passages
        return maze.route_line(darts, ((self.grid.corridor - self.thickness) / 2, width / 2) if cornered else None)

    def as_text(self, maze: Maze, route: Indices | None, layout: str | None) -> str:
        if not self.grid.square:
            return super().as_text(maze, route, layout)
        return LAYOUTS[layout or "posts"](Written.of(self.wall_network(), maze, route))
