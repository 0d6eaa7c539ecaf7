"""Parting a pictured maze from what is no part of it: frames, captions, page edges and hollow walls."""

import numpy as np
from scipy import ndimage

from mazeart.readers.pictures.measures import EIGHT, box_of, edge_of, hull, sizes_of, thickened, thickness
from mazeart.readers.pictures.necks import NECK
from truchet.arrays import Flags, Indices, Reals

_WALLED, _UNWALLED, _BESIDE = 0.82, 0.6, 3
"""Shares of a hull's rim that have a wall within so many pixels, with an outer wall and without one."""
_LARGE = 0.2
"""A piece of ink may be one of the maze's main walls if it spans this share of the largest."""
_PLAIN, _MOST_PLAIN, _WHOLLY = 0.3, 8, 0.94
"""A line round the maze has under this share of all outline, and lies wholly outside a wall that is all but whole."""
_JAGGED = 0.34
"""Corridors by which an outer wall may zigzag."""
_APART = 1.4
"""Corridors: no floor in a maze is further than this from a wall."""
_CONVEX = 0.85
"""Of its hull, what a convex maze takes."""
_MOST_FRAMES, _FRAME_CONVEXITY, _FRAME_HOLDS, _FRAME_CLEARS = 3, 0.985, 0.1, 2.6
"""A frame is a plain convex line, of whose area the maze takes a tenth at least, and clears it by so many corridors."""
DISC = 1.5
"""The radius, in corridors, of a disc that cannot enter the maze."""
_SMALLEST_FIGURE, _LARGEST_DOT, _LARGEST_ARROW, _MOST_FIGURES = 0.2, 1.05, 2.5, 40
"""In corridors: dots and rings lie loose within one, and arrows beside the maze. More of them are a pattern."""
_POINTER = (0.5, 4)
"""In corridors, the least breadth and the greatest length of an arrow drawn by hand."""
_STOUTNESS, _ASPECT, _FIGURE_FILL, _DOT_FILL = 1.5, 2.2, 0.36, 0.62
"""They are so many walls thick, not much longer than wide, and fill so much of their box: a disc or a ring the more."""
_FEWEST_PIXELS = 4
"""Across anything that has a shape."""
_STUB = (0.1, 0.25)
"""Corridors by which stubs may fall short of their box, and how long they are at least."""
_HOLLOW = 0.85
"""Walls are hollow if this share of the main room's edge has another room behind it."""


def _unlined(area: Flags, ink: Flags, within: float) -> tuple[int, int]:
    """How many pixels of an area's rim have no ink along them, and how many it has."""
    edge = edge_of(area)
    return int((edge & ~thickened(ink, 2 * within)).sum()), max(int(edge.sum()), 1)


def lined_share(area: Flags, ink: Flags, within: float = _BESIDE) -> float:
    bare, whole = _unlined(area, ink, within)
    return 1 - bare / whole


def _is_frame(labels: Indices, spans: Indices, corridor: float) -> bool:
    """Whether the largest wall is a plain closed line round a maze that has its own wall, or lies well clear."""
    line = labels == spans.argmax()
    spaces, count = ndimage.label(~line)
    if count < 2:
        return False
    inside: Flags = spaces == np.bincount(spaces.ravel())[2:].argmax() + 2
    held = inside & (labels > 0)
    if not held.any() or inside.sum() < _FRAME_CONVEXITY * hull(inside).sum():
        return False
    held &= (spans >= _LARGE * spans[labels[held]].max())[labels]  # A caption is no part of it.
    around = hull(held)
    area, used = float(inside.sum()), float(around.sum())
    walled = lined_share(around, held, max(_BESIDE, corridor / 2)) > _WALLED
    return bool(used > _FRAME_HOLDS * area and (walled or np.sqrt(area) - np.sqrt(used) > _FRAME_CLEARS * corridor))


def _cluster(walls: Flags, corridor: float, focus: tuple[int, int] | None) -> Flags:
    """The ink that lies together round the focus, or else that has the longest outline."""
    groups, _ = ndimage.label(thickened(walls, 2 * _APART * corridor))
    chosen = groups[focus] if focus and groups[focus] else np.bincount(groups[edge_of(walls)], minlength=1).argmax()
    return np.asarray(walls & ndimage.binary_fill_holes(groups == chosen))


