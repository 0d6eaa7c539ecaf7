"""Strands, frames and walls as strokes."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from mazeart.base.colours import BLACK, Colour
from mazeart.drawing import linework
from mazeart.drawing.model import Mark, Stroke
from mazeart.styling.scene import Lines
from mazeart.styling.styler import Styler
from truchet.geometry.cutting import lines_inside
from truchet.geometry.paths import Paths
from truchet.geometry.shaping import offset, straightened

_HAIRLINE = 1e-3
_WEIGHINGS = 2.5
"""How often the weight of a line is read, in a tile's length of it."""


def width_of(styler: Styler, lines: Lines) -> float:
    # A pen outlines a framed fill by its strands, or it would run twice along the frame.
    framed = any(each.role == "frame" for each in styler.scene.lines)
    return lines.width or (_HAIRLINE if framed and not styler.medium.overpaints else 0)


def is_lined(styler: Styler) -> bool:
    """Whether lines run along the edges of the fills."""
    return any(width_of(styler, lines) for lines in styler.scene.lines if lines.role != "frame")


def line_marks(styler: Styler) -> list[Mark]:
    drawn = (lines for lines in styler.scene.lines if width_of(styler, lines))
    return [stroke(styler, lines, paths, colour) for lines in drawn for colour, paths in _by_colour(styler, lines)]


def _by_colour(styler: Styler, lines: Lines) -> Iterator[tuple[Colour, Paths]]:
    paths, colours = lines.paths(), styler.colours.contrasting()
    if styler.style.stroke == "ink" or not is_lined(styler) or (lines.role == "frame" and not lines.pieces):
        yield styler.colours.ink, paths
        return
    seed = styler.settings.seed
    number = lines.pieces() % len(colours) if lines.pieces else linework.colours_by_strand(paths, len(colours), seed)
    yield from ((colours[each], paths[number == each]) for each in np.unique(number).tolist())


def stroke(styler: Styler, lines: Lines, paths: Paths, colour: Colour = BLACK) -> Stroke:
    """Some of the paths of `lines`, as they are drawn."""
    border, clipped = lines.border, lines.flush and styler.medium.overpaints
    if border and (clipped or lines.count > 1):
        paths = linework.run_on(paths, border, lines.span + lines.width)
    if lines.count > 1:
        paths = linework.ribbons(paths, lines.count, lines.span)
        paths = lines_inside(paths, border) if border and not clipped else paths
    drawn = Stroke(paths, colour, width_of(styler, lines), lines.cap, border if clipped else None)
    if lines.weight:
        paths = paths.divided(paths.segments.lengths * _WEIGHINGS)
        taper = np.column_stack([lines.weight(ends) for ends in (paths.segments.start, paths.segments.end)])
        return replace(drawn, paths=paths, taper=taper)
    paths = straightened(paths)
    return replace(
        drawn, paths=offset(paths, -outset_of(styler, lines)) if paths and outset_of(styler, lines) else paths
    )


def outset_of(styler: Styler, lines: Lines) -> float:
    return lines.outset if styler.medium.overpaints else 0
