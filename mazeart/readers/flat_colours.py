"""A logo as a few flat colours, as a screen printer would part it.

The colours are those of its even parts. A pixel on an edge is a mixture of its neighbours' colours, and goes to the
nearer of those: taken by itself it might match a third colour, which would then show as a fringe.
"""

from typing import NamedTuple

import numpy as np
from PIL import Image
from scipy import ndimage

from mazeart.base.colours import Colour
from mazeart.readers.artwork import Artwork
from mazeart.readers.grounds import drawn_part
from mazeart.readers.images import Pixels
from truchet.arrays import Flags, Indices, Reals, box_of

SIDE = 1100
"""Pixels along the figure's longer side: a seventh of a millimetre each in a large inset, which tracing smooths."""
GROUND = -1
_MOST_COLOURS = 40
_SAME = 13
"""The distance in RGB within which colours are one. A gradient becomes bands so far apart, unless that is too many."""
_EVEN = 6
"""Levels over three pixels."""
_LEAST_AREA = 12
"""Pixels. A smaller patch is noise, and no colour of the logo's."""
_UNEXPLAINED = 45
"""A pixel so far from any mixture of its neighbours' colours is a thin line, of a colour of its own."""


class FlatColours(NamedTuple):
    labels: Indices
    """For each pixel, the place of its colour, or GROUND."""
    colours: list[Colour]


def flat_colours(artwork: Artwork) -> FlatColours:
    pixels, drawn, zoom = _resized(artwork)
    spread = ndimage.maximum_filter(pixels, (3, 3, 1)) - ndimage.minimum_filter(pixels, (3, 3, 1))
    blur = max(2, round(1.5 * zoom))
    even = (spread.max(axis=2) <= _EVEN / max(zoom, 1)) & ndimage.minimum_filter(drawn, 2 * blur + 1)
    if even.sum() < drawn.sum() / 10:  # It is all fine lines, or grain.
        even = drawn
    palette = _palette(pixels[even])
    labels = np.full(drawn.shape, GROUND)
    labels[drawn] = _nearest(pixels[drawn], palette)
    edges = drawn & ~even
    rimmed = ~ndimage.minimum_filter(drawn, 2 * blur + 1)
    labels[edges] = _edge_labels(pixels, np.where(even, labels, GROUND), edges, rimmed, palette, 2 * blur)
    return FlatColours(labels, [Colour(*row) for row in np.rint(palette).astype(int).tolist()])


def _resized(artwork: Artwork) -> tuple[Pixels, Flags, float]:
    """The colours and the drawn part, cropped and brought to one size, and how much that enlarged them."""
    drawn = drawn_part(artwork, as_logo=True)
    rows, columns = box_of(drawn)
    image = artwork.image.convert("RGBA").crop((columns.start, rows.start, columns.stop, rows.stop))
    zoom = SIDE / max(image.size)
    size = max(1, round(image.width * zoom)), max(1, round(image.height * zoom))
    cover = drawn[rows, columns].astype(np.float32)
    if zoom > 1:  # Or the steps of its pixels would be enlarged too.
        cover = ndimage.gaussian_filter(cover, 0.6, mode="nearest")
    shape = np.asarray(Image.fromarray(cover).resize(size, Image.Resampling.BILINEAR)) >= 0.45
    return np.asarray(image.resize(size, Image.Resampling.BILINEAR).convert("RGB")), shape, zoom


def _palette(pixels: Pixels) -> Reals:
    """The commonest colour, then the commonest that is unlike those taken, and so on."""
    codes, counts = np.unique(pixels.astype(np.int32) @ np.array([1 << 16, 1 << 8, 1], np.int32), return_counts=True)
    colours = np.column_stack([codes >> 16, codes >> 8 & 255, codes & 255]).astype(float)
    order = np.argsort(-counts, kind="stable")
    apart = float(_SAME)
    while True:
        left, weights = colours[order], counts[order]
        taken = [left[0]]
        while len(left) and len(taken) <= _MOST_COLOURS:
            near = np.linalg.norm(left - left[0], axis=1) <= apart
            if weights[near].sum() >= _LEAST_AREA and (left[0] != taken[0]).any():
                taken.append(left[0])
            left, weights = left[~near], weights[~near]
        if len(taken) <= _MOST_COLOURS:
            return np.array(taken)
        apart *= 1.25


def _nearest(pixels: Pixels, palette: Reals) -> Indices:
    scores = pixels.astype(np.float32) @ (-2 * palette.T).astype(np.float32)
    scores += (palette**2).sum(axis=1).astype(np.float32)
    return np.asarray(scores.argmin(axis=1))


def _edge_labels(pixels: Pixels, sure: Indices, edges: Flags, rimmed: Flags, palette: Reals, reach: int) -> Indices:
    """`sure` labels the even parts, and `rimmed` pixels may be mixed with the ground."""
    rows, columns = np.nonzero(edges)
    colours = pixels[edges].astype(float)
    padded = np.pad(sure, reach, constant_values=GROUND)
    steps = (0, reach // 2, reach, reach + reach // 2, 2 * reach)
    nearby = np.column_stack([padded[rows + down, columns + across] for down in steps for across in steps])
    options = palette.astype(np.float32)[nearby]
    away = np.linalg.norm(options - colours[:, None].astype(np.float32), axis=2)
    away[nearby == GROUND] = np.inf
    each = np.arange(len(rows))
    best = nearby[each, away.argmin(axis=1)]
    # How far each lies from the line between the nearest colour and any other that is near by.
    along = options - palette[best, None].astype(np.float32)
    offset = (colours - palette[best])[:, None].astype(np.float32)
    share = ((along * offset).sum(axis=2) / np.maximum((along**2).sum(axis=2), 1)).clip(0, 1)
    share[nearby == GROUND] = 0
    unexplained = np.linalg.norm(offset - share[..., None] * along, axis=2).min(axis=1) > _UNEXPLAINED
    paler = (colours - palette[best]).min(axis=1) > -_SAME
    alone = (best == GROUND) | (unexplained & ~(rimmed[edges] & paler))
    return np.where(alone, _nearest(pixels[edges], palette), best)
