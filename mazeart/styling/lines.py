"""Strands, frames and walls as strokes."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from mazeart.base.colours import BLACK, Colour
from mazeart.drawing import linework
from mazeart.drawing.model import Mark, Stroke
from mazeart.styling.casing import cased, clearing
from mazeart.styling.paints import ACROSS, BY_PLACE, along_palette, for_mixed_pens, mixes_pens
from mazeart.styling.scene import Lines
from mazeart.styling.styler import Styler
from truchet.arrays import Flags, Points, Reals, next_in_run
from truchet.crossings import Crossings
from truchet.geometry.cutting import lines_inside
from truchet.geometry.paths import Paths
from truchet.geometry.shaping import offset, straightened

_HAIRLINE = 1e-3
_INK = -1
_LAP = 1.2
"""A line drawn again is longer than its casing, whose ends would otherwise show."""
_STRETCHES = 256
"""The most changes of colour along one strand."""
_WEIGHINGS = 2.5
"""How often the weight of a line is read, in a tile's length of it."""


def width_of(styler: Styler, lines: Lines) -> float:
    # A pen outlines a framed fill by its strands, or it would run twice along the frame.
    framed = any(each.role == "frame" for each in styler.scene.lines)
    return lines.width or (_HAIRLINE if framed and not styler.medium.overpaints else 0)


def is_lined(styler: Styler) -> bool:
    """Whether lines run along the edges of the fills."""
    return any(width_of(styler, lines) for lines in styler.scene.lines if lines.role != "frame")


class _Part(NamedTuple):
    """The paths of some lines that have one colour, which is not yet known."""

    lines: Lines
    stroke: Stroke
    number: int
    """Its colour's place in the palette, or `_INK`."""


class _Parts(NamedTuple):
    whole: list[_Part]
    bridges: list[_Part]
    """What is cased again, over the cut ends that tuck under it."""
    laps: list[_Part]
    """What is drawn again, over those casings."""


def line_marks(styler: Styler) -> list[Mark]:
    palette = styler.colours.contrasting() if styler.stroke.by_piece else []
    colours = [*palette, styler.colours.ink]
    shaping = len(palette), styler.colours.ink.opaque, mixes_pens(styler)
    parts = styler.once("lines", partial(_parts, styler, len(palette)), *shaping)

    def coloured(some: list[_Part]) -> list[Stroke]:
        return [replace(part.stroke, colour=colours[part.number]) for part in some]

    def painted(name: str, some: list[_Part]) -> Iterator[Mark]:
        for place, (part, drawn) in enumerate(zip(some, coloured(some), strict=True)):
            if _varies(styler, part.lines):
                yield from varied(styler, f"{name} {place}", drawn, part.lines.stretches)
            else:
                yield drawn

    return [
        *cased(styler, coloured(parts.whole)),
        *painted("line", parts.whole),
        *cased(styler, coloured(parts.bridges)),
        *painted("lap", parts.laps),
    ]


def _parts(styler: Styler, colour_count: int) -> _Parts:
    strokes: list[_Part] = []
    caps: list[_Part] = []
    for own in styler.scene.lines:
        if not width_of(styler, own):
            continue
        lines = own.as_seen()
        for number, paths in _by_colour(styler, lines, colour_count):
            drawn = stroke(styler, lines, paths)
            strokes.append(_Part(lines, drawn, number))
            if lines.crossings and styler.casing:
                caps.append(_Part(lines, _caps(drawn, lines, paths), number))
    tucked = [part for part in strokes if _tucks(styler, part.lines) and part.stroke.cap == "butt"]

    def placed(part: _Part, drawn: Stroke) -> _Part:
        return part._replace(stroke=in_place(styler, part.lines, drawn))

    return _Parts(
        [placed(part, part.stroke) for part in (*strokes, *caps)],
        [placed(part, _bridging(styler, part.lines, part.stroke, 1)) for part in tucked],
        [placed(part, _bridging(styler, part.lines, part.stroke, _LAP)) for part in tucked],
    )


def in_place(styler: Styler, lines: Lines, drawn: Stroke) -> Stroke:
    """On its form, if it has one."""
    if lines.rolled:
        paths = lines.rolled(drawn.paths)
        clip = lines.clip if styler.medium.overpaints and len(paths) else None
        drawn = replace(drawn, paths=linework.run_on(paths, clip, drawn.width) if clip else paths, clip=clip)
    return drawn if lines.is_even else styler.to_scale(drawn, lines.most_scale)


def _caps(drawn: Stroke, lines: Lines, paths: Paths) -> Stroke:
    """Strands are cut square at crossings, but rounded where they just stop."""
    tips = np.append(paths.starts[~paths.closed], paths.ends[~paths.closed])
    if lines.border and lines.count == 1:
        tips = tips[lines.border.clears(tips, np.full(len(tips), _HAIRLINE))]
    else:
        tips = tips[:0]
    return replace(drawn, paths=linework.specks(tips), cap="round", taper=None)


def _tucks(styler: Styler, lines: Lines) -> bool:
    """Whether cut ends reach under the upper line, which is drawn again over them, so as to leave no wedge."""
    plain = lines.count == 1 and not lines.weight and styler.medium.overpaints and styler.colours.ink.opaque
    return bool(lines.crossings and styler.casing and plain and lines.cap == "butt")


def _bridging(styler: Styler, lines: Lines, drawn: Stroke, longer: float) -> Stroke:
    assert lines.crossings is not None
    half = drawn.width / 2 + styler.casing
    return replace(drawn, paths=lines.crossings().aslant.bridging(drawn.paths, half * longer, half))


