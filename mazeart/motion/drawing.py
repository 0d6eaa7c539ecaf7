"""`route` and `draw`: a picture that appears behind a moving point.

A film is a few stages, each from one still to the next. Every pixel in which the two differ is given the moment at
which the point passes nearest to it. So the pace is even, and the last frame is exactly the poster.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from mazeart.base.errors import InputError
from mazeart.drawing.model import Drawing, Layer, Raster, Role, Stroke
from mazeart.motion import sprites
from mazeart.motion.shot import LINE_ROLES, Moving, Shot
from mazeart.motion.sprites import Sprite
from mazeart.motion.tracks import Track, inked_lines, under_bridges
from mazeart.plot.ordering import ordered
from mazeart.render.frames import Frame, as_weights, mixed, painted
from mazeart.styling.lines import is_lined
from truchet.arrays import Indices, Reals
from truchet.geometry.paths import Paths
from truchet.records import Value

_REST = 0.14
"""The share of a film for which the finished picture stays."""
_SOFT_PIXELS = 1.5
_WASH_EDGE = 0.3
"""The share of its sweep over which colour comes in."""
_LINES, _WASH, _ROUTE, _WORDS = 1, 0.22, 0.4, 0.18
"""How long each stage of `draw` takes, beside the others."""
_ENTRANCE = 0.04
"""The share of its stage in which a pen or a bead comes, and goes."""
_SKETCH = 0.0011
"""Of the film's longer side: the width of the lines round shapes that have none, until their colour comes."""


class _Stage(Value):
    before: Frame
    pixels: Indices
    """Those that change, the earliest first."""
    colours: Frame
    moments: Reals
    softness: float
    """How long each takes."""
    track: Track | None = None
    sprite: Sprite | None = None

    def at(self, moment: float) -> Frame:
        front = moment * (1 + self.softness)
        done, begun = np.searchsorted(self.moments, [front - self.softness, front])
        frame = self.before.copy()
        flat = frame.ravel()
        flat[self.pixels[:done]] = self.colours[:done]
        edge = slice(done, begun)
        weights = as_weights((front - self.moments[edge]) / self.softness)
        flat[self.pixels[edge]] = mixed(flat[self.pixels[edge]], self.colours[edge], weights)
        if self.track and self.sprite:
            travelled = self.track.travelled
            tip = complex(np.interp(moment * travelled[-1], travelled, self.track.points))
            return painted(frame, self.sprite(tip, min(moment / _ENTRANCE, (1 - moment) / _ENTRANCE, 1)))
        return frame


def _traced(shot: Shot, before: Frame, after: Frame, lines: Paths, sprite: Sprite, meeting: float = 0) -> _Stage:
    """`lines` are in pixels. So is `meeting`, their width, if some of them meet or cross."""
    track = Track.of(lines)
    pixels = np.flatnonzero(before != after)
    station, beyond = track.nearest(shot.places(pixels))
    total = track.lengths.sum()
    travelled = track.travelled[station] + beyond
    if meeting:
        earliest = _first_passing(shot, track, meeting)[pixels]
        travelled = np.where(earliest < travelled - 3 * (meeting + 1), earliest + meeting, travelled)
    moments = travelled / total
    order = np.argsort(moments)
    pixels = pixels[order]
    return _Stage(before, pixels, after.ravel()[pixels], moments[order], _SOFT_PIXELS / total, track, sprite)


def _first_passing(shot: Shot, track: Track, width: float) -> Reals:
    """For each pixel, how far the pen has gone when it first covers it. The nearest line alone would leave a notch
    wherever a later one is to join."""
    from scipy.ndimage import minimum_filter

    across, down = shot.size
    passing = np.full(down * across, np.inf)
    np.minimum.at(passing, shot.pixels_at(track.points), track.travelled)
    return np.asarray(minimum_filter(passing.reshape(down, across), 2 * round(width / 2) + 1).ravel())


def _meeting(shot: Shot) -> float:
    """In pixels: the width of lines that join. Strands that only pass each other have none."""
    scene = shot.scene
    if scene.digits:
        return scene.digits.line_width * shot.pixels_per_unit
    if scene.tiling and scene.tiling.tile_set.traits.strands == "curves":
        return 0
    return (scene.passages or scene.lines[0].width) * shot.pixels_per_unit


def _washed(shot: Shot, before: Frame, after: Frame) -> _Stage:
    """From the top left corner."""
    pixels = np.flatnonzero(before != after)
    places = shot.places(pixels)
    moments = (places.real + places.imag) / sum(shot.size)
    order = np.argsort(moments)
    pixels = pixels[order]
    return _Stage(before, pixels, after.ravel()[pixels], moments[order], _WASH_EDGE)


