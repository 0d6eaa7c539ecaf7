"""Christopher Carlson's multiscale tiles (2018), as exact outlines instead of overpainting.

Each tile keeps its own curves inside its square. All that painting adds is the corner disc that a
smaller tile lays over a larger neighbour: a *wing*. Wings are quarter circles round the corners
of split tiles, one in each quadrant that is not split too. Nothing overlaps, so curves and wings
together are the whole outline, each piece once.
"""

from collections.abc import Iterator
from typing import ClassVar, NamedTuple

import numpy as np

from truchet.arrays import Flags, Indices, Points
from truchet.geometry.network import FINE
from truchet.geometry.segments import Segments
from truchet.sets.compass import NE, NW, QUARTER, SE, SW, E, N, S, W, joined, line, repeated, spokes, spots
from truchet.tiling import Motif, TileSet, Tiling
from truchet.traits import Traits

_QUADRANTS = np.array([1, 1j, -1, -1j])  # The direction at which each begins; it ends a quarter turn on.
_DIAGONAL = complex(np.sqrt(0.5), np.sqrt(0.5))
_THIRD = 1 / 3

_CORNER = Segments.of((NE - _THIRD, NE + _THIRD * 1j, -QUARTER))
_BAND = joined(_CORNER, Segments.of((NE + 2j * _THIRD, NE - 2 * _THIRD, QUARTER)))
_DOT = Segments.of((N + 1 / 6, N - 1 / 6, np.pi))
_EDGE = line(W - 1j / 6, E - 1j / 6)
_BAND_LANE = joined(Segments.of((E, N, QUARTER)).divided(np.array([2])), spots(NE))
_DOT_LANE = joined(line(NW, 0.6 * NW, N / 2, 0.6 * NE, NE), spots(N))
_CROSS_LANES = joined(spokes(N, E, S, W), spots(NW, NE, SE, SW))
_FORK = 0.3 * SW

MOTIFS = (
    Motif("arcs", 2, repeated(_BAND, 2), joined(repeated(_BAND_LANE, 2), line(NW, 0.6 * NW, 0, 0.6 * SE, SE))),
    Motif("bar", 2, repeated(joined(_EDGE, _DOT), 2), joined(repeated(_DOT_LANE, 2), spokes(W, E))),
    Motif("cross", 1, repeated(line(N + 1 / 6, NE / 3, E - 1j / 6), 4), _CROSS_LANES),
    Motif("dots", 1, repeated(_DOT, 4), joined(repeated(line(0, 0.6 * NE, NE), 4), spots(N, E, S, W))),
    Motif("star", 1, repeated(_CORNER, 4), _CROSS_LANES),
    Motif(
        "frown",
        4,
        joined(_BAND, _DOT.placed(-1), _DOT.placed(-1j)),
        joined(_BAND_LANE, line(NW, 0.6 * NW, _FORK, 0.6 * SE, SE), line(_FORK, SW), spots(S, W)),
    ),
    Motif(
        "tee",
        4,
        joined(_CORNER, _CORNER.placed(-1j), joined(_EDGE, _DOT).placed(-1)),
        joined(spokes(W, N, E), _DOT_LANE.placed(-1), spots(NW, NE)),
    ),
)

SUBSETS = {
    "all": tuple(motif.name for motif in MOTIFS),
    "arcs": ("arcs",),
    "curves": ("arcs", "star", "frown", "dots"),
    "straight": ("bar", "cross"),
    "flowing": ("arcs", "star", "tee"),
    "beads": ("frown", "dots"),
}


class _Wings(NamedTuple):
    level: int
    centre: Points
    quadrant: Indices

    def arcs(self, radius: float) -> Segments:
        """Clockwise quarter circles, with the radius in sides of this level's tiles."""
        spoke = _QUADRANTS[self.quadrant] * radius * 0.5**self.level
        return Segments(self.centre + spoke, self.centre + spoke * 1j, np.full(len(spoke), QUARTER))


class Multiscale(TileSet):
    lane_inset: ClassVar[float] = 0.08

    def swapped(self, tiling: Tiling) -> Flags:
        return np.asarray(tiling.level % 2 == 1)

    def on_sides(self, points: Points) -> Flags:
        """Nearly every vertex does, among tiles of some size."""
        return np.ones(len(points), bool)

    def curves(self, tiling: Tiling) -> Segments:
        wings = [wing.arcs(_THIRD).flipped(wing.level % 2 == 0) for wing in _wings(tiling)]
        return joined(super().curves(tiling), *wings, *_outside(tiling, _DOT))

    def lanes(self, tiling: Tiling) -> Segments:
        """Each motif's own lanes, and a ring round each wing. Lanes that made for a wing's centre stop at its ring.

        .       ring
        .      .---.
        . ----+  o  |     o is the wing, at a corner of a split tile
        . lane '---'
        """
        shapes = {place: motif.lanes.placed(self.turn**turns) for place, (motif, turns) in enumerate(self.variants)}
        wings = list(_wings(tiling))
        own = joined(tiling.stamped(shapes), *_outside(tiling, _DOT_LANE))
        # Which quadrant an end meets a wing in is shown by a copy nudged towards the middle of its tile.
        nudged_shapes = {place: _nudged(shape) for place, shape in shapes.items()}
        nudged = joined(tiling.stamped(nudged_shapes), *_outside(tiling, _nudged(_DOT_LANE)))
        starts = _stopped(own.start, nudged.start - own.start, wings)
        ends = _stopped(own.end, nudged.end - own.end, wings)
        return joined(Segments(starts, ends, own.sweep), _rings(wings))


