"""Finding the green and the red marks that show where a pictured maze starts and ends."""

from typing import NamedTuple

import numpy as np
from PIL import Image

from truchet.arrays import Flags

_MOST_MARKS = 8


class Marks(NamedTuple):
    pixels: Flags
    """Those that are marks, and so no wall."""
    greens: list[complex]
    reds: list[complex]


def find_marks(image: Image.Image) -> Marks:
    marked = np.zeros((image.height, image.width), bool)
    if image.mode == "L":
        return Marks(marked, [], [])
    from scipy import ndimage

    red, green, blue = (np.asarray(band, np.int16) for band in image.split())
    greenness = green - np.maximum(red, blue)
    redness = np.where(np.abs(green - blue) < 48, red - np.maximum(green, blue), 0)
    found = []
    for strength, pure, plain in ((greenness, 62, 45), (redness, 145, 60)):
        # Among colourful floors or walls, only the purest colour is a mark.
        core = strength > pure if (strength > pure).sum() > 0.0001 * strength.size else strength > plain
        found.append(_blobs(core))
        if found[-1]:
            marked |= (strength > plain) & ndimage.maximum_filter(core, 7)
    if len(found[0]) == 1 and not found[1] and (redness > 60).mean() < 0.08:
        marked |= redness > 60  # Beside a green mark, one long red line is a route that was drawn in.
    if marked.sum() > 40:
        # Their soft edges would otherwise stand as a ring of wall.
        marked |= ndimage.maximum_filter(marked, 5) & ((greenness > 12) | (redness > 24))
    return Marks(marked, *found)


def _blobs(mask: Flags) -> list[complex]:
    """The middle of each patch, provided that they are few, small and compact."""
    from scipy import ndimage

    if not mask.any():
        return []
    labels, _ = ndimage.label(mask, np.ones((3, 3)))
    sizes, middles = np.bincount(labels[mask])[1:], []
    for (rows, columns), size in zip(ndimage.find_objects(labels), sizes, strict=True):
        if size > 0.1 * sizes.max():
            patch = mask[rows, columns]
            if patch.mean() <= 0.3 or max(patch.shape) > min(max(3, 0.2 * max(mask.shape)), 3.9 * min(patch.shape)):
                return []
            y, x = np.argwhere(patch).mean(axis=0)
            middles.append(complex(columns.start + x + 0.5, rows.start + y + 0.5))
    return middles if len(middles) <= _MOST_MARKS else []
