"""Where a route runs, and how wide it may be: down the middle of its corridors, touching no wall, from mark to mark.

The graph's centre lines are eased off the ink, drawn taut, squared up to the openings and led on into any clearing.
"""

from dataclasses import replace
from functools import cached_property

import numpy as np

from mazeart.base.errors import log
from mazeart.maze.centring import Surroundings
from mazeart.maze.design import Design
from mazeart.maze.easing import squared_up
from mazeart.maze.model import End, Maze
from mazeart.preset.schema import Solution
from mazeart.styling.casing import ROUTE_CASING
from mazeart.styling.inked import Clearance
from mazeart.styling.markers import Marker, faces_clearing, heart_of_clearing, marker_of
from mazeart.styling.styler import Styler
from truchet.arrays import Indices, Points, Reals
from truchet.geometry.paths import Paths
from truchet.geometry.segments import Segments
from truchet.geometry.shaping import biarcs, stretches

FULLEST = 0.85
"""Of the room between the walls, what a route that had to be narrowed takes."""
FINEST = 0.04
"""Of a corridor: a route is drawn so wide even where ink leaves no room."""
_LEAST_SHARE, _LEAST_OF_A_TILE = 0.5, 0.1
"""An even route is not thinned below this share of its usual width, unless that is over so much of the least tile."""
_WIDEST_OF_A_TILE = 0.34
"""No more room than this share of the smallest tile is sought for a route."""
_OF_A_SHRINKING_TILE = 0.2
"""Of the smallest tile where it is: a route's width on a form whose corridors vary."""
_CURL, _CURL_STEPS = 3.5 * np.pi, 120
"""How far round a route winds, on its way to the middle of a hub that has no mark."""
_READINGS = 5
"""How often the room is read, in a corridor's width of the way."""
_SIGN = 0.5
"""Of a corridor: how far the sign on a stair reaches."""
_IN_A_HUB = 0.36
"""Of the radius of the mark in a hub: how wide a route has grown when it gets there."""


class Course:
    """Lengths are in the scene's units."""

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
        return min(width, max(free * FULLEST, FINEST * self._maze.corridor))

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
            return self._as_inked().route_line(self._darts, (max(room, 0), self._usual / 2 / FULLEST))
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
        fineness = min(self._maze.corridor, scene.unit) * clearance.scale / _READINGS
        return Surroundings(clearance.walls, fineness, beside=self._middle)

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
        line = Paths.concat(near.centred(line[n : n + 1], half, half / FULLEST * 1.15) for n in range(len(line)))
        if self._maze.clearance is None or len(line) > 1:
            return line
        needed = (half if gives_way else self._width_along(line, near) / 2) / FULLEST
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
        if tightest >= self._usual / FULLEST:
            return self._usual
        return max(FULLEST * tightest, self._least)

    @cached_property
    def width(self) -> float:
        return self._without_casing(self._outer)

    def between_markers(self, styler: Styler) -> Paths:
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

    def _swelling(self, points: Points) -> Reals:
        """The least share of its width at each. That grows from nothing at a hub's edge to suit the mark inside."""
        shares = np.zeros(len(points))
        for heart in self._hearts if self._styler.scene.local_scale else ():
            radius = max(self._room_round(heart.place), 2 * heart.size)
            inwards = (radius - np.abs(points - heart.place)) / (radius - heart.size)
            shares = np.maximum(shares, inwards.clip(0, 1) * min(_IN_A_HUB * heart.size / self.width, 1))
        return shares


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
