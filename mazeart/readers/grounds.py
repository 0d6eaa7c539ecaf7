"""Parting a logo or a piece of clip art from its ground: what is clear, a white backing, or the colour of the border.

What is left is the drawing, pale parts included.
"""

import numpy as np
from PIL import Image
from scipy import ndimage

from mazeart.base.errors import InputError
from mazeart.readers.artwork import Artwork
from mazeart.readers.images import Pixels, on_white, otsu, rim
from truchet.arrays import Flags, box_of

_SOME_CLEAR = 0.02
"""The share of a picture that must be clear, and opaque, for its opacity to be the shape."""
_FAINTEST = 16
"""Grey levels: a picture with less range has no dark part."""
_DARK_GROUND = 0.9
"""Of the border."""
_GROUND_RANGE, _PLAIN_BORDER = 24, 0.4
"""A ground keeps within so many levels of one colour, along at least this share of the border."""
_COLOURED = 45
"""Levels between a ground's channels. Cream and yellowed paper have fewer."""
_VISIBLE = 9
"""Levels of any channel by which a pale part differs from an even ground. JPEG's ripples are mostly weaker."""
_SMOOTH = 3
"""Levels over three pixels. Shadows and uneven light change more gently, and the edge of a part more sharply."""
_WORTH_ADDING = 0.02
"""Pale parts of a smaller share of the figure are only the blur round its dark ones."""
_WHITE = 243
_BACKED, HELD = 0.9, 0.3
"""A backing is white along this share of its edge, and what lies on it spans this share. Eyes on a ghost don't."""
RECTANGLE = 0.97
"""Of its box, that a rectangle fills."""
_ENCLOSING = 1.5
"""How many times more than the dark parts a faint outline must go round."""
_SKETCH = 500
"""Pixels along the longer side at which such things are judged."""


def drawn_part(artwork: Artwork, *, as_logo: bool) -> Flags:
    """All but the ground. A logo keeps its shading, and a ground that is a photograph or has a colour."""
    image = artwork.image
    if image.mode == "RGBA":
        opaque = np.asarray(image.getchannel("A")) >= 128
        if (0 if artwork.is_vector else _SOME_CLEAR) < opaque.mean() < 1 - _SOME_CLEAR or _is_hairline(image, opaque):
            return _without_backing(image, opaque)
    flat = on_white(image)
    colours = np.asarray(flat.convert("RGB"))
    drawn = _strong_parts(flat)
    has_no_ground = is_scene(colours)
    if as_logo and drawn.any() and (has_no_ground or np.ptp(np.median(rim(colours), axis=0)) > _COLOURED):
        return np.asarray(image.convert("RGBA").getchannel("A")) >= 128
    if as_logo or not (has_no_ground or is_shaded_in_greys(colours, drawn)):
        drawn |= _pale_parts(colours, drawn)
    if not drawn.any():
        raise InputError("is blank, with no shape to be seen; use a picture of a shape on a plain ground")
    return drawn


def _is_hairline(image: Image.Image, opaque: Flags) -> bool:
    """Whether it is a few pale lines on a clear ground, which would be lost on white."""
    return bool(0 < opaque.mean() <= _SOME_CLEAR and np.asarray(image.convert("L"))[opaque].min() >= _WHITE)


def _without_backing(image: Image.Image, opaque: Flags) -> Flags:
    red, green, blue, _ = (np.asarray(channel) for channel in image.split())
    white = np.minimum(np.minimum(red, green), blue) >= _WHITE
    step = sketch_step(opaque)
    shape = opaque[::step, ::step]
    coloured = shape & ~white[::step, ::step]
    edge = shape & ~ndimage.binary_erosion(shape)
    if not coloured.any() or coloured[edge].mean() > 1 - _BACKED:
        return opaque
    is_card = shape[box_of(shape)].mean() > RECTANGLE
    if not is_card and _spanned(coloured).sum() < HELD * shape.sum():
        return opaque
    flat = on_white(image)
    strong = _strong_parts(flat, white_ground=True)
    drawn = opaque & (strong | _pale_parts(np.asarray(flat), strong))
    return drawn if drawn.any() else opaque


def _spanned(pixels: Flags) -> Flags:
    """What lies between set pixels, both across and down."""
    spanned = np.ones_like(pixels)
    for axis in (0, 1):
        spanned &= np.logical_or.accumulate(pixels, axis)
        spanned &= np.flip(np.logical_or.accumulate(np.flip(pixels, axis), axis), axis)
    return spanned