def _is_stout(labels: Indices, sizes: Indices, corridor: float, largest: float) -> Flags:
    """For each piece, whether it is a small solid or hollow figure, such as a dot or an arrow, and no scrap of wall."""
    short, long = np.sort(sizes, axis=1).T
    stout = (short > _STOUTNESS * thickness(labels > 0)) & (long <= _ASPECT * short)
    stout &= (short > max(_SMALLEST_FIGURE * corridor, _FEWEST_PIXELS)) & (long < largest * corridor)
    if stout.sum() > _MOST_FIGURES:
        return np.zeros(len(stout), bool)
    boxes = ndimage.find_objects(labels)
    for piece in np.flatnonzero(stout):
        stout[piece] = ndimage.binary_fill_holes(labels[boxes[piece - 1]] == piece).mean() > _FIGURE_FILL
    return np.asarray(stout)


def _outer_wall(labels: Indices, sizes: Indices, corridor: float, border: Flags) -> Flags:
    """The hull of the main walls, less any plain line outside them, such as the edge of a page."""
    walls, spans, within = labels > 0, sizes.max(axis=1), max(2, _JAGGED * corridor)
    lines = walls & ~_is_stout(labels, sizes, corridor, _LARGEST_ARROW)[labels]
    # A wall that a pen left in pieces is still one.
    mended = ndimage.label(thickened(lines, NECK * corridor), EIGHT)[0] * lines
    main, reach = np.zeros(len(spans), bool), sizes_of(mended).max(axis=1)
    main[labels[(reach >= max(_LARGE * reach.max(), 1))[mended]]] = True
    outlines = np.bincount(labels[edge_of(walls)], minlength=len(spans))
    plain = np.flatnonzero(main & (spans >= _LARGE * spans.max()) & (outlines < _PLAIN * outlines.sum()))
    around = hull(main[labels])
    bare = _unlined(around, walls, within)[0] if len(plain) else 0
    for piece in plain[np.argsort(-spans[plain])][:_MOST_PLAIN]:
        rest = hull((main & (np.arange(len(spans)) != piece))[labels]) if main.sum() > 1 else around
        if (outside := 1 - rest[labels == piece].mean()) > 0.5:
            now, whole = _unlined(rest, walls, within)
            runs_off = (labels[border] == piece).any() and not (rest & border).any()
            apart = (labels[mended == mended[labels == piece][0]] == piece).mean() > _WHOLLY
            if runs_off or (apart and (now < bare - corridor or min(outside, 1 - now / whole) > _WHOLLY)):
                around, bare, main[piece] = rest, now, False
    return around


def without_surroundings(walls: Flags, corridor: float, focus: tuple[int, int] | None, pad: int) -> tuple[Flags, bool]:
    """The maze's walls, and whether they end in stubs, as with no outer wall. `pad` pixels lie round the picture."""
    labels, _ = ndimage.label(walls, EIGHT)
    sizes = sizes_of(labels)
    for _ in range(_MOST_FRAMES):
        if not _is_frame(labels, spans := sizes.max(axis=1), corridor):
            break
        labels[labels == spans.argmax()] = sizes[spans.argmax()] = 0
    labels *= _cluster(labels > 0, corridor, focus)
    area = np.bincount(labels.ravel(), minlength=len(sizes))
    sizes[area == 0] = 0
    stubs = bool(sizes.any()) and _ends_in_stubs(labels > 0, corridor)
    if stubs or sizes.max() < 2 * DISC * corridor:
        return np.asarray(labels > 0), stubs
    border = ~np.pad(np.ones(np.subtract(walls.shape, 2 * pad + 2), bool), pad + 1)
    inside = np.bincount(labels[_outer_wall(labels, sizes, corridor, border)], minlength=len(sizes))
    return np.asarray((labels > 0) & (2 * inside > area)[labels]), False


def _ends_in_stubs(walls: Flags, corridor: float) -> bool:
    """Whether walls meet most sides of their box at many places, and run along none. A zigzag forks behind its tips."""
    held, (tip, behind) = walls[box_of(walls)], (max(1, int(share * corridor)) for share in _STUB)

    def has_stubs(side: Flags) -> bool:
        lines = np.array([side[:tip].any(axis=0), side[min(behind, len(side) - 1)]])
        tips, stems = (lines[:, 1:] > lines[:, :-1]).sum(axis=1)
        return bool(lines[0].mean() < _UNWALLED and tips > 1 and stems < 1.5 * tips)

    return sum(map(has_stubs, (held, held[::-1], held.T, held.T[::-1]))) >= 3


