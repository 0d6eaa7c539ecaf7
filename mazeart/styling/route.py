"""A route as it is drawn: one even line down the middle of its corridors, touching no wall, from mark to mark.

It is as wide as its tightest place allows. One that is wider, to be seen or because it was asked for, narrows slowly
towards its necks, and does not swell between them. Only at a hairline neck does it narrow for a moment.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from mazeart.base.colours import BLACK, WHITE, Colour
from mazeart.base.errors import log
from mazeart.drawing.linework import at_both_ends
from mazeart.drawing.model import Fill, Layer, Role, Stroke
from mazeart.maze.centring import Surroundings
from mazeart.maze.design import Design
from mazeart.maze.easing import squared_up
from mazeart.maze.model import End, Maze
from mazeart.preset.schema import Solution
from mazeart.styling.casing import ROUTE_CASING
from mazeart.styling.contrast import grounds_at, is_lost, is_plain, plainest
from mazeart.styling.inked import Clearance
from mazeart.styling.lines import weighted
from mazeart.styling.markers import Marker, faces_clearing, heart_of_clearing, marker_of
from mazeart.styling.scheme import ColourScheme
from mazeart.styling.styler import Styler
from truchet.arrays import Indices, Points, Reals
from truchet.geometry.paths import Paths
from truchet.geometry.segments import Segments
from truchet.geometry.shaping import biarcs, straightened, stretches

_FULLEST = 0.85
"""Of the room between the walls, what a route that had to be narrowed takes."""
_FINEST = 0.04
"""Of a corridor: a route is drawn so wide even where ink leaves no room."""
_LEAST_SHARE, _LEAST_OF_A_TILE = 0.5, 0.1
"""An even route is not thinned below this share of its usual width, unless that is over so much of the least tile."""
_WIDEST_OF_A_TILE = 0.34
"""No more room than this share of the smallest tile is sought for a route."""
_OF_A_SHRINKING_TILE = 0.2
"""Of the smallest tile where it is: a route's width on a form whose corridors vary."""
_SIGN = 0.5
"""Of a corridor: how far the sign on a stair reaches."""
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
_IN_A_HUB, _DOT = 0.36, 0.55
"""Of the radius of a clearing's mark: how wide a route in a hub grows, and the dot that stands in for the mark."""
_CURL, _CURL_STEPS = 3.5 * np.pi, 120
"""How far round a route winds, on its way to the middle of a hub that has no mark."""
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


