"""Telling wall from floor in a picture."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from mazeart.base.errors import InputError
from mazeart.readers.images import on_white, otsu, rim
from mazeart.readers.marks import find_marks
from truchet.arrays import Flags

Pixels = NDArray[np.uint8]
EIGHT = np.ones((3, 3), bool)
_SAMPLE = 400
"""Rows or columns enough to judge a picture by."""


@dataclass(frozen=True, eq=False)
class Ink:
    image: Image.Image
    """As a viewer shows it, with no transparency left."""
    walls: Flags
    greens: list[complex]
    reds: list[complex]
    light: bool
    """Whether the walls are the lighter tone."""
    per_pixel: bool
    """Whether each pixel is a cell."""


def width_of(mask: Flags, share: float = 0.2) -> float:
    """How wide the set parts are: the length of run in which that share of their pixels lie, or less.

    Counting pixels instead of runs keeps specks and scribble from deciding it.
    """
    lengths = [np.ones(1, np.int64)]
    for lines in (mask, mask.T):
        sample = lines[:: max(1, len(lines) // _SAMPLE)]
        line, place = np.nonzero(sample[:, 1:] != sample[:, :-1])
        lengths.append(np.diff(place)[(np.diff(line) == 0) & sample[line, place + 1][:-1]])
    runs = np.sort(np.concatenate(lengths))
    return float(runs[np.searchsorted(np.cumsum(runs), share * runs.sum())])


def read_ink(image: Image.Image, walls: str | None, threshold: int | None) -> Ink:
    image = on_white(image, "black" if _light_on_clear(image) else "white")
    grey = np.asarray(image.convert("L"))
    counts = np.array(Image.fromarray(grey).histogram())
    if min(grey.shape) < 3 or np.ptp(np.flatnonzero(counts)) < 24:
        raise InputError("is blank, or too faint to show a maze; use a clearer picture")
    shaded = bool(np.count_nonzero(counts) > 16)
    photographed = shaded and bool((grey[::7, 1:] == grey[::7, :-1]).mean() < 0.3)
    marked, greens, reds = find_marks(image)
    light = walls == "light" if walls else _lines_are_light(grey) if shaded else None
    if light is None:
        light = _walls_are_light(grey, marked, photographed=photographed)
    level = threshold or otsu(grey)
    found: Flags = (grey >= level if light else grey < level) & ~marked
    per_pixel = not shaded and _has_pixel_corridors(found)
    if not per_pixel and threshold is None:
        found = _drawn_walls(ImageOps.invert(image) if light else image, photographed=photographed) & ~marked
    if not found.any() or found.all():
        raise InputError("shows no walls at that threshold; change --threshold or --walls")
    return Ink(image, found, greens, reds, light, bool(per_pixel))


def _light_on_clear(image: Image.Image) -> bool:
    if image.mode != "RGBA":
        return False
    opaque = np.asarray(image.getchannel("A")) > 128
    return bool(0 < opaque.mean() < 0.9 and np.percentile(np.asarray(image.convert("L"))[opaque], 20) > 170)


def _lines_are_light(grey: Pixels) -> bool | None:
    """Whether thin lines are lighter than their ground, whatever its colour. None if there are few such lines."""
    from scipy import ndimage

    small = np.asarray(Image.fromarray(grey).reduce(max(1, max(grey.shape) // 700)))
    dark, light = (float((tophat(small, 9) > 30).mean()) for tophat in (ndimage.black_tophat, ndimage.white_tophat))
    # What covers over a third of the picture is its narrow corridors, not its lines.
    return light > dark if max(3 * min(dark, light), 0.03) < max(dark, light) < 1 / 3 else None


def _walls_are_light(grey: Pixels, marked: Flags, *, photographed: bool) -> bool:
    step = max(1, max(grey.shape) // 1500) | 1
    light = grey >= otsu(grey[::step, ::step])
    border = float(rim(light).mean())
    light_width, dark_width = width_of(light, 0.1), width_of(~light, 0.1)
    thin, thick = sorted((light_width, dark_width))
    if thick >= 2.5 * thin and thick > 3:
        return light_width < dark_width
    if border > 0.001:
        # A light rim with a few gaps in it is an outer wall, unless those are shadows.
        return not photographed and 0.75 < border < 0.999
    # All dark round the edge: a margin, if what it holds is itself walled round.
    rows, columns = np.flatnonzero(light.any(axis=1)), np.flatnonzero(light.any(axis=0))
    held = (light & ~marked)[rows[0] + 1 : rows[-1], columns[0] + 1 : columns[-1]]
    return bool(
        held.size and (rim(held).mean() > 0.9 or (min(rows[0], columns[0]) > 1.5 * thin and light.mean() < 0.45))
    )


def _has_pixel_corridors(walls: Flags) -> bool:
    rows, columns = np.flatnonzero(walls.any(axis=1)), np.flatnonzero(walls.any(axis=0))
    if not len(rows):
        return False
    floor = ~walls[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    rooms = floor[1:, 1:] & floor[1:, :-1] & floor[:-1, 1:] & floor[:-1, :-1]
    return bool(np.count_nonzero(rooms) < 0.2 * np.count_nonzero(floor))


def _drawn_walls(image: Image.Image, *, photographed: bool) -> Flags:
    """Dark walls on a light floor."""
    from scipy import ndimage

    grey = np.asarray(image.convert("L"))
    grey = _evenly_lit(grey) if photographed else grey
    level = otsu(grey)
    walls: Flags = grey < level
    if not walls.any() or walls.all():
        return walls
    sample = grey[::3, ::3]
    contrast = float(np.median(sample[sample >= min(level, sample.max())]) - np.percentile(grey[walls], 20))
    if not photographed and (lines := _lines_on_shade(grey, walls)) is not None:
        return lines
    thickness, corridor = width_of(walls, 0.1), width_of(~walls)
    if corridor > 2.5 * thickness:
        # Thin lines that are pale, blurred or of a light colour still stand out from what is beside them.
        darkest = (
            grey if photographed or image.mode == "L" else np.minimum.reduce([np.asarray(b) for b in image.split()])
        )
        size = int(min(2 * thickness + 3, corridor / 2 + 1)) | 1
        faint = ndimage.grey_closing(darkest, size) - darkest > max(0.22 * contrast, 18)
        walls = walls if _is_ruling(faint, walls, corridor) else walls | faint
    if corridor >= 8:
        labels, _ = ndimage.label(walls, EIGHT)
        walls[walls] = (np.bincount(labels[walls]) > min(thickness**2 / 2, (corridor / 4) ** 2))[labels[walls]]
    return walls


def _is_ruling(faint: Flags, walls: Flags, corridor: float) -> bool:
    """Whether the faint lines are those of squared or lined paper: they would cut a maze's floor to bits."""
    from scipy import ndimage

    if (
        corridor > min(walls.shape) / 6
        or np.count_nonzero(faint & ~ndimage.maximum_filter(walls, 5)) < walls.sum() / 50
    ):
        return False
    rows, columns = np.flatnonzero(walls.any(axis=1)), np.flatnonzero(walls.any(axis=0))
    floor = ~(walls | faint)[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    areas = np.bincount(ndimage.label(floor)[0][floor], minlength=1)
    return bool(areas.max() < 0.1 * areas.sum())


def _lines_on_shade(grey: Pixels, dark: Flags) -> Flags | None:
    """The walls, if the dark part proves to be darker lines on a shadow or a coloured floor."""
    from scipy import ndimage

    ink = float(np.percentile(grey[dark], 3))
    size = int(2 * width_of(grey <= ink + 8, 0.1) + 5) | 1
    floor = ndimage.grey_closing(grey, size)
    shaded = dark & (floor < otsu(grey))
    if np.count_nonzero(shaded) < 0.2 * np.count_nonzero(dark) or np.median(grey[shaded]) < ink + 30:
        return None
    if width_of(np.pad(shaded, 1), 0.3) < 0.75 * width_of(~dark, 0.3):
        return None  # It is just the walls, in a colour paler than a frame or a title.
    depth = floor - grey
    lines: Flags = (depth > np.clip(0.35 * (floor - np.float32(ink)), 8, 50)) | (grey <= ink + 6)
    # Thick walls of several colours also leave shade, but no lines on it.
    return lines if lines[shaded].mean() > 0.04 and width_of(~lines) > 0.8 * size else None


def _evenly_lit(grey: Pixels) -> Pixels:
    """Divided by the brightness of the paper, which is what remains when the lines are closed over."""
    from scipy import ndimage

    image = Image.fromarray(grey)
    small = np.asarray(image.reduce(max(1, max(grey.shape) // 800)))
    paper = ndimage.uniform_filter(ndimage.grey_closing(small, max(small.shape) // 10 | 1), 5)
    light = np.asarray(Image.fromarray(paper).resize(image.size, Image.Resampling.BILINEAR))
    return np.asarray(np.minimum(grey * np.uint16(255) // np.maximum(light, 24), 255), np.uint8)
