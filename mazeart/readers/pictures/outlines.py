"""Where a maze may end and the page begin.

A page holds captions, frames and clip art too, so nothing says which ink is the maze's. But an outer wall lines the
hull of the maze's own pieces, and no other. The likeliest hulls are offered, each with and without its bays.
"""

from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np
from scipy import ndimage

from mazeart.readers.images import EIGHT
from mazeart.readers.pictures.ink import BAY, PAD, Ink
from mazeart.readers.pictures.measures import corridor_width, edge_of, filled, hull_of, rounded_out, thickened
from mazeart.readers.pictures.necks import NECK
from truchet.arrays import Flags, Indices, box_of

_MOST_PIECES, _LEAST_PIECE = 6, 0.03
"""The pieces of ink that may bound the maze: so many, with at least this share of the largest one's outline."""
_MOST_HULLS, _LEAST_PROMISE = 3, 0.25
"""So many are offered, with at least this share of the best one's promise."""
_SAME = 0.015
"""Areas that differ by less are one."""
_JAGGED = 0.34
"""Corridors by which an outer wall may zigzag or bow."""
_MOST_CUT = 0.03
"""Of its ink, what a hull may part from the rest of its piece."""
_SAMPLES = 1000


def outlines(ink: Ink) -> Iterator[Flags]:
    """Each as the mask of what it holds."""
    if ink.source.per_pixel:
        yield _box(ink.walls)
        return
    offered: list[Flags] = []
    for area in _areas(ink):
        if all(np.count_nonzero(area ^ other) > _SAME * np.count_nonzero(area) for other in offered):
            offered.append(area)
            yield area


def fence(within: Flags) -> Flags:
    """For a maze with no outer wall: the whole picture if the maze reaches its edge, and else the box round it."""
    page = np.pad(np.ones(np.subtract(within.shape, 2 * PAD), bool), PAD)
    return page if (within & edge_of(page)).any() else _box(within)


def _box(mask: Flags) -> Flags:
    box = np.zeros_like(mask)
    box[box_of(mask)] = True
    return box


def _areas(ink: Ink) -> Iterator[Flags]:
    for polygon in _hulls(ink):
        hull = filled(polygon, ink.walls.shape)
        own = ink.walls & ~strays(ink, hull) & ~ink.figures & hull
        if own.any() and not _cuts_walls(ink, hull):
            yield _without_bays(own, corridor_width(own)) & hull
            yield hull
    # A maze of many pieces, or of a ragged shape, is simply the ink that lies together.
    clumps, _ = ndimage.label(_without_bays(ink.walls & ~ink.figures, ink.corridor), EIGHT)
    if clumps.any():
        yield clumps == np.bincount(clumps[edge_of(ink.walls)], minlength=2)[1:].argmax() + 1


def _shares(ink: Ink, area: Flags) -> tuple[Indices, Indices]:
    """The pixels of each piece of ink within it, and without."""
    whole = np.bincount(ink.pieces[ink.walls], minlength=1)
    within = np.bincount(ink.pieces[ink.walls & area], minlength=len(whole))
    return within, whole - within


def _cuts_walls(ink: Ink, hull: Flags) -> bool:
    """Whether it runs through the maze, which would make gaps of its corridors."""
    within, without = _shares(ink, hull)
    return bool(np.minimum(within, without).sum() > _MOST_CUT * within.sum())


def strays(ink: Ink, area: Flags) -> Flags:
    """The ink of pieces that lie largely outside it, such as an arrow that stands in a gap, unless they are long."""
    within, without = _shares(ink, area)
    is_stray = (within < 2 * without) & (within < ink.corridor**2)
    return np.asarray(is_stray[ink.pieces])


def _without_bays(walls: Flags, corridor: float) -> Flags:
    """What a disc cannot reach as it rolls about the page."""
    width = BAY * min(corridor, min(walls.shape) / 3) + 2
    margin = int(0.7 * width) + 2
    free, _ = ndimage.label(~rounded_out(np.pad(walls, margin), width))
    return ~rounded_out(free == 1, width)[margin:-margin, margin:-margin]


def _hulls(ink: Ink) -> list[Any]:
    """Of sets of large pieces. One has promise if it holds much wall, and ink lines it."""
    import shapely

    walls = ink.walls & ~ink.figures
    # A wall that a pen left in bits is still one piece.
    mended, _ = ndimage.label(thickened(walls, NECK * ink.corridor), EIGHT)
    hulls = {hull for pieces in (ink.pieces, mended) for hull in _hulls_of_sets(pieces, edge_of(walls))}
    near_ink = thickened(walls, max(5, 2 * _JAGGED * ink.corridor))
    faces, weights = ink.faces
    rows, columns = np.nonzero(faces)
    some = slice(None, None, len(rows) // _SAMPLES + 1)

    def promise_of(hull: Any) -> float:
        x, y = shapely.get_coordinates(hull.exterior.segmentize(3)).astype(int).T
        held = weights[some] @ shapely.intersects_xy(hull, columns[some], rows[some])
        return float(held * near_ink[y, x].mean() ** 3)

    ranked = sorted(((promise_of(hull), hull.wkb, hull) for hull in hulls if hull.area), reverse=True)
    chosen: list[Any] = []
    for promise, _, hull in ranked:
        if promise < _LEAST_PROMISE * ranked[0][0] or len(chosen) == _MOST_HULLS:
            break
        if all((hull ^ other).area > _SAME * hull.area for other in chosen):
            chosen.append(hull)
    return chosen


def _hulls_of_sets(pieces: Indices, edge: Flags) -> Iterator[Any]:
    import shapely

    lengths = np.bincount(pieces[edge], minlength=1)
    large = [piece for piece in np.argsort(-lengths)[:_MOST_PIECES] if lengths[piece] > _LEAST_PIECE * lengths.max()]
    hulls = [hull_of(edge & (pieces == piece)) for piece in large]
    for count in range(1, len(hulls) + 1):
        for some in combinations(hulls, count):
            yield shapely.GeometryCollection(some).convex_hull.normalize()
