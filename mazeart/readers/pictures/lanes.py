"""The centre lines of a plan's corridors, and the ways to them. Points are in the picture's pixels."""

from collections.abc import Sequence

import numpy as np
from scipy import ndimage

from mazeart.maze.easing import blurred, towards
from mazeart.readers.pictures.floor_plan import FloorPlan
from mazeart.readers.pictures.ink import Pixel
from mazeart.readers.pictures.necks import shut_necks
from mazeart.readers.pictures.skeleton import centre_lines, way_over
from truchet.arrays import Flags, Indices, Points, Reals
from truchet.geometry.network import Network

_EASING, _LEEWAY = 0.26, 0.6
"""A route is smoothed over this share of a corridor, and moves by at most that of its distance from the walls."""
_COURTYARD = 1.5
"""Corridors from any wall. A sealed space with so much room is a hole in the maze's shape."""
_WIDE_OPEN = 1.5
"""Corridors: the mouth of a bay."""
_HOLLOW = 0.85
"""Walls are hollow if this share of the main room's edge has another room behind it."""


class Lanes:
    """The rooms that hold the `ends` are kept, whatever else they look like."""

    def __init__(self, plan: FloorPlan, ends: Sequence[Pixel]) -> None:
        self._plan = plan
        self._ink = ink = plan.ink
        self._depth = ndimage.distance_transform_edt(~plan.walls).astype(np.float32)
        own = np.unique([plan.rooms[end] for end in ends]).astype(int)
        kept = ~plan.is_speck
        if len(own) == 1:
            kept &= ~self._scenery(int(own[0]))
        kept[own] = True
        self.kept = kept
        lines = centre_lines(kept[plan.rooms], self._depth)
        vertices = ink.to_picture(lines.vertices)
        self._vertex = np.full(plan.rooms.shape, -1, np.int32)
        self._vertex[ink.pixels(vertices)] = np.arange(len(vertices))
        widths = 2 * self.clearance(vertices) / ink.step
        usual = float(np.median(widths))
        is_open, necks = shut_necks(lines.ends, widths, usual)
        self.network = Network(vertices, lines.ends[is_open], lines.sweep[is_open])
        self.necks = vertices[necks]
        self.corridor = usual * ink.step + 1

    def clearance(self, points: Points) -> Reals:
        return np.asarray(np.maximum(self._depth[self._ink.pixels(points)] - 0.5, 0) * self._ink.step)

    def _scenery(self, main: int) -> Flags:
        """For each room, whether it is a deep bay, a courtyard like the hole in an O, or the inside of a hollow wall.

        Walls are hollow if hardly any has the main room on both sides, as most of an ordinary maze's do.
        """
        plan = self._plan
        found = plan.mouth_widths > _WIDE_OPEN * self._ink.corridor
        found[plan.rooms[self._depth > _COURTYARD * self._ink.corridor + 1]] = True
        if np.count_nonzero(~plan.is_speck) > 4:
            rooms = np.where(plan.is_speck[plan.rooms], 0, plan.rooms)
            nearest = ndimage.distance_transform_edt(plan.walls, return_distances=False, return_indices=True)
            beyond = _beside(rooms[tuple(nearest)], main)
            if len(beyond) > _HOLLOW * len(_beside(rooms, main)):
                found[beyond] = True
        return found

    def approach(self, pixel: Pixel, room: int) -> tuple[int, Points]:
        """The nearest vertex in that room on foot, and the way to it, which keeps clear of the walls."""
        plan = self._plan
        y, x = pixel
        reach = int(self._ink.corridor) + 2
        while True:
            top, left = max(y - reach, 0), max(x - reach, 0)
            window = np.s_[top : y + reach + 1, left : x + reach + 1]
            floor = plan.rooms[window] == room
            goals = floor & (self._vertex[window] >= 0)
            if not plan.rooms[pixel]:
                floor |= plan.page[window]
            cost = 1 / self._depth[window].clip(1, self._ink.corridor + 1)
            way = way_over(floor, cost, (y - top, x - left), goals)
            if way is not None:
                break
            assert reach < max(plan.rooms.shape), "every room that holds an end has a centre line"
            reach *= 2
        rows, columns = way[0] + top, way[1] + left
        return int(self._vertex[rows[-1], columns[-1]]), self._ink.to_picture(columns + 0.5 + 1j * (rows + 0.5))

    def smoothed(self, points: Points) -> Points:
        """A run of pixels as a curve, each point moved by less than its distance from the walls."""
        step = self._ink.step
        room = self.clearance(points)
        sigma = max(_EASING * self.corridor / step, 1)
        most = _LEEWAY * np.maximum(room - step / 2, 0)
        moved = towards(points, blurred(points, sigma), most, int(sigma) | 1)
        # Where there is more room, fewer points will do.
        keep = np.diff(np.floor(np.cumsum(3 * step / room)), prepend=-1) > 0
        keep[-1] = True
        return np.asarray(moved[keep])


def _beside(labels: Indices, label: int) -> Indices:
    """The other label at each pixel's edge along the outline of this one."""
    mine = labels == label
    steps = (np.s_[1:], np.s_[:-1]), (np.s_[:, 1:], np.s_[:, :-1])
    return np.concatenate([labels[to][mine[at] & ~mine[to]] for step in steps for at, to in (step, step[::-1])])