def _rings(wings: list[_Wings]) -> Segments:
    rings = joined(*(wing.arcs(0.5) for wing in wings))
    rings = rings.divided(np.full(len(rings), 2))
    start = _stopped(rings.start, np.exp(1j * rings.heading(0)), wings)
    return Segments(start, _stopped(rings.end, -np.exp(1j * rings.heading(1)), wings), rings.sweep)


def _fixed_lanes(tiling: Tiling, ports: Points, inward: Points) -> tuple[Points, Segments]:
    wings = list(_wings(tiling))
    return _stopped(ports, inward, wings), _rings(wings)


def _nudged(lanes: Segments) -> Segments:
    return Segments.lines(*(ends + FINE * _inwards(ends) for ends in (lanes.start, lanes.end)))


def _inwards(points: Points) -> Points:
    return np.asarray(-np.sign(np.round(points.real, 9)) - 1j * np.sign(np.round(points.imag, 9)))


def _keys(points: Points, level: int) -> Indices:
    """Whole-number names for points of the lattice of half tiles at `level`; -1 for other points."""
    scaled = (points + (2 + 2j)) * 2.0 ** (level + 1)
    x, y = np.rint(scaled.real).astype(np.int64), np.rint(scaled.imag).astype(np.int64)
    return np.where(np.abs(scaled - (x + 1j * y)) < 1e-5, (x << 30) + y, -1)


def _wings(tiling: Tiling) -> Iterator[_Wings]:
    for level in range(1, int(tiling.level.max()) + 1):
        deep = tiling.level >= level
        up = tiling.level[deep] - (level - 1)
        split = np.unique((tiling.x[deep] >> up) + 1j * (tiling.y[deep] >> up)) + (0.5 + 0.5j)
        corners = np.unique(split[:, None] + SE * _QUADRANTS)
        neighbours = corners[:, None] + SE * _QUADRANTS
        side = 0.5 ** (level - 1)
        winged = ~np.isin(_keys(neighbours, 0), _keys(split, 0))
        if tiling.border == "cut":
            winged &= tiling.box.holds(neighbours * side)
        corner, quadrant = np.nonzero(winged)
        yield _Wings(level, corners[corner] * side, quadrant)


def _stopped(points: Points, side: Points, wings: list[_Wings]) -> Points:
    """Points moved out, towards `side`, to the lane round the widest wing there."""
    if not wings:
        return points
    moved = points.copy()
    corner = np.flatnonzero(_keys(points, len(wings) - 2) >= 0)
    octant = np.rint(np.angle(side[corner]) / (np.pi / 4)).astype(np.int64) % 8
    outward = _QUADRANTS[octant // 2] * np.where(octant % 2, _DIAGONAL, 1)
    for wing in reversed(wings):
        keys = _keys(points[corner], wing.level - 2)
        winged = np.sort(_keys(wing.centre, wing.level - 2) * 4 + wing.quadrant)
        corner, octant, outward, keys = (each[keys >= 0] for each in (corner, octant, outward, keys))
        wanted = keys * 4 + octant // 2
        found = np.append(winged, -1)[np.searchsorted(winged, wanted)] == wanted
        moved[corner[found]] = points[corner[found]] + outward[found] * 0.5 ** (wing.level + 1)
    return moved


def _outside(tiling: Tiling, north_shape: Segments) -> Iterator[Segments]:
    """With lobes, the outside acts as whole tiles that bear only the dot facing the tiling."""
    if tiling.border != "lobes":
        return
    across = np.arange(tiling.columns) + 0.5
    down = 1j * (np.arange(tiling.rows) + 0.5)
    strips = (across + 1j * (tiling.rows + 0.5), down - 0.5, across - 0.5j, down + tiling.columns + 0.5)
    for turn, centres in zip(_QUADRANTS, strips, strict=True):
        copies = north_shape[np.tile(np.arange(len(north_shape)), len(centres))]
        yield copies.placed(turn, np.repeat(centres, len(north_shape)))


MULTISCALE = Multiscale(
    "multiscale",
    MOTIFS,
    narrowest=np.sqrt(2) - 4 / 3,
    blank=MOTIFS[3],
    step=complex(1 / 6, 1 / 6),
    traits=Traits(
        columns=6,
        divides=True,
        subsets=SUBSETS,
        filled=True,
        follows_picture="depth",
        anchors=(NW, N, NE, E, SE, S, SW, W),
        fixed_lanes=_fixed_lanes,
        frame_gap=_THIRD,
    ),
)
