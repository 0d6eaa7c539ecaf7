"""What the stages measure of a mask."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from truchet.arrays import Flags, Indices

Pixels = NDArray[np.uint8]
EIGHT = np.ones((3, 3), bool)
_SAMPLE = 400
"""Rows or columns enough to judge a picture by."""
_MOST_OF_IT, _ITS_LINES = 0.2, 0.1
"""Runs along a corridor or a wall are longer than those across it, so a width is taken low among them."""


def _width(mask: Flags, share: float) -> float:
    """The length of run in which that share of the set pixels lie, or less.

    Counting pixels instead of runs keeps specks and scribble from deciding it.
    """
    lengths = [np.ones(1, np.int64)]
    for lines in (mask, mask.T):
        sample = lines[:: max(1, len(lines) // _SAMPLE)]
        line, place = np.nonzero(sample[:, 1:] != sample[:, :-1])
        lengths.append(np.diff(place)[(np.diff(line) == 0) & sample[line, place + 1][:-1]])
    runs = np.sort(np.concatenate(lengths))
    return float(runs[np.searchsorted(np.cumsum(runs), share * runs.sum())])


def corridor_width(walls: Flags) -> float:
    return _width(~walls, _MOST_OF_IT)


def narrow_corridor_width(walls: Flags) -> float:
    return _width(~walls, _MOST_OF_IT / 4)


def thickness(walls: Flags) -> float:
    return _width(walls, _ITS_LINES)


def hull(mask: Flags) -> Flags:
    """The convex hull of the set pixels, filled."""
    from scipy.spatial import ConvexHull

    rows = np.flatnonzero(mask.any(axis=1))
    x = np.append(mask[rows].argmax(axis=1), mask.shape[1] - 1 - mask[rows, ::-1].argmax(axis=1))
    if len(rows) < 3 or np.ptp(x) < 3:
        return mask
    points, filled = np.column_stack([x, np.tile(rows, 2)]), Image.new("1", mask.shape[::-1])
    ImageDraw.Draw(filled).polygon(points[ConvexHull(points, qhull_options="QJ").vertices].ravel().tolist(), 1)
    return np.asarray(np.asarray(filled) | mask)


def box_of(mask: Flags) -> tuple[slice, slice]:
    rows, columns = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
    return slice(int(rows[0]), int(rows[-1]) + 1), slice(int(columns[0]), int(columns[-1]) + 1)


def edge_of(mask: Flags) -> Flags:
    """The set pixels beside one that is not. The picture's border is no edge."""
    padded = np.pad(mask, 1, "edge")
    return np.asarray(mask & ~(padded[2:, 1:-1] & padded[:-2, 1:-1] & padded[1:-1, 2:] & padded[1:-1, :-2]))


def sizes_of(labels: Indices) -> Indices:
    """The height and the width of each labelled piece, after a row of zeros for label 0."""
    from scipy import ndimage

    return np.array([(0, 0), *((y.stop - y.start, x.stop - x.start) for y, x in ndimage.find_objects(labels))])


def without_specks(mask: Flags, area: float) -> Flags:
    """Less its pieces of that many pixels or fewer."""
    from scipy import ndimage

    labels, kept = ndimage.label(mask, EIGHT)[0][mask], mask.copy()
    kept[mask] = (np.bincount(labels) > area)[labels]
    return kept


def thickened(mask: Flags, width: float) -> Flags:
    """Each set pixel as a square of that width, made odd. Doubling the reach is many times quicker than scipy."""
    grown = mask.copy()
    for lines in (grown, grown.T):
        reach = 0
        while step := min(reach + 1, int(width) // 2 - reach):
            before = lines.copy(order="K")
            lines[step:] |= before[:-step]
            lines[:-step] |= before[step:]
            reach += step
    return grown
