"""Tiles whose curves part two colours melt from one rotation into the other.

Each still gives every pixel a signed distance from its curves, and the distances are mixed. Curves then bulge, touch
and part the other way, and never break:

    ╯╭   ->   ┼   ->   ╰╮

A pixel is coloured from the place in each still that is as far from a curve as it now is. That keeps line widths,
casings and ribbons without knowing of them.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mazeart.base.colours import WHITE
from mazeart.drawing.model import Fill, Stroke
from mazeart.motion.shot import Moving, Shot
from mazeart.motion.tracks import Track
from mazeart.motion.turning import timing
from mazeart.motion.turning.flipbook import flipbook
from mazeart.render.frames import WHOLE, Frame, mixed, sampled
from truchet.arrays import Flags, Indices, Reals
from truchet.geometry.regions import outline_of

_SOFTENING = 0.09
"""In tiles: the radius by which distances are blurred midway, which rounds the creases where two curves are as near."""
_LEAST_SLOPE = 0.12
"""Where two lines meet there is no slope at all, and distances must not be stretched without end."""
_LINGERING = 0.1
"""Curves rush as they touch, so the middle of the change is slowed by this much."""
_EDGE_PIXELS = 1.5
"""Beyond a line's edge, where the colour is flat."""
_TRAVEL = 0.5
"""In tiles: the farthest that a curve moves."""
_STILL = 0.01
"""In pixels. A distance that changes by less is not seen to."""
Values = NDArray[np.float32]
Ways = NDArray[np.complex64]


class _Distances(NamedTuple):
    """From the curves, in pixels, and above 0 in the ink."""

    values: Values
    uphill: Ways

    @classmethod
    def of(cls, shot: Shot) -> "_Distances":
        track = Track.of(shot.from_scene(shot.scene.lines[0].paths()))
        places = shot.places()
        station, beyond = track.nearest(places)
        away = (places - track.points[station] - beyond * track.ways[station]).astype(np.complex64)
        apart = np.abs(away)
        inked = shot.cover(Fill(shot.scene.ink(), WHITE)).astype(np.uint32)
        # A pixel on a curve is half covered, and too near to tell the way by, so the curve says where the ink lies.
        rightwards = (1j * track.ways).astype(np.complex64)
        is_on_the_right = sampled(inked, track.points + rightwards) > sampled(inked, track.points - rightwards)
        inwards = np.where(is_on_the_right, rightwards, -rightwards)[station]
        is_near = apart < 1
        is_inside = np.where(is_near, (away * inwards.conj()).real > 0, inked.ravel() > 127)
        values = np.where(is_inside, apart, -apart)
        return cls(values, np.where(is_near, inwards, away / np.where(is_near, 1, values)))


def _slopes(heights: Values) -> Ways:
    down, across = np.gradient(heights)
    return np.asarray(across + 1j * down, np.complex64).ravel()


def _within_frame(shot: Shot) -> Flags:
    """The pixels that are all tiles, with no border or frame in them."""
    scene = shot.scene
    strands, *frames = scene.lines
    if strands.border:
        area = strands.border.rings
    elif shot.is_form and scene.regions and not scene.one_stroke:
        network, right, _ = scene.regions()
        area = outline_of(network, right >= 0)
    else:
        return np.ones(np.prod(shot.size), bool)
    is_open = shot.cover(Fill(area, WHITE)) == 255
    for frame in frames:
        is_open &= shot.cover(Stroke(frame.paths(), WHITE, frame.width + 2 * shot.styler.casing)) == 0
    return np.asarray(is_open.ravel())


class _Softening(NamedTuple):
    """What blurring the distances tells of each pixel that moves."""

    rounding: Values
    """To be added midway."""
    slopes: list[Ways]
    """Before and after."""

    @classmethod
    def of(cls, shot: Shot, before: Values, after: Values, scales: Reals, moving: Indices) -> "_Softening":
        from scipy.ndimage import gaussian_filter

        radius = _SOFTENING * shot.scene.unit * shot.pixels_per_unit
        soft = [gaussian_filter(each.reshape(shot.size[::-1]), radius) for each in (before, after)]
        rounding = ((soft[0] + soft[1]).ravel() - before - after) / 2
        rounding = rounding * (np.abs(after - before) / radius).clip(max=1) * scales**2
        slopes = [_slopes(gaussian_filter(each, radius))[moving] for each in soft]
        return cls(rounding.astype(np.float32)[moving], slopes)


def _is_settled(before: Values, after: Values, reach: Values) -> Flags:
    """Pixels that no line passes: they stay beyond its `reach` on one side, or as far from it as they were."""
    is_flat = (np.minimum(before, after) > reach) | (np.maximum(before, after) < -reach)
    return np.asarray(is_flat | (np.abs(after - before) < _STILL))


def melt(shot: Shot, other: Shot, stills: tuple[Frame, Frame]) -> Moving:
    first, second = stills
    lines = shot.scene.lines[0]
    scales = np.ones(first.size) * shot.styler.scale_at(shot.in_units(shot.places()) + 1e-9).clip(max=1)
    half = ((lines.span + lines.width) / 2 + shot.styler.casing) * shot.pixels_per_unit
    reach = (half * scales + _EDGE_PIXELS).astype(np.float32)
    before, after = _Distances.of(shot), _Distances.of(other)
    moving = np.flatnonzero(~_is_settled(before.values, after.values, reach) | (first != second).ravel())
    rounding, slopes = _Softening.of(shot, before.values, after.values, scales, moving)
    is_open = _within_frame(shot)

    # From here on, only the pixels that move are kept.
    before, after = (_Distances(each.values[moving], each.uphill[moving]) for each in (before, after))
    places = shot.places(moving).astype(np.complex64)
    reach = reach[moving]
    is_loose = is_open[moving]
    steepness = [np.abs(each) + np.float32(1e-3) for each in slopes]

    def page(progress: float, some: slice) -> Frame:
        share = progress + _LINGERING * float(np.sin(2 * np.pi * progress))
        rest = 1 - share
        distance = rest * before.values[some] + share * after.values[some] + 4 * share * rest * rounding[some]
        # Where the two slopes cancel, the mixed distances are too small, and a line would swell into a blot.
        slope = np.abs(rest * slopes[0][some] + share * slopes[1][some])
        distance /= (slope / (rest * steepness[0][some] + share * steepness[1][some])).clip(_LEAST_SLOPE)

        def seen_in(still: Frame, own: _Distances) -> tuple[Frame, Flags]:
            values = own.values[some]
            wanted = distance.clip(np.minimum(values, -reach[some]), np.maximum(values, reach[some]))
            source = places[some] + own.uphill[some] * ((wanted - values) * is_loose[some])
            row, column = (np.rint(each).astype(np.intp) for each in (source.imag, source.real))
            return sampled(still, source), is_open.take(row * first.shape[1] + column, mode="clip")

        was, had_room = seen_in(first, before)
        will_be, has_room = seen_in(second, after)
        # Where one still would be read beyond its border, the other alone is used.
        weight = np.where(had_room == has_room, np.uint32(progress * WHOLE), has_room * np.uint32(WHOLE))
        return mixed(was, will_be, weight)

    return flipbook(shot, stills, page, moving, timing.of_pixels(shot)[moving], _TRAVEL)
