"""Weighing the rival readings of a picture.

People bring mazes, and mazes that can be solved. So a reading has merit as it accounts for much wall, has an outer
wall with a way in and a way out, and joins its ends. What it had to assume counts against it.
"""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mazeart.base.errors import InputError
from mazeart.readers.pictures.breach import breached, restored
from mazeart.readers.pictures.floor_plan import FloorPlan
from mazeart.readers.pictures.ink import Ink, Pixel
from mazeart.readers.pictures.opening import Picture
from mazeart.readers.pictures.outlines import fence, outlines

_GREED = 1.3
"""Merit grows faster than the length of wall, so that a well-formed part of a maze cannot beat the whole."""
_TWO_GAPS, _ENDS, _GREEN_AND_RED, _JOINED = 2.5, 1.3, 2.2, 1.6
"""By how much each multiplies the merit."""
_UNWALLED, _FENCED, _BREACHED, _STRAY_GAPS, _FLOODED = 0.35, 0.45, 0.9, 0.85, 0.6
"""Likewise, what had to be assumed."""
_FAR_OUT, _MISPLACED = 0.6, 0.1
"""Likewise, a given point that lies far from any gap, or nowhere."""
_MOSTLY_CLOSED = 0.86
"""The share of its outline that an outer wall takes, even in a maze of four cells by four."""
_MOST_OF_THE_INK, _SURE = 0.6, 0.7
"""A reading that solves, accounts for so much and is so surely walled needs no rivals."""
_CLOSE, _ELSEWHERE = 0.8, 3
"""A rival contests the best with this share of its merit, and an end so many corridors away."""
_DIMMEST = 0.2
"""A gap where the floor is darker lies on the table."""
_LEAST_MARK = 0.12
"""Corridors. A smaller patch of colour is a speck."""


class Ends(NamedTuple):
    start: Pixel
    finish: Pixel
    how: str

    @property
    def by_colour(self) -> bool:
        return self.how == _BY_COLOUR


_BY_COLOUR, _BY_GAPS = "the green and red marks", "the two gaps in the outer wall"


class Rival:
    """A plan, as it bears on the given points, or else on the ends that it shows."""

    def __init__(self, plan: FloorPlan, trust: float, points: Sequence[complex]) -> None:
        self.plan = plan
        self.trust = trust
        self.points = points
        self.is_contested = False
        """Whether another is nearly as good, and has another answer."""
        self.main = int(plan.wall_lengths.argmax())
        gaps = [gap for gap in plan.gaps if plan.ink.source.per_pixel or plan.ink.brightness[gap] > _DIMMEST]
        own = [gap for gap in gaps if plan.rooms[gap] == self.main]
        self.gaps = sorted(own if len(own) >= 2 else gaps, key=lambda gap: 1.01 * gap[0] + gap[1])
        self.marks = self._placed_marks()
        options = list(self._possible_ends())
        # Green and red say so plainly what is meant that other ends cannot stand in for them.
        joined = (ends for ends in options if ends.by_colour or self._joins(ends[:2]))
        self.ends = next(joined, options[0] if options else None)
        self.floors = [plan.ink.floor_for(point) for point in points]
        self.given = [floor and plan.way_in(floor) for floor in self.floors]
        """For each point, where it leads into a room, if it does."""

    def _placed_marks(self) -> dict[Pixel, str]:
        """The colour of each mark that lies in a room, or beside a gap, which it then means."""
        plan, ink = self.plan, self.plan.ink
        placed = {}
        for mark in sorted(ink.marks, key=lambda mark: bool(mark.colour)):
            pixel, size = ink.pixel(mark.point), mark.size / ink.step
            way_in = plan.way_in(pixel)
            is_speck = size < _LEAST_MARK * ink.corridor
            if way_in and not is_speck and plan.is_beside(pixel, way_in, size):
                placed[way_in] = mark.colour
        return placed

    def _possible_ends(self) -> Iterator[Ends]:
        """The likeliest first."""
        marks, gaps = self.marks, self.gaps
        greens = [mark for mark in marks if marks[mark] == "green"]
        reds = [mark for mark in marks if marks[mark] == "red"]
        if len(greens) == len(reds) == 1:
            yield Ends(greens[0], reds[0], _BY_COLOUR)
        if len(gaps) == 2:
            first, last = gaps[::-1] if greens == gaps[1:] else gaps
            yield Ends(first, last, _BY_GAPS)
            return
        coloured = [mark for mark in marks if marks[mark]]
        pair = coloured if len(coloured) == 2 else list(marks)
        if len(pair) == 2:
            first, last = sorted(pair, key=lambda mark: (mark not in greens, np.hypot(*mark)))
            yield Ends(first, last, "the two marks")
        if len(gaps) != 1:
            return
        inner = [mark for mark in marks if math.dist(mark, gaps[0]) > 2 * self.plan.ink.corridor]
        if len(inner) == 1:
            first, last = inner + gaps if inner == greens else gaps + inner
            yield Ends(first, last, "a mark and the gap in the outer wall")
        if not inner and (centre := self.plan.central_room()):
            yield Ends(gaps[0], centre, "the gap in the outer wall and the centre")

    @cached_property
    def stops(self) -> list[Pixel]:
        """Where the route must start, and where it may finish. One point stands in for the nearer end found."""
        given = [pixel for pixel in self.given if pixel]
        found = list(self.ends[:2]) if self.ends else []
        if len(self.points) == len(given) == 1 and found:
            return [*given, max(found, key=lambda end: math.dist(end, given[0]))]
        return given if self.points else found

    def _joins(self, stops: Sequence[Pixel]) -> bool:
        return any(self.plan.rooms[stop] == self.plan.rooms[stops[0]] for stop in stops[1:])

    @property
    def is_joined(self) -> bool:
        return self._joins(self.stops)

    @property
    def wall_length(self) -> float:
        """Round the rooms that hold the ends."""
        rooms = {int(self.plan.rooms[stop]) for stop in self.stops} or {self.main}
        return float(self.plan.wall_lengths[list(rooms)].sum())

    @property
    def has_plain_ends(self) -> bool:
        return self.ends is not None and self.ends.how in (_BY_COLOUR, _BY_GAPS)

    @cached_property
    def merit(self) -> float:
        return self.trust * math.pow(self.wall_length * self.plan.ink.step, _GREED) * math.prod(self._factors())

    def _factors(self) -> Iterator[float]:
        plan = self.plan
        if plan.is_fenced:
            yield _FENCED
        else:
            yield float(np.interp(plan.walled, (0, 1), (_UNWALLED, 1)))
            yield min(plan.closed / _MOSTLY_CLOSED, 1) ** 4
        if len(self.gaps) == 2:
            yield float(np.interp(plan.walled, (0, 1), (1, _TWO_GAPS)))
        if len(self.gaps) < len(plan.gaps):
            yield _STRAY_GAPS
        if plan.ink.floods:
            yield _FLOODED
        if self.is_joined:
            yield _JOINED
        if self.ends and self.ends.by_colour and self._joins(self.ends[:2]):
            yield _GREEN_AND_RED
        elif self.ends and not self.points:
            yield _ENDS
        for floor, way_in in zip(self.floors, self.given, strict=True):
            if not floor or not way_in:
                yield _MISPLACED
            elif not plan.is_beside(floor, way_in):
                yield _FAR_OUT

    @property
    def is_sound(self) -> bool:
        """Whether it solves, within a sure outer wall, and accounts for most of the ink."""
        ink = self.plan.ink
        all_walls = self.plan.areas.sum() if ink.source.per_pixel else ink.faces[1].sum()
        is_whole = self.wall_length > _MOST_OF_THE_INK * all_walls
        return self.is_joined and all(self.given) and self.plan.walled > _SURE and is_whole