def _in_turn(stages: Sequence[tuple[_Stage, float]], last: Frame) -> Moving:
    """Each stage comes with its share of the time."""
    shares = np.array([share for _, share in stages])
    bounds = np.append(0, np.cumsum(shares)) / shares.sum() * (1 - _REST)

    def at(moment: float) -> Frame:
        number = int(np.searchsorted(bounds, moment, "right")) - 1
        if number >= len(stages):
            return last
        begin, end = bounds[number : number + 2]
        return stages[number][0].at((moment - begin) / (end - begin))

    return at


def _with_roles(drawing: Drawing, roles: Sequence[Role]) -> list[Layer]:
    return [layer for layer in drawing.layers if layer.role in roles and layer.marks]


def against_route(shot: Shot) -> str:
    corridors = shot.scene.corridors
    if corridors and (corridors.is_maze or not corridors.is_ours or shot.styler.settings.solution):
        return ""
    return "needs a maze to solve"


def route(shot: Shot) -> Moving:
    drawing, line = shot.solved()
    if not len(line):
        raise InputError("has no route to draw; `mazeart solve` says why")
    before = shot.frame(drawing, (layer for layer in drawing.layers if layer.role is not Role.ROUTE))
    after = shot.frame(drawing)
    return _in_turn([(_route_stage(shot, before, after), 1)], after)


def _route_stage(shot: Shot, before: Frame, after: Frame) -> _Stage:
    drawing, line = shot.solved()
    whole = Track.of(shot.from_scene(line))
    pieces = shot.from_scene(under_bridges(shot.styler, line))
    firsts = Track.of(Paths.apart(pieces.segments[pieces.offsets[:-1]].part(0, 1e-3)))
    in_order = pieces[np.argsort(whole.beside(firsts), kind="stable")]
    strokes = [mark for layer in _with_roles(drawing, [Role.ROUTE]) for mark in layer.marks if isinstance(mark, Stroke)]
    if not strokes:
        return _washed(shot, before, after)
    width = strokes[-1].width * shot.pixels_per_unit / shot.scene.placement.scale
    return _traced(shot, before, after, in_order, sprites.bead(strokes[-1].colour, width, max(shot.size)))


def against_draw(shot: Shot) -> str:
    return "needs lines, and this is a picture of a maze" if shot.scene.photo else ""


class _Step(NamedTuple):
    roles: Sequence[Role]
    share: float
    stage: Callable[[Frame, Frame], _Stage]


def draw(shot: Shot) -> Moving:
    """The lines, then the colour, then any words, then any route."""
    still, styler = shot.still, shot.styler
    ink = styler.colours.on_paper(styler.colours.ink)
    pen = sprites.pen(ink, styler.colours.paper, max(shot.size))
    lines = inked_lines(styler) if shot.scene.corridors else Paths.empty()
    sketch: list[Layer] = []
    if len(lines) and not (shot.scene.passages or is_lined(styler)):
        width = max(_SKETCH * max(shot.size), 1) / shot.pixels_per_unit
        outlines = Layer.of("sketch", Stroke(lines, ink, width))
        sketch = [shot.scene.placement.layer(outlines)]

    def by_pen(paths: Paths, meeting: float = 0) -> Callable[[Frame, Frame], _Stage]:
        return lambda before, after: _traced(shot, before, after, paths, pen, meeting)

    def outlines_of(roles: Sequence[Role]) -> Paths:
        marks = (mark for layer in _with_roles(still, roles) for mark in layer.marks)
        return shot.from_page(Paths.concat(mark.paths for mark in marks if not isinstance(mark, Raster)))

    words = [Role.INSET, Role.CAPTION]
    washed = [role for role in Role if role not in (*LINE_ROLES, *words, Role.ROUTE)]
    if len(lines):
        first = _Step(LINE_ROLES, _LINES, by_pen(ordered(shot.from_scene(lines)), _meeting(shot)))
    else:  # A sudoku is all marks of its own.
        roles = [*LINE_ROLES, Role.OTHER]
        first = _Step(roles, _LINES, by_pen(outlines_of(roles), _meeting(shot)))
    answer = partial(_route_stage, shot) if shot.scene.corridors else by_pen(outlines_of([Role.ROUTE]))
    steps = [
        first,
        _Step(washed, _WASH, lambda before, after: _washed(shot, before, after)),
        _Step(words, _WORDS, by_pen(outlines_of(words))),
        _Step([Role.ROUTE], _ROUTE, answer),
    ]
    stages: list[tuple[_Stage, float]] = []
    shown: list[Role] = []
    before = shot.frame(still, [])
    for step in steps:
        shown += step.roles
        after = shot.frame(still, _with_roles(still, shown) + (sketch if step is first else []))
        if (before != after).any():
            stages.append((step.stage(before, after), step.share))
        before = after
    if not stages:
        raise InputError("is a blank page, with nothing to draw; give it some tiles")
    return _in_turn(stages, before)
