"""Once the maze is chosen, the sides that still stand are made into smooth curves. None moves across a way."""

from dataclasses import replace

import numpy as np

from mazeart.maze.grid.grids import Grid
from mazeart.maze.grid.swelling import Bare
from mazeart.maze.grid.voronoi import beside_rim
from truchet.arrays import Flags, Points, Reals, offsets_of
from truchet.geometry.network import Network
from truchet.geometry.paths import Paths
from truchet.geometry.segments import Segments
from truchet.geometry.shaping import joints, rounded

_PRUNINGS = 2
_HOOK = 0.75
"""About the angle, in radians, by which the last piece of a wall must turn to be a hook."""
_SHADOW = 0.4
"""In darker tones, a stub is lost in the ink, and its absence would be a white speck."""
_SMOOTHINGS = 12
_MOST_MOVED, _MOST_CUT = 0.35, 0.25
"""Of the room: by smoothing, and by rounding a corner."""
_HALF_GAP, _FARTHEST = 0.28, 0.45
"""How near to a way a wall's free end is carried in a shadow, and by how much at most."""
_LEAST_ROOM = 0.18
"""The one tightest place decides how broad a pen can draw the maze."""
_FROM_RIM = 0.4
_UNSEEN = 0.035
"""A side's length times its turn: about twice as far as the wall moves without that corner."""
_FOOT = 0.2
_SHORT = 0.9
"""Away from detail, tones do not change within a side so short."""
_VISIBLE_TURN, _NO_TURN = 0.16, 0.05
"""In radians. Corners that turn by more become arcs, and by less are lost even on a long side."""


def smooth_walls(grid: Grid, standing: Flags, ways: Bare, darkness: Reals) -> tuple[Network, Flags]:
    """All the sides in their new places, and which of them are drawn. `darkness` is that of each vertex."""
    needed = grid.openable | ~grid.inner | (darkness[grid.sides.ends[:, 0]] > _SHADOW)
    standing = _without_stubs(grid.sides, standing, needed)
    sides = smooth_sides(grid, standing, ways)
    # An end carried on towards the outline could touch it, and shut in a hole.
    near_rim = sides.only(beside_rim(grid)).degrees > 0
    return replace(sides, vertices=_reaching(sides.only(standing), near_rim, ways, darkness)), standing


def smooth_sides(grid: Grid, standing: Flags, ways: Bare) -> Network:
    """All the sides, with the vertices moved to suit those that stand."""
    fixed = on_rim(grid)
    # The cells of a line are numbered in order, so these are the sides that do not cross one.
    lengthwise = np.abs(grid.cells[:, 0] - grid.cells[:, 1]) != 1
    sides = replace(grid.sides, vertices=_smoothed(grid.sides.only(standing & lengthwise), fixed, ways))
    sides = replace(sides, vertices=_off_the_rim(grid, sides, standing, ways))
    eased = ways.kept_off(sides.only(standing), _LEAST_ROOM)
    return replace(sides, vertices=np.where(fixed, sides.vertices, eased))


def _off_the_rim(grid: Grid, sides: Network, standing: Flags, ways: Bare) -> Points:
    """The vertices. Ink would close the sliver where a wall grazes a corner of the outline, and leave a hole."""
    rim = sides.only(~grid.inner).segments
    free = sides.only(standing & beside_rim(grid) & ~on_rim(grid)[sides.ends].any(axis=1))
    points = Bare(Paths.apart(rim), rim.start).kept_off(free, _FROM_RIM)
    moved = np.flatnonzero(points != sides.vertices)
    shift = points[moved] - sides.vertices[moved]
    most = (ways.room(sides.vertices[moved]) - _LEAST_ROOM).clip(0)
    points[moved] = sides.vertices[moved] + shift * np.minimum(1, most / np.abs(shift))
    return points


def on_rim(grid: Grid) -> Flags:
    """For each vertex."""
    return np.asarray(grid.sides.only(~grid.inner).degrees > 0)


def _without_stubs(sides: Network, standing: Flags, needed: Flags) -> Flags:
    """Short free ends that turn off a wall part nothing from anything, and look like thorns."""
    standing = standing.copy()
    for _ in range(_PRUNINGS):
        walls = sides.only(standing)
        degrees = walls.degrees
        # The two walls of a straight run leave their vertex in opposite directions.
        runs_on = (degrees == 2) & (np.abs(_sums(walls, np.exp(1j * walls.headings()))) < _HOOK)
        is_stub = (degrees[walls.ends] == 1).any(axis=1) & ~runs_on[walls.ends].any(axis=1)
        standing[standing] = needed[standing] | ~is_stub
    return standing


