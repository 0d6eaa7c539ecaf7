"""Telling wall from floor."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageOps
from scipy import ndimage

from mazeart.readers.images import EIGHT, Pixels, otsu, rim
from mazeart.readers.pictures.light import evenly_lit, off_the_table
from mazeart.readers.pictures.measures import (
    corridor_width,
    edge_of,
    fills_margin,
    hull,
    sizes_of,
    thickened,
    thickness,
    without_specks,
)
from truchet.arrays import Flags, box_of

_THIN = 2.5
"""Walls are lines if corridors are so many times as wide."""
_BROADEST_WALL, _BROADEST_LINE = 0.1, 0.03
"""Of the picture's longer side. A broader dark area is shade, or else solid."""
_SHADE_WINDOW = 0.8
"""Of a corridor: once that is known, a floor of its own colour is told from the lines round it."""
_TABLE, _SOLID = 0.22, 0.08
"""Of the way from ink to paper. A broad area that is darker is no shadow; and, within the maze, no coloured floor."""
_FAINTNESS = (0.3, 0.15, 0.08, 0.04)
"""Shares of the usual wall's darkness at which lines are looked for."""
_NOISE, _LEAST_LINE = 5, 5
"""A line stands so many deviations above the paper's grain, and at least so many grey levels."""
_RINGING, _RINGING_REACH = 0.15, 9
"""JPEG echoes a line, at up to this share of its depth, within a square of so many pixels."""
_ECHO = 0.7
"""Corridors: the width of the band about a wall in which its echoes lie."""
_SEALED_SHARE = 0.08
"""Real walls cut little floor off. Lines that seal more of it are ruling, creases or noise."""
_SPECK_PIXELS, _SPECKLED = 6, 8
"""Corridors are at least the second number wide where a piece of ink so small can only be a speck."""
_MAIN_WALL = 3
"""Corridors that a wall spans, at least, to be surely part of the maze."""
_WEAK = 0.42
"""Of the ink across the usual wall. A line with less may be a pencil mark; one of half its width is still a wall."""
_FEW_WEAK, _EVEN, _SHARP = 0.02, 12, 4
"""A clean picture has at most this share of weak ink, so many greys in its paper, and corridors so many pixels wide."""
_ROOMY_SHARE = 0.2
"""Where less of the floor lies in blocks of two by two, each pixel is a cell."""
_TOPHAT_SIDE, _TOPHAT_WINDOW, _TOPHAT_CONTRAST = 700, 9, 30
"""To judge which tone has the lines: the size of the copy, their greatest width there, and their least contrast."""
_SCARCE = 0.45
"""Light walls take less than this of the middle of a picture."""


class Walls(NamedTuple):
    light: bool
    """Whether they are the lighter tone."""
    grey: Pixels
    """The picture, with the walls dark."""
    found: Flags
    """The likeliest: with lines as faint as they can be without sealing the floor."""
    bold: Flags
    """Without what is much thinner or paler than the usual wall."""
    possible: Flags
    """With every faint line."""
    rivals: tuple[Flags, ...] = ()
    """Other masks that may be the walls."""
    is_clean: bool = True
    """Whether the picture leaves no doubt about what is ink."""
    per_pixel: bool = False
    """Whether each pixel is a cell."""


def has_pixel_corridors(walls: Flags) -> bool:
    if not walls.any():
        return False
    floor = ~walls[box_of(walls)]
    rooms = floor[1:, 1:] & floor[1:, :-1] & floor[:-1, 1:] & floor[:-1, :-1]
    return bool(np.count_nonzero(rooms) < _ROOMY_SHARE * np.count_nonzero(floor))