def _strong_parts(image: Image.Image, *, white_ground: bool = False) -> Flags:
    """The dark ones or, on a dark ground, the light."""
    grey = np.asarray(image.convert("L"))
    strong = grey < otsu(grey) if np.ptp(grey) >= _FAINTEST else np.zeros(grey.shape, bool)
    if rim(strong).mean() > _DARK_GROUND and not white_ground:
        return ~strong
    return strong


def is_shaded_in_greys(colours: Pixels, strong: Flags) -> bool:
    """Whether its middle tones are light and shade. Parts would each have a tone, or a colour."""
    step = sketch_step(strong)
    sketch = colours[::step, ::step]
    if np.ptp(sketch, axis=2).max() > _VISIBLE:
        return False
    grey = sketch[..., 1].astype(np.int16)
    middle = (np.abs(grey - np.median(rim(grey))) > _VISIBLE) & ~ndimage.maximum_filter(strong[::step, ::step], 5)
    tones = np.sort(np.bincount(grey[middle] // 2, minlength=128))
    return bool(middle.sum() > _WORTH_ADDING * strong[::step, ::step].sum() and tones[-3:].sum() < middle.sum() / 2)


def is_scene(colours: Pixels) -> bool:
    """Whether it goes on to its edges, as a photograph does, with no plain ground."""
    border = rim(colours).astype(np.int16)
    tones = border[:: max(1, len(border) // 64)]
    alike = np.abs(border[:, None] - tones).max(axis=2) <= _GROUND_RANGE
    return bool(alike.mean(axis=0).max() < _PLAIN_BORDER)


def _pale_parts(colours: Pixels, strong: Flags) -> Flags:
    """What differs a little from the ground, and is parted from it by an edge."""
    none = np.zeros_like(strong)
    border = rim(colours)[~rim(strong)].astype(np.int16)
    if not len(border):
        return none
    ground = np.median(border, axis=0).astype(np.int16)
    # A border of two tones, like the chequers that stand for transparency, raises the level past both.
    unevenness = np.percentile(np.abs(border - ground).max(axis=1), 80)
    difference = np.maximum.reduce([np.abs(colours[..., channel] - ground[channel]) for channel in range(3)])
    differs = difference > _VISIBLE + 1.5 * unevenness
    least = _WORTH_ADDING * strong.sum()
    if (differs & ~strong).sum() <= least:
        return none
    blur = 2 * max(1, sketch_step(strong) // 2) + 1
    fringe = ndimage.maximum_filter(strong, blur + 2)
    slope = ndimage.maximum_filter(difference, 3) - ndimage.minimum_filter(difference, 3)
    open_ground = reaching_border(~differs | (slope <= _SMOOTH), ~differs)
    pale = differs & ~open_ground
    cores = ndimage.minimum_filter(pale & ~fringe, 3)
    if cores.sum() > least:
        shading = ndimage.maximum_filter(open_ground & differs, 3)  # With the specks of noise in it.
        return np.asarray(_holding(pale | strong, cores | strong) & ~shading)
    # A faint outline has no core, but goes round something.
    thin = without_holes(pale | strong).sum() > _ENCLOSING * without_holes(fringe).sum()
    return np.asarray(pale) if thin else none


def reaching_border(passable: Flags, plain: Flags) -> Flags:
    """The passable pixels that are joined to the plain ones of the border."""
    seeds = plain.copy()
    seeds[1:-1, 1:-1] = False
    return _holding(passable, seeds)


def _holding(pixels: Flags, seeds: Flags) -> Flags:
    """The pieces that have a seed in them."""
    labels, count = ndimage.label(pixels)
    kept = np.zeros(count + 1, bool)
    kept[labels[seeds]] = True
    kept[0] = False
    return np.asarray(kept[labels])


def sketch_step(pixels: Flags) -> int:
    return max(1, max(pixels.shape) // _SKETCH)


def without_holes(pixels: Flags) -> Flags:
    """With its holes filled. One labelling is many times quicker than scipy's own way."""
    labels = ndimage.label(np.pad(~pixels, 1, constant_values=True))[0]
    return np.asarray(labels != labels[0, 0])[1:-1, 1:-1]
