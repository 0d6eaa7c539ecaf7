"""Where a smooth outline may be opened: in the middle of each stretch that one cell has to itself."""

from typing import Any

import numpy as np

from mazeart.maze.bounds import Bounds
from mazeart.maze.ends import Gates
from mazeart.maze.grid.carving import BoundedGrid
from mazeart.maze.grid.grids import Grid
from mazeart.maze.grid.smooth.doors import NARROWEST_DOOR
from mazeart.maze.grid.smooth.rooms import sees
from truchet.arrays import Indices, Reals, numbers_among, run_offsets
from truchet.geometry.cutting import Cut
from truchet.geometry.paths import Paths
from truchet.geometry.segments import Segments

OUTLINE_STEP = 0.1
"""The longest edge of the outline, in cells. A gap is made of whole edges."""
_STRAIGHT = 0.93
"""A gap whose chord is a smaller share of its length turns a corner, and would not look like a gate."""


def with_gates(grid: Grid, rooms: Any, cut: Cut, bounds: Bounds) -> BoundedGrid:
    rim = np.flatnonzero(~grid.inner)
    edges = grid.sides.only(rim).segments
    cell_of_edge = grid.cells[rim, 0]
    offsets = run_offsets(cell_of_edge.astype(np.int64) * (cut.ring.max() + 1) + cut.ring)
    stretches = Paths(edges, offsets, np.zeros(len(offsets) - 1, bool))

    in_gaps = np.flatnonzero(_from_middle(stretches) < grid.corridor / 2)
    gaps = Paths.runs(edges[in_gaps], stretches.owner[in_gaps])
    first_edge = in_gaps[gaps.offsets[:-1]]
    cells: Indices = cell_of_edge[first_edge]
    chords = Segments.lines(gaps.starts, gaps.ends)
    middles = chords.at(0.5)
    outward = -1j * np.exp(1j * chords.heading(0.5))

    is_outer = (cut.rim.areas > 0)[cut.ring[first_edge]]
    is_central = np.zeros(len(gaps), bool)
    if bounds.clearing:
        is_central = ~is_outer & bounds.clearing.grown(OUTLINE_STEP).holds(middles)
    is_wide = chords.lengths > np.maximum(_STRAIGHT * gaps.lengths, NARROWEST_DOOR * grid.corridor)
    leads_out = ~bounds.outline.holds(middles + outward * grid.corridor / 2)
    usable = (is_outer | is_central) & is_wide & leads_out
    just_inside = middles - outward * OUTLINE_STEP
    usable[usable] = sees(rooms[cells[usable]], grid.centres[cells[usable]], just_inside[usable])

    gate = np.full(len(grid.cells), -1)
    gate[rim[in_gaps]] = numbers_among(usable)[gaps.owner]
    return BoundedGrid(grid, gate, Gates(cells, middles, outward, chords.lengths, is_central).only(usable))


def _from_middle(stretches: Paths) -> Reals:
    """How far the middle of each edge is from that of its stretch."""
    lengths, stretch = stretches.segments.lengths, stretches.owner
    to_middles = np.cumsum(lengths) - lengths / 2
    to_stretches = (to_middles - lengths / 2)[stretches.offsets[stretch]]
    return np.asarray(np.abs(to_middles - to_stretches - stretches.lengths[stretch] / 2))