class Route:
    """It is kept while colours change, so it is told them each time, and never asks its own styler."""

    def __init__(self, styler: Styler, maze: Maze, darts: Indices | None) -> None:
        self._styler = styler
        self._maze = maze
        self._darts = darts
        self._corridors = styler.corridors
        self._options = styler.settings.solution or Solution()

    @cached_property
    def _clearance(self) -> Clearance | None:
        return Clearance(self._styler) if isinstance(self._corridors, Design) else None

    @cached_property
    def _exit(self) -> End:
        """The one that it reaches."""
        maze, darts = self._maze, self._darts
        last = int(maze.graph.origins[darts[-1] ^ 1]) if darts is not None and len(darts) else maze.start
        return maze.exits[maze.goals.index(last) if last in maze.goals else 0]

    @cached_property
    def _hearts(self) -> list[Marker]:
        """The round marks that it meets in the middle of empty clearings, whether or not they are drawn."""
        ends = (end for end in (self._maze.entrance, self._exit) if heart_of_clearing(self._styler, end) is not None)
        return [marker_of(self._styler, self._maze, end, starts=False) for end in ends]

    @cached_property
    def _wanted(self) -> float:
        """Its width with its casing, if there is room."""
        asked = self._options.width
        return self._corridors.route_width() if asked is None else self._with_casing(self._styler.width(asked))

    @cached_property
    def _usual(self) -> float:
        """Its width with its casing, in a typical corridor."""
        styler, corridors, width = self._styler, self._corridors, self._wanted
        if not isinstance(corridors, Design) or self._maze.clearance is not None:
            return width
        gap = corridors.necks()[0].gap if corridors.necks_are_exact else self._maze.corridor
        free = styler.scene.passages or gap - corridors.thickness - 2 * styler.casing
        if width <= free:
            return width
        return min(width, max(free * _FULLEST, _FINEST * self._maze.corridor))

    def warn_if_narrowed(self) -> None:
        if self._darts is not None and self._options.width is not None and self._usual < self._wanted:
            narrowed = self._without_casing(self._usual) * self._styler.scene.placement.scale
            log.warning("solution.width is wider than the corridors, so the route is drawn %.3gmm wide", narrowed)

    def _with_casing(self, width: float) -> float:
        return width + 2 * min(self._styler.casing, ROUTE_CASING * width)

    def _without_casing(self, width: float) -> float:
        return max(width - 2 * self._styler.casing, width / (1 + 2 * ROUTE_CASING))

    @cached_property
    def _middle(self) -> Paths:
        if self._darts is None:
            return Paths.empty()
        scene = self._styler.scene
        if scene.passages:
            # A passage whose weight varies may be a hairline, which leaves no room to round a corner.
            room = 0 if scene.lines[0].weight else scene.passages / 2
            return self._maze.route_line(self._darts, (room, self._usual / 2))
        if isinstance(self._corridors, Design) and any(lines.count > 1 for lines in scene.lines):
            # A ribbon's corners are sharp, and a wide turn would cut across them.
            room = (self._corridors.tightest - self._corridors.thickness) / 2 - self._styler.casing
            return self._as_inked().route_line(self._darts, (max(room, 0), self._usual / 2 / _FULLEST))
        return self._corridors.route_line(self._as_inked(), self._darts, self._usual)

    def _as_inked(self) -> Maze:
        """A maze knows its walls' thickness, but not that a casing or a ribbon's corner reaches farther."""
        maze, bare = self._maze, self._maze.clearance
        if bare is None or self._clearance is None or self._styler.scene.local_scale:
            return maze
        farther = self._clearance.reach() - self._corridors.thickness / 2
        return replace(maze, clearance=lambda points: bare(points) - farther) if farther > 1e-9 else maze

    @cached_property
    def _surroundings(self) -> Surroundings | None:
        """None where the route is known to be clear, or must cross walls to pass under a bridge."""
        corridors, clearance, scene = self._corridors, self._clearance, self._styler.scene
        if not (isinstance(corridors, Design) and clearance and len(self._middle)) or scene.passages or scene.bridges:
            return None
        if scene.local_scale and self._maze.clearance is None:  # It shrinks with its even corridors.
            return None
        if self._usual / 2 + max(clearance.reach(), clearance.reach(frame=True)) <= corridors.route_room(self._maze):
            return None
        return Surroundings(
            clearance.walls, min(self._maze.corridor, scene.unit) * clearance.scale / 5, beside=self._middle
        )

    @cached_property
    def _within(self) -> Paths:
        """From opening to opening."""
        near, line = self._surroundings, self._middle
        if near is None:
            return line
        half = min(self._usual, _WIDEST_OF_A_TILE * self._styler.scene.unit) / 2
        if self._styler.scene.local_scale and self._clearance:
            half = self._width_along(line, near) * self._clearance.scale / 2
            return near.calmed(near.centred(line, half, 2 * half), 1.5 * half)
        # A width that was asked for is narrowed to suit the way. To seek room for all of it would kink the line.
        gives_way = self._options.width is not None and self._maze.clearance and not self._corridors.figure
        if gives_way:
            half = self._least / 2
        line = Paths.concat(near.centred(line[n : n + 1], half, half / _FULLEST * 1.15) for n in range(len(line)))
        if self._maze.clearance is None or len(line) > 1:
            return line
        needed = (half if gives_way else self._width_along(line, near) / 2) / _FULLEST
        if not self._corridors.figure:  # A route that paints one must fill its cells.
            line = near.calmed(line, needed)
        for end, starts in ((self._exit, False), (self._maze.entrance, True)):
            # It goes straight for as far as an arrow in the opening hides it.
            under_arrow = -self._overrun(self._styler, end, complex(line.ends[0]), needed, starts=starts)
            line = squared_up(line, end.outward, max(under_arrow, needed), near.room, needed).flipped()
        return line

    @cached_property
    def line(self) -> Paths:
        """With its way on to the middle of an empty clearing."""
        line = self._into_clearing(self._within, self._exit)
        return _reversed(self._into_clearing(_reversed(line), self._maze.entrance))

    def _into_clearing(self, line: Paths, end: End) -> Paths:
        heart = heart_of_clearing(self._styler, end)
        if heart is None or not len(line):
            return line
        door = complex(line.ends[-1])
        corridor = self._maze.corridor * self._styler.scale_at(np.array([door])).item()
        step = door + end.outward * min(corridor, abs(heart - door)) / 3
        towards = (heart - step) / abs(heart - step)
        turned = step + (end.outward + towards) * min(corridor / 2, abs(heart - step) / 4)
        leaving, arriving = np.angle([[end.outward], [heart - turned]])
        bend = biarcs(np.array([step]), leaving, np.array([turned]), arriving)[0]
        onward = Segments.of((turned, heart))
        if self._styler.scene.local_scale and not self._styler.style.markers:
            onward = _curl(turned, heart, self._room_round(heart), _sense(line, heart))
        return _extended(line, Segments.concat([Segments.of((door, step)), bend, onward]))

    def _room_round(self, heart: complex) -> float:
        assert self._styler.scene.clearing is not None
        return float(self._styler.scene.clearing.distance(np.array([heart]))[0])

    @cached_property
    def _least(self) -> float:
        return min(_LEAST_SHARE * self._usual, _LEAST_OF_A_TILE * self._styler.scene.unit)

    @cached_property
    def _outer(self) -> float:
        """Its width with its casing."""
        return self._width_along(self._within, self._surroundings) if self._surroundings else self._usual

    def _width_along(self, line: Paths, near: Surroundings) -> float:
        """One that was asked for, or that paints a figure, is kept wherever it fits."""
        if self._options.width is not None or self._corridors.figure:
            return self._usual
        if self._styler.scene.local_scale:  # Its tightest place is at the hub, and says nothing of the rim.
            return min(self._usual, _OF_A_SHRINKING_TILE * self._styler.scene.unit)
        points = line.divided(line.segments.lengths / near.fineness).points()[0]
        tightest = 2 * float(near.room(points).min())
        if tightest >= self._usual / _FULLEST:
            return self._usual
        return max(_FULLEST * tightest, self._least)

    @cached_property
    def width(self) -> float:
        return self._without_casing(self._outer)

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
        if not len(line := styler.once("route's line", partial(self._between_markers, styler), self)):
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

    def _between_markers(self, styler: Styler) -> Paths:
        """It ends under the marks, and stops short of the signs on stairs."""
        line = self.line
        if not len(line):
            return line
        before = self._overrun(styler, self._maze.entrance, complex(line.starts[0]), self.width, starts=True)
        after = self._overrun(styler, self._exit, complex(line.ends[-1]), self.width, starts=False)
        heads, tails = np.full((2, len(line)), _SIGN * self._corridors.free_width() + self.width / 2)
        heads[0], tails[-1] = max(-before, 0), max(-after, 0)
        if len(line) == 1 and line.lengths[0] <= heads[0] + tails[0]:
            return line
        line = stretches(line, np.arange(len(line)), heads, line.lengths - tails)
        line = _run_on(line, self._exit.outward * max(after, 0))
        return _reversed(_run_on(_reversed(line), self._maze.entrance.outward * max(before, 0)))

    def _overrun(self, styler: Styler, end: End, point: complex, width: float, *, starts: bool) -> float:
        at_end = np.array([point])
        width *= np.maximum(styler.scale_at(at_end), self._swelling(at_end)).item()
        if not (styler.style.markers or faces_clearing(styler, end)):
            return -width / 2 if end.outward else 0
        marker = marker_of(styler, self._maze, end, starts=starts)
        if not styler.style.markers:  # It goes as far into the clearing as a mark would.
            return abs(marker.middle - point)
        return marker.overrun(point, end.outward, width, starts=starts)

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
            shares = (room * _FULLEST).clip(_FINEST, 1)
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
            room = 2 * _FULLEST * at_both_ends(line.segments, clearance) / self._outer
            shares = _gently(line, room.clip(_FINEST * scales, scales), _GENTLEST * self.width)
        swelling = at_both_ends(line.segments, self._swelling)
        return Stroke(line, colour, self.width, taper=np.maximum(shares, swelling))

    def _swelling(self, points: Points) -> Reals:
        """The least share of its width at each. That grows from nothing at a hub's edge to suit the mark inside."""
        shares = np.zeros(len(points))
        for heart in self._hearts if self._styler.scene.local_scale else ():
            radius = max(self._room_round(heart.place), 2 * heart.size)
            inwards = (radius - np.abs(points - heart.place)) / (radius - heart.size)
            shares = np.maximum(shares, inwards.clip(0, 1) * min(_IN_A_HUB * heart.size / self.width, 1))
        return shares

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


