"""Tiles that are pictures spin whole, shrinking as much as it takes to stay within their own outlines."""

import numpy as np
from numpy.typing import NDArray

from mazeart.motion.shot import Moving, Shot
from mazeart.motion.tracks import nearest_of
from mazeart.motion.turning import timing
from mazeart.motion.turning.flipbook import flipbook
from mazeart.render.frames import WHOLE, Frame, as_weights, mixed, sampled
from truchet import Tiling
from truchet.arrays import Flags, Indices, Points, Reals

_STEPS = np.array([0, 1, -1])
_HANDICAPS = np.array([1.15, 1, 1.15])
"""Where the stills agree about as well either way, a tile turns clockwise."""
_RIM = 20
"""How soon after setting off a tile loses its outermost pixel."""
_EDGE = 40
"""The least change of green from one pixel to the next that is an edge."""


def _upright(tiling: Tiling) -> Reals:
    """1, or -1 for a tile that stands on its head."""
    inverted = tiling.tile_set.inverted(tiling)
    return np.ones(len(tiling)) if inverted is None else np.where(inverted, -1.0, 1.0)


def whole_tiles(shot: Shot) -> Flags:
    """What the border cuts off a tile is in neither still, so that tile cannot spin."""
    tiling, border = shot.tiling, shot.scene.lines[0].border
    if border is None:
        return np.ones(len(tiling), bool)
    corners = tiling.centres[:, None] + 0.98 * _upright(tiling)[:, None] * tiling.tile_set.polygon.corners
    return np.asarray(border.holds(corners.ravel()).reshape(corners.shape).all(axis=1))


def _edges(still: Frame) -> Frame:
    down, across = np.gradient((still >> 8 & 255).astype(np.float32))
    return np.asarray(np.minimum(np.hypot(down, across), _EDGE), np.uint32)


def _steps_of_bands(shot: Shot, stills: tuple[Frame, Frame], tile: Indices, middles: Points, spokes: Points) -> Indices:
    """Which way each tile turns. Of two bands that overlap, the upper is chosen anew, and only one way matches."""
    before, after = map(_edges, stills)
    drawn = sampled(before, middles + spokes).astype(float)
    turn = shot.tiling.tile_set.polygon.turn
    misfits = [
        np.bincount(tile, np.abs(drawn - sampled(after, middles + spokes * turn**step)), len(shot.tiling))
        for step in _STEPS.tolist()
    ]
    return np.asarray(_STEPS[(np.column_stack(misfits) * _HANDICAPS).argmin(axis=1)] * whole_tiles(shot))


def spin(shot: Shot, other: Shot, stills: tuple[Frame, Frame]) -> Moving:
    first, second = stills
    tiling = shot.tiling
    polygon = tiling.tile_set.polygon
    centres = shot.points(tiling.centres)
    upright = _upright(tiling).astype(np.float32)
    outwards = (-1j * polygon.spans / polygon.side).astype(np.complex64)
    apothem = float(polygon.depths(np.zeros(1, complex)).min()) * shot.pixels_per_unit

    def depth(spokes: NDArray[np.complexfloating]) -> NDArray[np.floating]:
        """How far inside an upright tile."""
        return np.asarray(apothem - np.max([(spokes * way.conj()).real for way in outwards], axis=0))

    tile = nearest_of(centres, shot.places())
    spokes = (shot.places() - centres[tile]).astype(np.complex64)
    is_inside = depth(spokes * upright[tile]) > -0.5
    steps = (other.tiling.variant != tiling.variant).astype(np.int64)
    if tiling.tile_set.traits.band_lines:
        steps = _steps_of_bands(shot, stills, tile[is_inside], centres[tile[is_inside]], spokes[is_inside])
    steps = steps[tile] * is_inside
    moving = np.flatnonzero((steps != 0) | (first != second).ravel())
    tile, spokes, steps = tile[moving], spokes[moving], steps[moving]
    middles = centres.astype(np.complex64)[tile]
    upright = upright[tile]
    paper = shot.bare
    angle = float(np.angle(polygon.turn))
    turns = np.exp(1j * angle * _STEPS).astype(np.complex64)[steps]

    def page(share: float, some: slice) -> Frame:
        size = float(np.cos(angle / 2) / np.cos((share - 0.5) * angle))
        undoing = np.exp(-1j * share * angle * _STEPS) / np.where(_STEPS, size, 1)
        at_rest = spokes[some] * undoing.astype(np.complex64)[steps[some]]
        # The rim's own pixels are partly a neighbour's, and would go round with the tile as a hairline.
        off_the_rim = np.float32(1 - min(_RIM * share * (1 - share), 1) / max(apothem, 2))
        source = np.where(steps[some], at_rest * off_the_rim, at_rest)
        was = sampled(first, middles[some] + source)
        will_be = sampled(second, middles[some] + source * turns[some])
        covered = np.where(steps[some], depth(at_rest * upright[some]) * size + 0.5, 1)
        return mixed(paper, mixed(was, will_be, np.uint32(share * WHOLE)), as_weights(covered))

    return flipbook(shot, stills, page, moving, timing.of_tiles(shot)[tile], angle * abs(polygon.corners[0]))
