"""The figure in a logo or a piece of clip art: what a person would cut out with scissors.

Once the ground is gone, a piece whose edge is mostly a thin line round something is an outline, and is filled.
A letter's strokes are too thick for that, so its holes stay.

A plain silhouette passes through all this unchanged, to the pixel, since stored designs depend on it.
"""

import numpy as np
from PIL import Image
from scipy import ndimage

from mazeart.readers.artwork import Artwork
from mazeart.readers.grounds import (
    HELD,
    RECTANGLE,
    drawn_part,
    is_scene,
    is_shaded_in_greys,
    reaching_border,
    sketch_step,
    without_holes,
)
from mazeart.readers.images import EIGHT
from truchet.arrays import Flags, box_of

_LINE = 0.07
"""The thickest outline, as a share of the side of a square as large as what it goes round. A light O has 0.09."""
_OUTLINED = 0.4
"""The share of a piece's edge that must be such a line. A bag's handle is less."""
_GAPS = (0.006, 0.012, 0.025)
"""Half the widths of gaps in a hand-drawn outline, as shares of the drawing's longer side."""
_SPARSE = 0.25
"""A drawing with gaps inks less than this share of what it goes round. A line of words inks more."""
_LOOSE = 0.15
"""A whole outline has fewer loose lines than this share: only whiskers and the like."""


def silhouette(artwork: Artwork) -> Flags:
    """Solid, but for true holes."""
    drawn = drawn_part(artwork, as_logo=False)
    if artwork.image.mode != "RGBA" and drawn[box_of(drawn)].mean() > _SPARSE / 2:
        colours = np.asarray(artwork.image.convert("RGB"))
        if is_scene(colours) or is_shaded_in_greys(colours, drawn):  # Its dark parts are shadows, and no outline.
            return drawn
    return _outlines_filled(_unframed(drawn))


def _unframed(drawn: Flags) -> Flags:
    """Without a ruled border round the whole, as a colouring page has."""
    box = box_of(drawn)
    inside = drawn[box]
    band = max(1, round(_LINE / 2 * min(inside.shape)))
    sides = (inside[:band].T, inside[-band:].T, inside[:, :band], inside[:, -band:])
    if min(side.any(axis=1).mean() for side in sides) < RECTANGLE:
        return drawn
    frame = reaching_border(inside, inside)
    contents = inside & ~frame
    if frame[2 * band : -2 * band, 2 * band : -2 * band].any() or not contents.any():
        return drawn
    if inside[box_of(contents)].size < HELD * inside.size:
        return drawn
    unframed = np.zeros_like(drawn)
    unframed[box] = contents
    return unframed


def _outlines_filled(drawn: Flags) -> Flags:
    solid = without_holes(drawn)
    figure = drawn.copy()
    if solid.sum() > drawn.sum():
        labels = ndimage.label(solid, EIGHT)[0]
        pieces = ndimage.find_objects(labels)
        for number in np.unique(labels[solid & ~drawn]):
            box = pieces[number - 1]
            piece = labels[box] == number
            if _is_outline(piece, drawn[box]):
                figure[box] |= piece
    box = box_of(drawn)
    if drawn[box].mean() < _SPARSE:
        figure[box] = _with_gaps_closed(figure[box], drawn[box])
    return figure


def _is_outline(piece: Flags, drawn: Flags) -> bool:
    step = sketch_step(piece)
    shape = np.pad(piece[::step, ::step], 1)
    holes = shape & ~np.pad(drawn[::step, ::step], 1)
    if not holes.any():
        return False
    edge = shape & ~ndimage.binary_erosion(shape)
    thickness = ndimage.distance_transform_edt(~holes)[edge]
    is_thin = thickness < _LINE * np.sqrt(shape.sum())
    return bool(is_thin.mean() > _OUTLINED and holes.sum() > _SPARSE * shape.sum())


def _with_gaps_closed(figure: Flags, drawn: Flags) -> Flags:
    """Filled out to an outline that does not quite meet itself, or that is open at the foot as a portrait is.

    The sign of such an outline is that many of its lines are loose, with nothing filled on either side.
    """
    step = sketch_step(drawn)
    side = max(drawn.shape) // step
    margin = int(_GAPS[-1] * side) + 2
    lines = np.pad(_reduced(drawn, step), margin)
    filled = np.pad(_reduced(figure, step), margin)
    if (loose := _loose(lines, filled, side)) < _LOOSE:
        return figure
    away = ndimage.distance_transform_edt(~filled)
    trials = []
    for floored in (False, True):
        for gap in _GAPS:
            walls = away <= gap * side
            walls[-margin - 1] |= floored
            rooms = without_holes(walls) & ~walls
            rooms[-margin:] = False
            if rooms.sum() > lines.sum() / _SPARSE / 2:
                reach = ndimage.distance_transform_edt(~rooms) - gap * side
                trials.append((_loose(lines, filled | (reach <= 1), side), reach))
    fewest = min((left for left, _ in trials), default=loose)
    if fewest > loose / 2:
        return figure
    reach = next(reach for left, reach in trials if left <= fewest + _LOOSE / 2)
    # Enlarged as distances, so that the edge across a gap is no staircase.
    within = Image.fromarray(reach[margin:-margin, margin:-margin].astype(np.float32))
    return without_holes(figure | (np.asarray(within.resize(drawn.shape[::-1], Image.Resampling.BILINEAR)) <= 1.5))


def _reduced(pixels: Flags, step: int) -> Flags:
    """With no line lost."""
    return np.asarray(Image.fromarray(pixels.astype(np.float32)).reduce(step)) > 0


def _loose(lines: Flags, filled: Flags, side: int) -> float:
    """The share of the lines that are neither broad, nor part of something broad."""
    width = 2 * round(_GAPS[1] * side) + 3
    broad = ndimage.maximum_filter(ndimage.minimum_filter(filled, width), 2 * width + 1)
    return float(1 - broad[lines].mean())