def _sense(line: Paths, centre: complex) -> float:
    """1 if the line goes round the centre clockwise on the whole, and otherwise -1."""
    spokes = line.points()[0] - centre
    return 1 if np.angle(spokes[1:] * spokes[:-1].conj()).sum() > 0 else -1


def _curl(start: complex, heart: complex, room: float, sense: float) -> Segments:
    """Straight at the heart until it is within the `room` round it, and then winding in."""
    spokes = (start - heart) * np.linspace(1, 0, _CURL_STEPS)
    room = min(room, abs(start - heart))
    inwards = 1 - np.abs(spokes).clip(max=room) / room
    return Paths.polyline(heart + spokes * np.exp(1j * sense * _CURL * inwards**2)).segments


def _gently(line: Paths, shares: Reals, run: float) -> Reals:
    """No more than `shares`, at the start and the end of each segment, and taking so long a `run` to change by 1."""
    reached = np.cumsum(line.segments.lengths)
    slope = np.column_stack([reached - line.segments.lengths, reached]).ravel() / run
    onward = np.minimum.accumulate(shares.ravel() - slope) + slope
    back = _least_to_come(shares.ravel() + slope) - slope
    return np.asarray(np.minimum(onward, back).reshape(-1, 2))


def _least_to_come(values: Reals) -> Reals:
    return np.minimum.accumulate(values[::-1])[::-1]


def _reversed(line: Paths) -> Paths:
    return line[np.arange(len(line))[::-1]].flipped() if len(line) else line


def _extended(line: Paths, more: Segments) -> Paths:
    """With more segments after its last path."""
    last = len(line) - 1
    return Paths.concat([line[:last], Paths.single(Segments.concat([line[last:].segments, more]))])


def _run_on(line: Paths, step: complex) -> Paths:
    if not (step and len(line)):
        return line
    end = complex(line.ends[-1])
    return _extended(line, Segments.of((end, end + step)))
