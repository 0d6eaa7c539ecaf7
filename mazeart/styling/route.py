"""A route as it is drawn: one even line along its course, in a colour that shows.

It is as wide as its tightest place allows. One that is wider, to be seen or because it was asked for, narrows slowly
towards its necks, and does not swell between them. Only at a hairline neck does it narrow for a moment.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from mazeart.base.colours import BLACK, WHITE, Colour
from mazeart.drawing.linework import at_both_ends
from mazeart.drawing.model import Fill, Layer, Role, Stroke
from mazeart.preset.schema import Solution
from mazeart.styling.contrast import grounds_at, is_lost, is_plain, plainest
from mazeart.styling.course import FINEST, FULLEST, Course
from mazeart.styling.lines import weighted
from mazeart.styling.scheme import ColourScheme
from mazeart.styling.styler import Styler
from truchet.arrays import Reals
from truchet.geometry.paths import Paths
from truchet.geometry.shaping import straightened

_GENTLEST = 12
"""A route takes so many of its widths to taper away, or it would look lumpy beside a scalloped wall."""
_CALM = 80
"""The same, for the slow narrowing towards a neck, which the eye should not catch."""
_AT_A_NECK = 0.68
"""Of the room there, what a bold route takes. Beside its wide stretches, it would otherwise seem to touch the walls."""
_NEARLY_EVEN = 0.8
"""An automatic width is fine already, and keeps this share of itself over any long stretch."""
_HAIRLINE_NECK = 0.05
"""Of the least tile. No long stretch is thinned further than this for the sake of a neck."""
_DOT = 0.55
"""Of the radius of a clearing's mark: the dot that stands in for it."""
_BESIDE_A_PICTURES_WALL, _FINEST_ON_A_PICTURE = 1.25, 0.08
"""On a picture of a maze: a route's most width in its distances from the walls, and the least share that it keeps."""
_SAMPLES = 200
"""Places along the route at which its ground is looked at."""
_INSTEAD = (Colour(255, 214, 64), Colour(0, 90, 255), Colour(0, 225, 255), Colour(16, 42, 110))
"""For grounds that hide crimson: gold, or else one of three blues."""
_WITHIN_KEYLINE = 0.6
"""The share of its width that a route keeps, where it needs an edge of white or black to be seen."""


def route_colour(asked: str, grounds: Sequence[Colour], ink: Colour) -> Colour:
    """The usual one gives way if it would be lost on its ground, or pass for a wall."""
    colour = Colour.parse(asked)
    if asked != Solution().colour or not (is_lost(colour, grounds) or is_lost(colour, [ink])):
        return colour
    others = [each for each in (*_INSTEAD, WHITE, BLACK) if is_plain(each, ink)]
    return plainest(others, grounds)