def _varies(styler: Styler, lines: Lines) -> bool:
    """A frame is no strand to have a length, and one that only overlaps the fills must match them."""
    return not lines.outset and (styler.stroke.by_place or (styler.stroke.spreads and lines.role != "frame"))


def varied(styler: Styler, name: str, drawn: Stroke, stretches: Reals | None = None) -> list[Mark]:
    """In stretches of one colour each, whose caps overlap. `name` tells it from the scene's other strokes."""
    if not len(drawn.paths):
        return []
    fine = styler.once(name, partial(_in_steps, styler, drawn), drawn.paths, styler.stroke)
    paths, taper = fine.paths, fine.taper
    if styler.stroke.by_place:
        colours, colour = BY_PLACE[styler.stroke.name](styler, paths.segments.at(0.5))
    else:
        colours, colour = along_palette(styler, _shares_along(paths, stretches))
    marks: list[Mark] = []
    for each in np.unique(colour).tolist():
        is_own = colour == each
        own = _lapped(paths, is_own) if fine.cap == "butt" else paths.subset(is_own)
        marks.append(replace(fine, paths=own, colour=colours[each], taper=None if taper is None else taper[is_own]))
    return marks


def _in_steps(styler: Styler, drawn: Stroke) -> Stroke:
    """With segments so short that each can have one colour."""
    paths = drawn.paths
    step: Reals | float = styler.scene.extent.longer_side / ACROSS
    if not styler.stroke.by_place:
        step = np.maximum(paths.lengths / _STRETCHES, drawn.width / 3)[paths.owner]
    if styler.stroke.by_picture:
        step = np.minimum(step, styler.scene.unit / 2)
    counts = np.ceil(paths.segments.lengths / step).clip(1).astype(np.int64)
    fine = replace(drawn, paths=paths.divided(counts))
    if drawn.taper is None:
        return fine
    taper = linework.divided_taper(drawn.taper, counts)
    return replace(fine, taper=taper, cap="round")  # Butt ends that only met would show a seam.


def _lapped(paths: Paths, own: Flags) -> Paths:
    """With one segment more at the end of each stretch, since butt ends that only met would show a seam."""
    following = next_in_run(paths.offsets)
    last = paths.offsets[1:][~paths.closed] - 1
    following[last] = last
    more = own.copy()
    more[following[own]] = True
    return paths.subset(more)


def _shares_along(paths: Paths, stretches: Reals | None) -> Reals:
    """Of each segment's middle. A loop goes there and back, so that it has no join."""
    share = linework.shares_along(paths)
    owner = paths.owner
    if stretches is not None:
        begin, finish = stretches[owner].T
        return np.asarray(1 - np.abs((begin + (finish - begin) * share) % 2 - 1))
    return np.asarray(np.where(paths.closed[owner], 1 - np.abs(2 * share - 1), share))


def _by_colour(styler: Styler, lines: Lines, count: int) -> Iterator[tuple[int, Paths]]:
    """Which of so many colours some paths have, and those paths."""
    paths = lines.paths()
    if not count or not is_lined(styler) or (lines.role == "frame" and not lines.pieces):
        yield _INK, paths
        return
    if lines.colouring:
        number = lines.colouring(count)
    elif lines.pieces:
        number = lines.pieces() % count
    else:
        number = linework.colours_by_strand(paths, count, styler.settings.seed)
    yield from ((each, paths[number == each]) for each in np.unique(number).tolist())


def stroke(styler: Styler, lines: Lines, paths: Paths, colour: Colour = BLACK) -> Stroke:
    """Some of the paths of `lines`, as they are drawn."""
    border = lines.border
    clipped = lines.flush and styler.medium.overpaints
    if border and (clipped or lines.count > 1):
        paths = linework.run_on(paths, border, lines.span + lines.width)
    if lines.count > 1:
        span = lines.span if lines.rolled else lines.span * styler.scales(paths.segments)
        paths = linework.ribbons(paths, lines.count, span)
        paths = lines_inside(paths, border) if border and not clipped else paths
    if lines.crossings:
        paths = _dipped(styler, lines, paths, lines.crossings())
    drawn = Stroke(paths, colour, width_of(styler, lines), lines.cap, border if clipped else None)
    if lines.weight and not lines.leaves:
        return weighted(drawn, for_mixed_pens(styler, lines.weight))
    # Lines fitted to their room show their tones by their spacing too, which is enough for a pen of one width.
    if lines.weight and not styler.medium.is_one_width:
        return weighted(drawn, lines.weight, weighings=0)
    paths = straightened(paths)
    if len(paths) and (outset := outset_of(styler, lines)):
        paths = offset(paths, -outset)
    return replace(drawn, paths=paths)


def _dipped(styler: Styler, lines: Lines, paths: Paths, crossings: Crossings) -> Paths:
    """With a gap wherever they go under."""
    half = lines.width / 2 + styler.casing if styler.casing else float(styler.inked(lines.width)) / 2
    clear = clearing(styler, lines.span + 2 * (half - styler.casing))
    if lines.cap != "butt":  # The cap reaches beyond the cut.
        return crossings.dipped(paths, clear + half, 0)
    return crossings.dipped(paths, clear, -half if _tucks(styler, lines) else half)


def weighted(drawn: Stroke, weight: Callable[[Points], Reals], weighings: float = _WEIGHINGS) -> Stroke:
    paths = drawn.paths.divided(drawn.paths.segments.lengths * weighings)
    return replace(drawn, paths=paths, cap="round", taper=linework.at_both_ends(paths.segments, weight))


def outset_of(styler: Styler, lines: Lines) -> float:
    return lines.outset if styler.medium.overpaints else 0
