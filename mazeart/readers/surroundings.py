"""Parting a pictured maze from what is no part of it: frames, captions, the open page and hollow walls."""

import numpy as np
from PIL import Image, ImageDraw
from scipy import ndimage
from scipy.spatial import ConvexHull

from mazeart.readers.ink import EIGHT
from truchet.arrays import Flags, Indices, Reals


def _hull(mask: Flags) -> Flags:
    """The convex hull of the set pixels, filled."""
    rows = np.flatnonzero(mask.any(axis=1))
    x = np.append(mask[rows].argmax(axis=1), mask.shape[1] - 1 - mask[rows, ::-1].argmax(axis=1))
    if min(np.ptp(x), len(rows)) < 3:
        return mask
    points, hull = np.column_stack([x, np.tile(rows, 2)]), Image.new("1", mask.shape[::-1])
    ImageDraw.Draw(hull).polygon(points[ConvexHull(points, qhull_options="QJ").vertices].ravel().tolist(), 1)
    return np.asarray(np.asarray(hull) | mask)


def _lined_share(hull: Flags, depth: Reals, within: float = 3) -> float:
    """How much of a hull's rim has a wall along it."""
    return float((depth[hull & ~ndimage.binary_erosion(hull)] < within).mean())


def _is_frame(labels: Indices, spans: Indices, corridor: float) -> bool:
    """Whether the largest wall is a plain closed line round a maze that has its own wall, or lies well clear."""
    line = labels == spans.argmax()
    spaces, count = ndimage.label(~line)
    if count != 2:
        return False
    inside: Flags = spaces == 2
    held = inside & (labels > 0)
    if not held.any() or inside.sum() < 0.985 * _hull(inside).sum():
        return False
    held &= (spans >= 0.2 * spans[labels[held]].max())[labels]  # A caption is no part of it.
    hull = _hull(held)
    area, used = float(inside.sum()), float(hull.sum())
    walled = _lined_share(hull, ndimage.distance_transform_edt(~held), max(3, corridor / 2)) > 0.85
    return bool(used > 0.1 * area and (walled or np.sqrt(area) - np.sqrt(used) > 2.6 * corridor))


def without_surroundings(walls: Flags, corridor: float) -> Flags:
    """Drop frames, and whatever lies outside the hull of the large walls."""
    labels, _ = ndimage.label(walls, EIGHT)
    spans = np.array([0, *(max(y.stop - y.start, x.stop - x.start) for y, x in ndimage.find_objects(labels))])
    while _is_frame(labels, spans, corridor):
        labels[labels == spans.argmax()] = spans[spans.argmax()] = 0
    if spans.max() < 0.15 * max(walls.shape):
        return np.asarray(labels > 0)
    touched = np.zeros(len(spans), bool)
    touched[labels[_hull((spans >= 0.2 * spans.max())[labels])]] = True
    touched[0] = False
    return np.asarray(touched[labels])


def find_outside(walls: Flags, depth: Reals, corridor: float) -> tuple[Flags, bool]:
    """Wherever a disc too large for the corridors can be rolled from the edge, and whether the rest is convex."""
    radius = 1.5 * corridor + 1
    labels, _ = ndimage.label(depth > radius)
    reached, hull = ndimage.distance_transform_edt(labels != labels[0, 0]) <= radius + 1, _hull(walls)
    if _lined_share(hull, depth) > 0.8:
        # Walled all round, it keeps its wide rooms even where the disc could enter by a wide gap.
        reached &= ~ndimage.minimum_filter(hull, int(1.5 * corridor) | 1)
    # The disc's rim may overlap a thin wall, but the floor behind that is not outside.
    pieces, _ = ndimage.label(reached & ~walls)
    outside: Flags = pieces == pieces[0, 0]
    return outside, bool((~outside).sum() > 0.85 * hull.sum())


def scenery(rooms: Indices, main: int, walls: Flags, depth: Reals, corridor: float) -> Flags:
    """For each room, whether it is no part of the maze whose ends lie in the `main` one.

    That is a courtyard, such as the hole in a letter, or the inside of a hollow wall. Walls are
    hollow if hardly any has the main room on both sides, as most of an ordinary maze's do.
    """
    count = int(rooms.max()) + 1
    found = np.zeros(count, bool)
    found[rooms[depth > 1.5 * corridor + 1]] = True
    if len(np.unique(rooms)) > 4:
        nearest = rooms[tuple(ndimage.distance_transform_edt(walls, return_distances=False, return_indices=True))]
        beyond = _beside(nearest, main)
        if len(beyond) > 0.85 * len(_beside(rooms, main)):
            found[beyond] = True
    found[main] = False
    return found


def _beside(labels: Indices, label: int) -> Indices:
    """The other label at each pixel's edge along the outline of this one."""
    mine = labels == label
    steps = (np.s_[1:], np.s_[:-1]), (np.s_[:, 1:], np.s_[:, :-1])
    return np.concatenate([labels[to][mine[at] & ~mine[to]] for step in steps for at, to in (step, step[::-1])])