def lines_are_light(grey: Pixels, *, shaded: bool) -> bool:
    """The likelier tone of the walls: that of thin lines, or else of the outer wall or what lies on the page."""
    if shaded:
        small = np.asarray(Image.fromarray(grey).reduce(max(1, max(grey.shape) // _TOPHAT_SIDE)))
        down, across = (side // 4 for side in small.shape)
        middle = small[down : -down or None, across : -across or None]
        tophats = ndimage.black_tophat, ndimage.white_tophat
        dark, light = (float((tophat(small, _TOPHAT_WINDOW) > _TOPHAT_CONTRAST).mean()) for tophat in tophats)
        is_scarce = bool((middle >= otsu(middle)).mean() < _SCARCE)
        return is_scarce and light > dark and not rim(small >= otsu(small)).all()
    is_light = grey >= otsu(grey)
    light, dark = thickness(is_light), thickness(~is_light)
    border = float(rim(is_light).mean())
    if border == 1 or fills_margin(~is_light, int(dark)):
        return border == 0
    return light < dark if max(light, dark) >= _THIN * min(light, dark) else border > 0.5


def find_walls(image: Image.Image, marked: Flags, *, light: bool) -> Walls:
    image = ImageOps.invert(image) if light else image
    grey = np.asarray(image.convert("L"))
    even, ink, solid = evenly_lit(grey, _BROADEST_WALL * max(grey.shape), _TABLE)
    plain = _despeckled(off_the_table(ink, solid) & ~marked)
    rivals = []
    if rim(solid).any():
        # On a dark ground, only what is darker still may be wall.
        rivals.append(_despeckled(evenly_lit(grey, _BROADEST_LINE * max(grey.shape), _TABLE).ink & ~marked))
    line = thickness(plain)
    corridor = corridor_width(plain)
    found = possible = plain
    if corridor > _THIN * line:
        even, ink, solid = evenly_lit(grey, max(_SHADE_WINDOW * corridor, 2 * line + 3), _SOLID)
        plain = _despeckled(off_the_table(ink, solid) & ~marked, min(line**2 / 2, (corridor / 4) ** 2))
        found, possible = _with_faint_lines(image, even, plain, marked)
    bold = _bold(np.where(solid, 0, even), plain) if plain.any() else plain
    rivals += [plain, bold, found | (ink & marked), (grey < otsu(grey)) & ~marked]
    is_plain = np.count_nonzero(possible & ~bold) < _FEW_WEAK * np.count_nonzero(bold)
    is_even = np.ptp(np.percentile(grey[grey >= otsu(grey)], [50, 95])) < _EVEN
    is_sharp = corridor >= _SHARP or np.count_nonzero(np.bincount(grey.ravel())) == 2
    return Walls(light, grey, found, bold, possible, tuple(rivals), bool(is_plain and is_even and is_sharp))


def _despeckled(ink: Flags, area: float = 0) -> Flags:
    return without_specks(ink, max(area, _SPECK_PIXELS)) if corridor_width(ink) >= _SPECKLED else ink


def _bold(even: Pixels, plain: Flags) -> Flags:
    """Where there is about as much ink as across the usual wall."""
    mass = ndimage.uniform_filter((255 - even) * plain, int(thickness(plain) + 2) | 1, mode="constant")
    return plain & thickened(mass >= _WEAK * np.median(mass[plain]), 3)


def _with_faint_lines(image: Image.Image, even: Pixels, plain: Flags, marked: Flags) -> tuple[Flags, Flags]:
    """With those that seal little floor, and with all."""
    line = thickness(plain)
    corridor = corridor_width(plain)
    labels, _ = ndimage.label(plain, EIGHT)
    main = (sizes_of(labels).max(axis=1) > _MAIN_WALL * corridor)[labels]
    # A yellow line is nearly as bright as paper, but not in blue.
    bands = [even] if image.mode == "L" else [even, np.minimum.reduce([np.asarray(band) for band in image.split()])]
    contrast = 255 - float(np.percentile(even[plain], 20)) if plain.any() else 0
    most_sealed = _SEALED_SHARE * corridor * np.count_nonzero(edge_of(plain)) / 2
    found = possible = plain
    for lines in _faint_lines(bands, int(min(2 * line + 3, corridor / 2 + 2)) | 1, contrast):
        is_sound = found is possible
        possible = plain | _among(lines & ~marked, plain, main, corridor)
        if is_sound and _sealed(found, possible) < most_sealed:
            found = possible
    return found, possible


def _among(lines: Flags, plain: Flags, main: Flags, corridor: float) -> Flags:
    """Those that lie among the main walls or join them, and so are not the grain of a table."""
    labels, count = ndimage.label(plain | lines, EIGHT)
    joined = np.zeros(count + 1, bool)
    joined[labels[main]] = True
    lines = without_specks(without_specks(lines, corridor / 3) & ~plain, corridor // (2 * _SPECKLED))
    # An echo of a wall runs beside it, and neither meets it nor leaves it.
    pieces, count = ndimage.label(lines, EIGHT)
    real = np.zeros(count + 1, bool)
    beside = thickened(plain, _ECHO * corridor)
    real[pieces[lines & (~beside | thickened(plain, 3))]] = True
    lines = real[pieces]
    return np.asarray(lines & hull(joined[labels])) if main.any() else lines


def _faint_lines(bands: list[Pixels], window: int, contrast: float) -> Iterator[Flags]:
    """The middles of lines, ever fainter. Taking only the middle leaves a blurred wall no thicker."""
    ridges = np.zeros(bands[0].shape, np.uint8)
    for band in bands:
        for across in (0, 1):
            smooth = ndimage.uniform_filter1d(band, 3, 1 - across)
            depth = ndimage.grey_closing(smooth, (1, window) if across else (window, 1)) - smooth
            # Most of a picture is floor, so its lower depths are those of the grain.
            low, middle = np.percentile(depth[::5, ::5], [20, 60])
            stands_out = depth > max(middle + _NOISE * (middle - low), _LEAST_LINE)
            is_middle = smooth == ndimage.minimum_filter1d(smooth, 3, across)
            np.maximum(ridges, depth * (stands_out & is_middle), out=ridges)
    ridges[ridges < _RINGING * ndimage.maximum_filter(ridges, _RINGING_REACH).astype(np.float32)] = 0
    return (ridges > share * contrast for share in _FAINTNESS)


def _sealed(before: Flags, after: Flags) -> int:
    """How many pixels of floor the new walls cut off from the rest of their room. The page round it does not count."""
    if np.array_equal(before, after):
        return 0
    floor = ~after
    parts, count = ndimage.label(floor)
    area = np.bincount(parts[floor], minlength=count + 1)
    area[rim(parts)] = 0
    room = np.zeros(count + 1, np.int32)
    room[parts[floor]] = ndimage.label(~before)[0][floor]
    largest = np.zeros(room.max() + 1, np.int64)
    np.maximum.at(largest, room, area)
    return int(area.sum() - largest.sum())
