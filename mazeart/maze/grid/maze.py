"""From a carved grid to its design: the ends, the steps that need them, and the walls."""

from collections.abc import Callable
from functools import cache, partial

import numpy as np

from mazeart.base.errors import InputError
from mazeart.maze.clearance import bottleneck
from mazeart.maze.design import Design, Neck
from mazeart.maze.ends import Site, choose_ends
from mazeart.maze.grid.carving import Carved
from mazeart.maze.grid.painting import painting
from mazeart.maze.grid.smooth.necks import tightest_at_rim
from mazeart.maze.grid.smooth.woven import smooth_woven_floor
from mazeart.maze.grid.steps import edited, levelled
from mazeart.maze.grid.text import LAYOUTS, Written
from mazeart.maze.grid.wall_styles import WallStyle
from mazeart.maze.grid.woven import WOVEN_CORRIDOR, woven_floor
from mazeart.maze.model import End, Maze
from mazeart.maze.request import Request
from mazeart.maze.visibility import cell_at
from truchet.arrays import Flags, Indices
from truchet.geometry.network import Network
from truchet.geometry.paths import Paths
from truchet.geometry.shaping import rounded

_AT_GATE = 0.3
"""A point this near to the middle of an outer side means that side's cell, though it lies on the wall."""
_IN_SIGHT = 4
"""In cells. Walls farther from a point cannot stand between it and its cell."""
_AMONG_CUT_CELLS = (0.2, 0.13)
"""Half of the tightest corridor and of a route in it, by which turns are rounded where cells are irregular."""
_ROUNDING = 0.5


def finished(draft: Carved, request: Request, thickness: float) -> tuple[Carved, Maze]:
    """With its ends and the steps that need them. For a figure, the draft has every passage open."""
    site = Site(draft.graph, draft.bounded.gates, draft.grid.box, partial(_cell_at, draft, thickness))
    start, end = choose_ends(site, request.ends, "maze")
    carved = draft
    if request.figure:
        carved = painting(draft, request.figure, start.cell, end.cell, request.seed)
    if request.level:
        carved = levelled(carved, request.level, start.cell, end.cell, request.seed)
    if request.edits:
        carved = edited(carved, request.edits, start.cell, end.cell)
    return carved, Maze(carved.graph, start, (end,), carved.grid.corridor)


def _cell_at(carved: Carved, thickness: float, point: complex) -> int:
    grid, gates = carved.grid, carved.bounded.gates
    to_gates = np.abs(gates.points - point)
    if to_gates.min(initial=np.inf) < _AT_GATE:
        return int(gates.cells[to_gates.argmin()])
    near = np.abs(grid.sides.vertices - point) < _IN_SIGHT
    walls = grid.sides.only(carved.standing(()) & near[grid.sides.ends[:, 0]]).segments
    return cell_at(point, grid.centres, walls, grid.box, thickness)


def grid_design(
    carved: Carved, maze: Maze, style: WallStyle, line_width: float, standing: Flags | None = None
) -> Design:
    """`standing` gives the sides that are walls, if the outer wall has more gaps than the ends."""
    grid = carved.grid
    thickness = style.thickness(grid.corridor, line_width)
    sharp = grid.square and not (style.rounded or style.weighted)
    is_woven = carved.is_woven and not style.draws_passages

    is_cut = not grid.neck  # Only a smooth outline leaves no neck that is known beforehand.

    def floor() -> tuple[Network, Indices, Flags]:
        """Its edges, the cell on the right of each dart, and the edges that are walls."""
        walled = carved.standing(maze.openings) if standing is None else standing
        if not is_woven:
            return grid.sides, grid.cells.reshape(-1), walled
        return smooth_woven_floor(carved, walled) if is_cut else woven_floor(carved, walled)

    if is_woven and is_cut:
        floor = cache(floor)

    def wall_network() -> Network:
        edges, _, walled = floor()
        return edges.only(walled)

    def walls() -> Paths:
        return _walls(wall_network(), is_rounded=style.rounded)

    if is_cut:  # Its necks are measured on them.
        walls = cache(walls)

    def tightest_way() -> float:
        if is_cut and not style.draws_passages:
            return tightest_at_rim(carved, maze, walls())
        return WOVEN_CORRIDOR if is_woven else _tightest_way(carved, maze)

    def write_text(maze: Maze, route: Indices | None, layout: str | None) -> str:
        if not carved.is_flat:
            raise InputError("text cannot show bridges or stairs; use .png, .svg or .pdf")
        return LAYOUTS[layout or "posts"](Written.of(wall_network(), maze, route))

    return Design(
        walls=walls,
        unrounded_walls=lambda: _walls(wall_network(), is_rounded=False),
        sharp=sharp,
        thickness=thickness,
        bridges=carved.crossings(),
        lanes=lambda: maze,
        locate=lambda point: End(_cell_at(carved, thickness, point)),
        areas=lambda maze: floor()[:2],
        necks=cache(lambda: [Neck(tightest_way())]),
        # The ink of one floor, or of one side of a bridge, cannot show what joins, so there the necks must do.
        necks_are_exact=not carved.is_flat or (not style.rounded and grid.doors is None),
        tightest=grid.tightest,
        spacing=grid.spacing,
        route_room=lambda maze: WOVEN_CORRIDOR / 2 if is_woven and not is_cut else grid.route_room,
        corner_room=_corner_room(carved, thickness, cornered=sharp or style.draws_passages),
        box=grid.box,
        crossings=lambda: len(carved.bridges),
        write_text=write_text if grid.square else None,
    )


def _walls(network: Network, *, is_rounded: bool) -> Paths:
    """In the fewest paths that cover them."""
    chains = network.strands(fewest=True)
    if not is_rounded:
        return network.paths(chains)
    # A corner where a third wall ends must stay, or that wall would fall short.
    plain = network.degrees[network.origins[chains.order ^ 1]] == 2
    return rounded(network.paths(chains), np.where(plain, _ROUNDING, 0))


def _tightest_way(carved: Carved, maze: Maze) -> float:
    grid, graph = carved.grid, carved.graph
    if grid.even or not grid.neck:
        return grid.neck
    sides = grid.sides.only(carved.passages).segments
    widths = np.append(np.abs(sides.end - sides.start), np.full(graph.stairs, np.inf))
    return min(bottleneck(len(graph), graph.ends, widths), grid.neck, *(end.width for end in maze.openings))


def _corner_room(carved: Carved, thickness: float, *, cornered: bool) -> Callable[[float], tuple[float, float]] | None:
    """Square walls, and passages of any shape, have a sharp corner on the inside of each turn."""
    if carved.grid.doors is not None:
        return lambda width: _AMONG_CUT_CELLS
    if cornered:
        return lambda width: ((carved.grid.corridor - thickness) / 2, width / 2)
    return None
