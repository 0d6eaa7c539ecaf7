"""Shutting the centre lines that slip through a break in a wall."""

import numpy as np

from truchet.arrays import Flags, Indices, Reals
from truchet.geometry.forest import components, spanning_forest

NECK = 0.42
"""A way narrower than this share of the usual corridor is a flaw. Between arc tiles it narrows to about a half."""
_NARROWEST_JUDGED = 4
"""Pixels. In narrower corridors, one pixel more or less would make a neck."""
_FEW_NECKS, _NEEDED_SHARE = 4, 0.4
"""Where more necks are the only way to somewhere, they are how the maze is built, and the rest are judged by them."""
_LONGEST = 1.2
"""Corridors. What stays narrow for longer is just a narrow corridor."""
_CRACK = 0.15
"""Corridors. What is so narrow, on average, is a crack however long it is, as between a wall and its echo."""


def shut_necks(links: Indices, widths: Reals, usual: float) -> tuple[Flags, Indices]:
    """The links to keep, and the vertices of all necks. One stays open only if nothing else leads past it.

    `widths` are those of the floor at each vertex.
    """
    keep = np.ones(len(links), bool)
    narrow = widths < NECK * usual
    if usual < _NARROWEST_JUDGED or not narrow.any():
        return keep, np.zeros(0, np.int64)
    count, stretch = components(len(widths), links[narrow[links].all(axis=1)])
    crossing = links[narrow[links].sum(axis=1) == 1]
    mouths = np.bincount(stretch[crossing[narrow[crossing]]], minlength=count)
    lengths = np.bincount(stretch)
    is_short = lengths < _LONGEST * usual * (mouths - 1)
    is_crack = np.bincount(stretch, widths) < _CRACK * usual * lengths
    is_neck = (mouths > 1) & (is_short | is_crack)
    suspects = np.flatnonzero(is_neck[stretch[links]].any(axis=1))
    keep[suspects] = False
    # Kruskal's method: the widest ways are opened first, and only where they join what is still apart.
    rooms, room = components(len(widths), links[keep])
    keep[suspects] = spanning_forest(rooms, room[links[suspects]], -widths[links[suspects]].min(axis=1))
    needed = is_neck.copy()
    needed[stretch[links[~keep]]] = False
    if needed.sum() > max(_FEW_NECKS, _NEEDED_SHARE * is_neck.sum()):
        tightest = np.full(count, np.inf)
        np.minimum.at(tightest, stretch, widths)
        return shut_necks(links, widths, float(np.median(tightest[needed])))
    return keep, np.flatnonzero(is_neck[stretch])