def fenced(walls: Flags, area: tuple[slice, slice] | None) -> Flags:
    """With a wall round that area, or round the ink."""
    rows, columns = area or box_of(walls)
    fence = np.zeros_like(walls)
    fence[rows.start - 2 : rows.stop + 2, columns.start - 2 : columns.stop + 2] = True
    fence[rows, columns] = False
    return np.asarray(walls | fence)


def loose_dots(walls: Flags, corridor: float) -> tuple[Flags, list[tuple[complex, float]]]:
    """The walls without them, and the middle and size of each that is round or square."""
    labels, _ = ndimage.label(walls, EIGHT)
    stout, found = _is_stout(labels, sizes_of(labels), corridor, _LARGEST_DOT), []
    boxes = ndimage.find_objects(labels)
    for rows, columns in (boxes[dot - 1] for dot in np.flatnonzero(stout)):
        if ndimage.binary_fill_holes(walls[rows, columns]).mean() > _DOT_FILL:
            middle = complex(columns.start + columns.stop, rows.start + rows.stop) / 2
            found.append((middle, float(max(walls[rows, columns].shape))))
    return walls & ~stout[labels], found


def pointers(ink: Flags, floor: Flags, corridor: float) -> list[complex]:
    """The middle of each lone figure, such as an arrow, that lies beside the maze."""
    pieces, count = ndimage.label(ink, EIGHT)
    around = ink & (np.bincount(pieces[thickened(floor, 3)], minlength=count + 1) == 0)[pieces]
    labels = ndimage.label(thickened(around, corridor / 2), EIGHT)[0] * around
    short, long = np.sort(sizes_of(labels), axis=1).T
    figures = np.flatnonzero((short > _POINTER[0] * corridor) & (long < _POINTER[1] * corridor))
    near = np.intersect1d(figures, labels[around & thickened(floor, 2 * DISC * corridor)])
    return [complex(x, y) for y, x in ndimage.center_of_mass(around, labels, near)]


def find_outside(walls: Flags, depth: Reals, corridor: float) -> tuple[Flags, bool]:
    """Wherever a disc too large for the corridors can be rolled from the edge, and whether the rest is convex."""
    radius = DISC * corridor + 1
    labels, _ = ndimage.label(depth > radius)
    reached, around = ndimage.distance_transform_edt(labels != labels[0, 0]) <= radius + 1, hull(walls)
    if lined_share(around, walls) > _WALLED:
        # Walled all round, it keeps its wide rooms even where the disc could enter by a wide gap.
        reached &= thickened(~around, DISC * corridor)
    # The disc's rim may overlap a thin wall, but the floor behind that is not outside.
    pieces, _ = ndimage.label(reached & ~walls)
    outside: Flags = pieces == pieces[0, 0]
    return outside, bool((~outside).sum() > _CONVEX * around.sum())


def scenery(rooms: Indices, main: int, walls: Flags, depth: Reals, corridor: float) -> Flags:
    """For each room, whether it is no part of the maze whose ends lie in the `main` one.

    That is a courtyard, such as the hole in a letter, or the inside of a hollow wall. Walls are
    hollow if hardly any has the main room on both sides, as most of an ordinary maze's do.
    """
    found = np.zeros(int(rooms.max()) + 1, bool)
    found[rooms[depth > DISC * corridor + 1]] = True
    if np.count_nonzero(np.bincount(rooms.ravel())) > 4:
        nearest = rooms[tuple(ndimage.distance_transform_edt(walls, return_distances=False, return_indices=True))]
        beyond = _beside(nearest, main)
        if len(beyond) > _HOLLOW * len(_beside(rooms, main)):
            found[beyond] = True
    found[main] = False
    return found


def _beside(labels: Indices, label: int) -> Indices:
    """The other label at each pixel's edge along the outline of this one."""
    mine = labels == label
    steps = (np.s_[1:], np.s_[:-1]), (np.s_[:, 1:], np.s_[:, :-1])
    return np.concatenate([labels[to][mine[at] & ~mine[to]] for step in steps for at, to in (step, step[::-1])])