class Route(Course):
    """It is kept while colours change, so it is told them each time, and never asks its own styler."""

    def grounds(self, colours: ColourScheme, floor: Sequence[Layer], drawn: Colour) -> list[Colour]:
        """The colours that it lies on, as far as they matter to the colour `drawn`."""
        if is_lost(drawn, [colours.ink]):  # Then another may be drawn instead.
            drawn = colours.paper
        paper, line = colours.paper, self.line
        if not len(line):
            return [paper]
        ends = np.cumsum(line.segments.lengths)
        evenly = (np.arange(_SAMPLES) + 0.5) / _SAMPLES * ends[-1]
        segment = np.searchsorted(ends, evenly)
        under = line.segments[segment]
        points = under.at(1 - (ends[segment] - evenly) / under.lengths.clip(1e-12))
        return grounds_at(points, paper, floor, drawn)

    def layer(self, styler: Styler, colour: Colour, grounds: Sequence[Colour]) -> Layer:
        """For the medium of `styler`."""
        if not len(line := styler.once("route's line", partial(self.between_markers, styler), self)):
            return Layer.of("route", role=Role.ROUTE)
        stroke = replace(styler.once("route", partial(self._stroke, line, colour), self), colour=colour)
        strokes = [stroke]
        if styler.medium.overpaints and colour.opaque and is_lost(colour, grounds) and not styler.casing:
            edge = WHITE if is_plain(WHITE, colour) else BLACK
            strokes = [replace(stroke, colour=edge), replace(stroke, width=_WITHIN_KEYLINE * stroke.width)]
        # With no mark to end under, it would just stop in the middle of a clearing.
        unmarked = [] if styler.style.markers else self._hearts
        dots = (Fill(Paths.circles(np.array([each.place]), _DOT * each.size), colour, solid=True) for each in unmarked)
        return Layer.of("route", *strokes, *dots, role=Role.ROUTE)

    def _stroke(self, line: Paths, colour: Colour) -> Stroke:
        scene, near, clearance = self._styler.scene, self._surroundings, self._maze.clearance
        even = Stroke(straightened(line), colour, self.width)
        if scene.passages and scene.lines[0].weight:
            # It takes the place of its passage, and so keeps the tones of the picture.
            return weighted(Stroke(line, colour, scene.passages), scene.lines[0].weight)
        if scene.local_scale:
            return self._to_scale(line, colour)
        if near is not None:
            fine = line.divided(line.segments.lengths / near.fineness)
            room = at_both_ends(fine.segments, near.room) * 2 / self._outer
            if (room >= 1).all():
                return even
            shares = (room * FULLEST).clip(FINEST, 1)
            return self._tapered(fine, np.minimum(shares, self._calm(fine, room)), colour)
        if clearance is None:
            return even
        fine = line.divided(np.minimum(line.segments.lengths / (0.5 * self.width), 12))
        shares = at_both_ends(fine.segments, clearance) * _BESIDE_A_PICTURES_WALL / self.width
        return self._tapered(fine, shares.clip(_FINEST_ON_A_PICTURE, 1), colour)

    def _to_scale(self, line: Paths, colour: Colour) -> Stroke:
        """It thins with the tiles, and further at a neck. In the hub it swells again."""
        clearance = self._maze.clearance
        thinnest = self.width * self._styler.scales(line.segments).min(axis=1)
        if clearance is None:
            in_hub = self._swelling(line.segments.at(0.5)) > 0
            line = line.divided(in_hub * line.segments.lengths / thinnest)
            shares = self._styler.scales(line.segments)
        else:
            line = line.divided(2 * line.segments.lengths / thinnest)
            scales = self._styler.scales(line.segments)
            room = 2 * FULLEST * at_both_ends(line.segments, clearance) / self._outer
            shares = _gently(line, room.clip(FINEST * scales, scales), _GENTLEST * self.width)
        swelling = at_both_ends(line.segments, self._swelling)
        return Stroke(line, colour, self.width, taper=np.maximum(shares, swelling))

    def _calm(self, line: Paths, room: Reals) -> Reals:
        """Shares that only fall as far as the tightest place, and only rise after it."""
        if self._corridors.figure:  # A route that paints one must fill its cells.
            return np.ones(())
        if self._options.width is None:
            least = _NEARLY_EVEN
        else:
            least = min(self._least, _HAIRLINE_NECK * self._styler.scene.unit) / self._outer
        along = np.where(room < 1, _AT_A_NECK * room, 1).clip(least).ravel()
        one_waist = np.maximum(np.minimum.accumulate(along), _least_to_come(along))
        return _gently(line, one_waist, _CALM * self.width)

    def _tapered(self, line: Paths, shares: Reals, colour: Colour) -> Stroke:
        return Stroke(line, colour, self.width, taper=_gently(line, shares, _GENTLEST * self.width))


def _gently(line: Paths, shares: Reals, run: float) -> Reals:
    """No more than `shares`, at the start and the end of each segment, and taking so long a `run` to change by 1."""
    reached = np.cumsum(line.segments.lengths)
    slope = np.column_stack([reached - line.segments.lengths, reached]).ravel() / run
    onward = np.minimum.accumulate(shares.ravel() - slope) + slope
    back = _least_to_come(shares.ravel() + slope) - slope
    return np.asarray(np.minimum(onward, back).reshape(-1, 2))


def _least_to_come(values: Reals) -> Reals:
    return np.minimum.accumulate(values[::-1])[::-1]
