"""From the walls of a drawn maze to its floor, its gaps and its centre lines."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy import ndimage

from mazeart.base.errors import InputError
from mazeart.maze.easing import blurred, towards
from mazeart.readers.ink import EIGHT, width_of
from mazeart.readers.skeleton import centre_lines, pixel_links
from mazeart.readers.surroundings import find_outside, scenery, without_surroundings
from truchet.arrays import Flags, Indices, Points, Reals
from truchet.geometry.forest import sparse_links
from truchet.geometry.network import Network

_WORKING_PIXELS, _MOST_WORKING_PIXELS = 1.5e6, 13e6


class FloorPlan:
    """Points are in the picture's pixels. The work is done on a padded copy, reduced if corridors are wide."""

    def __init__(self, walls: Flags, marks: Sequence[complex]) -> None:
        self.corridor = width_of(~walls, 0.15)
        self._step = _reduction(walls, self.corridor)
        width = min(self.corridor, min(walls.shape) / 3) / self._step
        self._pad = int(3 * width) + 6
        self._walls = without_surroundings(np.pad(_pooled(walls, self._step), self._pad), width)
        self._depth = ndimage.distance_transform_edt(~self._walls).astype(np.float32)
        self._outside, self.convex = find_outside(self._walls, self._depth, width)
        self._rooms, gaps = self._find_rooms(width)
        if not self._rooms.any():
            raise InputError("shows no corridors; try --walls dark or --walls light, or another --threshold")
        self.gaps: list[complex] = self._to_picture(np.array(gaps, complex)).tolist()
        self._drop_scenery(marks if len(marks) == 2 else self.gaps, width)
        lanes = centre_lines(self._rooms > 0, self._depth)
        self._nodes = lanes.vertices
        self.lanes = Network(self._to_picture(lanes.vertices), lanes.ends, lanes.sweep)
        self.corridor = 2 * float(np.median(self.clearance(self.lanes.vertices))) + 1

    def _to_picture(self, points: Points) -> Points:
        return (points - self._pad * (1 + 1j)) * self._step

    def _pixels(self, points: Points) -> tuple[Indices, Indices]:
        own, (height, width) = points / self._step + self._pad * (1 + 1j), self._walls.shape
        return np.clip(own.imag, 0, height - 1).astype(int), np.clip(own.real, 0, width - 1).astype(int)

    def clearance(self, points: Points) -> Reals:
        return np.asarray(np.maximum(self._depth[self._pixels(points)] - 0.5, 0) * self._step)

    def room_at(self, points: Points) -> Indices:
        """A number for each connected piece of floor; 0 for none."""
        return np.asarray(self._rooms[self._pixels(points)])

    def _find_rooms(self, width: float) -> tuple[Indices, list[complex]]:
        """The floor by connected piece, less specks and the bays of the outer wall, and its gaps."""
        rooms, count = ndimage.label(~self._walls & ~self._outside)
        area = np.bincount(rooms.ravel(), minlength=count + 1) * (np.arange(count + 1) > 0)
        mouth = (rooms > 0) & ndimage.binary_dilation(self._outside)
        shore = np.bincount(rooms[mouth], minlength=count + 1)
        bay = (shore > 0) & (area < 0.1 * area.max()) & ((shore > 2 * width) | (area < 3 * width**2))
        rooms[(bay | (area < max(width**2 / 5, 1)))[rooms]] = 0
        gaps = self._gaps_in(mouth & (rooms > 0), width)
        if [rooms[int(gap.imag), int(gap.real)] for gap in gaps].count(area.argmax()) >= 2:
            # The largest room has its way in and out, so others that lie wide open are bays, however deep.
            rooms[((shore > 2.5 * width) & (area < area.max()))[rooms]] = 0
        return rooms, [gap for gap in gaps if rooms[int(gap.imag), int(gap.real)]]

    def _gaps_in(self, mouth: Flags, width: float) -> list[complex]:
        groups, _ = ndimage.label(ndimage.maximum_filter(mouth, int(width) | 1), EIGHT)
        (y, x), group = np.nonzero(mouth), groups[mouth]
        widest = (np.flatnonzero(group == n)[self._depth[mouth][group == n].argmax()] for n in np.unique(group)[:200])
        return [complex(x[at] + 0.5, y[at] + 0.5) for at in widest if self._depth[y[at], x[at]] > 0.1 * width]

    def _drop_scenery(self, ends: Sequence[complex], width: float) -> None:
        rooms = set(self.room_at(np.array(ends, complex)).tolist()) - {0}
        if len(ends) <= 2 and len(rooms) == 1:
            self._rooms[scenery(self._rooms, rooms.pop(), self._walls, self._depth, width)[self._rooms]] = 0
            self.gaps = [gap for gap in self.gaps if self.room_at(np.array([gap]))[0]]

    def centre(self) -> complex:
        """The roomiest place close to the middle of the maze."""
        y, x = np.nonzero(self._rooms)
        away = np.abs(self._nodes - complex(x.mean(), y.mean())) * self._step
        return complex(self.lanes.vertices[(away - 2 * self.clearance(self.lanes.vertices)).argmin()])

    def approach(self, point: complex) -> tuple[int, Points]:
        """The nearest vertex of the lanes on foot, and the way from the point to it."""
        from scipy.sparse.csgraph import dijkstra

        (y,), (x,) = self._pixels(np.array([point]))
        if not self._rooms[y, x]:
            y, x = self._floor_beside(point, y, x)
        mine = np.flatnonzero(self._node_rooms == self._rooms[y, x])
        reach = int(np.abs(self._nodes[mine] - complex(x, y)).min()) + 4
        while True:
            corner = complex(max(x - reach, 0), max(y - reach, 0))
            window = np.s_[int(corner.imag) : y + reach + 1, int(corner.real) : x + reach + 1]
            floor = self._rooms[window] == self._rooms[y, x]
            centres, links = pixel_links(floor)
            centres, cost = centres + corner, 1 / self._depth[window][floor][links].min(axis=1).astype(float)
            start = int(np.abs(centres - complex(x + 0.5, y + 0.5)).argmin())
            far, before = dijkstra(sparse_links(len(centres), links, cost), False, start, return_predecessors=True)
            far[~np.isin(centres, self._nodes[mine])] = np.inf
            if np.isfinite(far.min()):
                break
            reach *= 2
        way = [int(far.argmin())]
        while way[-1] != start:
            way.append(before[way[-1]])
        return int((self._nodes == centres[way[0]]).argmax()), self._to_picture(centres[way[::-1]])

    @cached_property
    def _node_rooms(self) -> Indices:
        return self.room_at(self.lanes.vertices)

    def _floor_beside(self, point: complex, y: int, x: int) -> tuple[int, int]:
        """A point just outside a gap means that gap."""
        if self._walls[y, x]:
            raise InputError("is on a wall; move it into a corridor")
        gap = min(self.gaps, key=lambda gap: abs(gap - point), default=None)
        if gap is None or abs(gap - point) > 2.5 * self.corridor:
            raise InputError(
                "is outside the maze, or inside a wall; move it into a corridor, or into a gap of the outer wall"
            )
        (y,), (x,) = self._pixels(np.array([gap]))
        return y, x

    def smoothed(self, points: Points) -> Points:
        """A run of pixels as a curve, each point moved by less than its distance from the walls."""
        room = self.clearance(points)
        sigma = max(0.45 * self.corridor / self._step, 1)
        most = 0.6 * np.maximum(room - self._step / 2, 0)
        moved = towards(points, blurred(points, sigma), most, int(sigma) | 1)
        keep = np.diff(np.floor(np.cumsum(3 * self._step / room)), prepend=-1) > 0
        keep[-1] = True
        return np.asarray(moved[keep])


def _reduction(walls: Flags, corridor: float) -> int:
    """By how much the picture can be reduced without closing the only way into any part of the floor."""
    step = max(1, int(min(width_of(~walls, 0.05) / 9, np.ceil(np.sqrt(walls.size / _WORKING_PIXELS)))))
    whole = ndimage.label(~walls)[0] if step > 1 else None
    while whole is not None and step > 1 and walls.size / (step - 1) ** 2 < _MOST_WORKING_PIXELS:
        rooms, count = ndimage.label(~_pooled(walls, step))
        part_of = np.zeros(count + 1, np.int32)
        part_of[rooms] = whole[::step, ::step]
        large = part_of[1:][np.bincount(rooms.ravel())[1:] > (corridor / step) ** 2]
        if len(np.unique(large)) == len(large):
            break
        step -= 1
    return step


def _pooled(walls: Flags, step: int) -> Flags:
    """Reduced so that any wall in a block makes it wall: nothing can open."""
    if step == 1:
        return walls
    padded = np.pad(walls, [(0, -side % step) for side in walls.shape])
    rows = np.logical_or.reduce([padded[start::step] for start in range(step)])
    return np.asarray(np.logical_or.reduce([rows[:, start::step] for start in range(step)]))
