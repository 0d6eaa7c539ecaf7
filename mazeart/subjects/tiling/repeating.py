"""What `wrap` and `symmetry` ask of a tiling and its page, and which of its parts they make one."""

import itertools
import math

import numpy as np

from mazeart.base.errors import InputError
from mazeart.base.units import INCH
from mazeart.maze.bounds import Bounds
from mazeart.preset.automatic import TilingSettings
from mazeart.styling.sheet import Sheet
from truchet import Tiling
from truchet.arrays import Indices, Points
from truchet.geometry.box import Box
from truchet.geometry.forest import components
from truchet.geometry.paths import Paths
from truchet.geometry.regions import Regions
from truchet.repeats import SYMMETRIES, Motion, Surrounded, alike, own_images

Size = tuple[int, int]
_SOUGHT = 6
"""How far from the counts that fit the page others are sought, that can repeat."""
_LOPSIDED = 0.02
"""The share of a shape that may differ from its image."""
_BESIDE, _SAME = 0.01, 0.002
"""In smallest tiles: how far beside a curve a region is sampled, and how near two points must be to be one."""


def period(tiled: TilingSettings, size: Size) -> Box:
    return Box(0, 0, size[0], size[1] * tiled.tile_set.row_height)


def motions_of(tiled: TilingSettings, size: Size) -> tuple[Motion, ...]:
    box = period(tiled, size)
    shifts = (Motion(shift=box.width), Motion(shift=1j * box.height)) * tiled.options.wrap
    return (*(motion.about(box.centre) for motion in SYMMETRIES[tiled.options.symmetry]), *shifts)


def _suits(tiled: TilingSettings, size: Size) -> bool:
    columns, rows = size
    tile_set = tiled.tile_set
    chequered = tile_set.alternating and not (tile_set.overhang or tiled.traits.band_lines)
    across, down = (2, 2) if chequered and (tiled.inked or tiled.interlaced) else tile_set.period
    if tiled.options.wrap and (columns % across or rows % down):
        return False
    on_axes = []
    for motion in SYMMETRIES[tiled.options.symmetry]:
        moved = motion.about(complex(*size) / 2)
        swaps = chequered and round(moved.shift.real + moved.shift.imag) % 2 == 1
        # A reflection exchanges over and under, and so does a change of colours.
        if (tiled.inked and swaps) or (tiled.interlaced and swaps != motion.reflects):
            return False
        if motion.turn.imag and columns != rows:
            return False
        middle = np.array([complex(columns // 2 + 0.5, rows // 2 + 0.5)])
        if moved(middle) == middle:
            on_axes.append(motion)
    return not on_axes or len(own_images(tile_set, on_axes)) > 0


def _fills(tiled: TilingSettings, size: Size, sheet: Sheet) -> bool:
    """To within half a pixel."""
    box, page = period(tiled, size), sheet.paper.trim
    return abs(box.height * page.width / box.width - page.height) < INCH / sheet.paper.dpi / 2


def repeatable(tiled: TilingSettings, size: Size, sheet: Sheet) -> Size:
    """Automatic counts move to the nearest that can repeat. Others that cannot are refused with those."""
    options = tiled.options
    if not options.wrap and options.symmetry == "none":
        return size
    able = [each for each in _counts_near(size) if _suits(tiled, each)]
    if not able:
        clash = "a two-colour fill" if tiled.inked else "these tiles"
        problem = f"cannot reflect over and under with {'truchet.wrap' if options.wrap else clash}"
        raise InputError(f'{problem}; use "half-turn", or truchet.interlace = false', "truchet.symmetry")
    given_columns, given_rows = (options.columns, options.rows) if options.layout is None else size
    allowed = [
        each for each in able if (not given_columns or each[0] == size[0]) and (not given_rows or each[1] == size[1])
    ]
    for each in allowed:
        if not options.wrap or _fills(tiled, each, sheet):
            return each
    best = (allowed or able)[0]
    problem = "needs whole tiles to fill the page exactly" if allowed else f"cannot repeat {size[0]} × {size[1]} tiles"
    cure = f"columns = {best[0]} and rows = {best[1]}"
    if options.wrap and not _fills(tiled, best, sheet):
        width = sheet.paper.trim.width
        cure += f' with page.size = "{width:g}x{round(width * period(tiled, best).height / best[0], 2):g}mm"'
    raise InputError(f"{problem}; use {cure}", "truchet.wrap" if options.wrap else "truchet.symmetry")


def _counts_near(size: Size) -> list[Size]:
    """The nearest first, and of those as near, the one with fewer rows. Squares are among them, for a quarter-turn."""
    steps = range(-_SOUGHT, _SOUGHT + 1)
    near = [(size[0] + across, size[1] + down) for across, down in itertools.product(steps, steps)]
    near += [(count + step, count + step) for count in size for step in (0, 1)]
    return sorted((each for each in near if min(each) > 0), key=lambda each: math.dist(each, size) + 0.01 * each[1])


def check_shape(tiled: TilingSettings, size: Size, bounds: Bounds) -> None:
    for motion in motions_of(tiled, size):
        points = period(tiled, size).samples(99)
        if (bounds.outline.holds(points) != bounds.outline.holds(motion(points))).mean() > _LOPSIDED:
            raise InputError("is one that the shape or the inset lacks; change one of them", "truchet.symmetry")


def surrounded(tiling: Tiling, sheet: Sheet) -> Tiling:
    """With enough of its copies for the bleed, and for the widest line."""
    bleed = -sheet.paper.media.left * tiling.columns / sheet.paper.trim.width
    tile_set = tiling.tile_set
    beyond = bleed / min(tile_set.row_height, 1) + int(tile_set.overhang)
    return Surrounded.of(tiling, 2 * math.ceil(beyond / 2 + 0.5))


def _classes(owner: Indices, points: Points, motions: tuple[Motion, ...], unit: float) -> Indices:
    return components(int(owner.max(initial=0)) + 1, owner[alike(points, motions, _SAME * unit)])[1]


def merged_regions(regions: Regions, motions: tuple[Motion, ...], unit: float) -> Regions:
    """Those that the motions exchange count as one."""
    darts = np.flatnonzero(regions.right >= 0)
    sides = regions.network.along(darts)
    beside = sides.at(0.5) + 1j * _BESIDE * unit * np.exp(1j * sides.heading(0.5))
    merged = _classes(regions.right[darts], beside, motions, unit)
    return Regions(regions.network, np.append(merged, -1)[regions.right], int(merged.max()) + 1)


def merged_paths(paths: Paths, pieces: Indices, motions: tuple[Motion, ...], unit: float) -> Indices:
    """A number for each path, shared with those of its piece and with their images."""
    return _classes(pieces[paths.owner], paths.segments.at(0.5), motions, unit)[pieces] if len(paths) else pieces


def folded(points: Points, motions: tuple[Motion, ...]) -> Points:
    """The first of each point's images, so that whatever is read there is symmetric."""
    return np.asarray(np.round([points, *(motion(points) for motion in motions)], 9).min(axis=0))