def likeliest(picture: Picture, tones: Sequence[bool], points: Sequence[complex] = ()) -> Rival:
    close: list[Rival] = []
    for ink, trust in picture.inks(tones):
        # Plans are large, so only those that may yet contest the best are kept.
        close = sorted([*close, *_rivals(ink, trust, points)], key=lambda rival: -rival.merit)
        close = close[:1] + [rival for rival in close[1:] if rival.merit > _CLOSE * close[0].merit]
        if close and close[0].is_sound and close[0].has_plain_ends and not close[0].plan.ink.floods:
            break
    if not close:
        raise InputError("shows no corridors; try --walls dark or --walls light, or another --threshold")
    best = close[0]
    if best.is_joined:
        best = _with_ink_restored(best)
        best.is_contested = any(rival.is_joined and _differs(rival, best) for rival in close)
    elif len(best.stops) > 1 and picture.shrunk > 1:
        picture.shrink(1)  # Reducing it may have shut a narrow way.
        return likeliest(picture, tones, points)
    return best


def _with_ink_restored(rival: Rival) -> Rival:
    """Ink that was left out is wall after all, if the route does not need to cross it."""
    if rival.plan.ink.drawn is rival.plan.ink.source.found:
        return rival
    whole = Rival(restored(rival.plan, rival.stops), rival.trust, rival.points)
    return whole if whole.is_joined and whole.stops == rival.stops else rival


def _differs(rival: Rival, best: Rival) -> bool:
    """Whether it has the other tone, or an end elsewhere."""
    ink, own = best.plan.ink, rival.plan.ink
    apart = np.subtract.outer([own.point_at(stop) for stop in rival.stops], [ink.point_at(stop) for stop in best.stops])
    return own.source.light != ink.source.light or abs(apart).min(axis=1).max() > _ELSEWHERE * ink.corridor * ink.step


def _rivals(ink: Ink, trust: float, points: Sequence[complex]) -> Iterator[Rival]:
    """Each outline. The best has a fence too if it is no sure outer wall, and a breach if its ends do not meet."""
    plans = (FloorPlan(ink, area) for area in outlines(ink))
    rivals = [Rival(plan, trust, points) for plan in plans if not plan.is_speck.all()]
    if not rivals:
        return
    yield from rivals
    best = max(rivals, key=lambda rival: rival.merit)
    if not all(best.given):
        yield Rival(FloorPlan(ink, fence(np.ones_like(ink.walls)), fence=True), trust, points)
    elif best.plan.walled < 1:
        yield Rival(FloorPlan(ink, fence(best.plan.area), fence=True), trust, points)
    if len(best.stops) > 1 and not best.is_joined and (plan := breached(best.plan, *best.stops[:2])):
        yield Rival(plan, trust * _BREACHED, points)
