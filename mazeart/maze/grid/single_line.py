"""A maze as one closed line, which goes all round its corridors, half way between their middles and their walls.

    ┌───────────────┐
    │ ╭───────────╮ │
    │ ╰─────╮ ╭───╯ │
    └─────┐ │ │ ┌───┘

Each dart of a cell gives the line a point. That of a wall is half way from the cell's centre to the corner ahead,
and that of a passage lies in the gap, near the post ahead. At a passage, the line goes on in the next cell.
Where cells are uneven, the points are then moved until they are truly half way, which leaves a pen the most room.
"""

from typing import NamedTuple

import numpy as np

from mazeart.maze.grid.grids import Grid
from mazeart.maze.grid.swelling import Bare
from truchet.arrays import Flags, Indices, Points, Reals
from truchet.geometry.chains import follow
from truchet.geometry.network import Network, at_opposites

_WIDEST_TURN = 2.2
"""In radians, as seen from a cell's centre."""
_CROWDED = 0.26
_ASTRAY = 0.25
"""The middle of an edge may be off half way by this share of the distance to it. If more, the edge is halved."""
_HALVINGS, _CALMINGS = 3, 12
_SNUG, _LEASH = 0.12, 0.6
"""The room that the line has in a shadow, and the share of any more that it may give up to be smooth."""


class Loop(NamedTuple):
    points: Points
    """In order, with the corridors on their right."""
    cells: Indices
    """That the line runs through, from each point to the next."""
    gaps: Indices
    """The two points in each passage."""
    beside_gaps: Indices
    """The cells on the right and the left of those."""

    @property
    def line(self) -> Network:
        number = np.arange(len(self.points), dtype=np.int32)
        return Network(self.points, np.column_stack([number, np.roll(number, -1)]), np.zeros(len(number)))

    def floor(self) -> tuple[Network, Indices]:
        """The line and an edge across each passage, with the cell on the right of each dart."""
        ends = np.vstack([self.line.ends, self.gaps]).astype(np.int32)
        cells = np.vstack([np.column_stack([self.cells, np.full(len(self.cells), -1)]), self.beside_gaps])
        return Network(self.points, ends, np.zeros(len(ends))), cells.ravel()


def loop_round(grid: Grid, passages: Flags, gaps: Points) -> Loop:
    """The passages must make a tree. `gaps` says where the way goes through each."""
    cell = grid.cells.reshape(-1)
    is_open = passages.repeat(2)
    following = at_opposites(grid.sides.fans().anticlockwise())
    walk = follow(np.where(is_open[following], following ^ 1, following)).order
    walk = walk[cell[walk] >= 0]
    centres = grid.centres[cell[walk]]
    middles = centres.copy()
    middles[is_open[walk]] = gaps[(np.cumsum(passages) - 1)[walk[is_open[walk]] >> 1]]
    sides = grid.sides.along(walk)
    points = (sides.end + middles) / 2
    # Just before a passage, the point in the gap can stand for the corner, unless the line would then cut the centre.
    turn = np.angle((np.roll(points, -1) - centres) / (np.roll(points, 1) - centres)) % (2 * np.pi)
    needed = is_open[walk] | ~is_open[following[walk]] | (turn > _WIDEST_TURN)
    # An outline has many short sides, whose points would crowd and tangle.
    at_rim = ~grid.inner[walk >> 1] & ~grid.inner[following[walk] >> 1] & (sides.lengths < _CROWDED)
    needed &= ~at_rim | (np.arange(len(walk)) % 4 == 0)
    place = np.zeros(len(cell), np.int64)
    place[walk[needed]] = np.arange(needed.sum())
    return Loop(points[needed], cell[walk[needed]], place.reshape(-1, 2)[passages, ::-1], grid.cells[passages])


def half_way(loop: Loop, ways: Bare, walls: Bare) -> Loop:
    loop = loop._replace(points=_settled(loop.points, ways, walls))
    doubtful = np.arange(len(loop.points))
    for _ in range(_HALVINGS):
        middles = (loop.points[doubtful] + np.roll(loop.points, -1)[doubtful]) / 2
        astray = np.abs(_lean(middles, ways, walls)[0]) > _ASTRAY
        edges = doubtful[astray]
        loop = Loop(
            np.insert(loop.points, edges + 1, _settled(middles[astray], ways, walls)),
            np.insert(loop.cells, edges + 1, loop.cells[edges]),
            loop.gaps + np.searchsorted(edges, loop.gaps),
            loop.beside_gaps,
        )
        doubtful = ((edges + np.arange(len(edges)))[:, None] + [0, 1]).ravel()
    return loop._replace(points=_calmed(loop.points, np.minimum(ways.room(loop.points), walls.room(loop.points))))


def _calmed(points: Points, room: Reals) -> Points:
    """Each is drawn again and again towards the chord between its neighbours, on a leash that its room allows."""
    leash = np.maximum(_LEASH * (room - _SNUG), 0.12 * room)
    calm = points
    for share in (0.5, -0.4) * _CALMINGS:
        before = np.roll(calm, 1)
        chord = np.roll(calm, -1) - np.roll(calm, 1) + 1e-12
        foot = before + chord * ((calm - before) / chord).real.clip(0.3, 0.7)
        shift = calm + share * (foot - calm) - points
        calm = points + shift * np.minimum(1, leash / (np.abs(shift) + 1e-12))
    return calm


def _lean(points: Points, ways: Bare, walls: Bare) -> tuple[Reals, Points]:
    """From -1 on a way to 1 on a wall, and the step towards half way."""
    from_way, from_wall = points - ways.nearest(points), points - walls.nearest(points)
    to_way, to_wall = np.abs(from_way) + 1e-9, np.abs(from_wall) + 1e-9
    slope = from_way / to_way - from_wall / to_wall
    step = (to_wall - to_way) * slope / np.maximum(np.abs(slope) ** 2, 2)
    return (to_way - to_wall) / (to_way + to_wall), step


def _settled(points: Points, ways: Bare, walls: Bare) -> Points:
    return np.asarray(points + _lean(points, ways, walls)[1])
