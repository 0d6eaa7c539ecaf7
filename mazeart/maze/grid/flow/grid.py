"""A cell round each site of the lines, and what it costs to open each side.

The look depends on which sides are opened. Nearly all those along a line must be, or it would be a wall of bricks.
A gap between two lines shows least where one of them ends, and most where it would break an edge of the picture.
"""

from dataclasses import replace

import numpy as np

from mazeart.maze.grid.flow.field import Field, field_of
from mazeart.maze.grid.flow.lines import Lines, traced
from mazeart.maze.grid.flow.stripes import corridor_middles
from mazeart.maze.grid.grids import Grid, GridRequest
from mazeart.maze.grid.raster import settled
from mazeart.maze.grid.voronoi import have_room, voronoi_grid
from truchet.arrays import Flags, Points, Reals
from truchet.chance import uniform

_BREAKS = 0.1
"""The share of the sides along a line that are left to the generator. Each makes a choice for whoever solves it."""
_BREAKS_IN_LIGHT, _BREAKS_IN_DARK = 0.006, 0.022
"""The same, in a picture. A cross wall is lost in a shadow, but is a blemish on pale skin."""
_ASLANT = 0.35
"""The sine of the angle by which a link may stray from the stripes, and still be along them."""
_AT_LINE_END, _ACROSS, _FOR_AN_EDGE, _BREAK = 1.0, 2.0, 3.0, 4.0


def flow_grid(request: GridRequest) -> Grid:
    field = field_of(request)
    lines = traced(field, corridor_middles(field, request.seed), request.seed)
    roomy = have_room(lines.sites, request.bounds)
    lines = Lines(lines.sites[roomy], lines.line[roomy])
    sizes = settled(field.raster.read(field.breadth, lines.sites))
    grid = voronoi_grid(lines.sites, sizes, request.bounds)
    return replace(grid, costs=_costs(grid, lines, field, request.tones, request.seed))


def _runs_with(field: Field, start: Points, end: Points) -> Flags:
    normal = field.normal[field.raster.pixels_at((start + end) / 2)]
    return np.asarray(settled(np.abs(np.cos(np.angle((end - start) * normal.conj())))) < _ASLANT)


def _costs(grid: Grid, lines: Lines, field: Field, tones: Reals | None, seed: int) -> Reals:
    raster = field.raster
    middles = grid.sides.segments.at(0.5)
    first, second = np.sort(grid.cells, axis=1).T
    along = grid.openable & (second == first + 1) & (lines.line[first] == lines.line[second])
    # Where stripes are squeezed, a line may have been traced in pieces, which lie end to end.
    ends_line = np.ones(len(lines.sites), bool)
    ends_line[lines.passing] = False
    end_to_end = grid.openable & ends_line[first] & ends_line[second] & ~along
    along[end_to_end] = _runs_with(field, lines.sites[first[end_to_end]], lines.sites[second[end_to_end]])
    breaks: Reals | float = _BREAKS
    if tones is not None:
        breaks = _BREAKS_IN_LIGHT + (_BREAKS_IN_DARK - _BREAKS_IN_LIGHT) * settled(raster.read(tones, middles))
    broken = uniform(seed, "break", first) < breaks
    # Gaps at the ends that meet the outline would line up into a corridor round it.
    ends_line[grid.cells[~grid.inner, 0]] = False
    across = np.where(ends_line[first] | ends_line[second], _AT_LINE_END, _ACROSS)
    if tones is not None:
        across = across + _FOR_AN_EDGE * settled(raster.read(np.abs(field.pull), middles)).clip(0, 1)
    return np.asarray(np.where(along, _BREAK * broken, across))
