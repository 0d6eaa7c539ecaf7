"""Finding the coloured dots, arrows and words that show where a pictured maze starts and ends."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

from mazeart.readers.images import EIGHT, otsu
from truchet.arrays import Flags

_HUES = {"red": (-32, 22), "yellow": (22, 75), "green": (75, 178), "blue": (178, 265), "purple": (265, 328)}
"""Degrees round the colour wheel."""
_STRENGTHS, _TINGE = (90, 45, 22), 12
"""How far a colour lies from every mix of ink and paper: vivid, plain and dull, and at a mark's soft edge."""
_COLOURFUL = 0.03
"""Where more of a picture is plainly coloured, colour is decoration, and only pure green and red are marks."""
_PURE = {"green": 62, "red": 145}
"""By how much their own channel leads the others."""
_MOST_MARKS, _LARGEST, _LONGEST, _LEAST_FILL = 8, 0.2, 5, 0.25
"""Marks are few; small beside the picture; at most a short word's shape; and no mere lines in their boxes."""
_LETTER_GAP = 0.008
"""Of the picture's side: patches so near each other are one word."""
_CRUMB = 0.06
"""A patch under this share of the largest is a speck."""
_WORKING_SIDE = 1500


class Mark(NamedTuple):
    point: complex
    colour: str
    size: float
    """The longer side of its box."""


class Marks(NamedTuple):
    pixels: Flags
    """Those that are marks, and so no wall."""
    found: list[Mark]


def find_marks(image: Image.Image, *, shaded: bool) -> Marks:
    if image.mode == "L":
        return Marks(np.zeros((image.height, image.width), bool), [])
    step = max(1, max(image.size) // _WORKING_SIDE) if shaded else 1
    small = image.reduce(step)
    strength, hue = _colouring(small)
    is_colourful = (strength > _STRENGTHS[1]).mean() > _COLOURFUL
    marked = np.zeros(strength.shape, bool)
    found = []
    for name, (low, high) in _HUES.items():
        own = (hue - np.int16(low)) % 360 < high - low
        cores = [_pure(small, name) & own] if is_colourful else (own & (strength > level) for level in _STRENGTHS)
        if best := _fullest(cores, name, shaded=shaded):
            found += best.found
            marked |= ndimage.maximum_filter(best.pixels, 7 if shaded else 1) & own & (strength > _TINGE)
    largest = max((mark.size for mark in found), default=0)
    found = [Mark(step * at, name, step * size) for at, name, size in found if size**2 > _CRUMB * largest**2]
    if step > 1:
        marked = ndimage.maximum_filter(marked, 3).repeat(step, 0).repeat(step, 1)[: image.height, : image.width]
    return Marks(marked, found)


def _fullest(cores: Iterable[Flags], colour: str, *, shaded: bool) -> Marks | None:
    """Each core is duller than the last, and shows more of a mark, until it takes in more than marks."""
    best = None
    for core in (each for each in cores if each.any()):
        if best is None and shaded and not ndimage.minimum_filter(core, 2).any():
            continue  # JPEG leaves such flecks along lines.
        patches = _patches(core, colour, shaded=shaded)
        if not patches or (best and len(patches) > len(best.found)):
            break
        best = Marks(core, patches)
    return best


def _colouring(image: Image.Image) -> tuple[NDArray[np.int16], NDArray[np.int16]]:
    """How far each pixel's colour is from that of the ink or paper of its brightness, and its hue in white light."""
    rgb, grey = np.asarray(image), np.asarray(image.convert("L"))
    step = max(1, max(grey.shape) // _WORKING_SIDE * 4) | 1
    some = rgb[::step, ::step]
    light = grey[::step, ::step] >= otsu(grey)
    ink, paper = (np.median(some[tone], axis=0) if tone.any() else np.zeros(3) for tone in (~light, light))
    brightness = [float(tone @ [0.299, 0.587, 0.114]) for tone in (ink, paper)]
    usual = [np.interp(np.arange(256), [0, *brightness], [0, ink[band], paper[band]]) for band in range(3)]
    off = [rgb[..., band] - usual[band].astype(np.int16)[grey] for band in range(3)]
    strength = np.maximum.reduce(off) - np.minimum.reduce(off)
    tinged = strength > _TINGE
    hue = np.zeros(grey.shape, np.int16)
    red, green, blue = (rgb[tinged] * (255 / np.maximum(paper, paper.max() * 0.6 + 1)).astype(np.float32)).T
    hue[tinged] = np.degrees(np.arctan2(3**0.5 * (green - blue), 2 * red - green - blue))
    return strength, hue


def _pure(image: Image.Image, name: str) -> Flags:
    red, green, blue = (np.asarray(band, np.int16) for band in image.split())
    own, other = (red, green) if name == "red" else (green, red)
    return np.asarray(own - np.maximum(other, blue) > _PURE.get(name, 255))


def _patches(mask: Flags, colour: str, *, shaded: bool) -> list[Mark]:
    """None, unless all look like marks."""
    side = max(mask.shape)
    joined = ndimage.maximum_filter(mask, int(_LETTER_GAP * side) | 1) if shaded else mask
    labels = ndimage.label(joined, EIGHT)[0] * mask
    areas = np.bincount(labels[mask])[1:]
    large = np.flatnonzero(areas > _CRUMB * areas.max())
    boxes = ndimage.find_objects(labels)
    marks = []
    for rows, columns in (boxes[each] for each in large[: _MOST_MARKS + 1]):
        short, long = sorted(mask[rows, columns].shape)
        patch = ndimage.binary_fill_holes(joined[rows, columns])
        if patch.mean() < _LEAST_FILL or long > min(max(3, _LARGEST * side), _LONGEST * short):
            return []
        y, x = np.argwhere(patch).mean(axis=0)
        marks.append(Mark(complex(columns.start + x + 0.5, rows.start + y + 0.5), colour, long))
    return marks if len(marks) <= _MOST_MARKS else []
