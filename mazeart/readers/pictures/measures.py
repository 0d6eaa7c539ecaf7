"""What the stages measure of a mask."""

from typing import Any

import numpy as np
from PIL import Image
from scipy import ndimage

from mazeart.readers.images import EIGHT
from truchet.arrays import Flags, Indices

_LEVEL, _SLANTING = ((1, 0), (0, 1)), ((1, 1), (1, -1))
_SAMPLE = 400
"""Rows or columns enough to judge a picture by."""
_MOST_OF_IT, _ITS_LINES = 0.2, 0.1
"""Runs along a corridor or a wall are longer than those across it, so a width is taken low among them."""


def _width(mask: Flags, share: float) -> float:
    """The length of run in which that share of the set pixels lie, or less.

    Counting pixels instead of runs keeps specks and scribble from deciding it.
    """
    runs = np.bincount([1], minlength=max(mask.shape) + 1)  # How many there are of each length; never none.
    for lines in (mask, mask.T):
        sample = np.ascontiguousarray(lines[:: max(1, len(lines) // _SAMPLE)])
        runs += np.bincount(_inner_runs(sample), minlength=len(runs))
    pixels = np.cumsum(runs * np.arange(len(runs)))
    return float(np.searchsorted(pixels, share * pixels[-1]))


def _inner_runs(rows: Flags) -> Indices:
    """The lengths of the runs of set pixels that reach neither end of their row."""
    changes = np.diff(rows, prepend=False, append=False)
    first, beyond = np.flatnonzero(changes).astype(np.int32).reshape(-1, 2).T
    lengths = beyond - first
    column = first % changes.shape[1]
    return np.asarray(lengths[(column > 0) & (column + lengths < rows.shape[1])])


def corridor_width(walls: Flags) -> float:
    """A hall may hold most of the floor, so it is never far more than that of the narrow ones."""
    return min(_width(~walls, _MOST_OF_IT), 2.5 * narrow_corridor_width(walls))


def narrow_corridor_width(walls: Flags) -> float:
    return _width(~walls, _MOST_OF_IT / 4)


def thickness(walls: Flags) -> float:
    return _width(walls, _ITS_LINES)


def hull_of(mask: Flags) -> Any:
    """Only the first and last pixel of each row can be a corner."""
    import shapely

    rows = np.flatnonzero(mask.any(axis=1))
    x = np.append(mask[rows].argmax(axis=1), mask.shape[1] - 1 - mask[rows, ::-1].argmax(axis=1))
    return shapely.multipoints(np.column_stack([x, np.tile(rows, 2)])).convex_hull


def filled(hull: Any, shape: tuple[int, ...]) -> Flags:
    import shapely
    from PIL import ImageDraw

    image = Image.new("1", (shape[1], shape[0]))
    ImageDraw.Draw(image).polygon(shapely.get_coordinates(hull).repeat(2, axis=0).ravel().tolist(), 1)
    return np.array(image)


def hull(mask: Flags) -> Flags:
    return filled(hull_of(mask), mask.shape) | mask


def edge_of(mask: Flags) -> Flags:
    """The set pixels beside one that is not. The picture's border is no edge."""
    inner = mask.copy()
    inner[1:] &= mask[:-1]
    inner[:-1] &= mask[1:]
    inner[:, 1:] &= mask[:, :-1]
    inner[:, :-1] &= mask[:, 1:]
    inner ^= mask
    return inner


def fills_margin(mask: Flags, width: int) -> bool:
    """Whether it holds all of a margin round the picture that is more than so wide."""
    return all(side[: width + 1].all() for side in (mask, mask[::-1], mask.T, mask.T[::-1]))


def sizes_of(labels: Indices) -> Indices:
    """The height and the width of each labelled piece, after a row of zeros for label 0."""
    boxes = (box or np.s_[0:0, 0:0] for box in (None, *ndimage.find_objects(labels)))
    return np.array([(rows.stop - rows.start, columns.stop - columns.start) for rows, columns in boxes])


def without_specks(mask: Flags, area: float) -> Flags:
    """Less its pieces of that many pixels or fewer."""
    labels = ndimage.label(mask, EIGHT)[0][mask]
    kept = mask.copy()
    kept[mask] = (np.bincount(labels) > area)[labels]
    return kept


def thickened(mask: Flags, width: float) -> Flags:
    """Each set pixel as a square of that width, made odd."""
    return _spread(mask, _LEVEL, int(width) // 2)


def rounded_out(mask: Flags, width: float) -> Flags:
    """Each set pixel as an octagon of about that width, which serves for a disc."""
    return _spread(_spread(mask, _SLANTING, round(0.146 * width)), _LEVEL, round(0.207 * width))


def _spread(mask: Flags, directions: tuple[tuple[int, int], ...], reach: int) -> Flags:
    """Both ways along each. Doubling the reach is many times quicker than scipy."""
    grown = mask.copy()
    for down, across in directions:
        view = grown[:, ::-1] if across < 0 else grown
        done = 0
        while step := min(done + 1, reach - done):
            y, x = step * down, step * abs(across)
            before = view.copy()
            view[y:, x:] |= before[: -y or None, : -x or None]
            view[: -y or None, : -x or None] |= before[y:, x:]
            done += step
    return grown