def _sums(walls: Network, values: Points) -> Points:
    """For each vertex, of the values of its darts."""
    x, y = (np.bincount(walls.origins, part, len(walls.vertices)) for part in (values.real, values.imag))
    return np.asarray(x + 1j * y)


def _smoothed(walls: Network, fixed: Flags, ways: Bare) -> Points:
    """The vertices. Each pull towards the neighbours is followed by a push, so that bends hardly shrink."""
    degrees = walls.degrees
    moving = np.flatnonzero((degrees > 1) & ~fixed)
    points = walls.vertices.copy()
    neighbours = walls.ends[:, ::-1].ravel()
    for share in (0.55, -0.45) * _SMOOTHINGS:
        points[moving] += share * (_sums(walls, points[neighbours])[moving] / degrees[moving] - points[moving])
    before = walls.vertices[moving]
    shift = points[moving] - before
    room = ways.room(before)
    distance = np.abs(shift) + 1e-9
    # A vertex may slide a long way along its wall, as that costs it no room.
    lost = distance.copy()
    slid = np.flatnonzero((distance > _MOST_MOVED * room) & (distance < room))
    lost[slid] = room[slid] - ways.room(points[moving[slid]])
    points[moving] = before + shift * np.where(lost > _MOST_MOVED * room, _MOST_MOVED * room / distance, 1)
    return points


def _reaching(walls: Network, fixed: Flags, ways: Bare, darkness: Reals) -> Points:
    """The vertices, with each free end in a shadow carried on into its gap, which would be a white speck."""
    darts = np.flatnonzero(((walls.degrees == 1) & ~fixed)[walls.origins])
    tips = walls.origins[darts]
    onward = -np.exp(1j * walls.headings()[darts])
    points = walls.vertices.copy()
    spare = ways.room(points[tips]) - _HALF_GAP
    points[tips] += onward * spare.clip(0, _FARTHEST) * (2 * darkness[tips]).clip(0, 1)
    return points


def _fewer_corners(paths: Paths, plain: Flags, sharpest: float) -> tuple[Paths, Flags]:
    """Without those that hardly turn and end a short side, and which segments' ends remain. No two in a row go."""
    parts = paths.segments
    lengths = parts.lengths
    turns = np.abs(joints(paths)[1])
    spare = plain & (lengths * turns < _UNSEEN) & (lengths < _SHORT) & (turns < sharpest)
    spare[paths.offsets[1:] - 1] = False
    number = np.arange(len(spare))
    in_a_row = number - np.maximum.accumulate(np.where(spare, -1, number))
    kept = in_a_row % 2 == 0
    longer = Segments.lines(parts.start[np.roll(kept, 1)], parts.end[kept])
    return Paths(longer, offsets_of(kept.astype(np.int64))[paths.offsets], paths.closed), kept


def curves(walls: Network, fixed: Flags, ways: Bare, detailed: Flags) -> Paths:
    """In the fewest paths. A corner where a third wall ends must stay, or that wall would fall short.

    So must the vertices where the picture is `detailed`, since its tone is read at them.
    """
    chains = walls.strands(fewest=True)
    corner = walls.origins[chains.order ^ 1]
    plain = (walls.degrees[corner] == 2) & ~fixed[corner]
    paths = walls.paths(chains)
    for sharpest in (_VISIBLE_TURN, _NO_TURN):
        paths, kept = _fewer_corners(paths, plain & ~detailed[corner], sharpest)
        corner, plain = corner[kept], plain[kept]
    turn = np.abs(joints(paths)[1])
    bent = np.flatnonzero(plain & (turn > _VISIBLE_TURN))
    reach = np.zeros(len(turn))
    # An arc passes its corner at its reach times this tangent.
    reach[bent] = _MOST_CUT * ways.room(walls.vertices[corner[bent]]) / np.tan(turn[bent] / 4)
    return _with_feet(rounded(paths, reach), walls.vertices[walls.degrees > 2])


def _with_feet(paths: Paths, junctions: Points) -> Paths:
    """With a point close beside each junction, so that a thin wall meets a thick one in a foot and not a thorn."""
    parts = paths.segments
    share = _FOOT / parts.lengths.clip(1e-9)
    starting, ending = (np.flatnonzero(np.isin(ends, junctions) & (share < 0.4)) for ends in (parts.start, parts.end))
    pieces, source = parts.split(np.append(starting, ending), np.append(share[starting], 1 - share[ending]))
    return Paths(pieces, np.searchsorted(source, paths.offsets), paths.closed)
