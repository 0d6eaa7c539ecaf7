"""Finding the sheet, and evening the light on it. Ink is dark here."""

from typing import NamedTuple

import numpy as np
from PIL import Image
from scipy import ndimage

from mazeart.readers.images import EIGHT, Pixels, otsu, rim
from mazeart.readers.pictures.measures import edge_of
from truchet.arrays import Flags

_WINDOW_PIXELS = 12
"""The paper is measured on a copy so reduced that a window is about this many pixels."""
_DARKEST_PAPER = 16
"""Dividing by less would only enlarge the noise."""
_GRAIN = 10
"""Grey levels by which ink is darker than its paper, at least."""


class Lit(NamedTuple):
    grey: Pixels
    """With the paper white all over."""
    ink: Flags
    solid: Flags
    """Broad areas as dark as ink: the table, or a page that is all wall."""


def evenly_lit(grey: Pixels, window: float, as_ink: float) -> Lit:
    """Divided by the brightness of the paper, which is what remains when lines under `window` wide are closed over.

    What is `as_ink` of the way from ink to paper, or darker, is solid.
    """
    image = Image.fromarray(grey)
    step = max(1, int(window / _WINDOW_PIXELS))
    small = np.asarray(image.reduce(step))
    paper = ndimage.grey_closing(small, int(window / step) | 1)
    ink, brightest = np.percentile(grey[::3, ::3], 0.5), np.percentile(paper, 90)
    if step > 1:  # Enlarging blurs a shadow's edge, which would leave a dark line along it.
        paper = ndimage.minimum_filter(paper, 3)
        paper = np.asarray(Image.fromarray(paper).resize(image.size, Image.Resampling.BILINEAR))
    dark = int(ink + as_ink * (brightest - ink))
    even = np.minimum(grey * np.uint16(255) // np.maximum(paper, _DARKEST_PAPER), 255).astype(np.uint8)
    solid = (paper < dark) & (grey < dark)
    return Lit(even, (even < otsu(even)) & (paper > grey + np.int16(_GRAIN)), solid)


def off_the_table(ink: Flags, solid: Flags) -> Flags:
    """The ink and the solid areas, less those that only lie round the sheet. They have little outline of their own."""
    whole = ink | solid
    if not rim(solid).any():
        return whole
    labels, count = ndimage.label(whole, EIGHT)
    is_table = np.zeros(count + 1, bool)
    is_table[rim(labels)[rim(solid) > 0]] = True
    outline = np.bincount(labels[edge_of(whole)], minlength=count + 1)
    return whole if outline[is_table].sum() > outline[~is_table].sum() else np.asarray(whole & ~is_table[labels])
